"""What surrounds the pages: the title, the tabs, the banners, and the keys that work on all of them."""

import asyncio
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static, Tab, Tabs

from persv import clock
from persv.ui.console import door_forms
from persv.ui.console.alarms import Alarms
from persv.ui.console.banners import Banners
from persv.ui.console.dialogs import Notice
from persv.ui.console.forms import Form, Question
from persv.ui.console.hints import Hints
from persv.ui.console.look import ACCENT, facts, plain
from persv.ui.console.pages.accuracy import Accuracy
from persv.ui.console.pages.audit import Audit
from persv.ui.console.pages.doors import Doors
from persv.ui.console.pages.live import Live
from persv.ui.console.pages.lockouts import Lockouts
from persv.ui.console.pages.operators import Operators
from persv.ui.console.pages.page import Page
from persv.ui.console.pages.people import People
from persv.ui.console.pages.rules import Rules
from persv.ui.console.session import Session

PAGES: tuple[type[Page[Any]], ...] = Live, People, Rules, Doors, Lockouts, Audit, Accuracy, Operators
MOVING = (
    "A number, or the left and right arrows, chooses a page. Move in a list with the arrows, Page Up, Page Down, Home "
    "and End. Tab goes to the next list or field, and Esc closes a box. The other keys are listed at the bottom. You "
    "can click any tab, row or key, and double-click to open a row."
)


class Frame(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(place + 1), f"go({place})", show=False) for place in range(len(PAGES))),
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", show=False),
        Binding("exclamation_mark", "alarms", "Alarms"),
        Binding("u", "unlock", "Unlock a door"),
        Binding("l", "lockdown", "Lockdown"),
        Binding("question_mark", "help", "Help"),
        Binding("ctrl+o", "app.sign_out", "Sign out"),
        Binding("q", "leave", "Quit"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pages = [page(session) for page in PAGES]
        self.page = self._pages[0]
        self._banners, self._corner = Banners(session.watch, session), Static(id="corner")
        labels = (Text.assemble((f"{place + 1} ", ACCENT), page.__name__) for place, page in enumerate(PAGES))
        self._tabs = Tabs(*(Tab(label, id=f"tab-{place}") for place, label in enumerate(labels)))
        self._tabs.can_focus = False
        self._turning = asyncio.Lock()

    def compose(self) -> ComposeResult:
        title = Text.assemble(("persv  ", f"bold {ACCENT}"), plain(self._session.office.site.folder.resolve().name))
        yield Horizontal(Static(title, id="site"), self._corner, id="title")
        yield self._tabs
        yield self._banners
        yield self.page
        yield Hints(lambda node: node is not self)
        yield Hints(lambda node: node is self, classes="everywhere")

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        await self.action_go(int(str(event.tab.id).removeprefix("tab-")))

    def follow(self) -> None:
        now = clock.now().astimezone(self._session.zone)
        self._corner.update(plain(f"{self._session.office.operator}  ·  {now:%a %d %b %H:%M}"), layout=False)
        self._banners.follow()
        self.page.follow()

    async def action_go(self, place: int) -> None:
        if not self.is_mounted:  # a key that was typed ahead
            return
        async with self._turning:
            if self._pages[place].parent is None:  # mounting them all at once would slow the signing in
                await self.mount(self._pages[place], after=self._banners)
        with self.prevent(Tabs.TabActivated):
            self._tabs.active = f"tab-{place}"
        self.page = self._pages[place]
        for page in self._pages:
            page.display = page is self.page
        self.set_focus(next(widget for widget in self.page.query("*") if widget.focusable and widget.id != "search"))
        self.follow()

    async def action_step(self, pages: int) -> None:
        await self.action_go((self._pages.index(self.page) + pages) % len(self._pages))

    def action_alarms(self) -> None:
        self._session.open(Alarms(self._session))

    def action_unlock(self) -> None:
        door_forms.unlock(self._session, self.page.door_in_hand)

    def action_lockdown(self) -> None:
        door_forms.lockdown(self._session)

    def action_help(self) -> None:
        pages = facts((f"{place + 1} {page.__name__}", page.ABOUT) for place, page in enumerate(PAGES))
        self._session.open(Notice("Help", pages, MOVING))

    def action_leave(self) -> None:
        question = Question("Quit the console?", "Quit", "Doors go on working, and alarms wait for the next operator.")
        self._session.open(Form(question, lambda _: None, lambda _: self.app.exit()))
