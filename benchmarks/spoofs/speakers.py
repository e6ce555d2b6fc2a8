"""Real speakers' takes, dealt into strings so that none is said twice, and audio cut up and joined again."""

from collections.abc import Callable
from dataclasses import dataclass

import material
import numpy as np
import soxr
from material import corpus, make_trials

from persv.audio import RATE
from persv.verdict import Channel

TUNED_ON = ("fsdd-george", "fsdd-jackson", "fsdd-lucas")  # and the other Arabic fold
LENGTH = 5
WAVER, WAVERS_A_SECOND = 0.02, (1.5, 3)


@dataclass(frozen=True)
class Said:
    """A string as it left the speaker's mouth, and where its digits lie."""

    samples: np.ndarray
    digits: str
    spans: list[slice]

    def words(self, recording: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """Cut out of any recording of it."""
        return [(digit, recording[span]) for digit, span in zip(self.digits, self.spans, strict=True)]


@dataclass(frozen=True)
class Speaker:
    id: str
    enrolment: list[Said]
    attempts: list[Said]

    def prompt(self, rng: np.random.Generator) -> str:
        """A random one, of the digits that the corpus has for them."""
        vocabulary = sorted({digit for said in self.enrolment for digit in said.digits})
        return "".join(np.resize(rng.permutation(vocabulary), LENGTH))


def speakers(name: str, rng: np.random.Generator) -> list[Speaker]:
    """Of one of the shared benchmark's sets."""
    trial_set = make_trials.SETS[name]
    everyone = list(material.takes(trial_set.corpus).items())
    chosen = []
    for speaker, own in everyone if trial_set.fold is None else everyone[trial_set.fold :: 2]:
        pools = [own[corpus.DIGITS[digit]] for digit in trial_set.vocabulary]
        rounds = zip(*(rng.permutation(pool) for pool in pools), strict=False)  # one take of every digit in each
        clips = [clip for each in rounds for clip in rng.permutation(each)]
        enrolled = trial_set.enrol_takes * len(pools)
        attempts = [said for said in _strings(clips[enrolled:], rng) if len(said.digits) == LENGTH]
        chosen.append(Speaker(speaker, _strings(clips[:enrolled], rng), attempts))
    return chosen


def join(words: list[tuple[str, np.ndarray]], rng: np.random.Generator) -> Said:
    """At about one level, with short pauses between the words and silence at both ends."""
    parts, spans = [np.zeros(rng.integers(2400, 4800))], []
    for _, word in words:
        start, fade = sum(map(len, parts)), np.minimum(np.arange(1, len(word) + 1) / 40, 1)
        spans.append(slice(start, start + len(word)))
        level = 0.03 * rng.uniform(0.8, 1.25) / word.std()
        parts += [(word - word.mean()) * fade * fade[::-1] * level, np.zeros(rng.integers(1200))]
    return Said(np.concatenate([*parts, np.zeros(2400)]), "".join(digit for digit, _ in words), spans)


def splice(
    words: list[tuple[str, np.ndarray]], digits: str, rng: np.random.Generator, alter: Callable = np.asarray
) -> np.ndarray:
    """The digits, each from any take of it among `words`."""
    pools = [[each for each in words if each[0] == digit] for digit in digits]
    chosen = [pool[rng.integers(len(pool))] for pool in pools]
    return join([(digit, alter(word)) for digit, word in chosen], rng).samples


def at_speed(samples: np.ndarray, speed: float) -> np.ndarray:
    return soxr.resample(samples, RATE * speed, RATE)


def wavering(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """At a speed that swings to either side of the true one, as a worn tape's does. No one speed undoes it."""
    steps, period = np.arange(len(samples)), RATE / rng.uniform(*WAVERS_A_SECOND)
    places = steps + WAVER * period / (2 * np.pi) * np.sin(2 * np.pi * (steps / period + rng.random()))
    fine = soxr.resample(samples, RATE, 4 * RATE)
    return np.interp(4 * places, np.arange(len(fine)), fine)


def carried(simulator: material.Simulator, samples: np.ndarray, channel: Channel | str) -> np.ndarray:
    """Through a new room or telephone line, with its noise."""
    return simulator.channel(channel)(samples, simulator.rng)


def _strings(clips: list[corpus.Clip], rng: np.random.Generator) -> list[Said]:
    words = [(str(corpus.DIGITS.index(clip.text)), clip.samples) for clip in clips]
    return [join(words[start : start + LENGTH], rng) for start in range(0, len(words), LENGTH)]
