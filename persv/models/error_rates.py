"""Error rates of scores, as fractions. A trial is accepted when its score is above the threshold.

A score of minus infinity stands for a trial that has none, and no threshold accepts it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from persv.arrays import Floats, Ints, Mask

TARGET_PRIOR = 0.01  # in the detection cost, where a miss and a false accept cost the same


@dataclass(frozen=True)
class Ranking:
    """How many trials of each kind have each rank, from the lowest up. Rank 0 is for those with no score."""

    targets: Floats
    impostors: Floats

    @classmethod
    def of(cls, targets: Floats, impostors: Floats) -> "Ranking":
        scores, ranks = np.unique(np.r_[-np.inf, targets, impostors], return_inverse=True)
        own, others = np.split(ranks[1:], [len(targets)])
        return cls(*(np.bincount(kind, minlength=len(scores)).astype(float) for kind in (own, others)))

    @cached_property
    def trade_off(self) -> tuple[Floats, Floats]:
        """False accept and false reject rates, at each threshold from the lowest up."""
        targets, impostors = np.cumsum(self.targets), np.cumsum(self.impostors)
        return 1 - impostors / impostors[-1], targets / targets[-1]

    def equal_error_rate(self) -> float:
        """The lowest rate that a threshold can hold both errors to."""
        return float(np.maximum(*self.trade_off).min())

    def false_rejects_at(self, false_accepts: Floats) -> Floats:
        accepted, rejected = self.trade_off
        return rejected[np.searchsorted(-accepted, -false_accepts - 1e-12)]

    def min_dcf(self) -> float:
        """The detection cost at the best threshold, where 1 is the cost of refusing everyone."""
        accepted, rejected = self.trade_off
        return float((rejected + accepted * (1 - TARGET_PRIOR) / TARGET_PRIOR).min())

    def min_cllr(self) -> float:
        """The Cllr of the scored trials after the best calibration that keeps their order, found by pooling."""
        from scipy.optimize import isotonic_regression

        targets, impostors = self.targets[1:], self.impostors[1:]
        if not targets.any() or not impostors.any():
            return np.nan
        shares = np.array([targets / targets.sum(), impostors / impostors.sum()])[:, targets + impostors > 0]
        posteriors = isotonic_regression(shares[0] / shares.sum(axis=0), weights=shares.sum(axis=0)).x
        held = shares > 0
        return float(shares[held] @ np.log2(1 / np.array([posteriors, 1 - posteriors])[held]) / 2)


def merged_ranks(scores: Floats, target: Mask) -> Ints:
    """Ranks in which neighbours of one kind are merged. They give the same figures however trials are weighted."""
    ranks = np.unique(np.r_[-np.inf, scores], return_inverse=True)[1][1:]
    has_target, has_impostor = (np.bincount(ranks, kind) > 0 for kind in (target, ~target))
    starts = np.diff(has_target) | np.diff(has_impostor) | (has_target & has_impostor)[1:]
    starts[:1] = True
    return np.r_[0, np.cumsum(starts)][ranks]


def log_losses(log_ratios: Floats, target: Mask) -> Floats:
    """In bits, of natural-log likelihood ratios. Cllr is the mean of the targets' mean and the impostors' mean."""
    return np.logaddexp(0, np.where(target, -log_ratios, log_ratios)) / np.log(2)


def trade_off(targets: Floats, impostors: Floats) -> tuple[Floats, Floats]:
    return Ranking.of(targets, impostors).trade_off


def equal_error_rate(targets: Floats, impostors: Floats) -> float:
    return Ranking.of(targets, impostors).equal_error_rate()


def false_rejects_at(targets: Floats, impostors: Floats, false_accepts: float) -> float:
    return float(Ranking.of(targets, impostors).false_rejects_at(np.array(false_accepts)))
