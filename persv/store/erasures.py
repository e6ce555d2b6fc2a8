"""Erasing people and voices, and remembering that it was done, so that no older backup can undo it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select, update

from persv import clock
from persv.access.lockouts import PERSONAL_SCOPES
from persv.errors import PersvError
from persv.formats.whole_files import give_to_owner, sync_folder
from persv.store.database import Database
from persv.store.schema import enrolments, erasures, heard, lockouts, people
from persv.store.vault import Vault

NO_VOICE = {"voice_quality": None, "voice_used_at": None}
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
            self.note(person_id, whole)
            if whole:
                own = lockouts.c.scope.in_(PERSONAL_SCOPES), lockouts.c.subject == person_id
                connection.execute(delete(lockouts).where(*own))
                connection.execute(delete(people).filter_by(id=person_id))
            else:
                for table in (enrolments, heard):
                    connection.execute(delete(table).filter_by(person_id=person_id))
                connection.execute(update(people).filter_by(id=person_id).values(NO_VOICE))

    def note(self, person_id: str, whole: bool) -> None:
        """In the transaction that deletes them or their voice, before it does."""
        with self._database.transaction(writes=True) as connection:
            who = connection.execute(_WHO.where(people.c.id == person_id)).one()
            now = clock.now()
            erasure = Erasure(self.token(who.id, who.added_at), max(now, who.enrolled_at or now), whole)._asdict()
            if not connection.execute(select(erasures).filter_by(**erasure)).first():
                connection.execute(insert(erasures), erasure)
            # Only once it has happened, or a later restore would carry out an erasure that was rolled back.
            self._database.after_commit(self.finish)

    def token(self, person_id: str, added_at: datetime) -> str:
        return self._vault.mac("erasure", f"{person_id} {added_at.isoformat(timespec='microseconds')}")

    def stored(self) -> set[Erasure]:
        with self._database.transaction() as connection:
            return {Erasure(*row) for row in connection.execute(select(erasures))}

    def adopt(self, known: Iterable[Erasure]) -> None:
        """Remember erasures that this database already obeys."""
        with self._database.transaction(writes=True) as connection:
            if new := set(known) - self.stored():
                connection.execute(insert(erasures), [each._asdict() for each in new])
            self._database.after_commit(self._update_log)

    def unfinished(self) -> bool:
        """Whether the log lacks any, as after one on another machine, or by a process that was then killed."""
        with self._database.transaction() as connection:
            count = connection.execute(select(func.count()).select_from(erasures)).scalar_one()
        return count > 0 and count > (self._log.read_bytes().count(b"\n") if self._log.exists() else 0)

    def finish(self) -> None:
        """Clear what has been erased out of the database's files, and bring the log up to date."""
        self._database.scrub()
        self._update_log()

    def _update_log(self) -> None:
        new = sorted(self.stored() - read_log(self._log))
        if not new and self._log.exists():
            return
        try:
            with os.fdopen(os.open(self._log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w") as file:
                # The line break leads, so that a line cut short by a power failure spoils no other.
                file.writelines(f"\n{each.token} {each.at.isoformat()} {int(each.whole)}" for each in new)
                file.flush()
                os.fsync(file.fileno())
            give_to_owner(self._log, self._log.parent)
            sync_folder(self._log.parent)
        except OSError as error:
            raise PersvError(
                f"what was erased is gone, but cannot be noted in {self._log} ({error.strerror})"
            ) from error


def read_log(path: Path) -> set[Erasure]:
    try:
        lines = path.read_text(errors="replace").splitlines() if path.exists() else []
    except OSError as error:
        raise PersvError(f"cannot read {path}: {error.strerror}") from error
    found = set()
    for line in lines:
        with suppress(ValueError):
            token, at, whole = line.split()
            found.add(Erasure(token, datetime.fromisoformat(at).astimezone(UTC), whole == "1"))
    return found
