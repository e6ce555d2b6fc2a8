"""People, enrolments with their recordings, and attempts."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

LARGE_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "people",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("keypad", sa.String, nullable=False, unique=True),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "enrolments",
        sa.Column("id", LARGE_ID, primary_key=True),
        sa.Column("person_id", sa.String, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False, unique=True),
        sa.Column("enrolled_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("consent", sa.String, nullable=False),
        sa.Column("named", sa.Boolean, nullable=False),
        sa.Column("refreshes", sa.Integer, nullable=False),
        sa.Column("engine_version", sa.String, nullable=False),
        sa.Column("name_print", sa.LargeBinary),
        sa.Column("voiceprint", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "recordings",
        sa.Column("enrolment_id", LARGE_ID, sa.ForeignKey("enrolments.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("digits", sa.String, nullable=False),
        sa.Column("audio", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("person_id", sa.String, index=True),
        sa.Column("keyed", sa.Boolean, nullable=False),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("played", sa.Boolean, nullable=False),
        sa.Column("digits", sa.String, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("threshold", sa.Double),
        sa.Column("admitted", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
