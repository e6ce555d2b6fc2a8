import numpy as np
import pytest
from numpy.testing import assert_allclose

from persv.models.network import Adam, Network


@pytest.fixture
def network():
    """In double precision, for finite differences."""
    rng = np.random.default_rng(0)
    drawn = Network.random(3, 4, (1, 3), 2, rng)
    weights = tuple(array.astype(float) for array in drawn.weights)
    return Network(weights, tuple(rng.normal(0.2, 0.2, len(array)) for array in drawn.biases), drawn.dilations)


@pytest.mark.parametrize("length", [1, 2, 12])
def test_gradients_match_finite_differences(network, length):
    rng, tape = np.random.default_rng(1), []
    frames, slope = rng.normal(size=(length, 3)), rng.normal(size=(length, 2))
    loss = (network(frames, tape) * slope).sum()
    for array, gradient in zip(network.weights + network.biases, network.gradients(tape, slope), strict=True):
        measured = np.zeros_like(array)
        for index in np.ndindex(array.shape):
            array[index] += 1e-7
            measured[index] = ((network(frames) * slope).sum() - loss) / 1e-7
            array[index] -= 1e-7
        assert_allclose(gradient, measured, atol=1e-5)


def test_a_frame_reaches_as_far_as_the_dilations_add_up_to(network):
    frames = np.zeros((21, 3))
    before = network(frames)
    frames[10] = 1
    changed = np.flatnonzero((network(frames) != before).any(axis=1))
    assert (changed.min(), changed.max()) == (6, 14)


def test_adam_follows_the_textbook_update_under_its_schedule():
    gradients = np.random.default_rng(0).normal(size=(150, 4))
    ours, expected, mean, square = np.ones(4), np.ones(4), 0, 0
    optimiser = Adam([ours], rate=0.01, decay=0.1)
    for step, gradient in enumerate(gradients, 1):
        optimiser.step([gradient], progress=step / 150)
        rate = 0.01 * min(step / 100, 1) * min(1.5 * (1 - step / 150), 1)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        expected -= rate * (0.1 * expected + mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.99**step)))
    assert_allclose(ours, expected, rtol=1e-6)
