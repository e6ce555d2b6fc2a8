"""The word gate: were the prompted digits said? Forced alignment alone would fit any prompt to any recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from persv.arrays import Floats, Ints
from persv.engine import grammar
from persv.engine.grammar import DIGITS, GARBAGE, NO_WORD, SILENCE, Grammar
from persv.engine.segmenter import Alignment
from persv.engine.speech import Reading, Speech
from persv.models.hmm import best_path, best_score
from persv.models.vectors import unit_length

MAX_MISFIT = 3.6  # per step, in the two worst words, under the segmenter's own scores
CLEAR_MISFIT = 2.0  # in the worst word

SHARPNESS = 10.0  # turns the cosine between two sounds into something like a log-likelihood
GARBAGE_HANDICAP, NAME_HANDICAP = 2.5, 1.0
PRIOR_STEPS = 1.0  # how much everyone's way of saying a digit counts beside the speaker's own steps
UNHEARD = 0.6  # weakens the states that the speaker never said, which are only a guess
NAME_SOUNDS = 60
WORD_COST = 12.0
MAX_SHORTFALL = 0.6  # per step of speech
MAX_STRAIN = 3.0
LEAD_ALLOWANCE = 0.5  # of shortfall: enough for a cough or an "um", and too little for a string of other digits
CLEAR_STRAIN = 0.8  # with more, what came first may have been a wrong digit in the place of the first


def misfits(unit_scores: Floats, alignment: Alignment) -> tuple[float, ...]:
    """How far each word falls below the best units for its steps."""
    gaps = unit_scores.max(axis=1) - unit_scores[np.arange(len(unit_scores)), alignment.units]
    return tuple(float(gaps[word.steps].mean()) for word in alignment.words)


def fits_anyone(word_misfits: Sequence[float]) -> bool:
    """A lenient check, for when the speaker's accent is not known: at enrolment, or before the claim is."""
    return fmean(sorted(word_misfits)[-2:]) < MAX_MISFIT


@dataclass(frozen=True)
class OwnWords:
    """How one person sounds in each state of each digit, and in their name."""

    states: Floats  # (states, dimensions)
    name: Floats  # (sounds, dimensions), empty without a name


@dataclass(frozen=True)
class WordCheck:
    """The prompt must explain the whole nearly as well as any digits at all do, and each word must be there."""

    shortfall: float  # of the prompt against the best digits
    strains: tuple[float, ...]  # of each word

    @property
    def passed(self) -> bool:
        return self.shortfall < MAX_SHORTFALL and max(self.strains) < MAX_STRAIN


@dataclass(frozen=True)
class Gate:
    """Decodes with the claimed speaker's own word models, which know their accent."""

    pronunciations: dict[str, tuple[Ints, ...]]
    centre: Floats  # (units,)
    projection: Floats  # (units, dimensions)
    typical: Floats  # (states, dimensions): the mean sound of each state over the training speakers

    def sounds(self, unit_scores: Floats) -> Floats:
        """Unit vectors (steps, dimensions): the segmenter's scores say more than which unit is best."""
        return unit_length((unit_scores - unit_scores.mean(axis=1, keepdims=True) - self.centre) @ self.projection)

    def state_sums(self, speech: Speech, sounds: Floats) -> Floats:
        states = np.where(speech.units == SILENCE, SILENCE, -1)
        for word in speech.words:
            states[word.steps] = self._states[int(word.digit), speech.units[word.steps]]
        return (states == np.arange(self._states.max() + 1)[:, None]) @ sounds

    def learn(self, readings: Sequence[Reading]) -> OwnWords:
        sums = PRIOR_STEPS * self.typical + sum(self.state_sums(reading.speech, reading.sounds) for reading in readings)
        states = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + UNHEARD)
        name = np.concatenate([reading.sounds[reading.name] for reading in readings])
        chosen = np.linspace(0, len(name) - 1, min(len(name), NAME_SOUNDS)).astype(int)
        return OwnWords(states.astype(np.float16), name[chosen].astype(np.float16))

    def passes(self, own: OwnWords, reading: Reading) -> bool:
        return self.check(own, reading).passed

    def check(self, own: OwnWords, reading: Reading) -> WordCheck:
        """A little may go unexplained before the first digit, provided that every digit is clearly there."""
        scores = _state_scores(own, reading.sounds)
        whole = self._check(scores, reading)
        if whole.passed or whole.shortfall >= MAX_SHORTFALL + LEAD_ALLOWANCE:
            return whole
        digits = self._check(scores[reading.speech.words[0].start :], reading)
        return digits if digits.passed and max(digits.strains) < CLEAR_STRAIN else whole

    def _check(self, scores: Floats, reading: Reading) -> WordCheck:
        prompted, digits = reading.grammar, np.array(list(reading.prompt), int)
        states = np.where(
            prompted.words == NO_WORD, prompted.units, self._states[digits[prompted.words], prompted.units]
        )
        path = best_path(prompted.graph, scores[:, states])
        units, words = states[path], prompted.words[path]
        followed = scores[np.arange(len(path)), units]
        asides = np.count_nonzero(np.diff((units == GARBAGE).astype(int)) > 0)
        forced = followed.sum() - WORD_COST * len(reading.prompt) - grammar.GARBAGE_COST * asides
        free = best_score(self._digit_loop.graph, scores[:, self._digit_loop.units])
        shortfall = (free - forced) / sum(word.end - word.start for word in reading.speech.words)
        # A digit that was left out is squeezed into one step a state, none of which fits.
        gaps, spans = scores.max(axis=1) - followed, (words == place for place in range(len(reading.prompt)))
        strains = (float(gaps[span].mean() * len(set(path[span])) / span.sum()) for span in spans)
        return WordCheck(float(shortfall), tuple(strains))

    @cached_property
    def _states(self) -> Ints:
        """(digits, units): a state of its own for each unit of each digit. State 0 is silence."""
        used = np.zeros((len(DIGITS), len(self.centre)), bool)
        for digit in DIGITS:
            used[int(digit), np.concatenate(self.pronunciations[digit])] = True
        return used * np.cumsum(used).reshape(used.shape)

    @cached_property
    def _digit_loop(self) -> Grammar:
        spelled = [[self._states[int(digit), units] for units in self.pronunciations[digit]] for digit in DIGITS]
        return grammar.any_order(spelled, WORD_COST)


def _state_scores(own: OwnWords, sounds: Floats) -> Floats:
    """(steps, states + 1). The last column is for other speech, which costs little where it is the speaker's name."""
    states = SHARPNESS * sounds @ own.states.astype(np.float32).T
    name = SHARPNESS * (sounds @ own.name.astype(np.float32).T).max(axis=1, initial=-1) - NAME_HANDICAP
    return np.column_stack([states, np.maximum(states[:, SILENCE + 1 :].max(axis=1) - GARBAGE_HANDICAP, name)])
