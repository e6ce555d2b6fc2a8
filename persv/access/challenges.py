"""The digits that a person is asked to say."""

from collections import Counter
from collections.abc import Sequence
from random import Random, SystemRandom
from string import digits as DIGITS
from typing import Protocol

LENGTH = 5
ENROLMENT_ITEMS = 10  # five takes of every digit


class Challenges(Protocol):
    def for_entry(self) -> str: ...

    def for_enrolment(self, recorded: Sequence[str]) -> str:
        """The next item, given those that have been kept so far."""


class RandomChallenges:
    def __init__(self, random: Random | None = None) -> None:
        self._random = random or SystemRandom()

    def for_entry(self) -> str:
        # No digit twice: five different sounds say more about a voice, and are easier to repeat.
        return "".join(self._random.sample(DIGITS, LENGTH))

    def for_enrolment(self, recorded: Sequence[str]) -> str:
        takes = Counter("".join(recorded))
        least_recorded = sorted(DIGITS, key=lambda digit: (takes[digit], self._random.random()))[:LENGTH]
        return "".join(self._random.sample(least_recorded, LENGTH))
