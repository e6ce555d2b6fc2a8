import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_curve

from persv.models.error_rates import equal_error_rate, false_rejects_at, trade_off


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
