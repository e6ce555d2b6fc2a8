"""Secrets that a person keys in."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import pairwise
from string import digits as DIGITS

from persv.errors import PersvError

MAX_LENGTH = 12


class Kind(StrEnum):
    PIN = "pin"  # goes with the voice
    DURESS = "duress"  # works as a PIN or a pass code does, and raises a silent alarm
    PASS = "pass"  # stands in for the voice
    ENROLMENT = "enrolment"  # lets its holder enrol, once

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {Kind.PIN: "PIN", Kind.DURESS: "duress PIN", Kind.PASS: "pass code", Kind.ENROLMENT: "enrolment code"}
# What can open a door by itself is longer than what only backs a voice up.
_LENGTHS = {Kind.PIN: 6, Kind.DURESS: 6, Kind.PASS: 8, Kind.ENROLMENT: 8}
_MIN_CHOSEN_LENGTHS = _LENGTHS | {Kind.PIN: 4}


@dataclass(frozen=True)
class Credential:
    kind: Kind
    digest: str
    issued_at: datetime
    expires_at: datetime | None


def random_secret(kind: Kind) -> str:
    while _is_guessable(secret := "".join(secrets.choice(DIGITS) for _ in range(_LENGTHS[kind]))):
        pass
    return secret


def checked_secret(kind: Kind, chosen: str) -> str:
    """The messages never repeat the secret."""
    secret, shortest = "".join(chosen.split()), _MIN_CHOSEN_LENGTHS[kind]
    if not re.fullmatch(f"[0-9]{{{shortest},{MAX_LENGTH}}}", secret):
        raise PersvError(f"the {kind.label} must be {shortest} to {MAX_LENGTH} digits")
    if _is_guessable(secret):
        raise PersvError(f"that {kind.label} is too easy to guess; avoid runs such as 1234 and repeats such as 1212")
    return secret


def _is_guessable(secret: str) -> bool:
    steps = {(int(second) - int(first)) % 10 for first, second in pairwise(secret)}
    return len(steps) == 1 or secret in (secret + secret)[1:-1]
