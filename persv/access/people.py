"""Who a site knows."""

import re
import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from string import digits as DIGITS

from persv.errors import PersvError

MAX_ID_LENGTH = 64
MAX_NAME_LENGTH = 200
MAX_KEYPAD_LENGTH = 12
GOOD_TAKES = 3  # of every digit

_ID = re.compile(rf"\w[\w.@+-]{{0,{MAX_ID_LENGTH - 1}}}")
_KEYPAD = re.compile(rf"[0-9]{{1,{MAX_KEYPAD_LENGTH}}}")


class Quality(StrEnum):
    """Of an enrolment, by how often it holds its rarest digit."""

    GOOD = "good"
    FAIR = "fair"
    POOR = "poor"  # a digit is missing

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Quality":
        takes = Counter("".join(strings))
        fewest = min(takes[digit] for digit in DIGITS)
        return cls.GOOD if fewest >= GOOD_TAKES else cls.FAIR if fewest else cls.POOR


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    keypad: str  # the number that they key in place of saying their name
    enrolled: bool = False
    spoken_name: bool = False  # whether the enrolment holds their name, so that saying it is a claim
    refreshes: int = 0  # admitted attempts that have been added to their voiceprint
    quality: Quality | None = None
    suspended: bool = False
    starts_at: datetime | None = None
    expires_at: datetime | None = None
    groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Enrolee:
    """Whom a visit may enrol, how, and on whose authority."""

    person_id: str
    named: bool = True  # whether they say their name before the digits
    replace: bool = False  # whether an earlier enrolment may be erased
    operator: str | None = None  # who is enrolling them
    code: str | None = field(default=None, repr=False)  # or the enrolment code with which they enrol themselves


def new_person(person_id: str, name: str, keypad: str | None = None) -> Person:
    """A checked person. Their keypad number is the one given, or else an ID of digits, or else a random one."""
    person_id = checked_id(person_id)
    if keypad is None:
        keypad = person_id if _KEYPAD.fullmatch(person_id) else random_keypad()
    if not _KEYPAD.fullmatch(keypad):
        raise PersvError(f"a keypad number is 1 to {MAX_KEYPAD_LENGTH} digits, not {keypad!r}")
    return Person(person_id, checked_name(name), keypad)


def random_keypad() -> str:
    return str(100_000 + secrets.randbelow(900_000))


def checked_id(text: str, what: str = "an ID") -> str:
    if not _ID.fullmatch(text):
        raise PersvError(f"{what} is up to {MAX_ID_LENGTH} letters, digits and . _ - + @, not {text!r}")
    return text


def checked_name(text: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise PersvError(f"a name is 1 to {MAX_NAME_LENGTH} characters with no control codes, not {name!r}")
    return name
