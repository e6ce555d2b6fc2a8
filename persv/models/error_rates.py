"""Error rates of scores, as fractions. A trial is accepted when its score is above the threshold."""

import numpy as np

from persv.arrays import Floats


def trade_off(targets: Floats, impostors: Floats) -> tuple[Floats, Floats]:
    """False accept and false reject rates, at each threshold from the lowest up."""
    thresholds = np.unique(np.r_[-np.inf, targets, impostors])
    accepted = 1 - np.searchsorted(np.sort(impostors), thresholds, "right") / len(impostors)
    return accepted, np.searchsorted(np.sort(targets), thresholds, "right") / len(targets)


def equal_error_rate(targets: Floats, impostors: Floats) -> float:
    return float(np.maximum(*trade_off(targets, impostors)).min())


def false_rejects_at(targets: Floats, impostors: Floats, false_accepts: float) -> float:
    accepted, rejected = trade_off(targets, impostors)
    return float(rejected[accepted <= false_accepts + 1e-12].min())
