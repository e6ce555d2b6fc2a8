"""An utterance with its words located: what every subsystem starts from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from persv.arrays import Floats, Ints, Mask
from persv.engine.grammar import SILENCE, Grammar
from persv.engine.segmenter import STEP, Word
from persv.verdict import Reason

Parameters = dict[str, Any]  # a person's model in one subsystem, as named arrays


@dataclass(frozen=True)
class Speech:
    spectrum: Floats  # (frames, bins)
    words: list[Word]  # the digits
    units: Ints  # (steps,): GARBAGE in the name, and SILENCE wherever nothing is to be scored
    samples: Floats = field(default_factory=lambda: np.zeros(0))  # for an outside model, with a front end of its own

    @cached_property
    def frame_units(self) -> Ints:
        units = np.repeat(self.units, STEP)[: len(self.spectrum)]
        return np.pad(units, (0, len(self.spectrum) - len(units)), constant_values=SILENCE)

    @cached_property
    def spoken(self) -> Mask:
        return self.frame_units != SILENCE


@dataclass(frozen=True)
class Reading:
    """A recording read against a prompt. It is the same whoever claims it."""

    prompt: str
    grammar: Grammar  # of the prompt
    speech: Speech
    sounds: Floats  # (steps, dimensions): what each step sounds like, for the word gate and for names
    name: slice  # of steps; empty unless a name was expected and found
    problem: Reason | None
    complete: bool  # every digit was clearly heard
    finished: bool  # the last digit has been said, so there is no need to listen longer
    doubt: float  # the segmenter's
    misfits: tuple[float, ...] = ()  # of each word, under the segmenter's own scores
    burst: bool = False  # a cough or a knock had to be turned down
    observations: dict[str, Any] = field(default_factory=dict, repr=False)  # by subsystem, made when first needed

    @property
    def has_speech(self) -> bool:
        """Whether there is anything to score."""
        return bool(self.speech.words) and self.problem is not Reason.SILENT
