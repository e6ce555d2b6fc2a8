"""Training recordings with their words, and the speakers who are held back from training."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from persv.arrays import Floats
from persv.audio.files import read_audio
from persv.errors import PersvError
from persv.formats.tables import read_table
from persv.lab.lexicon import Lexicon
from persv.lab.progress import Track

HELD_BACK_SHARE = 0.2
MIN_HELD_BACK = 4
MIN_SPEAKERS = 8
MIN_WORDS, MIN_CALIBRATING = 14, 6  # digits that a speaker needs to help set thresholds, and such speakers
SEXES = {"": "", "m": "male", "male": "male", "f": "female", "female": "female"}


@dataclass(frozen=True)
class Recording:
    file: Path
    speaker: str
    sex: str  # male, female or empty
    words: tuple[str, ...]  # a string of digits is one word per digit
    samples: Floats


class Spoken(Protocol):
    @property
    def speaker(self) -> str: ...


S = TypeVar("S", bound=Spoken)


def read_recordings(table: Path, track: Track) -> list[Recording]:
    recordings = []
    for row in track(read_table(table, ("file", "speaker", "text"), ("sex",)), "Reading recordings"):
        found = re.findall(r"\d|[^\W\d_]+(?:'[^\W\d_]+)*", row["text"].lower())
        words = tuple(str(int(word)) if word.isdecimal() else word for word in found)  # digits of any script
        if not words or not row["speaker"]:
            raise PersvError(f"{row.where}: the {'speaker' if words else 'text'} is empty")
        if (sex := SEXES.get(row["sex"].lower())) is None:
            raise PersvError(f"{row.where}: sex is {row['sex']!r}; it must be m, f or empty")
        file = row.path("file")
        with row.blamed():
            recordings.append(Recording(file, row["speaker"], sex, words, read_audio(file)))
    if not recordings:
        raise PersvError(f"{table} lists no recordings")
    return recordings


def held_back_speakers(recordings: Sequence[Recording], lexicon: Lexicon) -> set[str]:
    """A fifth of the speakers, spread evenly from those who say the most digits to those who say the fewest.

    Where too few of those could set a threshold, they are taken from the speakers who could.
    """
    digits = {
        speaker: sum(lexicon.digit(word) is not None for recording in own for word in recording.words)
        for speaker, own in by_speaker(recordings).items()
    }
    if len(digits) < MIN_SPEAKERS:
        raise PersvError(f"training needs at least {MIN_SPEAKERS} speakers, and the table has {len(digits)}")
    ranked = sorted(digits, key=lambda speaker: (-digits[speaker], speaker))
    wordy = [speaker for speaker in ranked if digits[speaker] >= MIN_WORDS]
    if len(wordy) < MIN_CALIBRATING:
        need = f"{MIN_CALIBRATING} speakers who say {MIN_WORDS} digits or more"
        raise PersvError(f"a safe threshold needs {need}, and the table has {len(wordy)}")
    chosen = _spread(ranked, max(round(HELD_BACK_SHARE * len(ranked)), MIN_HELD_BACK))
    return chosen if len(chosen.intersection(wordy)) > 2 else _spread(wordy, MIN_HELD_BACK)


def _spread(speakers: Sequence[str], count: int) -> set[str]:
    return {speakers[int((place + 0.5) * len(speakers) / count)] for place in range(count)}


def by_speaker(items: Iterable[S]) -> dict[str, list[S]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.speaker].append(item)
    return dict(groups)
