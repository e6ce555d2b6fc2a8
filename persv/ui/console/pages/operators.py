"""Who may sign in to the console."""

from datetime import datetime
from operator import itemgetter
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from persv.store import AuditFilter
from persv.ui.console.fields import Line
from persv.ui.console.forms import Question
from persv.ui.console.listing import Column, Listing
from persv.ui.console.look import QUIET, plain
from persv.ui.console.pages.page import Page
from persv.ui.console.session import Session
from persv.ui.console.sign_in import new_password, repeated_password

Operator = tuple[str, datetime | None]  # with the time of their latest record


class Operators(Page[list[Operator]]):
    ABOUT = "Who may sign in to this console"
    ON_A_ROW = "password", "remove"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add"),
        Binding("p", "password", "New password"),
        Binding("enter", "password", show=False),
        Binding("delete", "remove", "Remove"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._desk = session.office.operators
        columns: list[Column[Operator]] = [
            Column("Name", lambda each: each[0] + (" (you)" if each[0] == session.office.operator else ""), 30),
            Column("Latest record", lambda each: session.when(each[1]) or plain("none", QUIET), share=1),
        ]
        self._list = Listing("Operators", columns, itemgetter(0), "")

    def contents(self) -> ComposeResult:
        yield self._list

    def read(self) -> list[Operator]:
        latest = self.session.store.audit.latest
        return [
            (name, next((record.at for record in latest(AuditFilter(operator=name), 1)), None))
            for name in self.session.seen.operators
        ]

    def show(self, found: list[Operator]) -> None:
        self._list.show(found)

    def action_add(self) -> None:
        text = "An operator can do all that you can. What they change is recorded under their name."
        fields = [Line("name", "Name", note="One word, such as their first name."), *new_password()]
        self.session.ask(
            Question("Add an operator", "Add", text, fields),
            lambda answers: self._desk.add(answers["name"], repeated_password(answers)),
            "Added.",
        )

    def action_password(self) -> None:
        name, _ = self._list.items[self._list.cursor]
        self.session.ask(
            Question(f"New password for {name}", "Save", "It also ends a lockout.", new_password()),
            lambda answers: self._desk.set_password(name, repeated_password(answers)),
            f"{name} has a new password.",
        )

    def action_remove(self) -> None:
        name, _ = self._list.items[self._list.cursor]
        text = "They are signed out of every console at once. Their records stay in the audit trail."
        self.session.ask(
            Question(f"Remove the operator {name}?", "Remove", text, grave=True),
            lambda _: self._desk.remove(name),
            f"{name} is no longer an operator.",
        )
