"""The rows of a form. Each has a `key`, under which the form hands over its `answer`."""

from collections.abc import Collection, Mapping
from typing import Any

from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Label, Select, SelectionList

from persv.ui.console.look import plain

MAX_LENGTH = 1000
NO_CONTROL_CODES = r"[^\x00-\x1f\x7f-\x9f]*"  # an Input would send pasted ones to the terminal as they are


def text_box(value: str = "", placeholder: str = "", password: bool = False) -> Input:
    box = Input(value, placeholder, password=password, restrict=NO_CONTROL_CODES, max_length=MAX_LENGTH, compact=True)
    box.cursor_blink = False
    return box


class Field(Horizontal):
    def __init__(self, key: str, label: str, control: Widget, note: str) -> None:
        """`note` is shown while the field has the focus."""
        super().__init__(Label(plain(label)), control, id=key)
        self.key, self.control, self.note = key, control, note

    @property
    def answer(self) -> Any:
        raise NotImplementedError

    @property
    def unanswered(self) -> bool:
        return False


class Line(Field):
    control: Input

    def __init__(
        self, key: str, label: str, value: str = "", if_empty: str = "", note: str = "", secret: bool = False
    ) -> None:
        """A line may be left empty only if `if_empty` says what that means."""
        super().__init__(key, label, text_box(value, if_empty, secret), note)

    @property
    def answer(self) -> str:
        return self.control.value if self.control.password else self.control.value.strip()

    @property
    def unanswered(self) -> bool:
        return not self.answer and not self.control.placeholder


class Choice(Field):
    control: Select[int]

    def __init__(self, key: str, label: str, options: Mapping[Any, str], value: object = None, note: str = "") -> None:
        """`options` has the words for each answer."""
        self._answers = list(options)
        labels = [(plain(words), place) for place, words in enumerate(options.values())]
        start = self._answers.index(value) if value in options else 0
        super().__init__(key, label, Select(labels, value=start, allow_blank=False, compact=True), note)

    @property
    def answer(self) -> Any:
        return self._answers[self.control.selection or 0]


class Ticks(Field):
    control: SelectionList[str]

    def __init__(self, key: str, label: str, names: Collection[str], ticked: Collection[str], note: str = "") -> None:
        options = [(plain(name), name, name in ticked) for name in names]
        super().__init__(key, label, SelectionList(*options, compact=True), f"Space ticks one. {note}")

    @property
    def answer(self) -> tuple[str, ...]:
        return tuple(sorted(self.control.selected))


class Tick(Field):
    control: Checkbox

    def __init__(self, key: str, label: str, words: str, ticked: bool = False, note: str = "") -> None:
        super().__init__(key, label, Checkbox(plain(words), ticked, compact=True), f"Space ticks it. {note}")

    @property
    def answer(self) -> bool:
        return self.control.value
