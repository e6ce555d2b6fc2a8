"""People, and the groups that they are in."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, delete, func, insert, select, update

from persv import clock
from persv.access.people import Person, Quality
from persv.errors import PersvError
from persv.store.database import Database
from persv.store.schema import enrolments, memberships, people

_PEOPLE = select(
    people.c.id,
    people.c.name,
    people.c.keypad,
    enrolments.c.id.is_not(None),
    func.length(enrolments.c.name_print).is_not(None),  # the length is known without reading the value
    func.coalesce(enrolments.c.refreshes, 0),
    people.c.voice_quality,
    people.c.suspended,
    people.c.starts_at,
    people.c.expires_at,
).select_from(people.outerjoin(enrolments))
_BY_ID = _PEOPLE.where(people.c.id == bindparam("wanted"))
_BY_KEYPAD = _PEOPLE.where(people.c.keypad == bindparam("wanted"))
_GROUPS_OF = select(memberships.c.group_name).where(memberships.c.person_id == bindparam("wanted"))


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Person]:
        groups = defaultdict(list)
        with self._database.transaction() as connection:
            for person_id, group in connection.execute(select(memberships)).all():
                groups[person_id].append(group)
            rows = connection.execute(_PEOPLE).all()
        return sorted((_person(row, groups[row[0]]) for row in rows), key=lambda person: person.id)

    def find(self, person_id: str) -> Person | None:
        return self._one(_BY_ID, person_id)

    def get(self, person_id: str) -> Person:
        if person := self.find(person_id):
            return person
        raise PersvError(f"nobody has the ID {person_id}; see `persv people list` and `persv people add`")

    def with_keypad(self, keypad: str) -> Person | None:
        return self._one(_BY_KEYPAD, keypad)

    def add(self, person: Person) -> None:
        with self._database.transaction(writes=True) as connection:
            if self.find(person.id):
                raise PersvError(f"there is already someone with the ID {person.id}")
            self._check_keypad(person)
            connection.execute(insert(people), {"id": person.id, "added_at": clock.now(), **_details(person)})
            _join_groups(connection, person)

    def update(self, person: Person) -> None:
        """Everything but what comes from their enrolment."""
        with self._database.transaction(writes=True) as connection:
            self.get(person.id)
            self._check_keypad(person)
            connection.execute(update(people).filter_by(id=person.id), _details(person))
            connection.execute(delete(memberships).filter_by(person_id=person.id))
            _join_groups(connection, person)

    def _check_keypad(self, person: Person) -> None:
        if (holder := self.with_keypad(person.keypad)) and holder.id != person.id:
            raise PersvError(f"{holder.id} has the keypad number {person.keypad}; choose another")

    def _one(self, query: Executable, wanted: str) -> Person | None:
        if not wanted.isprintable():  # no ID is, and a driver would fail on some
            return None
        with self._database.transaction() as connection:
            row = connection.execute(query, {"wanted": wanted}).first()
            return _person(row, connection.scalars(_GROUPS_OF, {"wanted": row.id}).all()) if row else None


def _person(row: Sequence[Any], groups: Sequence[str]) -> Person:
    person_id, name, keypad, enrolled, spoken_name, refreshes, quality, suspended, starts_at, expires_at = row
    voice = enrolled, spoken_name, refreshes, quality and Quality(quality)
    return Person(person_id, name, keypad, *voice, suspended, starts_at, expires_at, tuple(sorted(groups)))


def _details(person: Person) -> dict[str, object]:
    return {name: getattr(person, name) for name in ("name", "keypad", "suspended", "starts_at", "expires_at")}


def _join_groups(connection: Connection, person: Person) -> None:
    for group in person.groups:
        connection.execute(insert(memberships), {"person_id": person.id, "group_name": group})
