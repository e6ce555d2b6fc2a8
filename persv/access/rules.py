"""Who may use which door, and when."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import date, datetime

from persv.access.hours import Hours
from persv.access.people import Person
from persv.access.refusals import Refusal

DEFAULT_GROUP = "default"  # which a new person joins, unless others are named


@dataclass(frozen=True)
class Group:
    name: str
    doors: tuple[str, ...] | None = None  # None: every door
    schedule: str | None = None  # None: at any time, holidays included


@dataclass(frozen=True)
class Rules:
    groups: Mapping[str, Group]
    schedules: Mapping[str, Hours]
    holidays: Container[date]
    lockdown: bool

    def refusal(self, person: Person, door: str, local_now: datetime | None) -> Refusal | None:
        """None if a rule lets them in. With no `local_now`, the clock is not to be trusted."""
        if self.lockdown:
            return Refusal.LOCKDOWN
        if refusal := standing(person, local_now):
            return refusal
        groups = [self.groups[name] for name in person.groups]
        names = [group.schedule for group in groups if group.doors is None or door in group.doors]
        if not names:
            return Refusal.OTHER_DOOR
        if None in names:
            return None
        if local_now is None:
            return Refusal.CLOCK
        schedules = [self.schedules[name] for name in names if name]
        if any(hours.include(local_now, self.holidays) for hours in schedules):
            return None
        return Refusal.HOLIDAY if any(hours.include(local_now) for hours in schedules) else Refusal.OUT_OF_HOURS


def standing(person: Person, now: datetime | None) -> Refusal | None:
    """What keeps a person from every door."""
    if person.suspended:
        return Refusal.SUSPENDED
    if now is None:
        return Refusal.CLOCK if person.starts_at or person.expires_at else None
    if person.expires_at and now >= person.expires_at:
        return Refusal.EXPIRED
    return Refusal.NOT_STARTED if person.starts_at and now < person.starts_at else None
