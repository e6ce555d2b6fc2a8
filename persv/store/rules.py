"""Groups, schedules, holidays and lockdown."""

from datetime import date

from sqlalchemy import func, select

from persv.access.hours import Hours, parse_hours
from persv.access.rules import Group, Rules
from persv.store.database import Database
from persv.store.schema import groups, holidays, memberships, schedules
from persv.store.state import State


class RuleBook:
    def __init__(self, database: Database, state: State) -> None:
        self._database = database
        self._state = state

    def current(self) -> Rules:
        with self._database.transaction():
            return Rules(self.groups(), self.schedules(), self.holidays(), self.lockdown())

    def groups(self) -> dict[str, Group]:
        with self._database.transaction() as connection:
            rows = sorted(connection.execute(select(groups)).all())
        return {name: Group(name, None if doors is None else tuple(doors), schedule) for name, doors, schedule in rows}

    def members(self) -> dict[str, int]:
        """How many people are in each group that has any."""
        query = select(memberships.c.group_name, func.count()).group_by(memberships.c.group_name)
        with self._database.transaction() as connection:
            return dict(connection.execute(query).all())

    def schedules(self) -> dict[str, Hours]:
        with self._database.transaction() as connection:
            return {name: parse_hours(hours) for name, hours in sorted(connection.execute(select(schedules)).all())}

    def holidays(self) -> dict[date, str]:
        with self._database.transaction() as connection:
            return {row.day: row.name for row in connection.execute(select(holidays).order_by(holidays.c.day))}

    def lockdown(self) -> bool:
        return self._state.get("lockdown") is not None

    def set_group(self, group: Group) -> None:
        self._database.put(groups, {"name": group.name}, doors=group.doors, schedule=group.schedule)

    def set_schedule(self, name: str, hours: Hours) -> None:
        self._database.put(schedules, {"name": name}, hours=str(hours))

    def set_holiday(self, day: date, name: str) -> None:
        self._database.put(holidays, {"day": day}, name=name)

    def set_lockdown(self, on: bool) -> None:
        self._state.set("lockdown", "on" if on else None)

    def remove_group(self, name: str) -> None:
        self._database.remove(groups, name=name)

    def remove_schedule(self, name: str) -> None:
        self._database.remove(schedules, name=name)

    def remove_holiday(self, day: date) -> None:
        self._database.remove(holidays, day=day)
