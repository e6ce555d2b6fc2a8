"""Spells words as units, the parts of phonemes that the segmenter scores.

A phoneme's first unit depends on the phoneme before it and its last on the one after, but only in contexts that
occur in digits. "Fixed" thus trains the end of "six", and every sentence trains some part of some digit.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from persv.arrays import Ints
from persv.engine.grammar import DIGITS
from persv.errors import PersvError
from persv.formats.text import read_text

ENGLISH_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
ENGLISH_WORDS = dict(zip(ENGLISH_DIGITS, DIGITS, strict=True)) | {"oh": "0"}
VOWELS = frozenset("AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split())  # noqa: SIM905
MAX_BYTES = 50_000_000

Phonemes = tuple[str, ...]


class Lexicon:
    def __init__(self, spellings: Mapping[str, Sequence[Phonemes]], digit_words: Mapping[str, str]) -> None:
        self._spellings, self._digit_words = dict(spellings), digit_words
        for digit in DIGITS:
            words = [word for word, meaning in digit_words.items() if meaning == digit]
            self._spellings[digit] = [phonemes for word in words for phonemes in spellings.get(word, [])]
            if not self._spellings[digit]:
                raise PersvError(f"the lexicon has no entry for '{words[0]}'")
        self._units = {"silence": 0}
        for digit in DIGITS:
            for phonemes in self._spellings[digit]:
                for in_context, _ in _parts(phonemes):
                    self._units.setdefault(in_context, len(self._units))
        self.digit_units = len(self._units)  # with silence
        self._spelled: dict[str, tuple[Ints, ...]] = {}
        for word, pronunciations in self._spellings.items():
            self._spelled[word] = tuple(np.array(list(self._spell(phonemes))) for phonemes in pronunciations)

    @classmethod
    def english(cls, path: Path, vocabulary: Iterable[str]) -> "Lexicon":
        """From a dictionary in CMUdict's format, keeping only the words in use."""
        wanted, spellings = {*vocabulary, *ENGLISH_WORDS}, defaultdict(list)
        for line in read_text(path, MAX_BYTES).splitlines():
            entry, *phonemes = line.partition("#")[0].split() or [""]
            if (word := re.sub(r"\(\d+\)$", "", entry).lower()) in wanted and phonemes:
                spellings[word].append(tuple(phoneme.upper().rstrip("012") for phoneme in phonemes))
        return cls(spellings, ENGLISH_WORDS)

    @classmethod
    def whole_words(cls, phonemes_per_word: int) -> "Lexicon":
        """For a language with no dictionary: each digit is made of phonemes of its own."""
        spellings = {digit: [tuple(f"{digit}/{place}" for place in range(phonemes_per_word))] for digit in DIGITS}
        return cls(spellings, {digit: digit for digit in DIGITS})

    @property
    def size(self) -> int:
        return len(self._units)

    def __contains__(self, word: str) -> bool:
        return word in self._spelled

    def __getitem__(self, word: str) -> tuple[Ints, ...]:
        return self._spelled[word]

    def digit(self, word: str) -> str | None:
        return word if len(word) == 1 and word in DIGITS else self._digit_words.get(word)

    @property
    def only_digits(self) -> bool:
        return all(self.digit(word) for word in self._spellings)

    @property
    def phonemes(self) -> tuple[str, ...]:
        return tuple(sorted({phoneme for ways in self._spellings.values() for way in ways for phoneme in way}))

    def spellings(self, word: str) -> Sequence[Phonemes]:
        return self._spellings[word]

    def phoneme_count(self, digit: str) -> int:
        return len(self._spellings[digit][0])

    def _spell(self, phonemes: Phonemes) -> Iterator[int]:
        for in_context, alone in _parts(phonemes):
            yield self._units.get(in_context) or self._units.setdefault(alone, len(self._units))


def _parts(phonemes: Phonemes) -> Iterator[tuple[str, str]]:
    """Each unit's name in its context, and its name in any other."""
    for before, phoneme, after in zip(("#", *phonemes), phonemes, (*phonemes[1:], "#"), strict=False):
        yield f"{before} [{phoneme}", f"[{phoneme}"
        if phoneme in VOWELS:
            yield phoneme, phoneme
        yield f"{phoneme}] {after}", f"{phoneme}]"
