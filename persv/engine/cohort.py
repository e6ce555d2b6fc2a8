"""A site's own voices: they show what its people have in common, and how often they would pass as each other."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from persv.arrays import Floats
from persv.engine.calibration import Calibration, Tail
from persv.engine.offsets import as_enrolled, similarities, voice
from persv.engine.speech import Parameters
from persv.engine.voiceprint import Voiceprint

SIZE = 40  # more voices add little, and a fixed number keeps a large site as quick as a small one
PRIOR_PEOPLE = 2  # what the bundle's own impostor scores count for
MIN_TO_REASSURE = 5  # people; a few pairs can show a danger, but not that there is none
TWIN_SPREADS = 6  # above the median
MIN_FOR_OUTSIDER = 5  # people, to measure a model that the bundle knows nothing of


class Cohort:
    def __init__(self, members: Sequence[Voiceprint]) -> None:
        """Two or more voiceprints of one engine."""
        self._places = {member.token: place for place, member in enumerate(members)}
        self._voices = {
            name: np.stack([voice(as_enrolled(member.models[name])) for member in members])
            for name in members[0].models
        }
        self._doubt = fmean(member.doubt for member in members)
        self._totals = {name: voices.sum(axis=0) for name, voices in self._voices.items()}
        # (probes, members, subsystems), and whose each probe is
        self.scores = np.array([self._try(member, probe) for member in members for probe in range(len(member.probes))])
        self.speakers = np.repeat(np.arange(len(members)), [len(member.probes) for member in members])
        self._impostor_scores = self.scores[self.speakers[:, None] != np.arange(len(members))]

    def others(self, subsystem: str, voiceprint: Voiceprint) -> Parameters:
        """The sum and count of the voices that are not this one."""
        total, voices = self._totals[subsystem], self._voices[subsystem]
        if voiceprint.token not in self._places:
            return {"others": total, "others_count": len(voices)}
        return {"others": total - voices[self._places[voiceprint.token]], "others_count": len(voices) - 1}

    def impostors(self, calibration: Calibration) -> Tail:
        """How members score as each other. With few of them, it leans on what the bundle expects."""
        own = Tail.of(_without_twins(calibration.fuse(self._impostor_scores), calibration))
        expected, people = calibration.expected(self._doubt), len(self._places)
        trust = (people - 1) / (people - 1 + PRIOR_PEOPLE)
        median = expected.median + trust * (own.median - expected.median)
        spread = expected.spread + trust * (own.spread - expected.spread)
        return Tail(median, spread).at_least(expected) if people < MIN_TO_REASSURE else Tail(median, spread)

    def with_outsider(self, calibration: Calibration) -> Calibration:
        """Give the last subsystem, which has no weight yet, as much say as the others together.

        The sum is scaled so that the members' impostor scores keep their median and spread, and so the thresholds hold.
        """
        inside, outside = calibration.fuse(self._impostor_scores), self._impostor_scores[:, -1]
        before, its_own = Tail.of(inside), Tail.of(outside)
        if len(self._places) < MIN_FOR_OUTSIDER or not its_own.spread > 0:
            return calibration
        weights = np.r_[calibration.weights[:-1], before.spread / its_own.spread]
        after = Tail.of(self._impostor_scores @ weights)
        scale = before.spread / after.spread
        return replace(calibration, weights=scale * weights, offset=before.median - scale * after.median)

    def _try(self, member: Voiceprint, probe: int) -> Floats:
        """A member's take against every member, scored as a stranger's would be: without their voice in the cohort."""
        columns = []
        for name, voices in self._voices.items():
            others = self.others(name, member)
            columns.append(
                similarities(member.probes[probe][name], voices, others["others"], others["others_count"] - 1)
            )
        return np.column_stack(columns)


def _without_twins(scores: Floats, calibration: Calibration) -> Floats:
    """No threshold would part one voice under two IDs, and trying to would shut everyone out."""
    return scores[scores < np.median(scores) + TWIN_SPREADS * calibration.impostors.spread]
