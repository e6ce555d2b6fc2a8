"""The application: it keeps an eye on the site, and decides when the console is locked."""

import logging
import time
from datetime import timedelta

from rich.traceback import Traceback
from textual import events
from textual.app import App

from persv import clock
from persv.formats.text import printable
from persv.office import Office
from persv.site import Site
from persv.ui.console.background import Loader
from persv.ui.console.dialogs import Dialog
from persv.ui.console.frame import Frame
from persv.ui.console.look import THEME
from persv.ui.console.records import headline
from persv.ui.console.session import Session
from persv.ui.console.sign_in import SignIn
from persv.ui.console.watch import Snapshot, Watch

LOOK_SECONDS = 1.0
PATIENCE_SECONDS = 5  # before a database that does not answer is shown as such
ALARM_SECONDS = 15


class AdminConsole(App[None]):
    TITLE = "persv"
    CSS_PATH = "console.tcss"
    ENABLE_COMMAND_PALETTE = False  # it would offer to write screenshots to disk, even before signing in
    NOTIFICATION_TIMEOUT = 4
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (90, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012

    def __init__(self, site: Site, lock_after: timedelta) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.animation_level = "none"
        self.session: Session | None = None
        self._site, self._lock_after = site, lock_after
        self._site_watch = Watch(site)
        self._looks = Loader(self, self._look, self._take_in, self._spread)
        self._answered_at, self._touched_at = time.monotonic(), clock.now()
        self._warnings = _Warnings(self)

    def on_mount(self) -> None:
        logging.getLogger("persv").addHandler(self._warnings)
        self.lock()
        self.set_interval(LOOK_SECONDS, self.tick)

    def on_unmount(self) -> None:
        logging.getLogger("persv").removeHandler(self._warnings)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown | events.MouseScrollDown | events.MouseScrollUp):
            if self._lock_if_idle():  # a machine that has slept may get a key before its next tick
                return
            self._touched_at = clock.now()
        await super().on_event(event)

    def on_form_done(self) -> None:
        self._looks.request()

    def tick(self) -> None:
        self._lock_if_idle()
        if self._looks.reading and time.monotonic() - self._answered_at > PATIENCE_SECONDS:
            self._spread(self._site_watch.fault or "the database does not answer")
        self._looks.request()

    def lock(self, why: str = "") -> None:
        """Every page and dialog is thrown away, so that nothing lies behind the lock."""
        self.session = None
        self.clear_notifications()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.push_screen(SignIn(self._site, self._site_watch, self._admit, why))

    def action_sign_out(self) -> None:
        self.lock()

    def _admit(self, operator: str) -> None:
        self.session = Session(self, Office(self._site, operator), self._site_watch)
        self._touched_at = clock.now()
        self.push_screen(Frame(self.session))

    def _lock_if_idle(self) -> bool:
        # By the wall clock, which goes on while the machine sleeps.
        if idle := self.session is not None and abs(clock.now() - self._touched_at) >= self._lock_after:
            self.lock("The console was left idle, so it has locked. It still shows when there is an alarm.")
        return idle

    def _look(self) -> tuple[Session | None, Snapshot]:
        """With the session that was open before it, since an earlier look may not know of a new operator."""
        return self.session, self._site_watch.look()

    def _take_in(self, look: tuple[Session | None, Snapshot]) -> None:
        session, now = look
        before, self._site_watch.seen = self._site_watch.seen, now
        self._answered_at = time.monotonic()
        if session and session is self.session and session.office.operator not in now.operators:
            self.lock("You are no longer an operator of this site.")
        elif isinstance(self.screen, SignIn) and self.screen.outdated:
            self.lock()
        if alarm := next((each for each in now.alarms if each.id > before.last_record), None):
            self.bell()
            if self.session and isinstance(self.screen, Dialog):  # which may cover the banner
                words = printable(headline(self.session, alarm))
                self.notify(words, title="ALARM", severity="error", timeout=ALARM_SECONDS, markup=False)

    def _spread(self, fault: str) -> None:
        self._site_watch.fault = fault
        for screen in self.screen_stack:
            if isinstance(screen, Frame | Dialog) and screen.is_mounted:
                screen.follow()

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, among which may be a password or a PIN."""
        self.panic(Traceback())


class _Warnings(logging.Handler):
    """Shows the operator what a command would print on standard error."""

    def __init__(self, app: AdminConsole) -> None:
        super().__init__(logging.WARNING)
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        if self._app.session:
            self._app.notify(printable(record.getMessage()), severity="warning", timeout=ALARM_SECONDS, markup=False)
