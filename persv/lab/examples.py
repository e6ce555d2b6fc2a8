"""Aligned recordings, and copies of them as heard at doors and over telephones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints
from persv.audio.augment import Conditions
from persv.audio.features import FrontEnd
from persv.engine.grammar import SILENCE
from persv.engine.segmenter import Segmenter, Word
from persv.engine.speech import Speech
from persv.lab.align import align
from persv.lab.corpus import Recording
from persv.lab.lexicon import Lexicon
from persv.lab.progress import Track

MAX_MISFIT = 3.0  # per step; a recording that fits worse does not hold its text
SLIP_STEPS, MAX_SLIP = 12, 3.5  # the same over the worst quarter of a second, which shows one wrong or missing digit


@dataclass(frozen=True)
class Aligned:
    recording: Recording
    units: Ints
    words: list[Word]  # the digits among its words

    @property
    def speaker(self) -> str:
        return self.recording.speaker


def align_all(
    recordings: Sequence[Recording], lexicon: Lexicon, front_end: FrontEnd, segmenter: Segmenter, track: Track
) -> tuple[list[Aligned], list[Recording]]:
    """Those that hold their text, and those that do not."""
    aligned, mismatched = [], []
    for recording in track(recordings, "Finding the words"):
        scores = segmenter.listen(front_end.spectrum(recording.samples))
        labels = align(recording, lexicon, scores)
        spoken = np.flatnonzero(labels.units != SILENCE)
        gaps = scores.max(axis=1)[: len(labels.units)] - scores[np.arange(len(labels.units)), labels.units]
        if not len(spoken) or gaps[spoken].mean() > MAX_MISFIT or (lexicon.only_digits and _slips(gaps)):
            mismatched.append(recording)
            continue
        spans = (
            (lexicon.digit(word), np.flatnonzero(labels.words == place)) for place, word in enumerate(recording.words)
        )
        words = [Word(digit, int(steps[0]), int(steps[-1]) + 1) for digit, steps in spans if digit]
        aligned.append(Aligned(recording, labels.units, words))
    return aligned, mismatched


def _slips(gaps: Floats) -> bool:
    """Not for sentences, in which a dictionary often lacks the way that a word was said."""
    return bool(np.convolve(gaps, np.ones(SLIP_STEPS)).max() / SLIP_STEPS > MAX_SLIP)


@dataclass(frozen=True)
class Copier:
    front_end: FrontEnd
    conditions: Conditions
    rng: np.random.Generator

    def copies(self, aligned: Aligned, count: int) -> Iterator[Speech]:
        """The first in a quiet room, then at a door and by telephone in turn. All keep the clean alignment."""
        for number in range(count):
            draw = (self.conditions.phone, self.conditions.door)[number % 2] if number else self.conditions.quiet
            yield self._speech(aligned, draw(self.rng)(aligned.recording.samples, self.rng))

    def one(self, aligned: Aligned) -> Speech:
        return self._speech(aligned, self.conditions.any(self.rng)(aligned.recording.samples, self.rng))

    def _speech(self, aligned: Aligned, samples: Floats) -> Speech:
        return Speech(self.front_end.spectrum(samples), aligned.words, aligned.units)
