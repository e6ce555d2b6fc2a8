import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import normalize

from persv.models.warping import warped_distances


def by_double_loop(query, template):
    best = np.full((len(query) + 1, len(template) + 1), np.inf)
    best[0, 0] = 0
    for i, row in enumerate(query):
        for j, column in enumerate(template):
            cost = 1 - row @ column
            best[i + 1, j + 1] = min(best[i, j] + 2 * cost, best[i, j + 1] + cost, best[i + 1, j] + cost)
    return best[-1, -1] / (len(query) + len(template))


@pytest.mark.parametrize("length", [1, 2, 15])
def test_distances_to_templates_of_different_lengths_match_a_double_loop(length):
    rng = np.random.default_rng(length)
    query, *templates = (normalize(rng.normal(size=(steps, 4))) for steps in (length, 7, 1, 30, 15))
    assert_allclose(warped_distances(query, templates), [by_double_loop(query, t) for t in templates], atol=1e-5)


def test_a_slower_take_matches_but_half_of_one_does_not():
    word = np.eye(10)
    slower, half = warped_distances(word, [np.repeat(word, 3, axis=0), word[:5]])
    assert slower == pytest.approx(0, abs=1e-6)
    assert half == pytest.approx(5 / 15)
