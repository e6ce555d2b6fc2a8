"""The tables as they are now. A change here needs a migration in `migrations/versions`, and a new `REVISION`.

Backups hold rows of these tables, so `keeping/archive.py` must then bring older rows up to date too.
"""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    TypeDecorator,
    false,
)

REVISION = "0002"


class Moment(TypeDecorator[datetime]):
    """Always in UTC, since SQLite keeps no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


_LargeId = BigInteger().with_variant(Integer, "sqlite")  # whose integers all have 64 bits


def _owner(primary_key: bool = True) -> Column[str]:
    return Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), primary_key=primary_key, nullable=False)


# SQLite can only alter a constraint that has a name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

people = Table(
    "people",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("keypad", String, nullable=False, unique=True),
    Column("added_at", Moment, nullable=False),
    Column("suspended", Boolean, nullable=False, server_default=false()),
    Column("starts_at", Moment),
    Column("expires_at", Moment),
    # Of the enrolment. They stand here, since in its own row they would come after the large values.
    Column("voice_quality", String),
    Column("voice_used_at", Moment),
)

enrolments = Table(
    "enrolments",
    metadata,
    Column("id", _LargeId, primary_key=True),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("enrolled_at", Moment, nullable=False),
    Column("consent", String, nullable=False),
    Column("named", Boolean, nullable=False),  # whether the recordings begin with the name
    Column("refreshes", Integer, nullable=False),
    Column("engine_version", String, nullable=False),
    # The large values come last, since SQLite must read through one to reach the columns after it.
    Column("name_print", LargeBinary),
    Column("voiceprint", LargeBinary, nullable=False),
    sqlite_autoincrement=True,  # an ID is never used twice, so it tells one enrolment from its replacement
)

recordings = Table(
    "recordings",
    metadata,
    Column("enrolment_id", ForeignKey("enrolments.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("digits", String, nullable=False),
    Column("audio", LargeBinary, nullable=False),
)

heard = Table(
    "heard",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner(primary_key=False),
    Column("kind", String, nullable=False),  # enrolled, or what came of the attempt
    Column("fingerprint", LargeBinary, nullable=False),
    Index("ix_heard_person_id", "person_id"),
)

credentials = Table(
    "credentials",
    metadata,
    _owner(),
    Column("kind", String, primary_key=True),
    Column("digest", String, nullable=False),
    Column("issued_at", Moment, nullable=False),
    Column("expires_at", Moment),
)

schedules = Table(
    "schedules", metadata, Column("name", String, primary_key=True), Column("hours", String, nullable=False)
)

holidays = Table("holidays", metadata, Column("day", Date, primary_key=True), Column("name", String, nullable=False))

groups = Table(
    "access_groups",
    metadata,
    Column("name", String, primary_key=True),
    Column("doors", JSON(none_as_null=True)),
    Column("schedule", ForeignKey("schedules.name")),
)

memberships = Table(
    "memberships",
    metadata,
    _owner(),
    Column("group_name", ForeignKey("access_groups.name", ondelete="CASCADE"), primary_key=True),
)

lockouts = Table(
    "lockouts",
    metadata,
    Column("scope", String, primary_key=True),
    Column("subject", String, primary_key=True),
    Column("failures", Integer, nullable=False),
    Column("latest_at", Moment),
    Column("locked_until", Moment),
)

operators = Table(
    "operators", metadata, Column("name", String, primary_key=True), Column("password", String, nullable=False)
)

erasures = Table(
    "erasures",
    metadata,
    Column("token", String, primary_key=True),
    Column("at", Moment, primary_key=True),
    Column("whole", Boolean, primary_key=True),
)

state = Table("state", metadata, Column("name", String, primary_key=True), Column("value", String, nullable=False))

# The view `attempts` shows the records of that kind.
audit = Table(
    "audit",
    metadata,
    Column("id", _LargeId, primary_key=True, autoincrement=False),
    Column("at", Moment, nullable=False),
    Column("kind", String, nullable=False),
    Column("operator", String),
    Column("person_id", String),  # no foreign key: the record outlives the person
    Column("door", String),
    Column("detail", String),
    Column("admitted", Boolean, nullable=False),
    Column("channel", String),
    Column("played", Boolean, nullable=False),
    Column("keyed", Boolean, nullable=False),
    Column("digits", String),
    Column("reason", String),
    Column("score", Double),
    Column("threshold", Double),
    Column("seal", String, nullable=False),
    Index("ix_audit_at", "at", "id"),
    Index("ix_audit_kind", "kind", "id"),
    Index("ix_audit_operator", "operator", "id"),
    Index("ix_audit_person_id", "person_id", "id"),
    Index("ix_audit_door", "door", "id"),
)
