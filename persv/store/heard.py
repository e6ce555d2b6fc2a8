"""Fingerprints of the audio that has been offered as each person's, encrypted."""

import logging
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from persv.errors import PersvError
from persv.store.database import Database
from persv.store.schema import enrolments, heard
from persv.store.vault import Vault

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Heard:
    fingerprint: bytes
    kind: str  # enrolled, or what came of the try: accepted, refused or unusable


class HeardTable:
    def __init__(self, database: Database, vault: Vault) -> None:
        self._database = database
        self._vault = vault

    def of(self, person_id: str) -> list[Heard]:
        """Oldest first. A damaged one is passed over, or the person could never enter again."""
        query = select(heard.c.fingerprint, heard.c.kind).filter_by(person_id=person_id).order_by(heard.c.id)
        with self._database.transaction() as connection:
            rows = connection.execute(query).all()
        intact = []
        for sealed, kind in rows:
            try:
                intact.append(Heard(self._vault.open(sealed, "fingerprint", person_id), kind))
            except PersvError as error:
                log.warning("a recording that was heard before may go unnoticed: %s", error)
        return intact

    def add(self, person_id: str, fingerprint: bytes, kind: str, keep: int, enrolment_id: int | None = None) -> None:
        """Of each kind, the latest `keep` stay.

        Nothing is stored if the voice has been erased meanwhile, or if `enrolment_id` is no longer the person's.
        """
        sealed = self._vault.seal(fingerprint, "fingerprint", person_id)
        alike = {"person_id": person_id, "kind": kind}
        latest = select(heard.c.id).filter_by(**alike).order_by(heard.c.id.desc()).limit(keep)
        with self._database.transaction(writes=True) as connection:
            current = connection.scalar(select(enrolments.c.id).filter_by(person_id=person_id))
            if current and enrolment_id in (None, current):
                connection.execute(insert(heard), {"fingerprint": sealed, **alike})
                connection.execute(delete(heard).filter_by(**alike).where(heard.c.id.not_in(latest)))
