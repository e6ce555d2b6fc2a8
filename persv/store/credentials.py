"""PINs and codes, stored only as hashes."""

import hmac
from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import bindparam, delete, insert, or_, select

from persv import clock
from persv.access.credentials import Credential, Kind
from persv.errors import PersvError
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

    def holders(self, kind: Kind, valid_at: datetime) -> set[str]:
        valid = or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > valid_at)
        with self._database.transaction() as connection:
            return set(connection.scalars(select(credentials.c.person_id).where(credentials.c.kind == kind, valid)))

    def set_all(self, kind: Kind, digests: Mapping[str, str], expires_at: datetime | None) -> None:
        """By person's ID. Each replaces their earlier one of that kind."""
        others = select(credentials.c.person_id, credentials.c.kind, credentials.c.digest).where(
            credentials.c.kind != kind
        )
        if len(digests) == 1:
            others = others.where(credentials.c.person_id.in_(digests))
        common = {"kind": kind, "issued_at": clock.now(), "expires_at": expires_at}
        with self._database.transaction(writes=True) as connection:
            for person_id, other, digest in connection.execute(others).all():
                if digests.get(person_id) == digest:
                    raise PersvError(f"the {kind.label} must differ from their {Kind(other).label}")
            if digests:
                earlier = delete(credentials).where(
                    credentials.c.person_id == bindparam("owner"), credentials.c.kind == kind
                )
                connection.execute(earlier, [{"owner": person_id} for person_id in digests])
                rows = [{"person_id": person_id, "digest": digest, **common} for person_id, digest in digests.items()]
                connection.execute(insert(credentials), rows)

    def remove(self, person_id: str, kind: Kind) -> bool:
        return self._database.remove(credentials, person_id=person_id, kind=kind)
