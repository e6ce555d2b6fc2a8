"""The CSV file of people: its columns, and what their cells mean."""

import re
import unicodedata
from dataclasses import replace
from datetime import datetime, tzinfo
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from persv import clock
from persv.access.people import Person
from persv.errors import PersvError
from persv.formats.tables import Row, Sheet, heading, read_sheet, unguarded

MAX_ROWS = 50_000
COLUMNS = "id", "name", "keypad", "groups", "from", "until", "suspended", "enrolled"

_WHO = "employee", "staff", "person", "personnel", "user", "member", "student", "emp"
_HEADINGS = {
    "id": ["id", "id number", *(f"{who} {what}" for who in _WHO for what in ("id", "no", "nr", "number"))],
    "name": ["name", "full name", "display name", "employee name", "staff name"],
    "first name": ["first name", "given name", "forename"],
    "last name": ["last name", "family name", "surname"],
    "keypad": ["keypad", "keypad number", "keypad no"],
    "groups": ["groups", "group", "access groups", "access group"],
    "from": ["from", "valid from", "start", "starts", "starts at", "start date"],
    "until": ["until", "valid until", "valid to", "end", "ends", "end date", "leaving date"],
    "suspended": ["suspended"],
    "enrolled": ["enrolled"],  # exported to be read by people, and never imported
}
_HEADINGS["until"] += ["expires", "expires at", "expiry", "expiry date", "expiration", "expiration date"]
_SPELLINGS = {heading(title): column for column, titles in _HEADINGS.items() for title in titles}
# Headings that are looked for even when misspelled. Others are too like "Status" and similar ones of staff lists.
_WATCHED = "keypad", "groups", "validfrom", "startdate", "until", "validuntil", "enddate", "expires", "suspended"
_YES, _NO = ("yes", "y", "true", "1", "x", "suspended"), ("no", "n", "false", "0")
_KEPT_AS_TEXT = re.compile(r"""'(\d+)|="(\d+)\"""")  # the ways to stop a spreadsheet from dropping zeros
_MIDNIGHT = re.compile(r"[ T](0?0:00(:00(\.0+)?)?|12:00(:00)? ?AM)$", re.IGNORECASE)  # a day, as a database writes it
_MANGLED_NUMBER = re.compile(r"\d([.,]\d+)?e\+\d+|\d+[.,]0+", re.IGNORECASE)


def cells_of(person: Person, zone: tzinfo | None) -> list[str]:
    period = clock.show_moment(person.starts_at, zone), clock.show_moment(person.expires_at, zone, end_of_day=True)
    flags = ["yes" if flag else "no" for flag in (person.suspended, person.enrolled)]
    return [person.id, person.name, person.keypad, ", ".join(person.groups), *period, *flags]


def read_roster(path: Path) -> Sheet:
    sheet = read_sheet(path, ["id"], _SPELLINGS, MAX_ROWS)
    for title in sheet.other_columns:  # ignoring "untill" would let visitors in for ever
        for close in get_close_matches(heading(title), _WATCHED, 1, cutoff=0.8):
            if sheet.rows and _SPELLINGS[close] not in sheet.rows[0].cells:
                advice = f"call it {_SPELLINGS[close]}, or something quite different to have it ignored"
                raise PersvError(f"{path.name} has a column called {title!r}; {advice}")
    for row in sheet.rows:
        cells = row.cells
        cells.update({column: unicodedata.normalize("NFC", unguarded(cell)) for column, cell in cells.items()})
        for column in ("id", "keypad"):
            if digits := _KEPT_AS_TEXT.fullmatch(cells.get(column, "")):
                cells[column] = digits[1] or digits[2]
        if "first name" in cells or "last name" in cells:
            cells["name"] = _whole_name(cells.get("first name"), cells.get("name", ""), cells.get("last name"))
    return sheet


def check_not_mangled(number: str, column: str) -> None:
    if _MANGLED_NUMBER.fullmatch(number):
        raise PersvError(f"a spreadsheet has rewritten the {column} as {number}; format that column as text")


class CellReader:
    def __init__(self, zone: tzinfo | None, day_first: bool | None) -> None:
        self._zone = zone
        self._day_first = day_first
        self._parse = cache(clock.parse_moment)  # most dates in a file are repeats

    def applied(self, row: Row, person: Person) -> Person:
        """The person with the row's name, groups, dates and suspension, where it has those columns."""
        cells = row.cells
        groups = person.groups
        if "groups" in cells:
            groups = tuple(name for part in re.split(r"[,;|/\n]", cells["groups"]) if (name := " ".join(part.split())))
        return replace(
            person,
            name=cells.get("name", person.name),
            groups=groups,
            starts_at=self._moment(row, "from", person.starts_at),
            expires_at=self._moment(row, "until", person.expires_at),
            suspended=_is_yes(cells["suspended"]) if cells.get("suspended") else person.suspended,
        )

    def _moment(self, row: Row, column: str, stored: datetime | None) -> datetime | None:
        text, ends = row.cells.get(column), column == "until"
        if text is None or text == clock.show_moment(stored, self._zone, ends):  # which leaves out seconds
            return stored
        return self._parse(_MIDNIGHT.sub("", text), self._zone, column, ends, self._day_first) if text else None


def _whole_name(given: str | None, name: str, family: str | None) -> str:
    """Beside only one of the other two columns, "Name" may be the whole name or the other half."""
    if name and None not in (given, family):
        return name
    given, family = ("" if f" {part or ''} " in f" {name} " else part or "" for part in (given, family))
    return f"{given} {name} {family}".strip()


def _is_yes(cell: str) -> bool:
    if cell.lower() not in _YES + _NO:
        raise PersvError(f"suspended must be yes or no, not {cell!r}")
    return cell.lower() in _YES
