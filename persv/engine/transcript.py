"""The digits in a recording, with no prompt to go by."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from persv.arrays import Floats
from persv.engine.segmenter import PRIOR_WEIGHT, STEPS_PER_SECOND, Segmenter, Word
from persv.verdict import Reason

MAX_DOUBT = 2.5  # nats, in a word that was surely said
STRAY_DOUBT = 1.0  # beyond that in the speaker's other words
STRAY_PAUSE_SECONDS = 0.3
MAX_STRAY_WORDS = 3


@dataclass(frozen=True)
class Transcript:
    words: list[Word]
    sure_words: int
    problem: Reason | None = None  # why there are no words

    @property
    def digits(self) -> str:
        return "".join(word.digit for word in self.words)


def of(segmenter: Segmenter, scores: Floats) -> Transcript:
    alignment = segmenter.recognise(scores)
    surprises = -(scores + PRIOR_WEIGHT * segmenter.log_priors)[np.arange(len(scores)), alignment.units]

    def doubt(word: Word) -> float:
        """Each unit counts alike, so that a long vowel cannot hide the consonants that are not there."""
        units = alignment.units[word.steps]
        return fmean(surprises[word.steps][units == unit].mean() for unit in set(units.tolist()))

    doubts = [doubt(word) for word in alignment.words]
    return Transcript(alignment.words[_strays(alignment.words, doubts) :], sum(each < MAX_DOUBT for each in doubts))


def _strays(words: list[Word], doubts: list[float]) -> int:
    """How many of the first words are a cough or an "um": doubtful, and parted from the rest by the longest pause."""
    pauses = [after.start - before.end for before, after in pairwise(words)]
    if not pauses or max(pauses) < STRAY_PAUSE_SECONDS * STEPS_PER_SECOND:
        return 0
    count = pauses.index(max(pauses)) + 1
    if count > min(MAX_STRAY_WORDS, len(words) - 2):
        return 0
    return count if fmean(doubts[:count]) > max(MAX_DOUBT, median(doubts[count:]) + STRAY_DOUBT) else 0
