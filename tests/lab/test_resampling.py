from itertools import product

import numpy as np
import pytest

from persv.lab.resampling import Resampler
from persv.models.error_rates import equal_error_rate


def trials(rng, people, tries, spread=1.0):
    """Claims, speakers and scores. Each person is better or worse than the others by `spread`."""
    claims, speakers = np.array([*product(range(people), repeat=2)] * tries).T
    scores = (2 + rng.normal(0, spread, people)[speakers]) * (claims == speakers) + rng.normal(size=len(claims))
    return claims, speakers, scores


def resampler(claims, speakers, resamples):
    return Resampler([f"{n:03}" for n in claims], [f"{n:03}" for n in speakers], resamples=resamples)


def test_an_interval_is_that_of_really_copying_the_people():
    claims, speakers, scores = trials(np.random.default_rng(1), people=7, tries=4)
    target, rng, rates = claims == speakers, np.random.default_rng(0), []
    for _ in range(60):
        drawn = np.repeat(range(7), rng.multinomial(7, np.ones(7) / 7))
        own = [scores[target & (claims == a)] for a in drawn]
        others = [scores[(claims == a) & (speakers == b)] for a in drawn for b in drawn if a != b]
        rates.append(equal_error_rate(np.concatenate(own), np.concatenate(others)))
    [found] = resampler(claims, speakers, 60).ranked(scores, target, ~target, lambda r: [r.equal_error_rate()])
    assert found.value == pytest.approx(equal_error_rate(scores[target], scores[~target]))
    assert found.interval == pytest.approx(np.quantile(rates, [0.025, 0.975]))


def test_intervals_mostly_hold_the_true_rate_though_people_differ():
    rng, truth, held = np.random.default_rng(0), 0.2398, 0  # of N(2, 1 + 1) under 1
    for _ in range(60):
        people = np.repeat(range(30), 40)
        refused = 2 + rng.normal(size=30)[people] + rng.normal(size=len(people)) < 1
        low, high = resampler(people, people, 200).mean(refused.astype(float), np.ones(len(people), bool)).interval
        held += low < truth < high
    assert held >= 52  # intervals from drawing trials would hold it about half the time


def test_a_mean_over_two_kinds_weighs_them_alike():
    first = np.array([True, False, False, False])
    assert Resampler("aabb", "abab").mean(np.array([4.0, 1, 2, 3]), first, ~first).value == 3


def test_a_few_people_give_no_interval():
    assert Resampler("abcd", "abcd").mean(np.array([0.0, 1, 0, 1]), np.ones(4, bool)).interval is None


def test_recordings_stand_in_for_unknown_speakers():
    claims, files = list("abcde") * 20, [str(n // 5) for n in range(100)]
    found = Resampler(claims, [""] * 100, files).mean(np.repeat(np.arange(20.0) % 2, 5), np.ones(100, bool))
    assert found.interval == pytest.approx((0.3, 0.7), abs=0.06)  # as of 20 tosses of a coin
