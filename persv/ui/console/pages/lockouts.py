"""Who must wait after failures, and which doors are paused."""

from operator import attrgetter
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from persv import clock
from persv.access.lockouts import PERSONAL_SCOPES, Scope, Strikes
from persv.access.people import Person
from persv.office.doors import PAUSES
from persv.ui.console import person_forms
from persv.ui.console.forms import Question
from persv.ui.console.listing import Column, Listing
from persv.ui.console.look import BAD, QUIET, plain
from persv.ui.console.pages.page import Page
from persv.ui.console.person_card import PersonCard
from persv.ui.console.person_words import WHERE
from persv.ui.console.session import Session


class Lockouts(Page[list[Strikes]]):
    ABOUT = "Who must wait after failures, and releasing them"
    ON_A_ROW = "open", "release"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "Open"), Binding("r", "release", "Release")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        columns: list[Column[Strikes]] = [
            Column("Who", self._who, 18, share=1),
            Column("Where", lambda strikes: WHERE[strikes.scope], 11, fits=True),
            Column("Failures", lambda strikes: str(strikes.failures), 8),
            Column("Latest", lambda strikes: session.when(strikes.latest_at), 12, fits=True),
            Column("State", self._state, 19, share=1),
        ]
        limits = session.settings.lockout
        empty = (
            f"Nobody is locked out. After {limits.failures} failures in a row a person must wait for "
            f"{limits.first_seconds} seconds, and twice as long after each further one. You can release them here."
        )
        self._list = Listing("Lockouts and recent failures", columns, attrgetter("scope", "subject"), empty)

    def contents(self) -> ComposeResult:
        yield self._list

    def read(self) -> list[Strikes]:
        now = clock.now()
        failing = self.session.office.directory.lockouts(with_failures=True)
        return sorted(failing, key=lambda strikes: not strikes.locked(now))

    def show(self, found: list[Strikes]) -> None:
        self._list.show(found)

    def action_open(self) -> None:
        if person := self._person():
            self.session.open(PersonCard(self.session, person.id))
        else:
            self.action_release()

    def action_release(self) -> None:
        assert self._list.current
        subject = self._list.current.subject
        if person := self._person():
            person_forms.release(self.session, person)
        elif self._list.current.scope in PAUSES:
            text = "It takes voices again. Make sure that nobody there is trying name after name."
            self.session.ask(
                Question(f"Release the door {subject}?", "Release", text, grave=True),
                lambda _: self.session.office.doors.release(subject),
                f"The door {subject} takes voices again.",
            )
        else:
            self.session.tell("To release an operator, give them a new password on the Operators page.")

    def _person(self) -> Person | None:
        strikes = self._list.current
        own = strikes and strikes.scope in PERSONAL_SCOPES
        return self.session.seen.people.get(strikes.subject) if strikes and own else None

    def _who(self, strikes: Strikes) -> Text:
        if strikes.scope in PAUSES:
            return plain(f"everyone, at {strikes.subject}")
        return (
            plain(f"operator {strikes.subject}")
            if strikes.scope is Scope.CONSOLE
            else self.session.name(strikes.subject)
        )

    def _state(self, strikes: Strikes) -> Text:
        if strikes.locked(clock.now()):
            return plain(f"waits till {self.session.when(strikes.locked_until)}", f"bold {BAD}")
        return plain("may try", QUIET)
