"""The tables as they are now. A change here needs a migration in `migrations/versions`, and a new `REVISION`."""

from sqlalchemy import Boolean, Column, DateTime, Double, ForeignKey, Integer, LargeBinary, MetaData, String, Table

REVISION = "0001"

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
    Column("added_at", DateTime(timezone=True), nullable=False),
)

enrolments = Table(
    "enrolments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("enrolled_at", DateTime(timezone=True), nullable=False),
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

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", DateTime(timezone=True), nullable=False, index=True),
    Column("person_id", String, index=True),  # no foreign key: the record outlives the person
    Column("keyed", Boolean, nullable=False),
    Column("channel", String, nullable=False),
    Column("played", Boolean, nullable=False),
    Column("digits", String, nullable=False),
    Column("reason", String, nullable=False),
    Column("score", Double),
    Column("threshold", Double),
    Column("admitted", Boolean, nullable=False),
    sqlite_autoincrement=True,
)
