"""Groups, schedules and holidays."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from operator import attrgetter, itemgetter
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from persv import clock
from persv.access.hours import Hours
from persv.access.rules import Group
from persv.ui.console import rule_forms
from persv.ui.console.listing import Column, Listing
from persv.ui.console.pages.page import Page
from persv.ui.console.session import Session
from persv.wording.records import group_words


@dataclass(frozen=True)
class Found:
    members: dict[str, int]
    schedules: dict[str, Hours]
    holidays: dict[date, str]


class Rules(Page[Found]):
    ABOUT = "Groups, schedules and holidays"
    ON_A_ROW = "edit", "remove"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "app.focus_next", "Next"),
        Binding("enter", "edit", "Edit"),
        Binding("delete", "remove", "Remove"),
        Binding("g", "add_group", "Add group"),
        Binding("s", "add_schedule", "Add schedule"),
        Binding("h", "add_holiday", "Add holiday"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found = Found({}, {}, {})
        self._groups: Listing[Group] = Listing(
            "Groups",
            [
                Column("Name", attrgetter("name"), 18),
                Column("People", lambda group: f"{self._found.members.get(group.name, 0):,}", 6),
                Column("Doors", lambda group: group_words(group)[0], share=3),
                Column("Schedule", lambda group: group_words(group)[1], share=2),
            ],
            attrgetter("name"),
            "No groups, so no door opens for anyone. Press g to add one.",
        )
        self._schedules: Listing[tuple[str, Hours]] = Listing(
            "Schedules",
            [Column("Name", itemgetter(0), 18), Column("Hours", lambda schedule: str(schedule[1]), share=1)],
            itemgetter(0),
            "No schedules. Press s to add one, and then give it to a group to limit its hours.",
        )
        self._holidays: Listing[tuple[date, str]] = Listing(
            "Holidays",
            [Column("Date", lambda holiday: f"{holiday[0]:%Y-%m-%d %a}", 18), Column("Name", itemgetter(1), share=1)],
            itemgetter(0),
            "No holidays. Press h to add a day on which the schedules' usual hours do not apply.",
        )

    def contents(self) -> ComposeResult:
        yield from (self._groups, self._schedules, self._holidays)

    def read(self) -> Found:
        rules = self.session.store.rules
        return Found(rules.members(), rules.schedules(), rules.holidays())

    def show(self, found: Found) -> None:
        self._found, today = found, clock.now().astimezone(self.session.zone).date()
        self._groups.show(list(self.session.seen.groups.values()))
        self._schedules.show(list(found.schedules.items()))
        self._holidays.show(sorted(found.holidays.items(), key=lambda holiday: holiday[0] < today))  # the next first

    def action_add_group(self) -> None:
        rule_forms.group(self.session, None, self._found.schedules)

    def action_add_schedule(self) -> None:
        rule_forms.schedule(self.session)

    def action_add_holiday(self) -> None:
        rule_forms.holiday(self.session)

    def action_edit(self) -> None:
        if self._groups.has_focus:
            rule_forms.group(self.session, self._groups.current, self._found.schedules)
        elif self._schedules.has_focus and (schedule := self._schedules.current):
            rule_forms.schedule(self.session, schedule[0], str(schedule[1]))
        elif holiday := self._holidays.current:
            rule_forms.holiday(self.session, *holiday)

    def action_remove(self) -> None:
        desk = self.session.office.rules
        if self._groups.has_focus and (group := self._groups.current):
            rule_forms.remove(self.session, f"group {group.name}", partial(desk.remove_group, group.name))
        elif self._schedules.has_focus and (schedule := self._schedules.current):
            rule_forms.remove(self.session, f"schedule {schedule[0]}", partial(desk.remove_schedule, schedule[0]))
        elif holiday := self._holidays.current:
            rule_forms.remove(self.session, f"holiday on {holiday[0]}", partial(desk.remove_holiday, holiday[0]))
