"""A page around a list of audit records, which grows at both ends."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from persv.access.records import Record
from persv.store import AuditFilter
from persv.ui.console import records
from persv.ui.console.look import facts, plain
from persv.ui.console.pages.page import Page
from persv.ui.console.person_card import PersonCard
from persv.ui.console.record_card import RecordCard
from persv.ui.console.session import Session
from persv.ui.console.trail import RecordList, Trail


class TrailPage(Page[list[Record]]):
    ON_A_ROW = ("open",)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "Why, and what to do")]

    def __init__(self, session: Session, title: str, empty: str, wanted: AuditFilter) -> None:
        super().__init__(session)
        self.trail = Trail(session, wanted)
        self.records = RecordList(session, title, empty)
        self._panel = Static(classes="panel")  # on a tall screen
        self._wants_older = False

    def contents(self) -> ComposeResult:
        yield from (self.records, self._panel)

    def on_mount(self) -> None:
        self.watch(self.records, "scroll_y", self._scrolled, init=False)

    def on_listing_moved(self) -> None:
        record = self.records.current
        self._panel.set_class(record is not None, "-filled")
        if record:
            self._panel.border_title = plain(records.headline(self.session, record))
            self._panel.update(facts(records.explanation(record)), layout=False)

    def read(self) -> list[Record]:
        older, self._wants_older = self._wants_older, False
        return self.trail.read(older)

    def show(self, found: list[Record]) -> None:
        self.records.show_latest(found)
        self.on_listing_moved()  # the person may have been renamed or erased

    def action_open(self) -> None:
        assert self.records.current
        self.session.open(RecordCard(self.session, self.records.current, PersonCard))

    def _scrolled(self) -> None:
        if self.records.near_end and not self.trail.complete:
            self._wants_older = True
            self.follow()
