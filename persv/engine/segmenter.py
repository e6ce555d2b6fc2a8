"""Finds the words: a network scores parts of phonemes every 20 ms, and an HMM strings them into digits."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from persv.arrays import Floats, Ints
from persv.audio.features import FRAMES_PER_SECOND, MelBank, floored_log, loud_frames
from persv.engine import grammar
from persv.engine.grammar import DIGITS, GARBAGE, NO_WORD, SILENCE, Grammar
from persv.models.gmm import log_sum
from persv.models.hmm import best_path, best_score
from persv.models.network import Network

STEP = 2  # frames per step of the network and the decoder
STEPS_PER_SECOND = FRAMES_PER_SECOND // STEP
BANK = MelBank(32, 100, 3800)
FLOOR_DB = 35
PRIOR_WEIGHT = 0.6  # dividing by the whole prior would turn faint noise into rare units
WORD_COST = 5.0  # higher drops a short "oh", and lower finds one where there is none
GARBAGE_HANDICAP = 4.0  # per step, against the best unit of speech
LEADING_HANDICAP = 1.5  # before the first digit, which would otherwise stretch over the name


@dataclass(frozen=True)
class Word:
    digit: str
    start: int  # in steps
    end: int

    @property
    def seconds(self) -> tuple[float, float]:
        return self.start / STEPS_PER_SECOND, self.end / STEPS_PER_SECOND

    @property
    def steps(self) -> slice:
        return slice(self.start, self.end)

    @property
    def frames(self) -> slice:
        return slice(self.start * STEP, self.end * STEP)


@dataclass(frozen=True)
class Alignment:
    words: list[Word]
    units: Ints  # (steps,), with SILENCE and GARBAGE outside the words
    grammar: Grammar  # that was decoded


@dataclass(frozen=True)
class Segmenter:
    network: Network
    log_priors: Floats  # (units,)
    pronunciations: dict[str, tuple[Ints, ...]]  # the units of each digit

    def listen(self, spectrum: Floats) -> Floats:
        """Scaled log-likelihoods (steps, units)."""
        logits = self.network(stack_steps(network_input(spectrum)))
        return logits - log_sum(logits)[:, None] - PRIOR_WEIGHT * self.log_priors

    def doubt(self, scores: Floats) -> float:
        """How unsure the network is of the speech, in nats a step. It is high for speech unlike its training data."""
        spoken = scores[scores.argmax(axis=1) != SILENCE]
        return float(-(spoken + PRIOR_WEIGHT * self.log_priors).max(axis=1).sum() / max(len(spoken), 1))

    def align(self, scores: Floats, digits: str) -> Alignment:
        """The best fit of these digits, whatever was said. It has no words if the recording is too short for them."""
        return _decode(self._in_order(digits), scores, digits)

    def fit(self, scores: Floats, digits: str) -> float:
        """The log-likelihood of that alignment."""
        allowed = self._in_order(digits)
        return best_score(allowed.graph, _state_scores(allowed, scores))

    def recognise(self, scores: Floats) -> Alignment:
        return _decode(self._digit_loop, scores, DIGITS)

    def _in_order(self, digits: str) -> Grammar:
        return grammar.in_order([self.pronunciations[digit] for digit in digits], other_speech=True)

    @cached_property
    def _digit_loop(self) -> Grammar:
        return grammar.any_order([self.pronunciations[digit] for digit in DIGITS], WORD_COST)


def network_input(spectrum: Floats, warp: float = 1.0) -> Floats:
    energies = BANK.energies(spectrum, warp)
    return floored_log(energies, loud_frames(energies), FLOOR_DB) / 2


def stack_steps(frames: Floats) -> Floats:
    """One row per step: its two frames and their neighbours."""
    steps = max(len(frames) // STEP, 1)
    chosen = np.clip(STEP * np.arange(steps)[:, None] + np.arange(-1, STEP + 1), 0, len(frames) - 1)
    return frames[chosen].reshape(steps, -1)


def _state_scores(allowed: Grammar, scores: Floats) -> Floats:
    leading = np.cumsum(allowed.words != NO_WORD) == 0
    handicaps = (allowed.units == GARBAGE) * np.where(leading, LEADING_HANDICAP, GARBAGE_HANDICAP)
    best_speech = scores[:, SILENCE + 1 :].max(axis=1)
    return np.column_stack([scores, best_speech])[:, allowed.units] - handicaps


def _decode(allowed: Grammar, scores: Floats, digits: str) -> Alignment:
    """`digits` has one character for each word of the grammar."""
    path = best_path(allowed.graph, _state_scores(allowed, scores))
    if not len(path):
        return Alignment([], np.full(len(scores), SILENCE), allowed)
    spoken = allowed.words[path]
    edges = [0, *(np.flatnonzero((spoken[1:] != spoken[:-1]) | (path[1:] < path[:-1])) + 1).tolist(), len(path)]
    words = [Word(digits[spoken[start]], start, end) for start, end in pairwise(edges) if spoken[start] >= 0]
    return Alignment(words, allowed.units[path], allowed)
