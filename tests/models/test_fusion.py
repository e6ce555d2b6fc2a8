import numpy as np
import pytest
from numpy.testing import assert_allclose

from persv.models.fusion import likelihood_ratio_weights, paper_weights


def test_the_papers_weights_on_a_case_worked_by_hand():
    # The first subsystem has no errors and a deviation of 1; the second errs a quarter of the time, and has 3.
    targets = np.array([[1.0, 3], [1, 3], [1, 3], [1, -3]])
    assert_allclose(paper_weights(targets, -targets), np.array([1, 0.75 / 3]) / 1.25)  # (3.24)


def test_fused_normal_scores_are_their_log_likelihood_ratio_however_rare_targets_are():
    rng = np.random.default_rng(0)
    targets, impostors = rng.normal([1, 10], [1, 10], (5000, 2)), rng.normal(0, [1, 10], (50_000, 2))
    weights, offset = likelihood_ratio_weights(targets, impostors)
    # For equal variances each weight is mean / variance, and the offset is -Σ mean² / (2 · variance).
    assert_allclose(weights, [1, 0.1], rtol=0.06)
    assert offset == pytest.approx(-1, abs=0.06)


def test_the_better_subsystem_weighs_more():
    rng = np.random.default_rng(0)
    weights, _ = likelihood_ratio_weights(rng.normal([3, 0], 1, (2000, 2)), rng.normal(0, 1, (2000, 2)))
    assert weights[0] > 2 * abs(weights[1])


def test_weights_stay_moderate_when_there_are_no_errors():
    rng = np.random.default_rng(0)
    weights, _ = likelihood_ratio_weights(rng.normal(20, 1, (200, 2)), rng.normal(0, 1, (200, 2)))
    assert 0 < weights.min() <= weights.max() < 5
