"""Finds phoneme boundaries in speech whose words are known, with a three-state HMM for each phoneme."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints
from persv.engine import grammar
from persv.errors import PersvError
from persv.models.gmm import Gmm
from persv.models.hmm import best_path

STATES = 3  # of each phoneme. They follow state 0, which is silence
NO_PHONEME = -1

Spellings = Sequence[Sequence[str]]  # the phonemes of each way to say a word


@dataclass(frozen=True)
class Boundaries:
    """For each frame. All are empty where the frames are too few for the words."""

    states: Ints
    words: Ints  # index in the transcript, or NO_WORD

    @property
    def phonemes(self) -> Ints:
        """Indexes of the HMM's names, and NO_PHONEME in pauses."""
        return (self.states - 1) // STATES


@dataclass(frozen=True)
class PhonemeHmm:
    """Speaker-independent."""

    names: tuple[str, ...]
    states: Gmm  # a stack
    stay: Floats  # (states,): the probability of another frame in the same state

    def align(self, frames: Floats, words: Sequence[Spellings]) -> Boundaries:
        allowed = grammar.in_order([[chain(self.names, way) for way in ways] for ways in words], other_speech=False)
        used, columns = np.unique(allowed.units, return_inverse=True)
        # Each state of a word is left once on any path, so only the cost of staying in it tells paths apart.
        scores = self.states[used].log_likelihoods(frames) + np.log(self.stay[used])
        path = best_path(allowed.graph, scores[:, columns])
        return Boundaries(allowed.units[path], allowed.words[path])


def chain(names: Sequence[str], spelling: Sequence[str]) -> Ints:
    """The states of one way to say a word."""
    if unknown := set(spelling) - set(names):
        raise PersvError(f"the models have no phoneme called {min(unknown)!r}")
    return np.array([1 + STATES * names.index(phoneme) + state for phoneme in spelling for state in range(STATES)])
