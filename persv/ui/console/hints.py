"""The keys that work just now. Unlike Textual's footer it wraps, so that none is cut off. Each can be clicked."""

from collections.abc import Callable

from rich.style import Style
from rich.text import Text
from textual import events
from textual.dom import DOMNode
from textual.geometry import Size
from textual.widget import Widget

from persv.ui.console.look import ACCENT

GAP = "  "
KEY_NAMES = {
    "escape": "Esc",
    "delete": "Del",
    "pagedown": "PgDn",
    "slash": "/",
    "exclamation_mark": "!",
    "question_mark": "?",
}


class Hints(Widget):
    ALLOW_SELECT = False

    def __init__(self, bound_by: Callable[[DOMNode], bool] = lambda node: True, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._bound_by = bound_by
        self._keys: list[tuple[str, str]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._update)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Text:
        return Text("\n").join(self._lines(self.size.width))

    def _update(self, _screen: object) -> None:
        active = [each.binding for each in self.screen.active_bindings.values() if self._bound_by(each.node)]
        if (keys := [(each.key, each.description) for each in active if each.show]) != self._keys:
            self._keys = keys
            self.refresh(layout=True)

    def _lines(self, width: int) -> list[Text]:
        lines = [Text()]
        for key, description in self._keys:
            name = KEY_NAMES.get(key, key if len(key) == 1 else key.title())
            hint = Text.assemble((name, f"bold {ACCENT}"), f" {description}")
            hint.stylize(Style(meta={"key": key}))
            if lines[-1] and lines[-1].cell_len + len(GAP) + hint.cell_len > width:
                lines.append(Text())
            lines[-1] += Text(GAP if lines[-1] else "") + hint
        return lines
