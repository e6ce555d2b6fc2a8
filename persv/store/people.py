"""People, and the groups that they are in."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Executable, bindparam, delete, func, insert, select, update

from persv import clock
from persv.access.people import Person, Quality
from persv.errors import PersvError
from persv.store.database import Database
from persv.store.schema import enrolments, memberships, people

FEW = 200  # people, who are quicker to look up one by one than by reading everyone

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


@dataclass(frozen=True)
class History:
    added_at: datetime
    enrolled_at: datetime | None
    consent: str | None  # how they gave it
    voice_used_at: datetime | None  # when it last opened a door, or else was enrolled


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

    def get_all(self, person_ids: Collection[str]) -> list[Person]:
        known = {person.id: person for person in self.all()} if len(person_ids) > FEW else {}
        return [known.get(person_id) or self.get(person_id) for person_id in person_ids]

    def with_keypad(self, keypad: str) -> Person | None:
        return self._one(_BY_KEYPAD, keypad)

    def add(self, person: Person) -> None:
        with self._database.transaction(writes=True):
            if self.find(person.id):
                raise PersvError(f"there is already someone with the ID {person.id}")
            self._check_keypad(person)
            self.save_all([person], [])

    def update(self, person: Person) -> None:
        """Everything but what comes from their enrolment."""
        with self._database.transaction(writes=True):
            self.get(person.id)
            self._check_keypad(person)
            self.save_all([], [person])

    def save_all(self, added: Sequence[Person], changed: Sequence[Person]) -> None:
        """Many at once. Keypad numbers may change hands among them, and the caller has checked that none clash."""
        now = clock.now()
        with self._database.transaction(writes=True) as connection:
            if changed:
                # A unique value cannot be swapped in one step, so each number first makes way.
                set_aside = [{"wanted": each.id, "keypad": f"-{each.id}"} for each in changed]
                change = update(people).where(people.c.id == bindparam("wanted"))
                connection.execute(change, set_aside)
                connection.execute(change, [{"wanted": each.id, **_details(each)} for each in changed])
                leave = delete(memberships).where(memberships.c.person_id == bindparam("wanted"))
                connection.execute(leave, [{"wanted": each.id} for each in changed])
            if added:
                connection.execute(
                    insert(people), [{"id": each.id, "added_at": now, **_details(each)} for each in added]
                )
            if rows := [
                {"person_id": each.id, "group_name": name} for each in (*added, *changed) for name in each.groups
            ]:
                connection.execute(insert(memberships), rows)

    def history(self, person_id: str) -> History:
        dates = people.c.added_at, enrolments.c.enrolled_at, enrolments.c.consent, people.c.voice_used_at
        with self._database.transaction() as connection:
            self.get(person_id)
            query = select(*dates).select_from(people.outerjoin(enrolments)).where(people.c.id == person_id)
            return History(*connection.execute(query).one())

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
