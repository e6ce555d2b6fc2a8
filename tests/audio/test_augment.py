from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from persv.audio import RATE
from persv.audio.augment import Condition, Conditions

HISS, OTHER_HISS = np.random.default_rng(0).normal(0, 0.1, (2, 2 * RATE)).astype(np.float32)
TRANSPARENT = Condition(np.ones(1), np.array([0, RATE / 2]), np.ones(2), OTHER_HISS, snr_db=200, codec=None)


@pytest.fixture(scope="module")
def conditions():
    return Conditions([HISS], [OTHER_HISS], [OTHER_HISS[:2000]], np.random.default_rng(0))


def test_a_room_is_a_convolution():
    room = np.r_[1, np.zeros(50), OTHER_HISS[:500]]
    heard, expected = replace(TRANSPARENT, room=room)(HISS, np.random.default_rng(0)), np.convolve(HISS, room)
    assert_allclose(heard / heard.std(), expected[: len(HISS)] / expected[: len(HISS)].std(), atol=1e-4)


@pytest.mark.parametrize("snr_db", [0, 10, 30])
def test_noise_is_added_at_the_stated_ratio(snr_db):
    rng = np.random.default_rng(0)
    clean, noisy = TRANSPARENT(HISS, rng), replace(TRANSPARENT, snr_db=snr_db)(HISS, rng)
    assert 10 * np.log10(clean.var() / (noisy - clean).var()) == pytest.approx(snr_db, abs=0.1)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", ["quiet", "door", "phone", "any"])
def test_every_condition_keeps_the_timing(conditions, kind, seed):
    rng = np.random.default_rng(seed)
    heard = getattr(conditions, kind)(rng)(HISS[:7777], rng)
    assert len(heard) == 7777
    assert signal.correlate(heard, HISS[:7777]).argmax() == 7776


def test_a_telephone_passes_only_its_band(conditions):
    rng = np.random.default_rng(0)
    hertz, power = signal.welch(np.concatenate([conditions.phone(rng)(HISS, rng) for _ in range(10)]), RATE)
    assert power[hertz < 100].mean() < 0.1 * power[(hertz > 500) & (hertz < 3000)].mean()


def test_a_seed_gives_the_same_copy_again(conditions):
    first, again = (conditions.any(rng)(HISS, rng) for rng in map(np.random.default_rng, (3, 3)))
    assert_array_equal(first, again)


@pytest.mark.parametrize("samples", [np.zeros(RATE, np.float32), HISS[:1]])
def test_a_silent_or_tiny_recording_stays_in_range(conditions, samples):
    rng = np.random.default_rng(0)
    assert np.abs(conditions.door(rng)(samples, rng)).max() <= 1
