"""Colours, and text that stays text.

Textual reads a str as markup, so whatever comes from a site or a keyboard goes through `plain` on its way to a widget.
"""

from collections.abc import Iterable

from rich.table import Table
from rich.text import Text
from textual.theme import Theme

from persv.formats.text import printable

GOOD, WARN, BAD, QUIET, ACCENT = "#5fd787", "#ffd75f", "#ff8787", "#9e9e9e", "#5fafff"
THEME = Theme(
    "persv",
    primary=ACCENT,
    accent=ACCENT,
    success=GOOD,
    warning=WARN,
    error=BAD,
    foreground="#e4e4e4",
    background="#121212",
    surface="#262626",
    panel="#3a3a3a",
    variables={"scrollbar": "#585858", "scrollbar-background": "#262626"},
)

Words = str | Text


def plain(words: Words | None, style: str = "") -> Text:
    return words if isinstance(words, Text) else Text.assemble((printable(words or ""), style))


def sentence(words: str) -> str:
    """For the lower-case phrases of reasons and errors."""
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?")) else ".")


def facts(rows: Iterable[tuple[str, Words | None]]) -> Table:
    """Labels beside their values. A row with no value is left out."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style=QUIET, no_wrap=True)
    table.add_column(overflow="fold")
    for label, value in rows:
        if value:
            table.add_row(plain(label), plain(value))
    return table
