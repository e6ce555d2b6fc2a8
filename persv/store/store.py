"""Everything that persv asks of its database. Each method is one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from persv.access.attempts import Attempt
from persv.access.people import Person
from persv.errors import PersvError
from persv.store.database import Database
from persv.store.schema import attempts, enrolments, people, recordings
from persv.store.vault import Vault
from persv.verdict import Channel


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
    consent: str
    named: bool  # whether the recordings begin with the name
    prints: Prints


class Store:
    def __init__(self, path: Path, key: bytes) -> None:
        self._database = Database(path)
        self._vault = Vault(key)

    def close(self) -> None:
        self._database.close()

    # People

    def add_person(self, person: Person) -> None:
        with self._database.transaction(writes=True) as connection:
            if _find(connection, people.c.id == person.id):
                raise PersvError(f"there is already someone with the ID {person.id}")
            if holder := _find(connection, people.c.keypad == person.keypad):
                raise PersvError(f"{holder.id} has the keypad number {person.keypad}; choose another with --keypad")
            connection.execute(
                insert(people).values(id=person.id, name=person.name, keypad=person.keypad, added_at=datetime.now(UTC))
            )

    def people(self) -> list[Person]:
        with self._database.transaction() as connection:
            return [Person(*row) for row in connection.execute(_PEOPLE.order_by(people.c.id))]

    def person(self, person_id: str) -> Person:
        with self._database.transaction() as connection:
            return _require(connection, person_id)

    def person_with_keypad(self, keypad: str) -> Person | None:
        with self._database.transaction() as connection:
            return _find(connection, people.c.keypad == keypad)

    def remove_person(self, person_id: str) -> None:
        """Erase a person with their recordings and prints. Their attempts stay on record."""
        with self._database.transaction(writes=True) as connection:
            _require(connection, person_id)
            connection.execute(delete(people).where(people.c.id == person_id))

    # Enrolments

    def check_may_enrol(self, person_id: str, replace: bool) -> None:
        with self._database.transaction() as connection:
            _check_may_enrol(connection, person_id, replace)

    def enrol(self, person_id: str, takes: Sequence[Recording], prints: Prints, consent: str, replace: bool) -> None:
        with self._database.transaction(writes=True) as connection:
            _check_may_enrol(connection, person_id, replace)
            connection.execute(delete(enrolments).where(enrolments.c.person_id == person_id))
            connection.execute(
                insert(enrolments).values(
                    person_id=person_id,
                    enrolled_at=datetime.now(UTC),
                    consent=consent,
                    named=prints.name_print is not None,
                    **self._sealed(person_id, prints),
                )
            )
            enrolment_id = connection.scalar(select(enrolments.c.id).where(enrolments.c.person_id == person_id))
            for position, take in enumerate(takes):
                audio = self._vault.seal(take.audio, "audio", person_id)
                connection.execute(
                    insert(recordings).values(
                        enrolment_id=enrolment_id, position=position, digits=take.digits, audio=audio
                    )
                )

    def enrolment(self, person_id: str) -> Enrolment | None:
        with self._database.transaction() as connection:
            row = connection.execute(select(enrolments).where(enrolments.c.person_id == person_id)).first()
        if row is None:
            return None
        voiceprint = self._vault.open(row.voiceprint, "voiceprint", person_id)
        name_print = self._vault.open(row.name_print, "name print", person_id) if row.name_print else None
        prints = Prints(row.engine_version, voiceprint, name_print, row.refreshes)
        return Enrolment(row.id, person_id, row.consent, row.named, prints)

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

    def enrolments_after(self, enrolment_id: int, limit: int) -> dict[int, str]:
        """The IDs of the next enrolments, earliest first, and whose each is."""
        return self._owners(enrolments.c.id > enrolment_id, limit)

    def named_enrolments(self) -> dict[int, str]:
        """The ID of each enrolment that holds a spoken name, and whose it is."""
        return self._owners(enrolments.c.named)

    def enrolments_stamp(self) -> tuple[int, int | None]:
        """A value that changes whenever anyone is enrolled or erased."""
        with self._database.transaction() as connection:
            # In one query, SQLite would visit every row for these. Apart, it has a short cut to each.
            count = connection.execute(select(func.count()).select_from(enrolments)).scalar_one()
            return count, connection.scalar(select(func.max(enrolments.c.id)))

    def _owners(self, condition: ColumnElement[bool], limit: int | None = None) -> dict[int, str]:
        query = select(enrolments.c.id, enrolments.c.person_id).where(condition).order_by(enrolments.c.id).limit(limit)
        with self._database.transaction() as connection:
            return {row.id: row.person_id for row in connection.execute(query)}

    def _sealed(self, person_id: str, prints: Prints) -> dict[str, Any]:
        return {
            "engine_version": prints.engine_version,
            "refreshes": prints.refreshes,
            "voiceprint": self._vault.seal(prints.voiceprint, "voiceprint", person_id),
            "name_print": prints.name_print and self._vault.seal(prints.name_print, "name print", person_id),
        }

    # Attempts

    def record_attempt(self, attempt: Attempt, channel: Channel, played: bool) -> None:
        """The attempt is on disk when this returns."""
        with self._database.transaction(writes=True) as connection:
            connection.execute(
                insert(attempts).values(
                    at=datetime.now(UTC),
                    person_id=attempt.person_id,
                    keyed=attempt.keyed,
                    channel=channel.value,
                    played=played,
                    digits=attempt.digits,
                    reason=attempt.verdict.reason.value,
                    score=attempt.verdict.score,
                    threshold=attempt.verdict.threshold,
                    admitted=attempt.admitted,
                )
            )

    def attempts(self) -> list[dict[str, Any]]:
        with self._database.transaction() as connection:
            return [dict(row) for row in connection.execute(select(attempts).order_by(attempts.c.id)).mappings()]


_PEOPLE = select(
    people.c.id,
    people.c.name,
    people.c.keypad,
    enrolments.c.id.is_not(None),
    func.length(enrolments.c.name_print).is_not(None),  # the length is known without reading the value
    func.coalesce(enrolments.c.refreshes, 0),
).select_from(people.outerjoin(enrolments))


def _find(connection: Connection, condition: ColumnElement[bool]) -> Person | None:
    row = connection.execute(_PEOPLE.where(condition)).first()
    return Person(*row) if row else None


def _require(connection: Connection, person_id: str) -> Person:
    if person := _find(connection, people.c.id == person_id):
        return person
    raise PersvError(f"nobody has the ID {person_id}; see `persv people list` and `persv people add`")


def _check_may_enrol(connection: Connection, person_id: str, replace: bool) -> None:
    if _require(connection, person_id).enrolled and not replace:
        raise PersvError(f"{person_id} is already enrolled; add --replace to erase that enrolment and make a new one")
