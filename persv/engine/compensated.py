"""The default subsystems: how far a voice lies from the background's means, once the channel is taken out.

One class serves both. The HMM subsystem has a small mixture for each unit of the aligned digits. The GMM subsystem
has one large mixture, for name and digits alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from persv.arrays import Floats, Ints
from persv.audio.features import MelBank, cepstra, deltas, floored_log
from persv.engine.grammar import SILENCE
from persv.engine.speech import Parameters, Speech
from persv.models.gmm import Gmm, softmax
from persv.models.subspace import Subspace

RELEVANCE = 3.0
SATURATION = 0.8  # the frames of one word err together, so twenty of them tell little more than five
MIN_OCCUPANCY = 0.2
SITE_PRIOR = 8.0  # voices at the background's centre, averaged in with the site's own
MAX_DRIFT = 0.5  # the weight of refreshes, against 1 for the enrolment
OFFSET_STEPS, PROBE_STEPS = 32, 127  # per unit, in the bytes that are stored


@dataclass(frozen=True)
class Features:
    bank: MelBank
    floor_db: float
    count: int  # of cepstra
    delta_count: int
    coarse_count: int  # cepstra and deltas that pick the component: few, so that the channel does not pick it

    def of(self, speech: Speech) -> Floats:
        static = cepstra(floored_log(self.bank.energies(speech.spectrum), speech.spoken, self.floor_db), self.count)
        return np.hstack([static, deltas(static[:, : self.delta_count + 1])])

    def coarse(self, frames: Floats) -> Floats:
        return np.hstack([frames[:, : self.coarse_count + 1], frames[:, self.count + 1 :][:, : self.coarse_count + 1]])


@dataclass(frozen=True)
class Background:
    features: Features
    chooser: Gmm  # over coarse features: one mixture, or a stack with one for each unit after silence
    means: Floats  # (components, dimensions)
    deviations: Floats

    def posteriors(self, speech: Speech) -> tuple[Floats, Floats]:
        """The frames to score, and how each is shared among the components."""
        frames = self.features.of(speech)
        if self.chooser.weights.ndim == 1:
            frames = frames[speech.spoken]
            return frames, softmax(self.chooser.component_log_densities(self.features.coarse(frames)))
        states = speech.frame_units - SILENCE - 1
        in_digits = (states >= 0) & (states < len(self.chooser.weights))
        frames, states = frames[in_digits], states[in_digits]
        shares = np.zeros((len(frames), *self.chooser.weights.shape), np.float32)
        densities = self.chooser.chosen_log_densities(self.features.coarse(frames), states)
        shares[np.arange(len(frames)), states] = softmax(densities)
        return frames, shares.reshape(len(frames), len(self.means))

    def statistics(self, speech: Speech) -> tuple[Floats, Floats]:
        """Occupancy, and summed offsets from the means in units of their deviations."""
        frames, shares = self.posteriors(speech)
        occupancy = shares.sum(axis=0)
        offsets = shares.T @ frames - occupancy[:, None] * self.means
        # The microphone's colouring, measured against the sounds that were said and so the same for any prompt.
        colouring = (offsets * self._precisions).sum(axis=0) / (occupancy @ self._precisions + 1e-3)
        return occupancy, (offsets - occupancy[:, None] * colouring) / self.deviations

    @cached_property
    def _precisions(self) -> Floats:
        return self.deviations**-2


@dataclass(frozen=True)
class Probe:
    """One utterance, ready to compare with any voice."""

    components: Ints  # those that it visits
    weights: Floats  # of each of them
    offsets: Ints  # (components, dimensions)


@dataclass(frozen=True)
class Observed:
    occupancy: Floats
    offsets: Floats  # as heard
    compensated: Floats  # with the channel taken out
    probe: Probe


@dataclass(frozen=True)
class Compensated:
    background: Background
    channels: Subspace

    def observe(self, speech: Speech) -> Observed:
        occupancy, offsets = self.background.statistics(speech)
        compensated = self.channels.remove(occupancy, offsets)
        visited = np.flatnonzero(occupancy > MIN_OCCUPANCY).astype(np.int16)
        scale = (occupancy[visited] + 1) ** -SATURATION
        squashed = np.tanh(compensated[visited] * scale[:, None])  # so that one burst of noise cannot outvote the rest
        return Observed(
            occupancy, offsets, compensated, Probe(visited, occupancy[visited] * scale, _bytes(squashed, PROBE_STEPS))
        )

    def enrol(self, observations: Sequence[Observed]) -> Parameters:
        """MAP adaptation of the means. An enrolment is one sitting, so all of it shares one channel."""
        occupancy = np.sum([observed.occupancy for observed in observations], axis=0)
        offsets = self.channels.remove(occupancy, np.sum([observed.offsets for observed in observations], axis=0))
        return {"occupancy": occupancy, "voice": _bytes(offsets / (occupancy + RELEVANCE)[:, None], OFFSET_STEPS)}

    def refresh(self, parameters: Parameters, observed: Observed) -> Parameters:
        """Add an attempt to the recent ones. These fade, and never outweigh `MAX_DRIFT` of the enrolment."""
        occupancy, offsets = observed.occupancy, observed.compensated
        if "recent" in parameters:
            occupancy = occupancy + parameters["recent_occupancy"]
            offsets = offsets + _sums(parameters["recent"], parameters["recent_occupancy"])
        kept = min(1.0, MAX_DRIFT * float(parameters["occupancy"].sum() / occupancy.sum()))
        recent = kept * offsets / (kept * occupancy + RELEVANCE)[:, None]
        return parameters | {"recent_occupancy": kept * occupancy, "recent": _bytes(recent, OFFSET_STEPS)}

    def score(self, parameters: Parameters, observed: Observed) -> float:
        """`parameters` may hold the sum and the count of the site's `other` voices."""
        others = parameters.get("others", 0.0)
        own = voice(parameters)
        return float(similarities(observed.probe, own[None], others + own, parameters.get("others_count", 0))[0])


def voice(parameters: Parameters) -> Floats:
    """A person's offsets from the background (components, dimensions)."""
    if "recent" not in parameters:
        return parameters["voice"] / np.float32(OFFSET_STEPS)
    enrolled, recent = parameters["occupancy"], parameters["recent_occupancy"]
    sums = _sums(parameters["voice"], enrolled) + _sums(parameters["recent"], recent)
    return sums / (enrolled + recent + RELEVANCE)[:, None]


def as_enrolled(parameters: Parameters) -> Parameters:
    return {name: array for name, array in parameters.items() if not name.startswith("recent")}


def similarities(probe: Probe, voices: Floats, total: Floats, others_count: int) -> Floats:
    """The cosine between a probe and each of `voices`, both seen from the centre of the site's other voices.

    `total` is the sum of any one of `voices` and its `others_count` others. What a site shares, such as an accent
    or a microphone, lies in that centre and so counts for nobody.
    """
    share, weights = 1 / (others_count + SITE_PRIOR), probe.weights[:, None]
    centre = (share * weights * total[probe.components]).ravel()
    heard = probe.offsets.ravel() / np.float32(PROBE_STEPS) - centre
    own = (weights * voices[:, probe.components]).reshape(len(voices), -1)
    # Each voice is left out of its own centre: the probe is heard + share·own, the model (1 + share)·own - centre.
    own_own, own_heard, own_centre = np.einsum("ij,ij->i", own, own), own @ heard, own @ centre
    product = (1 + share) * (own_heard + share * own_own) - heard @ centre - share * own_centre
    probe_power = heard @ heard + 2 * share * own_heard + share**2 * own_own
    model_power = (1 + share) ** 2 * own_own - 2 * (1 + share) * own_centre + centre @ centre
    return product / np.sqrt(np.maximum(probe_power * model_power, 1e-9))


def _bytes(values: Floats, steps: int) -> Ints:
    return np.clip(np.rint(values * steps), -127, 127).astype(np.int8)


def _sums(stored: Ints, occupancy: Floats) -> Floats:
    return stored.astype(np.float32) * ((occupancy + RELEVANCE) / OFFSET_STEPS)[:, None]
