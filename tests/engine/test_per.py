"""The paper's equations, on one-dimensional models that can be worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from persv.engine.grammar import DIGITS
from persv.engine.per import NO_EVIDENCE, PerGmm, PerHmm
from persv.models.gmm import Gmm
from persv.models.word_hmm import WordHmm

MALE, FEMALE = 0.0, 10.0


class GivenFeatures:
    def of_digits(self, takes):
        return {digit: [column(take) for take in own] for digit, own in takes.items()}


def column(values):
    return np.array(values, float)[:, None]


def word_model(mean, stay):
    """Two states, each with one Gaussian at `mean` and one too far away to be used."""
    means = np.tile([[mean], [1000.0]], (2, 1, 1))
    return WordHmm(Gmm(np.tile([1 - 1e-5, 1e-5], (2, 1)), means, np.ones((2, 2, 1))), np.full(2, stay))


HMM = PerHmm(GivenFeatures(), dict.fromkeys("123", (word_model(MALE, 0.5), word_model(FEMALE, 0.8))), word_cap=3)


def enrolled(takes):
    return HMM.enrol([HMM.observe(takes)])


def scored(target, takes):
    return HMM.score(target, HMM.observe(takes))


def test_each_digit_chooses_its_seed_on_all_of_its_enrolment_takes():
    first, second = HMM.observe({"1": [[6, 6]], "2": [[9, 9]]}), HMM.observe({"1": [[1, 1, 1]]})
    target = HMM.enrol([first, second])
    assert (first["1"].choice, target["seed1"], target["seed2"]) == (1, 0, 1)  # (3.1)


def test_means_are_trained_by_maximum_likelihood_and_unused_components_keep_the_seed():
    target = enrolled({"1": [[1, -2], [3, -1]]})
    assert_allclose(target["means1"][..., 0], [[2, 1000], [-1.5, 1000]])  # (3.4)


def test_a_word_scores_its_ratio_per_frame_with_the_seeds_variances_and_transitions():
    target = enrolled({"1": [[11] * 3, [13] * 3]})
    assert scored(target, {"1": [[12] * 9]}) == pytest.approx(2, abs=1e-4)  # (3.6): (12 - 10)² / 2


def test_the_background_is_chosen_on_the_test_takes_and_not_by_the_seed():
    target = enrolled({"1": [[2, 2]]})
    transitions = np.log(0.5 / 0.2) / 2
    assert scored(target, {"1": [[9, 9]]}) == pytest.approx((1 - 49) / 2 + transitions, abs=1e-4)  # (3.3)


def test_repeats_of_a_digit_share_one_choice_of_background():
    target = enrolled({"1": [[0, 0]]})  # the male model itself, which 6 is scored against though it is nearer 10
    assert scored(target, {"1": [[6, 6], [0, 0]]}) == pytest.approx(0, abs=1e-4)


def test_a_background_chosen_on_the_enrolment_would_favour_an_impostor_of_the_other_sex():
    by_test, by_enrolment = HMM.scores(enrolled({"1": [[2, 2]]}), HMM.observe({"1": [[9, 9]]}))
    assert by_test < -20
    assert by_enrolment == pytest.approx(3)  # (81 - 49) / 2, capped


def test_a_string_scores_the_mean_of_its_words_whatever_their_lengths():
    target = enrolled({"1": [[2, 2]], "2": [[1, 1]]})
    found = scored(target, {"1": [[2] * 20, [0, 0]], "2": [[2] * 3]})
    assert found == pytest.approx((2 - 2 + 1.5) / 3, abs=1e-4)  # (3.7), (3.8)


def test_one_word_cannot_carry_a_string():
    target = enrolled({"1": [[-20, -20]], "2": [[3, 3]]})
    assert scored(target, {"1": [[-20, -20]], "2": [[0, 0]]}) == pytest.approx((3 - 4.5) / 2, abs=1e-4)


def test_words_that_are_too_short_or_were_never_enrolled_are_no_evidence():
    target = enrolled({"1": [[2, 2]], "2": [[2]]})
    assert scored(target, {"1": [[0, 0], [2]], "2": [[2, 2]], "3": [[2, 2]]}) == pytest.approx(-2, abs=1e-4)
    assert scored(target, {"1": [[2]], "3": [[2, 2]]}) == NO_EVIDENCE


def mixture(means):
    return Gmm(np.full(len(means), 1 / len(means)), column(means), np.ones((len(means), 1)))


def test_the_mixture_adapts_the_background_that_fits_the_enrolment():
    gmm = PerGmm(None, (mixture([MALE, 100]), mixture([FEMALE, 110])), variance_floor=np.array([0.01]))
    target = gmm.enrol([column([11] * 8), column([13] * 8)])  # 16 frames, so half way from the female model
    assert_allclose(target["weights"], [0.6, 0.4])
    assert_allclose(target["means"].ravel(), [11, 110])
    assert_allclose(target["variances"].ravel(), [(145 + 101) / 2 - 121, 1])


@pytest.mark.parametrize("centre", [2, 7], ids=["male test", "female test"])
def test_the_mixture_scores_against_the_better_background_on_the_targets_top_six(centre):
    rng = np.random.default_rng(0)
    own, male, female = rng.normal([[4], [2], [7]], 1, (3, 12))
    frames = rng.normal(centre, 1, (30, 1))
    densities = norm.pdf(frames, own) / 12
    top = densities.argsort(axis=1)[:, -6:]
    backgrounds = [np.log(norm.pdf(frames, means[top]).sum(axis=1) / 12).sum() for means in (male, female)]  # (3.22)
    expected = (np.log(densities.sum(axis=1)).sum() - max(backgrounds)) / 30  # (3.20), (3.21)
    gmm = PerGmm(None, (mixture(male), mixture(female)), np.zeros(1))
    assert gmm.score(vars(mixture(own)), frames) == pytest.approx(expected)


def test_the_shipped_models_have_the_papers_sizes(engine):
    words, everything = engine.bundle.per_hmm, engine.bundle.per_gmm
    for digit, phonemes in zip(DIGITS, [4, 3, 2, 3, 3, 3, 4, 5, 2, 3], strict=True):
        assert [model.states.means.shape for model in words.backgrounds[digit]] == [(2 * phonemes, 8, 39)] * 2
    assert [model.means.shape for model in everything.backgrounds] == [(512, 24)] * 2
    assert (everything.relevance, everything.preselected) == (16, 6)


def test_word_features_have_their_mean_over_speech_subtracted(engine, attempts):
    takes = engine.bundle.per_hmm.features.of_digits(attempts["theo"][0].speech)
    assert_allclose(np.concatenate([take for own in takes.values() for take in own])[:, :13].mean(axis=0), 0, atol=1e-3)
