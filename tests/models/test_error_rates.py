import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import det_curve, log_loss, roc_curve

from persv.models.error_rates import Ranking, equal_error_rate, false_rejects_at, log_losses, merged_ranks, trade_off


@pytest.mark.parametrize("decimals", [1, 8], ids=["tied scores", "distinct scores"])
def test_rates_match_sklearns_roc(decimals):
    rng = np.random.default_rng(0)
    targets, impostors = rng.normal(2, 1, 300).round(decimals), rng.normal(0, 1, 2000).round(decimals)
    accepted, admitted, _ = roc_curve([1] * 300 + [0] * 2000, np.r_[targets, impostors], drop_intermediate=False)
    assert_allclose(trade_off(targets, impostors), [accepted[::-1], 1 - admitted[::-1]], atol=1e-12)
    for rate in (0, 0.001, 0.05):
        assert false_rejects_at(targets, impostors, rate) == pytest.approx(1 - admitted[accepted <= rate].max())


def test_the_equal_error_rate_of_normal_scores_two_deviations_apart():
    rng = np.random.default_rng(0)
    assert equal_error_rate(rng.normal(2, 1, 50_000), rng.normal(0, 1, 50_000)) == pytest.approx(0.1587, abs=0.004)


@pytest.mark.parametrize(
    ("targets", "impostors", "expected"),
    [([3, 4], [1, 2], 0), ([1, 2], [3, 4], 1), ([2, 4, 5, 6], [0, 1, 1, 3], 0.25), ([-np.inf, 4], [-np.inf, 1], 0.5)],
)
def test_equal_error_rates_worked_by_hand(targets, impostors, expected):
    assert equal_error_rate(np.array(targets), np.array(impostors)) == expected


SCORES = st.lists(st.integers(-4, 4).map(float), min_size=1, max_size=12)
SOME_UNSCORED = st.lists(st.integers(-4, 4).map(float) | st.just(-np.inf), min_size=1, max_size=12)


def labelled(targets, impostors):
    """Labels, scores, and weights that make the two kinds count alike."""
    target = np.arange(len(targets) + len(impostors)) < len(targets)
    return target, np.r_[targets, impostors], np.where(target, 1 / len(targets), 1 / len(impostors))


@given(SCORES, SCORES)
def test_the_curve_holds_every_point_of_sklearns_det(targets, impostors):
    ours = set(zip(*np.round(Ranking.of(targets, impostors).trade_off, 9), strict=True))
    assert set(zip(*np.round(det_curve(*labelled(targets, impostors)[:2])[:2], 9), strict=True)) <= ours


@given(SOME_UNSCORED, SOME_UNSCORED)
def test_figures_match_trying_every_threshold(targets, impostors):
    tried = [
        (np.mean(np.array(impostors) > threshold), np.mean(np.array(targets) <= threshold))
        for threshold in np.arange(-4.5, 5)
    ]
    ranking = Ranking.of(targets, impostors)
    assert ranking.min_dcf() == pytest.approx(min(0.01 * miss + 0.99 * alarm for alarm, miss in tried) / 0.01)
    assert ranking.equal_error_rate() == pytest.approx(min(map(max, tried)))
    for rate in (0, 0.1, 0.25, 0.5):
        assert ranking.false_rejects_at(np.array(rate)) == pytest.approx(min(m for a, m in tried if a <= rate))


@given(SCORES, SCORES)
def test_cllr_and_its_minimum_match_sklearns_log_loss(targets, impostors):
    target, scores, weights = labelled(targets, impostors)
    cllr = np.average(log_losses(scores, target), weights=weights)
    assert cllr == pytest.approx(log_loss(target, expit(scores), sample_weight=weights) / np.log(2))
    best = IsotonicRegression().fit_transform(scores, target, sample_weight=weights).clip(0, 1)
    least = Ranking.of(targets, impostors).min_cllr()
    assert least == pytest.approx(log_loss(target, best, sample_weight=weights) / np.log(2), abs=1e-9)
    assert least <= min(cllr, 1) + 1e-9


def test_true_likelihood_ratios_cost_what_theory_says_and_cannot_be_calibrated_better():
    rng = np.random.default_rng(0)
    targets, impostors = rng.normal(2, 2, 50_000), rng.normal(-2, 2, 50_000)  # the variance is twice the mean
    expected = integrate.quad(lambda score: stats.norm.pdf(score, 2, 2) * np.log2(1 + np.exp(-score)), -20, 20)[0]
    target, scores, _ = labelled(targets, impostors)
    assert log_losses(scores, target).mean() == pytest.approx(expected, abs=0.008)
    assert Ranking.of(3 * targets + 5, 3 * impostors + 5).min_cllr() == pytest.approx(expected, abs=0.008)


@given(SOME_UNSCORED, SOME_UNSCORED)
def test_merging_ranks_changes_no_figure(targets, impostors):
    def figures(ranking):
        rejects = ranking.false_rejects_at(np.array([0, 0.1, 0.5]))
        return [ranking.equal_error_rate(), ranking.min_dcf(), ranking.min_cllr(), *rejects]

    target, scores, _ = labelled(targets, impostors)
    ranks = merged_ranks(scores, target)
    merged = Ranking(np.bincount(ranks, target), np.bincount(ranks, ~target))
    assert figures(merged) == pytest.approx(figures(Ranking.of(targets, impostors)), nan_ok=True)
