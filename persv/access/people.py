"""Who a site knows."""

import re
import secrets
import unicodedata
from dataclasses import dataclass

from persv.errors import PersvError

MAX_ID_LENGTH = 64
MAX_NAME_LENGTH = 200
MAX_KEYPAD_LENGTH = 12

_ID = re.compile(rf"\w[\w.@+-]{{0,{MAX_ID_LENGTH - 1}}}")
_KEYPAD = re.compile(rf"[0-9]{{1,{MAX_KEYPAD_LENGTH}}}")


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    keypad: str  # the number that they key in place of saying their name
    enrolled: bool = False
    spoken_name: bool = False  # whether the enrolment holds their name, so that saying it is a claim
    refreshes: int = 0  # admitted attempts that have been added to their voiceprint


@dataclass(frozen=True)
class Enrolee:
    """Whom the operator lets a visit enrol, and how."""

    person_id: str
    named: bool = True  # whether they say their name before the digits
    replace: bool = False  # whether an earlier enrolment may be erased


def new_person(person_id: str, name: str, keypad: str | None = None) -> Person:
    """A checked person. Their keypad number is the one given, or else an ID of digits, or else a random one."""
    name = " ".join(name.split())
    if not _ID.fullmatch(person_id):
        raise PersvError(f"an ID is up to {MAX_ID_LENGTH} letters, digits and . _ - + @, not {person_id!r}")
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise PersvError(f"a name is 1 to {MAX_NAME_LENGTH} characters with no control codes, not {name!r}")
    if keypad is None:
        keypad = person_id if _KEYPAD.fullmatch(person_id) else str(100_000 + secrets.randbelow(900_000))
    if not _KEYPAD.fullmatch(keypad):
        raise PersvError(f"a keypad number is 1 to {MAX_KEYPAD_LENGTH} digits, not {keypad!r}")
    return Person(person_id, name, keypad)
