"""From subsystem scores to a fused score (3.23), and the threshold that holds a visit to its false-accept target."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from persv.arrays import Floats

FALSE_ACCEPTS = 0.001  # of impostors' visits
# Shares of that rate. They add up to more than one over three tries, since a voice that passes one way passes others.
FIRST_TRY_SHARE, RETRY_SHARE, JOINED_SHARE = 0.6, 0.1, 0.3
UNFAMILIARITY = 4.0  # spreads that impostors gain for each nat of doubt beyond the usual
ANY_DOUBT = 100.0


@dataclass(frozen=True)
class Tail:
    """The upper half of the impostors' scores, as half a normal distribution. The lower half opens no door."""

    median: float
    spread: float

    @classmethod
    def of(cls, scores: Floats) -> "Tail":
        median = float(np.median(scores))
        return cls(median, float(np.sqrt(2 * np.mean(np.square(np.maximum(scores - median, 0))))))

    def at_least(self, other: "Tail") -> "Tail":
        return Tail(max(self.median, other.median), max(self.spread, other.spread))

    def exceeded_by(self, rate: float, narrowing: float = 1.0) -> float:
        return self.median + NormalDist().inv_cdf(1 - rate) * self.spread * narrowing


@dataclass(frozen=True)
class Calibration:
    """Of one system on one channel."""

    weights: Floats  # (subsystems,)
    offset: float
    impostors: Tail
    persistence: float  # the share of their variance that belongs to the pair of voices, and survives averaging
    usual_doubt: float = ANY_DOUBT  # the most that the segmenter had about nine in ten speakers
    site_target: float | None = None  # in place of FALSE_ACCEPTS; a bundle stores none

    @property
    def false_accept_rate(self) -> float:
        """The share of impostors' visits that the thresholds aim at."""
        return self.site_target or FALSE_ACCEPTS

    def fuse(self, scores: Floats) -> Floats:
        return scores @ self.weights + self.offset

    def expected(self, doubt: float) -> Tail:
        """Impostors, until a site has measured them. People whose speech is strange to the models look alike."""
        gain = UNFAMILIARITY * max(doubt - self.usual_doubt, 0)
        return Tail(self.impostors.median + gain * self.impostors.spread, self.impostors.spread)

    def threshold(self, site: Tail | None = None, retry: bool = False, earlier: Sequence[float] = ()) -> float:
        """What a string must score. A site's own impostor scores can raise it, and never lower it.

        A retry passes by itself, or when its mean with the `earlier` scores does: a mean scatters less.
        """

        def bar(share: float, strings: int = 1) -> float:
            narrowing = (self.persistence + (1 - self.persistence) / strings) ** 0.5
            tails = self.impostors, site or self.impostors
            return max(tail.exceeded_by(self.false_accept_rate * share, narrowing) for tail in tails)

        if not earlier:
            return bar(RETRY_SHARE if retry else FIRST_TRY_SHARE)
        strings = len(earlier) + 1
        return min(bar(RETRY_SHARE), strings * bar(JOINED_SHARE, strings) - sum(earlier))
