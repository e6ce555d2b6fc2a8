"""The doors, and what happens at them as it happens."""

from textual.app import ComposeResult

from persv.access.records import ALARMS, Record, Topic
from persv.store import AuditFilter
from persv.ui.console.pages.doors import door_list
from persv.ui.console.pages.trail_page import TrailPage
from persv.ui.console.session import Session

AT_THE_DOORS = AuditFilter([Topic.ATTEMPT, Topic.UNLOCKED, Topic.ENROLLED, Topic.LOCKDOWN_LIFTED, *ALARMS])
EMPTY = (
    "Nothing has happened at a door yet. To begin, press 2 and add or import people, give them enrolment codes, and "
    "start `persv kiosk` at a door or `persv serve` for the telephone. Each attempt then shows here as it is made."
)


class Live(TrailPage):
    ABOUT = "The doors, and each attempt as it is made"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Attempts and alarms", EMPTY, AT_THE_DOORS)
        self._doors = door_list(session)
        self._doors.can_focus = False

    def contents(self) -> ComposeResult:
        yield self._doors
        yield from super().contents()

    @property
    def door_in_hand(self) -> str | None:
        return self.records.current.door if self.records.current else None

    def show(self, found: list[Record]) -> None:
        self._doors.show(self.session.seen.doors)
        super().show(found)
