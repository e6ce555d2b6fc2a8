import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cosine

from persv.engine.offsets import PROBE_STEPS, SITE_PRIOR, Probe, similarities


@pytest.mark.parametrize("people", [1, 2, 30])
def test_similarities_match_the_direct_formula(people):
    rng = np.random.default_rng(people)
    voices = rng.normal(0.3, 0.5, (people, 10, 4))
    probe = Probe(np.array([1, 4, 5, 9]), rng.uniform(0.2, 2, 4), rng.integers(-127, 128, (4, 4), np.int8))
    expected = []
    for place, own in enumerate(voices):
        centre = np.delete(voices, place, axis=0).sum(axis=0) / (people - 1 + SITE_PRIOR)
        heard = probe.offsets / PROBE_STEPS - probe.weights[:, None] * centre[probe.components]
        model = probe.weights[:, None] * (own - centre)[probe.components]
        expected.append(1 - cosine(heard.ravel(), model.ravel()))
    assert_allclose(similarities(probe, voices, voices.sum(axis=0), people - 1), expected, atol=1e-6)


def test_a_probe_that_visits_nothing_is_like_nobody():
    probe = Probe(np.zeros(0, int), np.zeros(0), np.zeros((0, 4), np.int8))
    assert similarities(probe, np.ones((2, 10, 4)), np.ones((10, 4)), 1).tolist() == [0, 0]
