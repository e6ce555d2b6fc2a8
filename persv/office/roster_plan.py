"""What importing a file of people would do. Working it out changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo

from persv import clock
from persv.access.people import Person, new_person, random_keypad
from persv.access.rules import DEFAULT_GROUP
from persv.errors import PersvError
from persv.formats.tables import Row, Sheet
from persv.formats.text import counted, folded
from persv.office.people import checked, describe_change
from persv.office.roster_file import CellReader, check_not_mangled

EXAMPLES = 3


@dataclass(frozen=True)
class Change:
    line: int
    before: Person | None  # None for someone new
    after: Person
    words: str  # empty if nothing changes


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)  # with any, nothing can be imported
    notes: list[str] = field(default_factory=list)

    @property
    def added(self) -> list[Person]:
        return [change.after for change in self.changes if not change.before]

    @property
    def changed(self) -> list[Person]:
        return [change.after for change in self.changes if change.before]

    @property
    def summary(self) -> str:
        return f"{len(self.added):,} added, {len(self.changed):,} changed, {self.unchanged:,} unchanged"

    def check(self) -> None:
        if self.problems:
            heading = f"nothing was imported, since {counted(len(self.problems), 'row is', 'rows are')} wrong:"
            raise PersvError("\n  ".join([heading, *self.problems]))


class Planner:
    def __init__(self, sheet: Sheet, everyone: Sequence[Person], groups: Collection[str], zone: tzinfo | None) -> None:
        self._sheet = sheet
        self._groups = groups
        self._zone = zone
        self._everyone = {person.id: person for person in everyone}
        listed = {row["id"] for row in sheet.rows}
        self._unlisted = defaultdict(list)
        for person in everyone:
            if person.id not in listed:
                self._unlisted[_loosely(person.id)].append(person)
        self._keypads = {person.keypad for person in everyone} | listed
        self._keypads |= {row.cells.get("keypad", "") for row in sheet.rows}
        self._problems = dict(sheet.problems)
        self._noted: dict[str, list[str]] = defaultdict(list)

    def plan(self, day_first: bool | None = None) -> Plan:
        if day_first is None:
            dates = (row.cells.get(column, "") for row in self._sheet.rows for column in ("from", "until"))
            if (day_first := clock.day_comes_first(dates)) is not None:
                self._noted["Dates are read as"] = ["day/month/year" if day_first else "month/day/year"]
        reader = CellReader(self._zone, day_first)
        rows: dict[str, Change] = {}
        twins: dict[tuple[str, str], Change] = {}  # 42 and 0042 with one name are one person
        for row in self._sheet.rows:
            try:
                change = self._change(row, reader)
                person = change.after
                twin = twins.setdefault((_loosely(person.id), folded(person.name)), change)
                if (first := rows.get(person.id, change if twin.before and change.before else twin)) is not change:
                    raise PersvError(f"the ID {person.id} is on line {first.line} too")
                rows[person.id] = change
            except PersvError as error:
                self._problems[row.line] = str(error)
        self._check_keypads(rows)
        changes = [change for change in rows.values() if change.words]
        problems = [f"line {line}: {problem}" for line, problem in sorted(self._problems.items())]
        return Plan(changes, len(rows) - len(changes), problems, self._notes(changes))

    def _change(self, row: Row, reader: CellReader) -> Change:
        before = self._everyone.get(row["id"]) or self._meant(row)
        keypad = "".join(row.cells.get("keypad", "").split())
        check_not_mangled(keypad, "keypad number")
        if before and keypad and keypad != before.keypad and keypad == _loosely(before.keypad):
            self._noted["Leading zeros are kept in the keypad numbers of"].append(before.id)
            keypad = before.keypad
        person = replace(before, keypad=keypad or before.keypad) if before else self._newcomer(row, keypad)
        after = checked(reader.applied(row, person), self._groups)
        return Change(row.line, before, after, describe_change(before, after, self._zone))

    def _meant(self, row: Row) -> Person | None:
        """Someone whose ID has lost or gained leading zeros, or has other capitals. Their name must confirm it."""
        if not row["id"]:
            raise PersvError("the ID is missing")
        check_not_mangled(row["id"], "ID")
        alike = self._unlisted.get(_loosely(row["id"]), [])
        same = [person for person in alike if folded(person.name).split() == folded(row.cells.get("name", "")).split()]
        if len(same) == 1:
            self._noted["These IDs are read by the names beside them"].append(f"{row['id']} as {same[0].id}")
            return same[0]
        if alike:
            advice = "write the ID exactly, in a column formatted as text, or add someone new with `persv people add`"
            raise PersvError(f"{row['id']} looks like the ID {alike[0].id}, of {alike[0].name}; {advice}")
        return None

    def _newcomer(self, row: Row, keypad: str) -> Person:
        if not row.cells.get("name"):
            raise PersvError(f"{row['id']} is new, and needs a name")
        person = new_person(row["id"], row["name"], keypad or None)
        while not keypad and person.keypad != person.id and person.keypad in self._keypads:
            person = replace(person, keypad=random_keypad())
        self._keypads.add(person.keypad)
        return replace(person, groups=(DEFAULT_GROUP,)) if DEFAULT_GROUP in self._groups else person

    def _check_keypads(self, rows: dict[str, Change]) -> None:
        """As they will be afterwards, so that numbers can be swapped."""
        moving = {key: each for key, each in rows.items() if not each.before or each.before.keypad != each.after.keypad}
        holders = {person.keypad: person.id for person in self._everyone.values() if person.id not in moving}
        for person_id, change in moving.items():
            if (holder := holders.setdefault(change.after.keypad, person_id)) != person_id:
                self._problems[change.line] = f"{holder} has the keypad number {change.after.keypad} too"

    def _notes(self, changes: Sequence[Change]) -> list[str]:
        names = Counter(person.name for person in self._everyone.values())
        names.update(change.after.name for change in changes if not change.before)
        for change in changes:
            if not change.after.groups:
                self._noted["In no group, so no door opens for them"].append(change.after.id)
            elif not change.before and "groups" not in self._sheet.rows[0].cells:
                self._noted[f"There is no groups column, so these join {DEFAULT_GROUP}"].append(change.after.id)
            if not change.before and names[change.after.name] > 1:
                self._noted["New, with the same name as someone else"].append(change.after.id)
        notes = [f"Columns that are ignored: {', '.join(others)}"] if (others := self._sheet.other_columns) else []
        for what, whom in self._noted.items():
            more = f" and {counted(len(whom) - EXAMPLES, 'other')}" if whom[EXAMPLES:] else ""
            notes.append(f"{what}: {', '.join(whom[:EXAMPLES])}{more}")
        return notes


def _loosely(text: str) -> str:
    return text.lstrip("0") or "0" if text.isdigit() else text.casefold()
