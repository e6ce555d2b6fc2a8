"""Enrolments: consent, recordings and prints, the last two encrypted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, func, insert, select, update

from persv import clock
from persv.access.credentials import Kind
from persv.access.people import Quality
from persv.errors import PersvError
from persv.store.database import Database
from persv.store.erasures import Erasures
from persv.store.people import People
from persv.store.schema import credentials, enrolments, heard, people, recordings
from persv.store.vault import Vault


@dataclass(frozen=True)
class Recording:
    digits: str
    audio: bytes


@dataclass(frozen=True)
class Prints:
    """What an engine made of a person's recordings."""

    engine_version: str
    voiceprint: bytes
    name_print: bytes | None  # None if the recordings hold no name, or this engine found none in them
    refreshes: int = 0  # attempts that have been added to the voiceprint


@dataclass(frozen=True)
class Enrolment:
    id: int
    person_id: str
    enrolled_at: datetime
    consent: str
    named: bool  # whether the recordings begin with the name
    prints: Prints


class Enrolments:
    def __init__(self, database: Database, vault: Vault, everyone: People, erasures: Erasures) -> None:
        self._database = database
        self._vault = vault
        self._people = everyone
        self._erasures = erasures

    def check_may_add(self, person_id: str, replace: bool) -> None:
        if self._people.get(person_id).enrolled and not replace:
            raise PersvError(
                f"{person_id} is already enrolled; add --replace to erase that enrolment and make a new one"
            )

    def add(self, person_id: str, takes: Sequence[Recording], prints: Prints, consent: str, replace: bool) -> None:
        """It voids the person's enrolment code, so that nobody can enrol over them with it."""
        now = clock.now()
        with self._database.transaction(writes=True) as connection:
            self.check_may_add(person_id, replace)
            if self._people.get(person_id).enrolled:  # perhaps by an impostor, whom no restore may bring back
                self._erasures.note(person_id, whole=False)
                connection.execute(delete(enrolments).filter_by(person_id=person_id))
            connection.execute(delete(credentials).filter_by(person_id=person_id, kind=Kind.ENROLMENT))
            # The recordings of the earlier enrolment have still been heard.
            connection.execute(update(heard).filter_by(person_id=person_id, kind="enrolled").values(kind="accepted"))
            details = {"person_id": person_id, "enrolled_at": now, "consent": consent}
            connection.execute(
                insert(enrolments).values(
                    named=prints.name_print is not None, **details, **self._sealed(person_id, prints)
                )
            )
            enrolment_id = connection.scalar(select(enrolments.c.id).filter_by(person_id=person_id))
            for position, take in enumerate(takes):
                audio = self._vault.seal(take.audio, "audio", person_id)
                values = {"enrolment_id": enrolment_id, "position": position, "digits": take.digits, "audio": audio}
                connection.execute(insert(recordings), values)
            quality = Quality.of(take.digits for take in takes)
            connection.execute(update(people).filter_by(id=person_id).values(voice_quality=quality, voice_used_at=now))

    def of(self, person_id: str) -> Enrolment | None:
        with self._database.transaction() as connection:
            row = connection.execute(select(enrolments).where(enrolments.c.person_id == person_id)).first()
        if row is None:
            return None
        voiceprint = self._vault.open(row.voiceprint, "voiceprint", person_id)
        name_print = self._vault.open(row.name_print, "name print", person_id) if row.name_print else None
        prints = Prints(row.engine_version, voiceprint, name_print, row.refreshes)
        return Enrolment(row.id, person_id, row.enrolled_at, row.consent, row.named, prints)

    def name_print(self, person_id: str, engine_version: str) -> bytes | None:
        """If that engine has made one. This spares reading the voiceprint, which is several times larger."""
        query = select(enrolments.c.name_print).filter_by(person_id=person_id, engine_version=engine_version)
        with self._database.transaction() as connection:
            sealed = connection.scalar(query)
        return self._vault.open(sealed, "name print", person_id) if sealed else None

    def recordings(self, enrolment: Enrolment) -> list[Recording]:
        query = select(recordings).where(recordings.c.enrolment_id == enrolment.id).order_by(recordings.c.position)
        with self._database.transaction() as connection:
            rows = connection.execute(query).all()
        return [Recording(row.digits, self._vault.open(row.audio, "audio", enrolment.person_id)) for row in rows]

    def update_prints(self, enrolment: Enrolment, prints: Prints) -> bool:
        """False, with nothing stored, if the enrolment or its prints have changed or gone since it was read."""
        unchanged = update(enrolments).filter_by(
            id=enrolment.id, engine_version=enrolment.prints.engine_version, refreshes=enrolment.prints.refreshes
        )
        sealed = self._sealed(enrolment.person_id, prints)
        with self._database.transaction(writes=True) as connection:
            return connection.execute(unchanged.values(sealed)).rowcount == 1

    def mark_used(self, person_id: str, now: datetime) -> None:
        """A clock that has gone back must not make a voice look older than it is."""
        earlier = update(people).where(people.c.id == person_id, people.c.voice_used_at < now)
        with self._database.transaction(writes=True) as connection:
            connection.execute(earlier.values(voice_used_at=now))

    def unused_since(self, moment: datetime) -> list[str]:
        return list(self._owners(people.c.voice_used_at < moment, people.c.id == enrolments.c.person_id).values())

    def expired_before(self, moment: datetime) -> list[str]:
        return list(self._owners(people.c.expires_at < moment, people.c.id == enrolments.c.person_id).values())

    def after(self, enrolment_id: int, limit: int) -> dict[int, str]:
        """The IDs of the next enrolments, earliest first, and whose each is."""
        return self._owners(enrolments.c.id > enrolment_id, limit=limit)

    def named(self) -> dict[int, str]:
        """The ID of each enrolment that holds a spoken name, and whose it is."""
        return self._owners(enrolments.c.named)

    def stamp(self) -> tuple[int, int | None]:
        """A value that changes whenever anyone is enrolled or erased."""
        with self._database.transaction() as connection:
            # In one query, SQLite would visit every row for these. Apart, it has a short cut to each.
            count = connection.execute(select(func.count()).select_from(enrolments)).scalar_one()
            return count, connection.scalar(select(func.max(enrolments.c.id)))

    def _owners(self, *conditions: ColumnElement[bool], limit: int | None = None) -> dict[int, str]:
        query = select(enrolments.c.id, enrolments.c.person_id).where(*conditions).order_by(enrolments.c.id)
        with self._database.transaction() as connection:
            return {row.id: row.person_id for row in connection.execute(query.limit(limit))}

    def _sealed(self, person_id: str, prints: Prints) -> dict[str, Any]:
        return {
            "engine_version": prints.engine_version,
            "refreshes": prints.refreshes,
            "voiceprint": self._vault.seal(prints.voiceprint, "voiceprint", person_id),
            "name_print": prints.name_print and self._vault.seal(prints.name_print, "name print", person_id),
        }
