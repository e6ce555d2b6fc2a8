"""Everyone, searchable."""

from collections.abc import Callable
from operator import attrgetter, itemgetter
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Label

from persv.access.people import Person, Quality
from persv.formats.text import counted
from persv.office.directory import ACTIVE, matching, state_of
from persv.ui.console import file_forms, person_forms, person_words
from persv.ui.console.fields import Choice, text_box
from persv.ui.console.forms import Question
from persv.ui.console.listing import Column, Listing
from persv.ui.console.look import WARN, plain
from persv.ui.console.pages.page import Page
from persv.ui.console.person_card import PersonCard
from persv.ui.console.session import Session

NOBODY = "Nobody yet. Press a to add a person, or i to import a spreadsheet of them."
NO_MATCH = "Nobody matches. Press Esc to list everyone."
EVERYONE, IN_GROUP = "everyone", "in the group "
VIEWS: dict[str, Callable[[Person], bool]] = {
    EVERYONE: lambda person: True,
    "not enrolled": lambda person: not person.enrolled,
    "with a fair or poor enrolment": lambda person: person.quality in (Quality.FAIR, Quality.POOR),
    "suspended, expired or not started": lambda person: state_of(person) != ACTIVE,
    "with an end date": lambda person: person.expires_at is not None,
    "in no group": lambda person: not person.groups,
}

Search = tuple[str, str]  # what was typed, and the view


class People(Page[tuple[Search, list[Person]]]):
    ABOUT = "Add, import and find people, and give out codes"
    ON_A_ROW = "open", "edit", "suspend", "export", "codes"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open"),
        Binding("enter", "to_list", "To the list", priority=True),
        Binding("down", "to_list", show=False),
        Binding("slash", "search", "Search", priority=True),
        Binding("f", "filter", "Filter"),
        Binding("escape", "everyone", "List everyone"),
        Binding("a", "add", "Add"),
        Binding("e", "edit", show=False),
        Binding("s", "suspend", show=False),
        Binding("i", "import", "Import"),
        Binding("x", "export", "Export"),
        Binding("c", "codes", "Codes for all"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        columns: list[Column[Person]] = [
            Column("Name", attrgetter("name"), 14, share=4),
            Column("ID", attrgetter("id"), 8, share=1),
            Column("Keypad", attrgetter("keypad"), 8, needs=100),
            Column("Voice", person_words.voice, 12),
            Column("Access", person_words.standing, 11),
            Column("Until", lambda person: session.show_end(person.expires_at), 16, needs=110),
            Column("Groups", lambda person: ", ".join(person.groups) or plain("none", WARN), 10, share=3),
        ]
        self._list = Listing("People", columns, attrgetter("id"), NOBODY)
        self._box = text_box(placeholder="a name, an ID or a keypad number")
        self._box.id = "search"
        self._view = EVERYONE
        self._shown: Search = "", EVERYONE
        self._source: dict[str, Person] | None = None  # of what is shown

    def contents(self) -> ComposeResult:
        yield Horizontal(Label("Search"), self._box, classes="search")
        yield self._list

    @property
    def _search(self) -> Search:
        return self._box.value, self._view

    def follow(self) -> None:
        if self._source is self.session.seen.people and self._shown == self._search:
            self._list.refresh()  # someone's access may have started or ended
        else:
            super().follow()

    def read(self) -> tuple[Search, list[Person]]:
        self._source, (text, view) = self.session.seen.people, self._search
        group = view.removeprefix(IN_GROUP)
        wanted = VIEWS.get(view, lambda person: group in person.groups)
        return (text, view), [person for person in matching(self._source.values(), text) if wanted(person)]

    def show(self, found: tuple[Search, list[Person]]) -> None:
        (search, people), everyone = found, len(self.session.seen.people)
        self._list.empty = NO_MATCH if everyone else NOBODY
        self._list.border_title = plain("People" if search[1] == EVERYONE else f"People {search[1]}")
        some = f"{len(people):,} of " if len(people) < everyone else ""
        self._list.border_subtitle = some + counted(everyone, "person", "people")
        self._list.show(people, from_top=search != self._shown)
        self._shown = search
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("to_list", "search"):
            return (self.screen.focused is self._box) == (action == "to_list")
        if action == "everyone":
            return self._box.has_focus or self._search != ("", EVERYONE)
        return super().check_action(action, parameters)

    def on_input_changed(self) -> None:
        self.follow()

    def action_search(self) -> None:
        self.screen.set_focus(self._box)

    def action_to_list(self) -> None:
        self.screen.set_focus(self._list)

    def action_everyone(self) -> None:
        self._box.clear()
        self._show_only(EVERYONE)
        self.action_to_list()

    def action_filter(self) -> None:
        views = [*VIEWS, *(IN_GROUP + name for name in self.session.seen.groups)]
        choice = Choice("view", "Show", {view: view for view in views}, self._view, "Enter opens the list.")
        self.session.ask(Question("Filter people", "Apply", fields=[choice]), itemgetter("view"), self._show_only)

    def action_open(self) -> None:
        self._open(self._person)

    def action_add(self) -> None:
        person_forms.add(self.session, self._open)

    def action_edit(self) -> None:
        person_forms.edit(self.session, self._person)

    def action_suspend(self) -> None:
        person_forms.suspend(self.session, self._person)

    def action_import(self) -> None:
        file_forms.import_people(self.session)

    def action_export(self) -> None:
        file_forms.export_people(self.session, self._list.items)

    def action_codes(self) -> None:
        file_forms.hand_out_codes(self.session)

    @property
    def _person(self) -> Person:
        return self._list.items[self._list.cursor]

    def _open(self, person: Person) -> None:
        self.session.open(PersonCard(self.session, person.id))

    def _show_only(self, view: str) -> None:
        self._view = view
        self.follow()
