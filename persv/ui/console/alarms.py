"""The alarms that nobody has acknowledged."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from persv.ui.console import records
from persv.ui.console.dialogs import Dialog
from persv.ui.console.forms import Question
from persv.ui.console.look import facts
from persv.ui.console.person_card import PersonCard
from persv.ui.console.record_card import RecordCard
from persv.ui.console.session import Session
from persv.ui.console.trail import RecordList

NONE = "No alarm is waiting. Earlier ones are on the Audit page: filter it to show alarms."


class Alarms(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open"),
        Binding("a", "acknowledge", "Acknowledge all"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__("Alarms", "-large -grave")
        self._session = session
        self._list, self._advice = RecordList(session, "", NONE), Static(classes="advice")

    def contents(self) -> ComposeResult:
        yield from (self._list, self._advice)

    def on_mount(self) -> None:
        self.follow()

    def on_listing_moved(self) -> None:
        self._advice.update(facts(records.explanation(self._list.current) if self._list.current else []))

    def follow(self) -> None:
        self._list.show_latest(self._session.seen.alarms)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("open", "acknowledge") or bool(self._list.items)

    def action_open(self) -> None:
        assert self._list.current
        self._session.open(RecordCard(self._session, self._list.current, PersonCard))

    def action_acknowledge(self) -> None:
        shown = self._list.items  # one that is raised from now on stays
        text = "They leave every operator's banner, and stay in the audit trail, which records that you have seen them."
        self._session.ask(
            Question("Acknowledge every alarm?", "Acknowledge", text),
            lambda _: self._session.office.alarms.acknowledge(max(alarm.id for alarm in shown)),
            lambda _: self.action_close(),
        )
