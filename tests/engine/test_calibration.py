import numpy as np
import pytest
from scipy.stats import norm

from persv.engine import Engine
from persv.engine.calibration import FALSE_ACCEPTS, Calibration, Tail
from persv.errors import PersvError
from persv.verdict import Channel


def calibration(persistence):
    return Calibration(np.array([2.0, 0.5]), -1.0, Tail(median=-4, spread=2.5), persistence)


def test_fusion_is_a_weighted_sum():
    assert calibration(1).fuse(np.array([[3.0, 4], [0, 0]])).tolist() == [7, -1]  # (3.23)


def test_a_tail_is_fitted_to_the_upper_half_alone():
    scores = np.random.default_rng(0).normal(0, 2, 100_000)
    tail = Tail.of(3 + np.where(scores < 0, 10 * scores, scores))
    assert tail.exceeded_by(0.001) == pytest.approx(norm.isf(0.001, 3, 2), abs=0.15)


@pytest.mark.parametrize("persistence", [0.5, 0.8, 1])
def test_simulated_impostors_with_three_tries_stay_within_the_target(persistence):
    rng, visits, shipped = np.random.default_rng(0), 1_000_000, calibration(persistence)
    voice, chance = rng.normal(0, persistence**0.5, (visits, 1)), rng.normal(0, (1 - persistence) ** 0.5, (visits, 3))
    scores = -4 + 2.5 * (voice + chance)
    hopeful = scores[scores.max(axis=1) > 2].tolist()
    admitted = sum(any(own[n] > shipped.threshold(retry=n > 0, earlier=own[:n]) for n in range(3)) for own in hopeful)
    assert FALSE_ACCEPTS / 3 < admitted / visits < FALSE_ACCEPTS * 1.1


def test_a_sites_impostors_can_raise_the_threshold_but_not_lower_it():
    shipped = calibration(0.7)
    assert shipped.threshold(site=Tail(-9, 1)) == shipped.threshold()
    assert shipped.threshold(site=Tail(-1, 2.5)) == pytest.approx(shipped.threshold() + 3)


def test_a_site_may_aim_at_another_rate_and_keep_its_voiceprints(engine):
    strict = Engine(engine.bundle, false_accept_rate=1e-5).calibration(Channel.DOOR)
    assert strict.threshold() == pytest.approx(norm.isf(0.6e-5, strict.impostors.median, strict.impostors.spread))
    assert Engine(false_accept_rate=1e-5).version == engine.version


@pytest.mark.parametrize("rate", [0, -1, 0.5, float("nan")])
def test_a_rate_that_no_door_should_have_is_refused(rate):
    with pytest.raises(PersvError, match="false-accept rate"):
        Engine(false_accept_rate=rate)
