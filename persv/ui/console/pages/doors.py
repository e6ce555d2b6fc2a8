"""The doors: their state, how each is set up, and who may use it."""

from operator import attrgetter
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from persv.office.doors import DoorState
from persv.site import CONFIG
from persv.ui.console import door_forms
from persv.ui.console.listing import Column, Listing
from persv.ui.console.look import BAD, GOOD, QUIET, WARN, Words, facts, plain
from persv.ui.console.pages.page import Page
from persv.ui.console.session import Session
from persv.wording.records import group_words

PROOF = {True: "the voice and a PIN", False: "the voice alone"}
WIRING = {
    "simulated": "Simulated: it moves no lock",
    "gpio": "A relay on a GPIO pin",
    "mqtt": "A relay over MQTT",
    "http": "A relay over HTTP",
}


def door_list(session: Session) -> Listing[DoorState]:
    columns: list[Column[DoorState]] = [
        Column("Door", attrgetter("name"), 12),
        Column("State", lambda door: _state(session, door), share=1),
        Column("Output", lambda door: plain(door.kind, QUIET), 9),
        Column("Last opened", lambda door: session.when(door.opened_at) or plain("never", QUIET), 12),
    ]
    listing = Listing("Doors", columns, attrgetter("name"), "")
    listing.add_class("doors")
    return listing


class Doors(Page[None]):
    ABOUT = "How each door is set up, and who may use it"
    ON_A_ROW = ("unlock",)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "unlock", "Unlock this door")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._doors, self._details = door_list(session), Static(classes="details")

    def contents(self) -> ComposeResult:
        yield from (self._doors, self._details)

    @property
    def door_in_hand(self) -> str | None:
        return self._doors.current.name if self._doors.current else None

    def read(self) -> None:
        """The snapshot has it all."""

    def show(self, found: None) -> None:
        self._doors.show(self.session.seen.doors)
        self.on_listing_moved()

    def on_listing_moved(self) -> None:
        if not (door := self._doors.current):
            return
        settings = self.session.settings.doors[door.name]
        groups = [each for each in self.session.seen.groups.values() if each.doors is None or door.name in each.doors]
        users = ", ".join(f"{group.name} ({group_words(group)[1]})" for group in groups)
        by_phone = self.session.settings.telephone.pin
        config = self.session.office.site.folder / CONFIG
        rows: list[tuple[str, Words]] = [
            ("Fault", plain(door.fault, BAD)),
            ("Output", WIRING[door.kind]),
            ("Unlocks for", f"{settings.unlock_seconds:g} seconds"),
            ("Asks for", f"At the door, {PROOF[settings.pin]}. By phone, {PROOF[by_phone]}."),
            ("Groups", users or plain("None, so it opens for nobody. Give it to one on the Rules page.", WARN)),
            ("To change", plain(f"Doors are added and wired in {config}. Restart persv afterwards.", QUIET)),
        ]
        self._details.border_title = plain(door.name)
        self._details.update(facts(rows), layout=False)

    def action_unlock(self) -> None:
        door_forms.unlock(self.session, self.door_in_hand)


def _state(session: Session, door: DoorState) -> Text:
    if door.fault:
        return plain(f"✗ FAILED: {door.fault}", f"bold {BAD}")
    if door.unlocked:
        return plain("○ UNLOCKED", f"bold {GOOD}")
    if session.seen.lockdown:
        return plain("● locked down", BAD)
    if door.paused_until:
        return plain(f"● paused until {session.when(door.paused_until)}", WARN)
    return plain("● locked")
