"""A table that draws only the rows in view, so that ten thousand cost no more than ten."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from persv.ui.console.look import ACCENT, QUIET, Words, plain

T = TypeVar("T")
GAP = 2
MARKER = "▌"  # so that the cursor shows without colour too


@dataclass(frozen=True)
class Column(Generic[T]):
    title: str
    cell: Callable[[T], Words | None]
    width: int = 0
    share: int = 0  # of the room that is left over
    fits: bool = False  # whether it narrows to what is in view
    needs: int = 0  # it is left out of a table that is narrower than this

    def cells(self, items: Sequence[T]) -> list[Text]:
        """Under its heading, each on one line."""
        return [plain(self.title, f"bold {QUIET}"), *(Text(" ").join(plain(self.cell(item)).split()) for item in items)]


class Listing(ScrollView, Generic[T], can_focus=True):
    """Its owner binds Enter, which a double click presses too."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"listing--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("home", "jump(-1)", show=False),
        Binding("end", "jump(1)", show=False),
    ]

    class Moved(Message):
        """Another item is under the cursor."""

    def __init__(self, title: str, columns: Sequence[Column[T]], key: Callable[[T], object], empty: str) -> None:
        super().__init__()
        self.border_title = title
        self.empty = empty
        self.items: Sequence[T] = ()
        self.cursor = 0
        self._columns = columns
        self._key = key
        self._filled = False
        self._lines: list[Text] = []  # in view

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[T], from_top: bool = False) -> None:
        """The cursor stays on its item, so that a change made elsewhere cannot slip another under a key press."""
        if items is not self.items or from_top:
            before, place = self.current, 0
            if before is not None and not from_top:
                wanted = self._key(before)
                place = next((at for at, item in enumerate(items) if self._key(item) == wanted), self.cursor)
            place = min(place, max(len(items) - 1, 0))
            top = 0 if from_top else self.scroll_y and self.scroll_y + place - self.cursor
            self.items, self.cursor = items, place
            self.virtual_size = Size(0, len(items) + 1 if items else 2)
            self.scroll_to(y=top, animate=False, immediate=True)
            if self.current != before:
                self._announce()
        self._filled = True
        self.refresh()

    def action_move(self, rows: int) -> None:
        self.cursor = max(min(self.cursor + rows, len(self.items) - 1), 0)
        self.scroll_to_region(Region(0, self.cursor, 1, 2), animate=False, immediate=True)  # 2: with the headings
        self.refresh()
        self._announce()

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * (self.size.height - 1))

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot and spot.y and (row := self.scroll_offset.y + spot.y - 1) < len(self.items):
            self.action_move(row - self.cursor)
            if event.chain == 2 and self.has_focus:
                self.app.simulate_key("enter")

    def render_lines(self, crop: Region) -> list[Strip]:
        top, width = self.scroll_offset.y, max(self.scrollable_content_region.width - 1, 2)
        if self.items:
            self._lines = self._table(self.items[top : top + self.size.height], width)
        else:
            words = plain(self.empty if self._filled else "Reading…", QUIET)
            self._lines = list(words.wrap(self.app.console, width - 1))
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        chosen = y > 0 and self.scroll_offset.y + y - 1 == self.cursor < len(self.items) and self.has_focus
        style = self.get_component_rich_style("listing--cursor") if chosen else self.rich_style
        line = plain(MARKER if chosen else " ", ACCENT) + (self._lines[y] if y < len(self._lines) else "")
        strip = Strip(line.render(self.app.console)).apply_style(style)
        return strip.adjust_cell_length(self.scrollable_content_region.width, style)

    def _table(self, items: Sequence[T], room: int) -> list[Text]:
        columns = [column for column in self._columns if column.needs <= room]
        cells = [column.cells(items) for column in columns]
        widths = [
            min(column.width, max(cell.cell_len for cell in own)) if column.fits else column.width
            for column, own in zip(columns, cells, strict=True)
        ]
        spare = max(room - sum(widths) - GAP * (len(columns) - 1), 0)
        shares = sum(column.share for column in columns) or 1
        for column, own, width in zip(columns, cells, widths, strict=True):
            for cell in own:
                cell.truncate(max(width + spare * column.share // shares, 1), overflow="ellipsis", pad=True)
        return [Text(" " * GAP).join(row) for row in zip(*cells, strict=True)]

    def _announce(self) -> None:
        self.post_message(self.Moved())
        self.refresh_bindings()
