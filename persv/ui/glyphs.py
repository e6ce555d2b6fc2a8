"""Digits and marks large enough to read from a step away."""

from rich.text import Text

TICK = "v"
CROSS = "x"

_SYMBOLS = "0123456789" + TICK + CROSS
_DRAWING = """
###  .#.  ###  ###  #.#  ###  ###  ###  ###  ###  ......##  ##...##
#.#  ##.  ..#  ..#  #.#  #..  #..  ..#  #.#  #.#  .....##.  .##.##.
#.#  .#.  ###  ###  ###  ###  ###  ..#  ###  ###  ##..##..  ..###..
#.#  .#.  #..  ..#  ..#  ..#  #.#  ..#  #.#  ..#  .####...  .##.##.
###  ###  ###  ###  ..#  ###  ###  ..#  ###  ###  ..##....  ##...##
"""
_ROWS = [dict(zip(_SYMBOLS, row.split(), strict=True)) for row in _DRAWING.strip().splitlines()]


def large(symbols: str, width: int, height: int) -> Text:
    """The symbols, as large as fits in so many columns and lines."""
    rows = ["..".join(row[symbol] for symbol in symbols) for row in _ROWS]
    across = min(width // len(rows[0]), 2 * (height // len(rows)) + 1)  # a cell is about twice as tall as wide
    if across < 1 or height < len(rows):
        return Text(" ".join(symbols).replace(TICK, "✓").replace(CROSS, "✗"))
    down = min((across + 1) // 2, height // len(rows))
    blocks = str.maketrans({"#": "█" * across, ".": " " * across})
    return Text("\n".join(row.translate(blocks) for row in rows for _ in range(down)), no_wrap=True)
