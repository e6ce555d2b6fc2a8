"""What has been taken away since a backup stays taken away, as far as the present site can still tell."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, Table, delete, insert, select

from persv.access.credentials import Kind
from persv.access.records import Topic
from persv.keeping.present import Present
from persv.keeping.rows import Row, update_people
from persv.keeping.trail import Trail
from persv.store import Store
from persv.store.schema import credentials, operators, people


@dataclass
class Carried:
    """For the operator. The lists hold IDs."""

    lockdown: bool = False  # on now, whether the backup or the present site had it
    suspended: list[str] = field(default_factory=list)
    credentials: list[str] = field(default_factory=list)  # as they are now
    void_codes: list[str] = field(default_factory=list)  # for enrolment
    operators: bool = False  # as they are now
    dropped: list[str] = field(default_factory=list)  # added since
    undone: list[str] = field(default_factory=list)  # changed since
    rules_undone: bool = False


class Restrictions:
    def __init__(self, present: Present, trail: Trail) -> None:
        self._people = {row["id"]: row for row in present.rows(people) or ()}
        # An enrolment code may have been used in records that are lost.
        self._credentials = [
            row for row in present.rows(credentials) or () if trail.kept or row["kind"] != Kind.ENROLMENT
        ]
        self._lockdown = bool(present.read(present.store.rules.lockdown))
        self._rules_changed = bool(trail.changed[Topic.RULES])
        self._changed = trail.changed[Topic.PERSON]
        # With no trail to say whose have changed, anyone's may have.
        self._reissued = trail.changed[Topic.CREDENTIAL] | (set() if trail.readable else self._people.keys())
        self._operators = present.rows(operators) if trail.changed[Topic.OPERATOR] or not trail.readable else None

    def apply(self, store: Store) -> Carried:
        """To the restored tables, in their transaction."""
        if self._lockdown:
            store.rules.set_lockdown(True)
        carried = Carried(store.rules.lockdown(), operators=bool(self._operators), rules_undone=self._rules_changed)
        with store.database.transaction(writes=True) as connection:
            same = self._carry_people(connection, carried)
            self._carry_credentials(connection, same, carried)
            if self._operators:
                _replace(connection, operators, self._operators)
        return carried

    def _carry_people(self, connection: Connection, carried: Carried) -> set[str]:
        """Gives the IDs that both sites have, and that have not changed hands."""
        now, restored = self._people, {row.id: row for row in connection.execute(select(people))}
        same = {each for each in restored.keys() & now if restored[each].added_at == now[each]["added_at"]}
        carried.dropped = sorted(now.keys() - same)
        carried.undone = sorted(each for each in restored if each in self._changed)
        carried.credentials = sorted(each for each in restored if each in self._reissued)
        carried.suspended = sorted(each for each in same if now[each]["suspended"] and not restored[each].suspended)
        update_people(connection, carried.suspended, {"suspended": True})
        return same

    def _carry_credentials(self, connection: Connection, same: set[str], carried: Carried) -> None:
        """An enrolment code works once, so it stands only if the present site still holds it."""
        present = [row for row in self._credentials if row["person_id"] in same]
        unused = {(row["person_id"], row["digest"]) for row in present}
        standing = [row for row in present if row["person_id"] in self._reissued]
        for row in connection.execute(select(credentials)).mappings():
            if row["person_id"] in self._reissued:
                continue
            if row["kind"] == Kind.ENROLMENT and (row["person_id"], row["digest"]) not in unused:
                carried.void_codes.append(row["person_id"])
            else:
                standing.append(dict(row))
        _replace(connection, credentials, standing)


def _replace(connection: Connection, table: Table, rows: list[Row]) -> None:
    connection.execute(delete(table))
    if rows:
        connection.execute(insert(table), rows)
