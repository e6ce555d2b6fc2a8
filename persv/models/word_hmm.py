"""A left-to-right HMM of one word, with a Gaussian mixture in each state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from persv.arrays import Floats
from persv.models.gmm import Gmm, Statistics, log_sum, maximum_likelihood, softmax, split
from persv.models.hmm import Graph, best_score, left_to_right

SPLITS = (1, 2, 4, 6, 8)
MAX_ITERATIONS = 20
CONVERGED = 0.02  # gain in log-likelihood per frame


@dataclass(frozen=True)
class WordHmm:
    states: Gmm  # a stack
    stay: Floats  # (states,): the probability of another frame in the same state

    def log_likelihood(self, frames: Floats) -> float:
        """(3.5): along the best path that ends in the last state. It is -inf for a word shorter than its model."""
        return best_score(self._graph, self.states.log_likelihoods(frames))

    def statistics(self, takes: Sequence[Floats]) -> tuple[Statistics, float]:
        """The Baum-Welch expectation step: statistics (states, components, ...) and the takes' log-likelihood."""
        frames = np.concatenate(takes)
        components = self.states.component_log_densities(frames)
        occupancy, total = _forward_backward(log_sum(components), [len(take) for take in takes], self.stay)
        flat = Statistics.of(frames, (occupancy[:, :, None] * softmax(components)).reshape(len(frames), -1))
        shape = self.states.means.shape
        return Statistics(
            flat.occupancy.reshape(shape[:2]), flat.first.reshape(shape), flat.second.reshape(shape)
        ), total

    @cached_property
    def _graph(self) -> Graph:
        return left_to_right(self.stay)


def train(takes: Sequence[Floats], states: int, variance_floor: float) -> WordHmm:
    """A background model: one Gaussian a state, split to eight. No take may be shorter than `states`."""
    parts = zip(*(np.array_split(take, states) for take in takes), strict=True)
    model = WordHmm(Gmm.stack([Gmm.single(np.concatenate(p), variance_floor) for p in parts]), np.full(states, 0.5))
    for components in SPLITS:
        grown = Gmm.stack([split(model.states[state], components) for state in range(states)])
        model = reestimate(replace(model, states=grown), takes, variance_floor)
    return model


def reestimate(model: WordHmm, takes: Sequence[Floats], variance_floor: float | None) -> WordHmm:
    """EM until it settles. With no floor, variances and transitions stay, as in a target model (3.4)."""
    before = -np.inf
    for _ in range(MAX_ITERATIONS):
        statistics, total = model.statistics(takes)
        # Every take leaves every state once.
        stay = np.clip(1 - len(takes) / statistics.occupancy.sum(axis=1), 0.05, 0.99)
        states = maximum_likelihood(model.states, statistics, variance_floor)
        model = WordHmm(states, model.stay if variance_floor is None else stay)
        if total - before < CONVERGED * statistics.occupancy.sum():
            break
        before = total
    return model


def _forward_backward(log_likelihoods: Floats, lengths: list[int], stay: Floats) -> tuple[Floats, float]:
    """State posteriors (frames, states) of takes that lie end to end, all worked through together."""
    takes, last = np.arange(len(lengths)), np.array(lengths) - 1
    within = np.arange(max(lengths)) <= last[:, None]
    emitted = np.zeros((*within.shape, len(stay)))
    emitted[within] = log_likelihoods
    loop, step = np.log(stay), np.log1p(-stay[:-1])
    forward, backward = np.full((2, *emitted.shape), -np.inf)
    forward[:, 0, 0] = emitted[:, 0, 0]
    for time in range(1, max(lengths)):
        arriving = forward[:, time - 1] + loop
        arriving[:, 1:] = np.logaddexp(arriving[:, 1:], forward[:, time - 1, :-1] + step)
        forward[:, time] = arriving + emitted[:, time]
    backward[takes, last, -1] = 0
    for time in range(max(lengths) - 2, -1, -1):
        ahead = backward[:, time + 1] + emitted[:, time + 1]
        leaving = ahead + loop
        leaving[:, :-1] = np.logaddexp(leaving[:, :-1], ahead[:, 1:] + step)
        backward[time < last, time] = leaving[time < last]
    return softmax((forward + backward)[within]).astype(np.float32), float(forward[takes, last, -1].sum())
