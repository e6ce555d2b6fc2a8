"""The three verifiers of Bistritz and Gutman: phoneme-independent (PI), phoneme-dependent (PD) and adapted (AP).

Each scores a frame by its likelihood under the speaker's model, over that under one background model.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from persv.arrays import Floats
from persv.audio.features import FRAMES_PER_SECOND
from persv.engine.per import NO_EVIDENCE
from persv.engine.phoneme_models import Labelled, PhonemeModels
from persv.engine.phonemes import NO_PHONEME
from persv.engine.speech import Parameters, Speech
from persv.errors import PersvError
from persv.models.gmm import Gmm, combine, from_codebook, refine

PARTS = ("weights", "means", "variances")
COMPONENTS, MORE_COMPONENTS = 16, 32
MORE_FROM_FRAMES = 15 * FRAMES_PER_SECOND  # the paper has 16 components for 10 s, and 32 for 20 s
ITERATIONS = 5  # of Lloyd's algorithm, and then of EM
VOWEL_COMPONENTS = 2
MIN_FRAMES = 5  # for each Gaussian that is trained directly
RELEVANCE = 12


@dataclass(frozen=True)
class PhonemeSystem(ABC):
    models: PhonemeModels

    def observe(self, speech: Speech) -> Labelled:
        return self.models.label_digits(speech)

    @abstractmethod
    def enrol(self, observations: Sequence[Labelled]) -> Parameters: ...

    @abstractmethod
    def log_likelihoods(self, parameters: Parameters, test: Labelled) -> Floats:
        """Of each frame under the speaker's model, and NaN where there is none."""

    def score(self, parameters: Parameters, test: Labelled) -> float:
        ratios = self.log_likelihoods(parameters, test) - test.background
        return NO_EVIDENCE if np.isnan(ratios).all() else float(np.nanmean(ratios))

    def _train(self, frames: Floats, components: int) -> Gmm:
        floor = self.models.variance_floor
        return refine(from_codebook(frames, components, ITERATIONS, floor), frames, ITERATIONS, floor)


class Independent(PhonemeSystem):
    """One mixture for all that a speaker says, trained by maximum likelihood."""

    def enrol(self, observations: Sequence[Labelled]) -> Parameters:
        frames = Labelled.join(observations).frames
        components = COMPONENTS if len(frames) < MORE_FROM_FRAMES else MORE_COMPONENTS
        own = self._train(frames, components)
        return {part: getattr(own, part) for part in PARTS}

    def log_likelihoods(self, parameters: Parameters, test: Labelled) -> Floats:
        return _mixture(parameters).log_likelihoods(test.frames)


class Direct(PhonemeSystem):
    """A small mixture for each phoneme, from its frames alone. Phonemes that the enrolment lacks are not scored."""

    def enrol(self, observations: Sequence[Labelled]) -> Parameters:
        heard = Labelled.join(observations)
        parameters: Parameters = {}
        for phoneme, vowel in enumerate(self.models.vowels):
            frames = heard.frames[heard.phonemes == phoneme]
            if components := min(VOWEL_COMPONENTS if vowel else 1, len(frames) // MIN_FRAMES):
                own = self._train(frames, components)
                parameters |= {f"{part}{phoneme}": getattr(own, part) for part in PARTS}
        return parameters

    def log_likelihoods(self, parameters: Parameters, test: Labelled) -> Floats:
        found = np.full(len(test.frames), np.nan)
        for phoneme in np.unique(test.phonemes):
            if f"means{phoneme}" in parameters:
                here = test.phonemes == phoneme
                found[here] = _mixture(parameters, phoneme).log_likelihoods(test.frames[here])
        return found


@dataclass(frozen=True)
class Adapted(PhonemeSystem):
    """The speaker's PI mixture, adapted to each phoneme. Only the chosen parts of the chosen phonemes are kept."""

    parts: tuple[str, ...] = PARTS
    phonemes: frozenset[int] | None = None  # all

    def subset(self, parts: str, phonemes: Sequence[str] = ()) -> "Adapted":
        """`parts` holds initials, such as "mv"."""
        chosen = tuple(part for part in PARTS if part[0] in parts)
        if not chosen or len(chosen) != len(parts):
            raise PersvError(f"ap adapts any of w, m and v (weights, means and variances), not {parts!r}")
        return replace(self, parts=chosen, phonemes=self.models.choose(phonemes) if phonemes else None)

    def enrol(self, observations: Sequence[Labelled]) -> Parameters:
        return self.adapt(Independent(self.models).enrol(observations), Labelled.join(observations))

    def adapt(self, independent: Parameters, heard: Labelled) -> Parameters:
        seed, parameters = _mixture(independent), dict(independent)
        for phoneme in np.unique(heard.phonemes[heard.phonemes != NO_PHONEME]):
            if self.phonemes is None or phoneme in self.phonemes:
                statistics = seed.statistics(heard.frames[heard.phonemes == phoneme])
                own = combine(seed, statistics, RELEVANCE, self.models.variance_floor)
                parameters |= {f"{part}{phoneme}": getattr(own, part) for part in self.parts}
        return parameters

    def log_likelihoods(self, parameters: Parameters, test: Labelled) -> Floats:
        found = np.empty(len(test.frames))
        for phoneme in np.unique(test.phonemes):
            here = test.phonemes == phoneme
            found[here] = _mixture(parameters, phoneme).log_likelihoods(test.frames[here])
        return found


def _mixture(parameters: Parameters, phoneme: int | str = "") -> Gmm:
    """A phoneme's mixture. The PI mixture gives whatever parts it lacks."""
    own = (f"{part}{phoneme}" for part in PARTS)
    return Gmm(*(parameters[key if key in parameters else part] for key, part in zip(own, PARTS, strict=True)))
