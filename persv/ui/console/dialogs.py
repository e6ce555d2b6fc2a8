"""Boxes over a page."""

from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from persv.ui.console.hints import Hints
from persv.ui.console.look import plain, sentence

MOST_LINES = 200  # of an error


class Complaint(VerticalScroll):
    """An error, in the place where it arose. It takes no room while there is none."""

    def __init__(self) -> None:
        self._text = Static()
        super().__init__(self._text, can_focus=False)

    def say(self, cause: str) -> None:
        if cause or self.has_class("-said"):
            lines = cause.split("\n")
            rest = [f"  and {len(lines) - MOST_LINES:,} more"] if lines[MOST_LINES:] else []
            self._text.update(plain("Error: " + "\n".join(lines[:MOST_LINES] + rest) if cause else ""))
            self.set_class(bool(cause), "-said")


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def __init__(self, heading: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.box = Vertical(classes="box")
        self.box.border_title = plain(heading)

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.contents()
            yield HorizontalGroup(Hints(), *self.buttons(), classes="foot")

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def buttons(self) -> list[Button]:
        return []

    def follow(self) -> None:
        """Called whenever the site has been looked at anew."""

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class Notice(Dialog):
    """Something to read."""

    def __init__(self, heading: str, *parts: RenderableType, classes: str = "") -> None:
        super().__init__(heading, classes)
        self._parts = [plain(sentence(part)) if isinstance(part, str) else part for part in parts]

    def contents(self) -> ComposeResult:
        yield VerticalScroll(*(Static(part, classes="paragraph") for part in self._parts), classes="body")
