"""JSON as persv prints it, with dates in ISO 8601."""

import json
from collections.abc import Iterable
from operator import methodcaller
from typing import IO

_DATES = methodcaller("isoformat")


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, default=_DATES)


def write_json_list(file: IO[str], items: Iterable[object]) -> int:
    """One item to a line, in constant memory. Gives their number."""
    encode, count = json.JSONEncoder(default=_DATES).encode, 0
    for count, item in enumerate(items, start=1):
        file.write(f"{',' if count > 1 else '['}\n{encode(item)}")
    file.write("\n]\n" if count else "[]\n")
    return count
