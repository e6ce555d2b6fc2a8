"""Access rules, credentials, lockouts and operators. The attempts become the start of a sealed audit trail."""

from itertools import groupby

import sqlalchemy as sa
from alembic import context, op

from persv.access.people import Quality
from persv.access.records import Entry
from persv.store.chain import Chain, Head
from persv.store.schema import Moment
from persv.store.vault import Vault

revision = "0002"
down_revision = "0001"

ATTEMPT_COLUMNS = "id, at, person_id, keyed, channel, played, digits, reason, score, threshold, admitted"
BATCH = 5000


def upgrade() -> None:
    vault: Vault = context.config.attributes["vault"]
    _check_key(vault)
    _extend_people()
    _create_rules()
    _create_secrets()
    state = op.create_table("state", _text("name", primary_key=True), _text("value"))
    head = _seal_attempts(Chain(vault))
    op.bulk_insert(state, [{"name": "key-check", "value": vault.key_check}, {"name": "audit-head", "value": head}])


def _text(name: str, primary_key: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.String, primary_key=primary_key, nullable=False)


def _owner(primary_key: bool = True) -> sa.Column[str]:
    person = sa.ForeignKey("people.id", ondelete="CASCADE")
    return sa.Column("person_id", sa.String, person, primary_key=primary_key, nullable=False)


def _check_key(vault: Vault) -> None:
    """From here on the database belongs to one key, so it must be the right one."""
    rows = op.get_bind().execute(sa.text("SELECT person_id, voiceprint FROM enrolments LIMIT 20")).all()
    if rows and not any(vault.opens(row.voiceprint, "voiceprint", row.person_id) for row in rows):
        raise vault.mismatch()


def _extend_people() -> None:
    op.add_column("people", sa.Column("suspended", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("people", sa.Column("starts_at", Moment))
    op.add_column("people", sa.Column("expires_at", Moment))
    op.add_column("people", sa.Column("voice_quality", sa.String))
    op.add_column("people", sa.Column("voice_used_at", Moment))
    op.execute(
        """UPDATE people SET voice_used_at = (
            SELECT coalesce(max(at), max(enrolled_at)) FROM enrolments LEFT JOIN attempts
            ON attempts.person_id = enrolments.person_id AND admitted AND at > enrolled_at
            WHERE enrolments.person_id = people.id)"""
    )
    connection = op.get_bind()
    takes = "SELECT person_id, digits FROM enrolments JOIN recordings ON enrolment_id = id ORDER BY person_id"
    for person_id, rows in groupby(connection.execute(sa.text(takes)).all(), lambda row: row.person_id):
        values = {"quality": Quality.of(row.digits for row in rows).value, "id": person_id}
        connection.execute(sa.text("UPDATE people SET voice_quality = :quality WHERE id = :id"), values)


def _create_rules() -> None:
    op.create_table("schedules", _text("name", primary_key=True), _text("hours"))
    op.create_table("holidays", sa.Column("day", sa.Date, primary_key=True), _text("name"))
    op.create_table(
        "access_groups",
        _text("name", primary_key=True),
        sa.Column("doors", sa.JSON),
        sa.Column("schedule", sa.String, sa.ForeignKey("schedules.name")),
    )
    group = sa.ForeignKey("access_groups.name", ondelete="CASCADE")
    op.create_table("memberships", _owner(), sa.Column("group_name", sa.String, group, primary_key=True))
    # Everyone keeps what they had: every door, at any hour.
    op.execute("INSERT INTO access_groups (name) VALUES ('default')")
    op.execute("INSERT INTO memberships (person_id, group_name) SELECT id, 'default' FROM people")
    op.create_table(
        "lockouts",
        _text("scope", primary_key=True),
        _text("subject", primary_key=True),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("latest_at", Moment),
        sa.Column("locked_until", Moment),
    )


def _create_secrets() -> None:
    op.create_table("operators", _text("name", primary_key=True), _text("password"))
    op.create_table(
        "credentials",
        _owner(),
        _text("kind", primary_key=True),
        _text("digest"),
        sa.Column("issued_at", Moment, nullable=False),
        sa.Column("expires_at", Moment),
    )
    op.create_table(
        "heard",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner(primary_key=False),
        _text("kind"),
        sa.Column("fingerprint", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_heard_person_id", "heard", ["person_id"])
    op.create_table(
        "erasures",
        _text("token", primary_key=True),
        sa.Column("at", Moment, primary_key=True),
        sa.Column("whole", sa.Boolean, primary_key=True),
    )


def _seal_attempts(chain: Chain) -> str:
    """Move the attempts into the audit trail, in order, and give its sealed head."""
    audit = op.create_table(
        "audit",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False),
        sa.Column("at", Moment, nullable=False),
        *map(_text, ["kind", "seal"]),
        *(sa.Column(name, sa.String) for name in ["operator", "person_id", "door", "detail", "channel", "digits"]),
        sa.Column("reason", sa.String),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ["admitted", "played", "keyed"]),
        *(sa.Column(name, sa.Double) for name in ["score", "threshold"]),
    )
    attempts = sa.table("attempts", *(sa.column(name, audit.c[name].type) for name in ATTEMPT_COLUMNS.split(", ")))
    head = Head()
    for rows in op.get_bind().execute(sa.select(attempts).order_by(attempts.c.id)).mappings().partitions(BATCH):
        records = []
        for row in rows:
            values = {name: row[name] for name in row if name not in ("id", "at")}
            record, head = chain.extend(head, Entry("attempt", door="main", **values), row["at"])
            records.append(vars(record))
        op.bulk_insert(audit, records)
    op.drop_table("attempts")
    op.execute(f"CREATE VIEW attempts AS SELECT {ATTEMPT_COLUMNS}, door FROM audit WHERE kind = 'attempt'")
    for column in ("at", "kind", "operator", "person_id", "door"):
        op.create_index(f"ix_audit_{column}", "audit", [column, "id"])
    return chain.write_head(head)
