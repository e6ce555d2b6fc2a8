"""Which audit records are wanted, as SQL that stays quick among millions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, case, func, select

from persv.access.records import Topic
from persv.store.schema import audit

SHORT_PERIOD = 20_000  # records


@dataclass(frozen=True)
class AuditFilter:
    kinds: Sequence[str] = ()
    person_id: str | None = None
    door: str | None = None
    operator: str | None = None
    admitted: bool | None = None  # False: refused attempts
    played: bool | None = None
    since: datetime | None = None
    until: datetime | None = None  # left out itself
    after_id: int | None = None
    before_id: int | None = None


def conditions(connection: Connection, wanted: AuditFilter) -> list[ColumnElement[bool]]:
    """SQLite cannot know which condition is the rarest, so it is left only that one's index."""
    rare = _equal(wanted, "person_id", "operator")
    common = _equal(wanted, "admitted", "played")
    if wanted.kinds:
        (common if Topic.ATTEMPT in wanted.kinds else rare).append(audit.c.kind.in_(wanted.kinds))
    if wanted.admitted is False:
        common.append(audit.c.kind == Topic.ATTEMPT)
    period = [audit.c.at >= wanted.since] if wanted.since else []
    period += [audit.c.at < wanted.until] if wanted.until else []
    ids = [audit.c.id > wanted.after_id] if wanted.after_id is not None else []
    ids += [audit.c.id < wanted.before_id] if wanted.before_id is not None else []
    ids += _ids_of(connection, period, wanted.until) if period and not rare else []
    indexed = rare + _equal(wanted, "door")
    return [*indexed[:1], *ids, *map(unindexed, [*indexed[1:], *common, *period])]


def unindexed(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return case((condition, True), else_=False)


def _equal(wanted: AuditFilter, *names: str) -> list[ColumnElement[bool]]:
    return [audit.c[name] == value for name in names if (value := getattr(wanted, name)) is not None]


def _ids_of(
    connection: Connection, period: list[ColumnElement[bool]], until: datetime | None
) -> list[ColumnElement[bool]]:
    """Bounds, where they save more than they cost. A clock may have gone back, so times need not rise with IDs."""
    if (span := _span_if_short(connection, *period)) is not None:
        return [audit.c.id.between(*span)]
    if until and _span_if_short(connection, audit.c.at >= until) is None:
        return [audit.c.id <= connection.scalar(select(func.max(audit.c.id + 0)).where(*period))]
    return []


def _span_if_short(connection: Connection, *period: ColumnElement[bool]) -> tuple[int, int] | None:
    """The lowest and the highest ID in a period."""
    ids = select(audit.c.id).where(*period).limit(SHORT_PERIOD).subquery()
    count, first, last = connection.execute(select(func.count(), func.min(ids.c.id), func.max(ids.c.id))).one()
    return (first or 0, last or 0) if count < SHORT_PERIOD else None
