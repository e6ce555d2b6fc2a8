"""The two subsystems of Melin's PER verifier (2006, chapter 3), whose equation numbers these are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from persv.arrays import Floats, Mask
from persv.audio.features import MelBank, cepstra, deltas, rasta
from persv.engine.speech import Parameters, Speech
from persv.models import word_hmm
from persv.models.gmm import Gmm, adapt, log_sum
from persv.models.word_hmm import WordHmm

Takes = dict[str, list[Floats]]  # the frames of each take of each digit
NO_EVIDENCE = -10.0  # the score of a string with no word to compare: that of a plain impostor


@dataclass(frozen=True)
class PerFeatures:
    bank: MelBank = MelBank(24, 300, 3400)  # noqa: RUF009 (it is frozen)
    count: int = 12
    lifter: int = 22
    delta_window: int = 2
    rasta_pole: float = 0.98

    def of_frames(self, spectrum: Floats, spoken: Mask) -> Floats:
        """39 dimensions: cepstra with energy, less their mean, and two orders of deltas."""
        static = self._cepstra(spectrum)
        static -= static[spoken].mean(axis=0)
        slopes = deltas(static, self.delta_window)
        return np.hstack([static, slopes, deltas(slopes, self.delta_window)])

    def of_digits(self, speech: Speech) -> Takes:
        frames, takes = self.of_frames(speech.spectrum, speech.spoken), defaultdict(list)
        for word in speech.words:
            takes[word.digit].append(frames[word.frames])
        return takes

    def of_everything(self, speech: Speech) -> Floats:
        """24 dimensions: RASTA-filtered cepstra and their deltas, over name and digits."""
        static = rasta(self._cepstra(speech.spectrum)[:, 1:], self.rasta_pole)
        return np.hstack([static, deltas(static, self.delta_window)])[speech.spoken]

    def _cepstra(self, spectrum: Floats) -> Floats:
        return cepstra(np.log(self.bank.energies(spectrum)), self.count, self.lifter)


@dataclass(frozen=True)
class ScoredTakes:
    takes: list[Floats]
    backgrounds: list[list[float]]  # each one's log-likelihood under the male and the female model
    choice: int  # of the one that fits them better


@dataclass(frozen=True)
class PerHmm:
    """Text-dependent: a classifier unit for each digit (3.4 to 3.8)."""

    features: PerFeatures
    backgrounds: dict[str, tuple[WordHmm, ...]]  # of each digit: male, female
    word_cap: float = 3.0  # so that one word cannot carry a string

    def observe(self, speech: Speech) -> dict[str, ScoredTakes]:
        """A word shorter than its model has no path through it, and is left out."""
        found = self.features.of_digits(speech)
        usable = {d: [take for take in found[d] if len(take) >= len(self.backgrounds[d][0].stay)] for d in found}
        return {digit: self._choose(digit, takes) for digit, takes in usable.items() if takes}

    def enrol(self, observations: Sequence[dict[str, ScoredTakes]]) -> Parameters:
        parameters: Parameters = {}
        for digit in sorted(set().union(*observations)):
            takes = [take for observed in observations if digit in observed for take in observed[digit].takes]
            choice = self._choose(digit, takes).choice
            target = word_hmm.reestimate(self.backgrounds[digit][choice], takes, variance_floor=None).states
            parameters |= {
                f"seed{digit}": np.array(choice),
                f"weights{digit}": target.weights,
                f"means{digit}": target.means,
            }
        return parameters

    def score(self, parameters: Parameters, observed: dict[str, ScoredTakes]) -> float:
        return self.scores(parameters, observed)[0]

    def scores(self, parameters: Parameters, observed: dict[str, ScoredTakes]) -> tuple[float, float]:
        """Against the background chosen on the test (3.3), and against the one chosen on the enrolment (3.1).

        A digit that was never enrolled is left out. Scored as 0, it would be above a threshold that is negative.
        """
        ratios = []
        for digit, test in observed.items():
            if f"seed{digit}" in parameters:
                enrolled = int(parameters[f"seed{digit}"])
                seed = self.backgrounds[digit][enrolled]
                states = Gmm(parameters[f"weights{digit}"], parameters[f"means{digit}"], seed.states.variances)
                target = replace(seed, states=states)
                for take, fits in zip(test.takes, np.transpose(test.backgrounds), strict=True):
                    ratios.append((target.log_likelihood(take) - fits[[test.choice, enrolled]]) / len(take))  # (3.6)
        by_test, by_enrolment = np.minimum(ratios or [[NO_EVIDENCE] * 2], self.word_cap).mean(axis=0)  # (3.8)
        return float(by_test), float(by_enrolment)

    def _choose(self, digit: str, takes: list[Floats]) -> ScoredTakes:
        """(3.1) on enrolment takes, (3.3) on test takes."""
        fits = [[model.log_likelihood(take) for take in takes] for model in self.backgrounds[digit]]
        choice = int(np.argmax(np.sum(fits, axis=1)))
        return ScoredTakes(takes, fits, choice)


@dataclass(frozen=True)
class PerGmm:
    """Text-independent: one classifier unit for name and digits together (3.9 to 3.22)."""

    features: PerFeatures
    backgrounds: tuple[Gmm, ...]  # male and female, siblings from one root model
    variance_floor: Floats
    relevance: float = 16
    preselected: int = 6

    def observe(self, speech: Speech) -> Floats:
        return self.features.of_everything(speech)

    def enrol(self, observations: Sequence[Floats]) -> Parameters:
        frames = np.concatenate(observations)
        seed = max(self.backgrounds, key=lambda background: background.log_likelihoods(frames).sum())  # (3.1)
        target = adapt(seed, seed.statistics(frames), self.relevance, self.variance_floor)
        return {"weights": target.weights, "means": target.means, "variances": target.variances}

    def score(self, parameters: Parameters, frames: Floats) -> float:
        components = Gmm(**parameters).component_log_densities(frames)
        top = np.argpartition(components, -self.preselected)[:, -self.preselected :]
        background = max(
            log_sum(model.chosen_log_densities(frames, top)).mean() for model in self.backgrounds
        )  # (3.22)
        return float(log_sum(components).mean() - background)  # (3.20)
