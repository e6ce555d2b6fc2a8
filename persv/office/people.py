"""Adding, changing and erasing people."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from persv.access.lockouts import PERSONAL_SCOPES
from persv.access.people import Person, new_person, random_keypad
from persv.access.records import Topic
from persv.access.rules import DEFAULT_GROUP
from persv.clock import show_moment
from persv.errors import PersvError
from persv.office.desk import Desk, existing


class PeopleDesk(Desk):
    def add(
        self, person_id: str, name: str, keypad: str | None = None, groups: Iterable[str] | None = None, **details: Any
    ) -> Person:
        """With no `groups`, they join the default one if the site still has it. `details` are fields of Person."""
        person = replace(new_person(person_id, name, keypad), **details)
        with self._store.transaction():
            while keypad is None and person.keypad != person.id and self._store.people.with_keypad(person.keypad):
                person = replace(person, keypad=random_keypad())
            if groups is None:
                groups = {DEFAULT_GROUP} & self._store.rules.groups().keys()
            person = checked(replace(person, groups=tuple(groups)), self._store.rules.groups())
            self._store.people.add(person)
            self._record(Topic.PERSON, describe_change(None, person, self._site.settings.zone), person.id)
        return person

    def change(self, person_id: str, **details: Any) -> Person:
        """Any of name, keypad, groups, suspended, starts_at and expires_at."""
        with self._store.transaction():
            before = self._store.people.get(person_id)
            after = checked(replace(before, **details), self._store.rules.groups())
            if change := describe_change(before, after, self._site.settings.zone):
                self._store.people.update(after)
                self._record(Topic.PERSON, change, person_id)
        return after

    def regroup(self, person_id: str, join: Iterable[str], leave: Iterable[str]) -> Person:
        with self._store.transaction():
            known = self._store.rules.groups()
            kept = set(self._store.people.get(person_id).groups) - {existing(name, known, "group") for name in leave}
            return self.change(person_id, groups=(*kept, *join))

    def remove(self, person_id: str) -> None:
        with self._store.transaction():
            self._store.people.get(person_id)
            self._store.erasures.erase(person_id, whole=True)
            self._record(Topic.PERSON, "removed and erased", person_id)

    def erase_voice(self, person_id: str) -> None:
        """For someone who withdraws their consent, and stays."""
        with self._store.transaction():
            if not self._store.people.get(person_id).enrolled:
                raise PersvError(f"{person_id} is not enrolled, so there is no voice to erase")
            self._store.erasures.erase(person_id, whole=False)
            self._record(Topic.PERSON, "voice erased", person_id)

    def release(self, person_id: str) -> bool:
        """Forget their failures, at the door and by phone. False if they had none."""
        with self._store.transaction():
            self._store.people.get(person_id)
            released = self._store.lockouts.clear(person_id, *PERSONAL_SCOPES)
            if released:
                self._record(Topic.RELEASED, "failures forgotten", person_id)
        return released

    def undo_refreshes(self, person_ids: Iterable[str] | None = None) -> list[str]:
        """Put voiceprints back as they were enrolled, everyone's with None. Gives the IDs of those who had any."""
        people = self._store.people
        chosen = people.all() if person_ids is None else [people.get(each) for each in dict.fromkeys(person_ids)]
        if refreshed := [person.id for person in chosen if person.refreshes]:
            from persv.voices import Voices

            voices = Voices(self._site)
            for person_id in refreshed:
                voices.undo_refreshes(person_id)
                self._record(Topic.PERSON, "refreshes undone", person_id)
        return refreshed


def checked(person: Person, known_groups: Collection[str]) -> Person:
    if person.starts_at and person.expires_at and person.expires_at <= person.starts_at:
        raise PersvError(f"the access of {person.id} would end before it starts")
    groups = tuple(sorted({existing(name, known_groups, "group") for name in person.groups}))
    return replace(person, name=new_person(person.id, person.name, person.keypad).name, groups=groups)


def describe_change(before: Person | None, after: Person, zone: tzinfo | None) -> str:
    """Empty if there is none. The words may outlive the person, so they hold no name or number."""
    words = {
        "name": "name changed",
        "keypad": "keypad number changed",
        "groups": f"groups: {', '.join(after.groups) or 'none'}",
        "starts_at": f"from: {show_moment(after.starts_at, zone) or 'any time'}",
        "expires_at": f"until: {show_moment(after.expires_at, zone, end_of_day=True) or 'further notice'}",
        "suspended": "suspended" if after.suspended else "no longer suspended",
    }
    earlier = before or Person(after.id, after.name, after.keypad)
    changes = [text for field, text in words.items() if getattr(earlier, field) != getattr(after, field)]
    return "; ".join(changes if before else ["added", *changes])
