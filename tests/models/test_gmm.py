import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from persv.models import gmm
from persv.models.gmm import Gmm, Statistics

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.fixture
def mixture():
    rng = np.random.default_rng(0)
    return Gmm(rng.dirichlet([5] * 4), rng.normal(0, 1.5, (4, 3)), rng.uniform(0.5, 2, (4, 3)))


@pytest.fixture
def frames():
    """More than one block of them."""
    return np.random.default_rng(1).normal(0, [1, 2, 3], (gmm.BLOCK + 500, 3))


def fitted_by_sklearn(seed, frames, iterations):
    start = {"weights_init": seed.weights, "means_init": seed.means, "precisions_init": 1 / seed.variances}
    return GaussianMixture(4, covariance_type="diag", reg_covar=0, tol=0, max_iter=iterations, **start).fit(frames)


def test_likelihoods_and_statistics_match_sklearn(mixture, frames):
    oracle = fitted_by_sklearn(mixture, frames, 1)
    same = Gmm(oracle.weights_, oracle.means_, oracle.covariances_)
    assert_allclose(same.log_likelihoods(frames), oracle.score_samples(frames))
    posteriors, statistics = oracle.predict_proba(frames), same.statistics(frames)
    assert_allclose(statistics.occupancy, posteriors.sum(axis=0))
    assert_allclose(statistics.first, posteriors.T @ frames)
    assert_allclose(statistics.second, posteriors.T @ frames**2)


@pytest.mark.parametrize("iterations", [1, 8])
def test_em_matches_sklearn(mixture, frames, iterations):
    ours, oracle = gmm.refine(mixture, frames, iterations, 1e-9), fitted_by_sklearn(mixture, frames, iterations)
    assert_allclose(ours.weights, oracle.weights_, atol=1e-5)
    assert_allclose(ours.means, oracle.means_, atol=1e-4)
    assert_allclose(ours.variances, oracle.covariances_, rtol=1e-4)


def test_a_frame_far_from_every_component_has_a_finite_likelihood(mixture):
    frame = np.full((1, 3), 1e3)
    densities = norm.logpdf(frame, mixture.means, np.sqrt(mixture.variances)).sum(axis=1)
    assert_allclose(mixture.log_likelihoods(frame), logsumexp(densities, b=mixture.weights))


def test_chosen_components_and_states_score_as_they_do_among_all(mixture, frames):
    rng = np.random.default_rng(2)
    components, states = rng.integers(4, size=(len(frames), 2)), rng.integers(2, size=len(frames))
    everything = mixture.component_log_densities(frames)
    assert_allclose(mixture.chosen_log_densities(frames, components), np.take_along_axis(everything, components, 1))
    other = Gmm(mixture.weights, mixture.means + 1, mixture.variances)
    expected = np.where(states[:, None], other.component_log_densities(frames), everything)
    assert_allclose(Gmm.stack([mixture, other]).chosen_log_densities(frames, states), expected)


def test_the_codebook_is_k_means_on_standardised_frames(frames):
    spread, equidistant = frames.std(axis=0), np.linspace(0, len(frames) - 1, 6).astype(int)
    oracle = KMeans(6, init=frames[equidistant] / spread, n_init=1, max_iter=5, tol=0).fit(frames / spread)
    assert_allclose(gmm.from_codebook(frames, 6, 5, 1e-9).means, oracle.cluster_centers_ * spread, atol=1e-2)


def test_splitting_parts_the_heaviest_component_and_keeps_the_mean():
    grown = gmm.split(Gmm(np.array([0.2, 0.8]), np.array([[0.0], [10.0]]), np.array([[1.0], [25.0]])), 3)
    assert_allclose(grown.weights, [0.2, 0.4, 0.4])
    assert_allclose(grown.means.ravel(), [0, 9, 11])
    assert_allclose(grown.variances.ravel(), [1, 25, 25])


def test_growing_finds_planted_clusters():
    frames = np.random.default_rng(0).normal(np.repeat([-6, 0, 9], [500, 500, 1000]), 1)[:, None]
    assert_allclose(np.sort(gmm.grow(frames, 4, 60, 1e-3).means.ravel())[:2], [-6, 0], atol=0.2)


SEED = Gmm(np.array([0.5, 0.25, 0.25]), np.array([[0.0], [10.0], [-7.0]]), np.array([[1.0], [4.0], [3.0]]))
# 16 frames with E[x] = 2 and E[x²] = 5; 48 with E[x] = 14 and E[x²] = 200; and none.
SEEN = Statistics(np.array([16.0, 48, 0]), np.array([[32.0], [672], [0]]), np.array([[80.0], [9600], [0]]))


def test_map_adaptation_on_a_case_worked_by_hand():
    adapted = gmm.adapt(SEED, SEEN, relevance=16, variance_floor=0)
    # The coefficients (3.13) are 1/2, 3/4 and 0, so the weights (3.10) are 3/8, 5/8 and 2/8 before scaling (3.14).
    assert_allclose(adapted.weights, [0.3, 0.5, 0.2])
    assert_allclose(adapted.means.ravel(), [1, 13, -7])  # (3.11)
    assert_allclose(adapted.variances.ravel(), [2.5 + 0.5 - 1, 150 + 26 - 169, 3])  # (3.12)


def test_maximum_likelihood_on_a_case_worked_by_hand():
    updated = gmm.maximum_likelihood(SEED, SEEN, variance_floor=0)
    assert_allclose(updated.weights, [0.25, 0.75, 0], atol=1e-4)
    assert_allclose(updated.means.ravel(), [2, 14, -7])
    assert_allclose(updated.variances.ravel(), [1, 4, 3])
    assert updated.weights.min() > 0


def test_variances_are_floored():
    assert_allclose(gmm.adapt(SEED, SEEN, 16, variance_floor=2.5).variances.ravel(), [2.5, 7, 3])
    assert_allclose(gmm.maximum_likelihood(SEED, SEEN, variance_floor=2.5).variances.ravel(), [2.5, 4, 3])


def test_no_frames_leave_the_seed_as_it_was():
    nothing = SEED.statistics(np.zeros((0, 1)))
    for model in (gmm.adapt(SEED, nothing, 16, 0), gmm.maximum_likelihood(SEED, nothing, 0)):
        assert_allclose(model.log_likelihoods(SEED.means), SEED.log_likelihoods(SEED.means), rtol=1e-5)
