"""Dates that are given as options, and secrets, which never are: other users can read a command line."""

import os
import sys
from collections.abc import Iterable
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

import click

from persv import clock
from persv.errors import PersvError

NONE = "none"
MAX_SECRET_LENGTH = 1000
RECORD_NUMBER = click.IntRange(1, 2**62)
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}

person_argument = click.argument("person_id", metavar="ID")
people_argument = click.argument("person_ids", metavar="ID...", nargs=-1, required=True)
output_argument = click.argument(
    "path", metavar="FILE", type=click.Path(path_type=Path, dir_okay=False, allow_dash=True, readable=False)
)


def file_or_stdout(path: Path) -> Path | None:
    return None if str(path) == "-" else path


def moment(text: str | None, zone: tzinfo | None, option: str) -> datetime | None:
    """A day alone is included, so `--until` runs to its end. None for no text, and for the word none."""
    if text is None or text.lower() == NONE:
        return None
    return clock.parse_moment(dated(text, zone), zone, option, end_of_day=option == "--until")


def dated(text: str, zone: tzinfo | None) -> str:
    """With a date in place of yesterday, today or tomorrow."""
    word, _, rest = text.strip().partition(" ")
    if word.lower() not in _DAYS_AHEAD:
        return text
    return f"{clock.now().astimezone(zone).date() + timedelta(_DAYS_AHEAD[word.lower()])} {rest}"


def names(values: Iterable[str]) -> tuple[str, ...]:
    """Of an option that may be repeated, or hold a list with commas."""
    return tuple(name.strip() for value in values for name in value.split(",") if name.strip())


def own_password(operator: str) -> str:
    if password := os.environ.get("PERSV_PASSWORD"):
        return password
    if not has_terminal():
        raise PersvError("--operator needs a password: set PERSV_PASSWORD, or run this in a terminal")
    return str(click.prompt(f"Password of {operator!r}", hide_input=True, err=True))


def new_secret(label: str, variable: str | None = None) -> str:
    """From the environment's `variable`, or typed twice, or else the first line of standard input."""
    if secret := variable and os.environ.get(variable):
        return secret
    if has_terminal():
        return str(click.prompt(f"New {label}", hide_input=True, confirmation_prompt="Again", err=True))
    line = sys.stdin.buffer.readline(MAX_SECRET_LENGTH) if sys.stdin else b""
    if secret := os.fsdecode(line).rstrip("\r\n"):
        return secret
    raise PersvError(f"give the {label} on standard input{f' or in {variable}' if variable else ''}")


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())
