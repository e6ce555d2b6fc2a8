"""PINs and codes, stored only as hashes."""

import hmac
from datetime import datetime

from sqlalchemy import select

from persv import clock
from persv.access.credentials import Credential, Kind
from persv.store.database import Database
from persv.store.schema import credentials
from persv.store.vault import CODE_COST, Vault


class Credentials:
    def __init__(self, database: Database, vault: Vault) -> None:
        self._database = database
        self._vault = vault

    def digest(self, person_id: str, secret: str) -> str:
        """Slow by design, so best made before a transaction. One digest serves for every kind."""
        return self._vault.hash(secret, person_id, CODE_COST)

    def of(self, person_id: str) -> list[Credential]:
        query = select(credentials).filter_by(person_id=person_id).order_by(credentials.c.kind)
        with self._database.transaction() as connection:
            rows = connection.execute(query).all()
        return [Credential(Kind(row.kind), row.digest, row.issued_at, row.expires_at) for row in rows]

    def matching(self, person_id: str, digest: str) -> Credential | None:
        """Even if it has expired."""
        return next((each for each in self.of(person_id) if hmac.compare_digest(each.digest, digest)), None)

    def set(self, person_id: str, kind: Kind, digest: str, expires_at: datetime | None) -> None:
        key = {"person_id": person_id, "kind": kind}
        self._database.put(credentials, key, digest=digest, issued_at=clock.now(), expires_at=expires_at)

    def remove(self, person_id: str, kind: Kind) -> bool:
        return self._database.remove(credentials, person_id=person_id, kind=kind)
