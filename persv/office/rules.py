"""Groups, schedules and holidays."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from persv.access.hours import Hours, parse_hours
from persv.access.people import checked_name
from persv.access.records import Topic
from persv.access.rules import Group
from persv.errors import PersvError
from persv.office.desk import Desk, existing, spelled
from persv.wording.records import group_words

_RULE_NAME = re.compile(r"\w[\w .&'()+-]{0,63}")  # with nothing that separates names in a list


class RuleDesk(Desk):
    def set_group(self, name: str, doors: Iterable[str] | None, schedule: str | None) -> Group:
        """Make it, or change it. None means every door, or any time."""
        doors = None if doors is None else tuple(sorted({self._site.settings.door_called(door).name for door in doors}))
        with self._store.transaction():
            group = Group(
                spelled(name, self._store.rules.groups()) or _checked(name, "group"),
                doors,
                None if schedule is None else existing(schedule, self._store.rules.schedules(), "schedule"),
            )
            self._store.rules.set_group(group)
            self._record(Topic.RULES, f"group {group.name}: {'; '.join(group_words(group))}")
        return group

    def change_group(self, name: str, **details: Any) -> Group:
        """Like `set_group`, but it keeps the `doors` or `schedule` that is not given."""
        with self._store.transaction():
            groups = self._store.rules.groups()
            group = groups.get(spelled(name, groups) or name, Group(name))
            return self.set_group(name, details.get("doors", group.doors), details.get("schedule", group.schedule))

    def remove_group(self, name: str) -> None:
        with self._store.transaction():
            name = existing(name, self._store.rules.groups(), "group")
            if members := self._store.rules.members().get(name):
                raise PersvError(f"the group {name} still has people in it ({members}); move them out first")
            self._store.rules.remove_group(name)
            self._record(Topic.RULES, f"group {name} removed")

    def set_schedule(self, name: str, text: str) -> Hours:
        hours = parse_hours(text)
        with self._store.transaction():
            name = spelled(name, self._store.rules.schedules()) or _checked(name, "schedule")
            self._store.rules.set_schedule(name, hours)
            self._record(Topic.RULES, f"schedule {name}: {hours}")
        return hours

    def remove_schedule(self, name: str) -> None:
        with self._store.transaction():
            name = existing(name, self._store.rules.schedules(), "schedule")
            if users := [group.name for group in self._store.rules.groups().values() if group.schedule == name]:
                raise PersvError(f"the schedule {name} is in use; first give another to {', '.join(users)}")
            self._store.rules.remove_schedule(name)
            self._record(Topic.RULES, f"schedule {name} removed")

    def set_holiday(self, day: date, name: str = "Holiday") -> None:
        name = checked_name(name)
        with self._store.transaction():
            self._store.rules.set_holiday(day, name)
            self._record(Topic.RULES, f"holiday {day}: {name}")

    def remove_holiday(self, day: date) -> None:
        with self._store.transaction():
            if day not in self._store.rules.holidays():
                raise PersvError(f"{day} is not a holiday")
            self._store.rules.remove_holiday(day)
            self._record(Topic.RULES, f"holiday {day} removed")

    def accept_clock(self) -> None:
        """Say that the clock is right, after it has run ahead and been put back."""
        with self._store.transaction():
            self._record(Topic.CLOCK, "the clock was confirmed as right")
            self._store.audit.accept_clock()


def _checked(text: str, what: str) -> str:
    name = " ".join(text.split())
    if not _RULE_NAME.fullmatch(name):
        raise PersvError(f"a {what}'s name is up to 64 letters, digits, spaces and . & ' ( ) + -, not {text!r}")
    return name
