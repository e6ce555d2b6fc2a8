"""One operator's time at the console: what every page and dialog is handed."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar

from rich.text import Text
from textual.app import App
from textual.screen import Screen

from persv import clock
from persv.errors import PersvError
from persv.formats.text import printable
from persv.office import Office
from persv.ui.console.forms import Answers, Form, Question
from persv.ui.console.look import QUIET, plain
from persv.ui.console.watch import Snapshot, Watch

T = TypeVar("T")
WITHOUT_YEAR = timedelta(days=180)


class Session:
    def __init__(self, app: App[None], office: Office, watch: Watch) -> None:
        self.office = office
        self.watch = watch
        self.store = office.site.store
        self.settings = office.site.settings
        self.zone = self.settings.zone
        self._app = app

    @property
    def seen(self) -> Snapshot:
        return self.watch.seen

    def ask(self, question: Question, work: Callable[[Answers], T], then: str | Callable[[T], object]) -> None:
        """Every change is made through here. `then` is what to tell the operator, or what to do with the result."""

        def authorised(answers: Answers) -> T:
            if self.office.operator not in self.store.operators.names():  # since the latest look
                raise PersvError("you are no longer an operator of this site")
            return work(answers)

        self.open(Form(question, authorised, then if callable(then) else lambda _: self.tell(then)))

    def open(self, screen: Screen[Any]) -> None:
        self._app.push_screen(screen)

    def tell(self, news: str) -> None:
        self._app.notify(printable(news), markup=False)

    def name(self, person_id: str | None) -> Text:
        """Only the ID is left of someone who has been removed."""
        person = self.seen.people.get(person_id or "")
        return plain(person.name) if person else plain(person_id, QUIET)

    def when(self, moment: datetime | None) -> str:
        """In 12 characters at most, for a column."""
        if moment is None:
            return ""
        local, today = moment.astimezone(self.zone), clock.now().astimezone(self.zone).date()
        if local.date() == today:
            return f"{local:%H:%M:%S}"
        return f"{local:%d %b %H:%M}" if abs(local.date() - today) < WITHOUT_YEAR else f"{local:%Y-%m-%d}"

    def read_moment(self, text: str, what: str, end_of_day: bool = False) -> datetime | None:
        return clock.parse_moment(text, self.zone, what, end_of_day) if text else None

    def show_end(self, moment: datetime | None) -> str:
        return clock.show_moment(moment, self.zone, end_of_day=True)
