import numpy as np
from numpy.testing import assert_allclose

from persv.models import subspace
from persv.models.subspace import Subspace


def test_the_channel_posterior_matches_conditioning_of_the_joint_gaussian():
    rng = np.random.default_rng(0)
    basis, occupancy, offsets = rng.normal(size=(4, 3, 2)), rng.uniform(0.5, 9, 4), rng.normal(0, 3, (4, 3))
    # Summed over n frames, the channel counts n times and the noise has variance n.
    counts = np.repeat(occupancy, 3)
    loading = counts[:, None] * basis.reshape(12, 2)
    gain = loading.T @ np.linalg.inv(loading @ loading.T + np.diag(counts))
    channel = gain @ offsets.ravel()

    (precision,), (pull,) = Subspace(basis).posterior(occupancy[None], offsets[None])
    assert_allclose(np.linalg.inv(precision), np.eye(2) - gain @ loading, atol=1e-6)
    assert_allclose(np.linalg.solve(precision, pull), channel, atol=1e-5)
    assert_allclose(Subspace(basis).remove(occupancy, offsets).ravel(), offsets.ravel() - loading @ channel, atol=1e-4)


def test_a_session_with_no_frames_has_no_channel():
    assert not Subspace(np.ones((4, 3, 2))).remove(np.zeros(4), np.zeros((4, 3))).any()


def test_learning_recovers_a_planted_subspace_and_its_scale():
    rng, sessions = np.random.default_rng(0), 3 * subspace.BLOCK + 7
    planted, occupancy = rng.normal(0, 0.5, (6, 4, 2)), rng.uniform(0, 10, (sessions, 6))
    shifts = np.einsum("cdr,sr->scd", planted, rng.normal(size=(sessions, 2)))
    offsets = rng.normal(occupancy[:, :, None] * shifts, np.sqrt(occupancy)[:, :, None])
    learned = subspace.learn(occupancy, offsets, rank=2, iterations=3, rng=rng).basis.reshape(-1, 2)
    # A basis is known only up to a rotation, so covariances are compared.
    covariance = planted.reshape(-1, 2) @ planted.reshape(-1, 2).T
    assert np.linalg.norm(learned @ learned.T - covariance) < 0.1 * np.linalg.norm(covariance)
