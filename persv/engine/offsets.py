"""A voice as offsets from the average voice: how it is enrolled, refreshed and compared."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints
from persv.engine.speech import Parameters, Speech

RELEVANCE = 3.0
SATURATION = 0.8  # the frames of one word err together, so twenty of them tell little more than five
MIN_OCCUPANCY = 0.2
SITE_PRIOR = 8.0  # voices at the background's centre, averaged in with the site's own
MAX_DRIFT = 0.5  # the weight of refreshes, against 1 for the enrolment
OFFSET_STEPS, PROBE_STEPS = 32, 127  # per unit, in the bytes that are stored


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


class OffsetSubsystem(ABC):
    """A subsystem that sees a voice as offsets from an average one."""

    @abstractmethod
    def statistics(self, speech: Speech) -> tuple[Floats, Floats]:
        """Occupancy (components,), and summed offsets (components, dimensions)."""

    def without_channel(self, occupancy: Floats, offsets: Floats) -> Floats:
        return offsets

    def observe(self, speech: Speech) -> Observed:
        occupancy, offsets = self.statistics(speech)
        compensated = self.without_channel(occupancy, offsets)
        visited = np.flatnonzero(occupancy > MIN_OCCUPANCY).astype(np.int16)
        scale = (occupancy[visited] + 1) ** -SATURATION
        squashed = np.tanh(compensated[visited] * scale[:, None])  # so that one burst of noise cannot outvote the rest
        return Observed(
            occupancy, offsets, compensated, Probe(visited, occupancy[visited] * scale, _bytes(squashed, PROBE_STEPS))
        )

    def enrol(self, observations: Sequence[Observed]) -> Parameters:
        """MAP adaptation of the means. An enrolment is one sitting, so all of it shares one channel."""
        occupancy = np.sum([observed.occupancy for observed in observations], axis=0)
        offsets = self.without_channel(occupancy, np.sum([observed.offsets for observed in observations], axis=0))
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
