"""Importing and exporting people as CSV."""

from collections.abc import Iterable
from pathlib import Path

from persv.access.people import Person
from persv.access.records import Entry, Topic
from persv.errors import PersvError
from persv.formats.tables import write_spreadsheet
from persv.formats.text import counted
from persv.office.desk import Desk
from persv.office.files import text_file
from persv.office.people import describe_change
from persv.office.roster_file import COLUMNS, cells_of, read_roster
from persv.office.roster_plan import Plan, Planner


class RosterDesk(Desk):
    def plan(self, path: Path, day_first: bool | None = None) -> Plan:
        """With no `day_first`, the file's own dates must show whether 01/02/2027 is in February."""
        sheet = read_roster(path)
        with self._store.transaction(writes=False):
            everyone, groups = self._store.people.all(), self._store.rules.groups()
        return Planner(sheet, everyone, groups, self._site.settings.zone).plan(day_first)

    def apply(self, plan: Plan) -> None:
        """All of it or none."""
        plan.check()
        entries = [Entry(Topic.PERSON, self._operator, each.after.id, detail=each.words) for each in plan.changes]
        with self._store.transaction():
            if self._overtaken(plan):
                raise PersvError("nothing was imported, since people or groups have changed meanwhile; try again")
            self._store.people.save_all(plan.added, plan.changed)
            self._store.audit.append_all(entries)

    def export(self, path: Path | None, people: Iterable[Person] | None = None) -> int:
        """Everyone, or those people, to a file or else to standard output. Gives their number."""
        people = self._store.people.all() if people is None else list(people)
        zone = self._site.settings.zone
        with text_file(self._site, path) as file:
            self._record(Topic.EXPORT, f"list of {counted(len(people), 'person', 'people')}")
            return write_spreadsheet(file, COLUMNS, (cells_of(person, zone) for person in people))

    def _overtaken(self, plan: Plan) -> bool:
        """Whether someone has changed what the plan rests on. It must not, say, undo a suspension unseen."""
        everyone = {person.id: person for person in self._store.people.all()}
        groups = self._store.rules.groups().keys()
        for change in plan.changes:
            before, now = change.before, everyone.get(change.after.id)
            if now != before and not (before and now and not describe_change(before, now, None)):
                return True
            everyone[change.after.id] = change.after
        clash = len({person.keypad for person in everyone.values()}) < len(everyone)
        return clash or not groups >= {name for change in plan.changes for name in change.after.groups}
