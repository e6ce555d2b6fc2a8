"""The measured false-accept rate, and what another setting would cost."""

import asyncio
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from persv.errors import PersvError
from persv.ui.console.background import Job, JobBar
from persv.ui.console.dialogs import Complaint
from persv.ui.console.look import ACCENT, QUIET, plain
from persv.ui.console.pages.page import Page
from persv.ui.console.session import Session
from persv.verdict import Channel

INTRODUCTION = (
    "How often would one of your people get in as another, and what would a stricter or looser setting cost?\n\n"
    "Press m to measure that for the doors, or p for the telephone. It tries the enrolled voices against each other, "
    "and replays recent entries. It changes nothing. On a large site it takes a minute or two, and you can use the "
    "other pages meanwhile."
)


class Accuracy(Page[None]):
    ABOUT = "The false-accept rate, and the cost of changing it"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "measure('door')", "Measure for the doors"),
        Binding("p", "measure('phone')", "Measure for the telephone"),
        Binding("escape", "stop", "Stop measuring"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job = Job()
        self._progress, self._failure, self._findings = JobBar(self._job), Complaint(), Static(plain(INTRODUCTION))
        self._frame = VerticalScroll(self._failure, self._progress, self._findings, classes="details")
        self._frame.border_title = "Accuracy"

    def contents(self) -> ComposeResult:
        yield self._frame

    def follow(self) -> None:
        """It is measured only when the operator asks."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"measure": not self._progress.display, "stop": self._progress.display}.get(action, True)

    def action_measure(self, channel: str) -> None:
        self._job.begin("Loading the models")
        self._failure.say("")
        self._set_measuring(True)
        self.run_worker(self._measure(Channel(channel)))

    def action_stop(self) -> None:
        self._job.stopped = True

    async def _measure(self, channel: Channel) -> None:
        try:
            self._findings.update(await asyncio.to_thread(self._assess, channel))
            self._frame.border_title = f"Accuracy {'at the doors' if channel is Channel.DOOR else 'by telephone'}"
            if not self.display:
                self.session.tell("The accuracy has been measured.")
        except PersvError as error:
            self._failure.say("" if self._job.stopped else str(error))
        self._set_measuring(False)

    def _assess(self, channel: Channel) -> Group:
        # Here, so that the console starts without the engine.
        from persv.ui.accuracy import IN_USE, describe
        from persv.voices.accuracy import assess_site

        parts: list[RenderableType] = []
        assessment = assess_site(self.session.office.site, channel, self._job.track)
        for part in describe(assessment, lambda person_id: f"{self.session.name(person_id)} ({person_id})"):
            if isinstance(part, str):
                parts += [plain(part), Text()]
                continue
            table = Table(box=None, show_header=bool(part.headings), header_style=f"bold {QUIET}", pad_edge=False)
            for heading in part.headings:
                table.add_column(heading.capitalize(), overflow="fold")
            for first, *rest in part.rows:
                label = plain(first, "" if part.headings else QUIET)
                table.add_row(label, *map(plain, rest), style=f"bold {ACCENT}" if rest[-1] == IN_USE else None)
            parts += [table, Text()]
        return Group(*parts[:-1])

    def _set_measuring(self, measuring: bool) -> None:
        self._progress.display = measuring
        self._frame.scroll_home(animate=False)
        self.refresh_bindings()
