from itertools import combinations

import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm

from persv.models import word_hmm
from persv.models.gmm import Gmm
from persv.models.hmm import best_path, left_to_right
from persv.models.word_hmm import WordHmm

CENTRES = np.array([[-8.0, 0], [0, 8], [8, 0]])


@pytest.fixture
def model():
    rng = np.random.default_rng(0)
    states = Gmm(rng.dirichlet([5, 5], 3), CENTRES[:, None] + rng.normal(size=(3, 2, 2)), rng.uniform(9, 16, (3, 2, 2)))
    return WordHmm(states, np.array([0.6, 0.8, 0.7]))


def take(rng, durations):
    return rng.normal(np.repeat(CENTRES, durations, axis=0), 1)


def in_hmmlearn(model):
    """Its chain has no way out, so the last state always stays."""
    oracle = GMMHMM(3, 2)
    oracle.startprob_ = np.array([1.0, 0, 0])
    oracle.transmat_ = np.diag([*model.stay[:-1], 1]) + np.diag(1 - model.stay[:-1], 1)
    oracle.weights_, oracle.means_, oracle.covars_ = model.states.weights, model.states.means, model.states.variances
    return oracle


def test_viterbi_matches_hmmlearn(model):
    model, frames = WordHmm(model.states, np.r_[model.stay[:-1], 1 - 1e-12]), take(np.random.default_rng(1), [9, 14, 7])
    score, path = in_hmmlearn(model).decode(frames)
    assert model.log_likelihood(frames) == pytest.approx(score)
    assert_array_equal(best_path(left_to_right(model.stay), model.states.log_likelihoods(frames)), path)


def test_a_word_must_end_in_the_last_state(model):
    unfinished = take(np.random.default_rng(1), [9, 14, 0])
    assert model.log_likelihood(unfinished) < in_hmmlearn(model).decode(unfinished)[0]
    assert model.log_likelihood(unfinished[:2]) == -np.inf


def test_baum_welch_statistics_match_enumeration_over_takes_of_different_lengths(model):
    takes = [np.random.default_rng(length).normal(0, 4, (length, 2)) for length in (6, 3, 9)]
    posteriors, total = [], 0
    for frames in takes:
        times, states = np.arange(len(frames)), model.states
        densities = states.weights * norm.pdf(frames[:, None, None], states.means, states.variances**0.5).prod(axis=3)
        joint = np.zeros_like(densities)
        for entries in combinations(times[1:], 2):
            path = np.searchsorted(entries, times, "right")
            moves = np.where(np.diff(path), 1 - model.stay[path[:-1]], model.stay[path[:-1]])
            emitted = densities[times, path].sum(axis=1, keepdims=True)
            joint[times, path] += moves.prod() * emitted.prod() * densities[times, path] / emitted
        posteriors.append(joint / joint[0].sum())
        total += np.log(joint[0].sum())
    statistics, log_likelihood = model.statistics(takes)
    posteriors, frames = np.concatenate(posteriors), np.concatenate(takes)
    assert log_likelihood == pytest.approx(total)
    assert_allclose(statistics.occupancy, posteriors.sum(axis=0), rtol=1e-5)
    assert_allclose(statistics.first, np.einsum("tsk,td->skd", posteriors, frames), atol=1e-5)
    assert_allclose(statistics.second, np.einsum("tsk,td->skd", posteriors, frames**2), rtol=1e-5)


def test_training_splits_to_eight_gaussians_and_recovers_means_and_durations():
    rng = np.random.default_rng(0)
    takes = [take(rng, rng.integers([3, 8, 18], [8, 13, 23])) for _ in range(60)]
    model = word_hmm.train(takes, states=3, variance_floor=0.01)
    assert model.states.weights.shape == (3, 8)
    assert_allclose(np.einsum("sk,skd->sd", model.states.weights, model.states.means), CENTRES, atol=0.2)
    assert_allclose(1 / (1 - model.stay), [5, 10, 20], rtol=0.1)
    assert model.states.variances.min() >= np.float32(0.01)


def test_a_target_model_fits_its_takes_better_with_the_seeds_variances_and_transitions(model):
    takes = [take(np.random.default_rng(seed), [5, 5, 5]) + 1 for seed in range(5)]
    target = word_hmm.reestimate(model, takes, variance_floor=None)
    assert target.statistics(takes)[1] > model.statistics(takes)[1]
    assert_allclose(target.states.variances, model.states.variances, rtol=1e-6)
    assert_array_equal(target.stay, model.stay)
