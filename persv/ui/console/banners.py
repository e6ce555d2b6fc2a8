"""What must not be missed, across the top of the screen."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Static

from persv.office.alarms import MOST_OF_A_KIND
from persv.ui.console.look import plain
from persv.ui.console.records import headline
from persv.ui.console.session import Session
from persv.ui.console.watch import Watch


class Banner(Static):
    ALLOW_SELECT = False

    def __init__(self, name: str, key: str | None = None) -> None:
        """A click presses `key`."""
        super().__init__(id=name)
        self._key, self._said = key, ("", "")
        self.display = False

    def say(self, label: str, words: str) -> None:
        if (label, words) != self._said:
            self._said, self.display = (label, words), bool(words)
            self.update(Text.assemble((f" {label} ", "bold reverse"), " ", plain(words)))

    def on_click(self) -> None:
        if self._key:
            self.app.simulate_key(self._key)


class Banners(VerticalGroup):
    def __init__(self, watch: Watch, session: Session | None = None) -> None:
        """With nobody signed in, they say that there are alarms but not which: duress must stay silent."""
        super().__init__()
        self._watch, self._session = watch, session
        self._fault, self._lockdown = Banner("fault"), Banner("lockdown", "l" if session else None)
        self._alarm = Banner("alarm", "exclamation_mark" if session else None)

    def compose(self) -> ComposeResult:
        yield from (self._alarm, self._lockdown, self._fault)

    def on_mount(self) -> None:
        self.follow()

    def follow(self) -> None:
        fault, seen = self._watch.fault, self._watch.seen
        self._fault.say("OFFLINE", fault and f"What is shown may be out of date. Trying again: {fault}")
        lift = " Press l to lift it." if self._session else ""
        self._lockdown.say("LOCKDOWN", f"Nobody is admitted at any door.{lift}" if seen.lockdown else "")
        count = len(seen.alarms)
        label = "ALARM" if count == 1 else f"{count} ALARMS" if count < MOST_OF_A_KIND else "MANY ALARMS"
        if self._session and seen.alarms:
            self._alarm.say(label, f"Press ! to see. {headline(self._session, seen.alarms[0])}")
        else:
            self._alarm.say(label, "Sign in to see." if seen.alarms else "")
