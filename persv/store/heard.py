"""Fingerprints of the audio that has been offered as each person's, encrypted."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from persv.store.database import Database
from persv.store.schema import enrolments, heard
from persv.store.vault import Vault


@dataclass(frozen=True)
class Heard:
    fingerprint: bytes
    kind: str  # enrolled, accepted or refused


class HeardTable:
    def __init__(self, database: Database, vault: Vault) -> None:
        self._database = database
        self._vault = vault

    def of(self, person_id: str) -> list[Heard]:
        """Oldest first."""
        query = select(heard.c.fingerprint, heard.c.kind).filter_by(person_id=person_id).order_by(heard.c.id)
        with self._database.transaction() as connection:
            rows = connection.execute(query).all()
        return [Heard(self._vault.open(sealed, "fingerprint", person_id), kind) for sealed, kind in rows]

    def add(self, person_id: str, fingerprint: bytes, kind: str, keep: int) -> None:
        """Of each kind, the latest `keep` stay. Nothing is stored for a voice that has been erased meanwhile."""
        sealed = self._vault.seal(fingerprint, "fingerprint", person_id)
        alike = {"person_id": person_id, "kind": kind}
        latest = select(heard.c.id).filter_by(**alike).order_by(heard.c.id.desc()).limit(keep)
        with self._database.transaction(writes=True) as connection:
            if connection.scalar(select(enrolments.c.id).filter_by(person_id=person_id)):
                connection.execute(insert(heard), {"fingerprint": sealed, **alike})
                connection.execute(delete(heard).filter_by(**alike).where(heard.c.id.not_in(latest)))
