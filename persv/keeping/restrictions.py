"""What has been taken away since a backup stays taken away, as far as the present site can still tell."""

from dataclasses import dataclass, field

from sqlalchemy import bindparam, delete, insert, select, update

from persv.access.credentials import Kind
from persv.access.records import Topic
from persv.keeping.present import Present
from persv.keeping.rows import Row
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
        self._credentials = present.rows(credentials) or []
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
            restored = {row.id: row for row in connection.execute(select(people))}
            # An ID that has changed hands is not the same person.
            same = {
                name: now
                for name, now in self._people.items()
                if name in restored and restored[name].added_at == now["added_at"]
            }
            carried.dropped = sorted(self._people.keys() - same.keys())
            carried.undone = sorted(restored.keys() & self._changed)
            carried.suspended = sorted(
                name for name, now in same.items() if now["suspended"] > restored[name].suspended
            )
            if carried.suspended:
                suspend = update(people).where(people.c.id == bindparam("who")).values(suspended=True)
                connection.execute(suspend, [{"who": name} for name in carried.suspended])
            if self._operators:
                connection.execute(delete(operators))
                connection.execute(insert(operators), self._operators)
            backed_up = [dict(row) for row in connection.execute(select(credentials)).mappings()]
            standing = self._standing(
                backed_up, [row for row in self._credentials if row["person_id"] in same], carried
            )
            connection.execute(delete(credentials))
            if standing:
                connection.execute(insert(credentials), standing)
            carried.credentials = sorted(restored.keys() & self._reissued)
        return carried

    def _standing(self, backed_up: list[Row], present: list[Row], carried: Carried) -> list[Row]:
        """An enrolment code works once, so it stands only if the present site still holds it."""
        unused = {(row["person_id"], row["digest"]) for row in present}
        standing = [row for row in present if row["person_id"] in self._reissued]
        for row in backed_up:
            if row["person_id"] in self._reissued:
                continue
            if row["kind"] == Kind.ENROLMENT and (row["person_id"], row["digest"]) not in unused:
                carried.void_codes.append(row["person_id"])
            else:
                standing.append(row)
        return standing
