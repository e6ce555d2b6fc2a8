"""Weights that join subsystem scores (trials, subsystems) into one."""

import numpy as np
from scipy import optimize

from persv.arrays import Floats
from persv.models.error_rates import equal_error_rate

EVENNESS = 0.02  # development trials come from few speakers, so weights are drawn toward each other


def paper_weights(targets: Floats, impostors: Floats) -> Floats:
    """(3.24): each subsystem is scaled to unit variance, then weighted by one less its equal error rate."""
    errors = np.array([equal_error_rate(*pair) for pair in zip(targets.T, impostors.T, strict=True)])
    weights = (1 - errors) / np.r_[targets, impostors].std(axis=0)
    return weights / weights.sum()


def likelihood_ratio_weights(targets: Floats, impostors: Floats) -> tuple[Floats, float]:
    """Logistic regression with both classes weighted alike, so that weights · scores + offset is a log ratio."""
    scale = impostors.std(axis=0)

    def loss(line: Floats) -> float:
        weights, offset = line[:-1], line[-1]
        missed = np.logaddexp(0, -(targets / scale @ weights + offset)).mean()
        admitted = np.logaddexp(0, impostors / scale @ weights + offset).mean()
        return float((missed + admitted) / 2 + EVENNESS * weights.var() + 1e-4 * weights @ weights)

    line = optimize.minimize(loss, np.zeros(len(scale) + 1)).x
    return line[:-1] / scale, float(line[-1])
