"""Credentials of many people at once, in a few statements, so that doors are not kept waiting."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import bindparam, delete, insert, or_, select

from persv import clock
from persv.access.credentials import Kind
from persv.errors import PersvError
from persv.store.database import Database
from persv.store.schema import credentials


def holders(database: Database, kind: Kind, valid_at: datetime) -> set[str]:
    valid = or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > valid_at)
    with database.transaction() as connection:
        return set(connection.scalars(select(credentials.c.person_id).where(credentials.c.kind == kind, valid)))


def store_digests(database: Database, kind: Kind, digests: Mapping[str, str], expires_at: datetime | None) -> None:
    """By person's ID. Each replaces their earlier one of that kind."""
    others = select(credentials.c.person_id, credentials.c.kind, credentials.c.digest).where(credentials.c.kind != kind)
    if len(digests) == 1:
        others = others.where(credentials.c.person_id.in_(digests))
    common = {"kind": kind, "issued_at": clock.now(), "expires_at": expires_at}
    with database.transaction(writes=True) as connection:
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
