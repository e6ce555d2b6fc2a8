"""Erasing people and voices, and remembering that it was done, so that no older backup can undo it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from persv import clock
from persv.access.lockouts import Scope
from persv.errors import PersvError
from persv.store.database import Database
from persv.store.schema import enrolments, erasures, heard, lockouts, people
from persv.store.vault import Vault

_WHO = select(people.c.id, people.c.added_at, enrolments.c.enrolled_at).select_from(people.outerjoin(enrolments))


class Erasure(NamedTuple):
    token: str  # stands for one person, not for a later holder of their ID, and names nobody without the key
    at: datetime
    whole: bool  # the person, or only the voice that they had by then


class Erasures:
    def __init__(self, database: Database, vault: Vault, log: Path) -> None:
        self._database = database
        self._vault = vault
        self._log = log

    def erase(self, person_id: str, whole: bool) -> None:
        """A person with all that is theirs, or their voice alone. Their audit records stay."""
        with self._database.transaction(writes=True) as connection:
            who = connection.execute(_WHO.where(people.c.id == person_id)).one()
            now = clock.now()
            erasure = Erasure(self._token(who.id, who.added_at), max(now, who.enrolled_at or now), whole)
            self._remember(connection, [erasure])
            self._delete(connection, person_id, whole)

    def known(self) -> set[Erasure]:
        with self._database.transaction() as connection:
            return {Erasure(*row) for row in connection.execute(select(erasures))} | read_log(self._log)

    def apply(self, known: Iterable[Erasure]) -> list[str]:
        """Repeat erasures on a database that is older than they are. Gives the IDs of the people affected."""
        removed, voice_erased_at = set(), {}
        for erasure in sorted(known := set(known)):
            voice_erased_at[erasure.token] = erasure.at
            removed |= {erasure.token} if erasure.whole else set()
        affected = []
        with self._database.transaction(writes=True) as connection:
            self._remember(connection, known)
            for person_id, added_at, enrolled_at in connection.execute(_WHO).all():
                token = self._token(person_id, added_at)
                erased_at = voice_erased_at.get(token)
                if token in removed or (enrolled_at and erased_at and enrolled_at <= erased_at):
                    self._delete(connection, person_id, whole=token in removed)
                    affected.append(person_id)
        return affected

    def _token(self, person_id: str, added_at: datetime) -> str:
        return self._vault.mac("erasure", f"{person_id} {added_at.isoformat(timespec='microseconds')}")

    def _remember(self, connection: Connection, wanted: Iterable[Erasure]) -> None:
        new = [each for each in wanted if not connection.execute(select(erasures).filter_by(**each._asdict())).first()]
        if new:
            connection.execute(insert(erasures), [each._asdict() for each in new])
            # Only once it has happened, or a later restore would carry out an erasure that was rolled back.
            self._database.after_commit(lambda: self._append_to_log(new))

    def _delete(self, connection: Connection, person_id: str, whole: bool) -> None:
        if whole:
            own = lockouts.c.scope.in_([Scope.DOOR, Scope.PHONE]), lockouts.c.subject == person_id
            connection.execute(delete(lockouts).where(*own))
            connection.execute(delete(people).filter_by(id=person_id))
        else:
            for table in (enrolments, heard):
                connection.execute(delete(table).filter_by(person_id=person_id))
            connection.execute(update(people).filter_by(id=person_id).values(voice_quality=None, voice_used_at=None))
        self._database.after_commit(self._database.scrub)

    def _append_to_log(self, new: list[Erasure]) -> None:
        try:
            with os.fdopen(os.open(self._log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w") as file:
                # The line break leads, so that a line cut short by a power failure spoils no other.
                file.writelines(f"\n{each.token} {each.at.isoformat()} {int(each.whole)}" for each in new)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise PersvError(f"the erasure is done, but cannot be noted in {self._log}: {error.strerror}") from error


def read_log(path: Path) -> set[Erasure]:
    found = set()
    for line in path.read_text(errors="replace").splitlines() if path.exists() else []:
        with suppress(ValueError):
            token, at, whole = line.split()
            found.add(Erasure(token, datetime.fromisoformat(at), whole == "1"))
    return found
