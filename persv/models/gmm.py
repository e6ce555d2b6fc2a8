"""Diagonal Gaussian mixtures: the model, its statistics, and the updates that join them.

Equation numbers are those of Melin (2006), chapter 3. A `Gmm` may be a stack of mixtures, one per HMM state:
its arrays then have a leading axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from persv.arrays import Floats, Ints

MIN_OCCUPANCY = 1e-3
MIN_WEIGHT = 1e-5
SHORT_AXIS = 16
BLOCK = 4096  # frames at a time, so that memory does not grow with the data


@dataclass(frozen=True)
class Statistics:
    occupancy: Floats  # (components,)
    first: Floats  # (components, dimensions): the weighted sum of frames
    second: Floats  # and of their squares

    def __add__(self, other: "Statistics") -> "Statistics":
        return Statistics(self.occupancy + other.occupancy, self.first + other.first, self.second + other.second)

    @classmethod
    def of(cls, frames: Floats, posteriors: Floats) -> "Statistics":
        sums = posteriors.sum(axis=0), posteriors.T @ frames, posteriors.T @ np.square(frames)
        return cls(*(total.astype(np.float64) for total in sums))


@dataclass(frozen=True)
class Gmm:
    weights: Floats  # (..., components)
    means: Floats  # (..., components, dimensions)
    variances: Floats

    def __getitem__(self, state: int | Ints) -> "Gmm":
        return Gmm(self.weights[state], self.means[state], self.variances[state])

    @classmethod
    def stack(cls, mixtures: Sequence["Gmm"]) -> "Gmm":
        return cls(*(np.stack([getattr(gmm, part) for gmm in mixtures]) for part in ("weights", "means", "variances")))

    @classmethod
    def single(cls, frames: Floats, variance_floor: Floats | float) -> "Gmm":
        variances = np.maximum(frames.var(axis=0), variance_floor)
        return _narrow(np.ones(1), frames.mean(axis=0)[None], variances[None])

    def component_log_densities(self, frames: Floats) -> Floats:
        """log(weight · density) of every component: (frames, ..., components)."""
        slopes, offsets = self._linear_form
        flat = _with_squares(frames) @ slopes.reshape(offsets.size, -1).T + offsets.ravel()
        return flat.reshape(len(frames), *offsets.shape)

    def chosen_log_densities(self, frames: Floats, chosen: Ints) -> Floats:
        """The same, where each frame has its own choice along the first axis: components (3.22), or one state."""
        slopes, offsets = self._linear_form
        return (slopes[chosen] @ _with_squares(frames)[:, :, None])[..., 0] + offsets[chosen]

    def log_likelihoods(self, frames: Floats) -> Floats:
        """(3.9), for each frame: (frames, ...)."""
        return log_sum(self.component_log_densities(frames))

    def statistics(self, frames: Floats) -> Statistics:
        """(3.15) to (3.18), before the division by occupancy."""
        blocks = [frames[start : start + BLOCK] for start in range(0, max(len(frames), 1), BLOCK)]
        parts = (Statistics.of(block, softmax(self.component_log_densities(block))) for block in blocks)
        return sum(parts, next(parts))

    @cached_property
    def _linear_form(self) -> tuple[Floats, Floats]:
        """A log density is linear in a frame and its square, so one matrix product scores all components."""
        precisions = 1 / self.variances
        constants = (np.log(2 * np.pi * self.variances) + np.square(self.means) * precisions).sum(axis=-1)
        slopes = np.concatenate([self.means * precisions, -precisions / 2], axis=-1)
        return slopes, np.log(self.weights) - constants / 2


def maximum_likelihood(seed: Gmm, statistics: Statistics, variance_floor: Floats | float | None) -> Gmm:
    """One EM update. With no floor the seed's variances stay (3.4). Unused components keep the seed's values."""
    used = statistics.occupancy[..., None] > MIN_OCCUPANCY
    occupancy = np.maximum(statistics.occupancy, MIN_OCCUPANCY)[..., None]
    means = np.where(used, statistics.first / occupancy, seed.means)
    variances = seed.variances
    if variance_floor is not None:
        variances = np.where(used, np.maximum(statistics.second / occupancy - means**2, variance_floor), variances)
    total = statistics.occupancy.sum(axis=-1, keepdims=True)
    weights = np.where(total > MIN_OCCUPANCY, statistics.occupancy / np.maximum(total, MIN_OCCUPANCY), seed.weights)
    return _narrow(weights, means, variances)


def adapt(seed: Gmm, statistics: Statistics, relevance: float, variance_floor: Floats | float) -> Gmm:
    """MAP adaptation of weights, means and variances, (3.10) to (3.14)."""
    occupancy = statistics.occupancy
    alpha = occupancy / (occupancy + relevance)
    weights = alpha * occupancy / max(occupancy.sum(), MIN_OCCUPANCY) + (1 - alpha) * seed.weights
    # alpha · E[x] is first / (occupancy + relevance), which never divides by zero.
    count = (occupancy + relevance)[:, None]
    means = (statistics.first + relevance * seed.means) / count
    variances = (statistics.second + relevance * (seed.variances + seed.means**2)) / count - means**2
    return _narrow(weights, means, np.maximum(variances, variance_floor))


def combine(seed: Gmm, statistics: Statistics, relevance: float, variance_floor: Floats | float) -> Gmm:
    """Bistritz and Gutman's adaptation. Its variance is that of `adapt`, less the part due to the means' distance."""
    adapted, own = adapt(seed, statistics, relevance, variance_floor), maximum_likelihood(seed, statistics, 0.0)
    alpha = (statistics.occupancy / (statistics.occupancy + relevance))[:, None]
    variances = alpha * own.variances + (1 - alpha) * seed.variances
    return _narrow(adapted.weights, adapted.means, np.maximum(variances, variance_floor))


def refine(gmm: Gmm, frames: Floats, iterations: int, variance_floor: Floats | float) -> Gmm:
    for _ in range(iterations):
        gmm = maximum_likelihood(gmm, gmm.statistics(frames), variance_floor)
    return gmm


def split(gmm: Gmm, components: int) -> Gmm:
    """Grow a mixture, to twice its size at most, by parting its heaviest components."""
    heaviest = np.argsort(-gmm.weights, kind="stable")[: components - len(gmm.weights)]
    weights, means = gmm.weights.copy(), gmm.means.copy()
    step = 0.2 * np.sqrt(gmm.variances[heaviest])
    weights[heaviest] /= 2
    means[heaviest] -= step
    return _narrow(
        np.r_[weights, weights[heaviest]],
        np.r_[means, means[heaviest] + 2 * step],
        np.r_[gmm.variances, gmm.variances[heaviest]],
    )


def grow(frames: Floats, components: int, iterations: int, variance_floor: Floats | float) -> Gmm:
    """Train a mixture from one Gaussian, by doubling."""
    gmm = Gmm.single(frames, variance_floor)
    while len(gmm.weights) < components:
        gmm = refine(split(gmm, min(2 * len(gmm.weights), components)), frames, iterations, variance_floor)
    return gmm


def from_codebook(frames: Floats, components: int, iterations: int, variance_floor: Floats | float) -> Gmm:
    """A mixture from Lloyd's algorithm under the Mahalanobis distance, started from frames equidistant in time."""
    centroids = frames[np.linspace(0, len(frames) - 1, components).astype(int)]
    spread = np.tile(np.maximum(frames.var(axis=0), variance_floor), (components, 1))
    for _ in range(iterations):
        codebook = _narrow(np.ones(components), centroids, spread)
        cells = _nearest_statistics(codebook, frames)
        gmm = maximum_likelihood(codebook, cells, variance_floor)
        centroids = gmm.means
    return gmm


def log_sum(logs: Floats) -> Floats:
    """log Σ exp over the last axis. SciPy's takes longer to import than an attempt takes to score."""
    top = _largest(logs)
    return top + np.log(np.einsum("...k->...", np.exp(logs - top[..., None])))


def softmax(logs: Floats) -> Floats:
    # The clamp keeps subnormal numbers, which are very slow, out of later products.
    odds = np.exp(np.maximum(logs - _largest(logs)[..., None], -40))
    return odds / np.einsum("...k->...", odds)[..., None]


def _largest(logs: Floats) -> Floats:
    """Over the last axis. On a short one, numpy's `max` and `sum` are several times slower than this and `einsum`."""
    return reduce(np.maximum, np.moveaxis(logs, -1, 0)) if logs.shape[-1] <= SHORT_AXIS else logs.max(axis=-1)


def _nearest_statistics(codebook: Gmm, frames: Floats) -> Statistics:
    one_hot = np.eye(len(codebook.weights), dtype=np.float32)
    blocks = (frames[start : start + BLOCK] for start in range(0, len(frames), BLOCK))
    parts = (Statistics.of(b, one_hot[codebook.component_log_densities(b).argmax(axis=1)]) for b in blocks)
    return sum(parts, next(parts))


def _with_squares(frames: Floats) -> Floats:
    return np.concatenate([frames, np.square(frames)], axis=1)


def _narrow(weights: Floats, means: Floats, variances: Floats) -> Gmm:
    """A model as it is kept: in single precision, with weights that are positive and sum to one."""
    weights = np.maximum(weights, MIN_WEIGHT)
    weights = weights / weights.sum(axis=-1, keepdims=True)
    return Gmm(weights.astype(np.float32), means.astype(np.float32), variances.astype(np.float32))
