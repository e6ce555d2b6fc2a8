"""Enrolments and attempts for calibration: a speaker's digits are cut out and joined into new strings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats
from persv.audio import RATE
from persv.audio.augment import Condition
from persv.audio.features import HOP
from persv.engine import Engine, Reading
from persv.lab.examples import Aligned

STRING = 5
MAX_ENROLMENT_WORDS = 50
TESTS = 4  # at each sitting


@dataclass(frozen=True)
class Take:
    digit: str
    samples: Floats


@dataclass(frozen=True)
class Sitting:
    enrolment: list[Reading]
    tests: list[Reading]


def cut_takes(aligned: Sequence[Aligned]) -> list[Take]:
    return [
        Take(word.digit, each.recording.samples[word.frames.start * HOP : word.frames.stop * HOP])
        for each in aligned
        for word in each.words
    ]


def sit(
    engine: Engine, takes: list[Take], draw: Callable[[np.random.Generator], Condition], rng: np.random.Generator
) -> Sitting:
    # Every digit's first take comes before any digit's second, so the enrolment holds the digits that are tested.
    mixed = [takes[index] for index in rng.permutation(len(takes))]
    repeats = [sum(other.digit == take.digit for other in mixed[:place]) for place, take in enumerate(mixed)]
    shuffled = [mixed[index] for index in np.argsort(repeats, kind="stable")]
    enrolled = min(len(takes) - STRING, MAX_ENROLMENT_WORDS)
    spare = shuffled[enrolled:]

    def read(words: Sequence[Take], condition: Condition) -> Reading:
        parts = [part for take in words for part in (take.samples, np.zeros(rng.integers(RATE // 8), np.float32))]
        return engine.read(
            condition(np.pad(np.concatenate(parts), RATE // 3), rng), "".join(take.digit for take in words)
        )

    condition, order = draw(rng), rng.permutation(enrolled)
    enrolment = [
        read([shuffled[i] for i in string], condition) for string in np.array_split(order, round(enrolled / STRING))
    ]
    tests = [read([spare[i] for i in rng.permutation(len(spare))[:STRING]], draw(rng)) for _ in range(TESTS)]
    return Sitting(enrolment, tests)
