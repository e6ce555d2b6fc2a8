"""PI, PD and AP, on one-dimensional frames that can be worked on paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from persv.engine import Engine, Voiceprint
from persv.engine.per import NO_EVIDENCE
from persv.engine.phoneme_models import Labelled, PhonemeModels
from persv.engine.phoneme_systems import Adapted, Direct, Independent
from persv.engine.phonemes import NO_PHONEME, PhonemeHmm
from persv.errors import PersvError
from persv.verdict import Channel

AA, N, S = range(3)
MODELS = PhonemeModels(
    None, PhonemeHmm(("AA", "N", "S"), None, None), {}, np.array([True, False, False]), None, np.array([0.01])
)
SPEAKER = {"weights": np.array([0.5, 0.5]), "means": np.array([[0.0], [100]]), "variances": np.ones((2, 1))}


def said(*runs):
    """Each run is a phoneme and its frames. The background gives every frame a log-likelihood of -3."""
    frames = np.concatenate([values for _, values in runs]).astype(float)[:, None]
    return Labelled(frames, np.concatenate([[k] * len(values) for k, values in runs]), np.full(len(frames), -3.0))


# 12 frames of AA, all in the first component, with mean 2 and variance 4. So alpha is 12 / (12 + 12).
HEARD = said((AA, [0, 4] * 6), (N, [99] * 4), (NO_PHONEME, [1] * 5))


def test_ap_combines_each_phonemes_own_frames_with_the_speakers_mixture():
    own = Adapted(MODELS).adapt(SPEAKER, HEARD)
    assert_allclose(own["weights0"], np.array([0.5 * 1 + 0.5 * 0.5, 0.5]) / 1.25)
    assert_allclose(own["means0"].ravel(), [1, 100])
    assert_allclose(own["variances0"].ravel(), [0.5 * 4 + 0.5 * 1, 1])  # Melin's would add 0.5 · 0.5 · 2²
    assert_allclose(own["means1"].ravel(), [0, 0.25 * 99 + 0.75 * 100], atol=1e-9)
    assert_allclose(own["variances1"].ravel(), [1, 0.75])


@pytest.mark.parametrize("parts", ["w", "m", "v", "wm", "wv", "mv", "wmv"])
def test_ap_adapts_and_stores_only_the_chosen_parts(parts):
    system = Adapted(MODELS).subset(parts)
    own = system.adapt(SPEAKER, HEARD)
    weight, mean, variance = 0.6 if "w" in parts else 0.5, float("m" in parts), 2.5 if "v" in parts else 1
    assert system.score(own, said((AA, [3]))) == pytest.approx(np.log(weight * norm.pdf(3, mean, variance**0.5)) + 3)
    assert len(own) == 3 + 2 * len(parts)


def test_ap_scores_unchosen_unheard_and_unknown_phonemes_with_the_speakers_mixture():
    system = Adapted(MODELS).subset("wmv", ["consonants"])
    test = said((AA, [1]), (S, [1]), (NO_PHONEME, [1]))
    assert system.score(system.adapt(SPEAKER, HEARD), test) == pytest.approx(np.log(0.5 * norm.pdf(1)) + 3)


def test_pd_has_two_gaussians_for_a_vowel_and_one_for_a_consonant():
    own = Direct(MODELS).enrol([said((AA, [-11, -9] * 6), (N, [1, 3] * 5)), said((AA, [9, 11] * 2), (S, [7] * 4))])
    assert_allclose(own["weights0"], [0.75, 0.25], atol=1e-3)
    assert_allclose(own["means0"].ravel(), [-10, 10], atol=0.05)
    assert [own[f"{part}1"].item() for part in ("weights", "means", "variances")] == [1, 2, 1]
    assert "means2" not in own  # too few frames


def test_pd_leaves_out_what_the_enrolment_lacks():
    system = Direct(MODELS)
    own = system.enrol([said((N, [1, 3] * 5))])
    assert system.score(own, said((N, [2, 4]), (S, [50]))) == pytest.approx(norm.logpdf([0, 2]).mean() + 3)
    assert system.score(own, said((S, [50]), (NO_PHONEME, [2]))) == NO_EVIDENCE


@pytest.mark.parametrize(("seconds", "components"), [(5, 16), (10, 16), (20, 32)])
def test_pi_has_the_papers_size_and_scores_the_mean_ratio(seconds, components):
    system = Independent(MODELS)
    own = system.enrol([said((AA, np.random.default_rng(0).normal(size=100 * seconds)))])
    densities = norm.pdf([[0.5], [-1]], own["means"].ravel(), own["variances"].ravel() ** 0.5) @ own["weights"]
    assert len(own["weights"]) == components
    assert system.score(own, said((S, [0.5, -1]))) == pytest.approx(np.log(densities).mean() + 3, abs=1e-4)


def test_a_subset_is_named_in_the_system_and_makes_a_smaller_voiceprint(engine, enrolments, attempts):
    whole, part = (Engine(engine.bundle, system) for system in ("ap", "ap:m:vowels,n"))
    large, small = (each.enrol(enrolments["theo"]).to_bytes() for each in (whole, part))
    own, other = (part.verify(Voiceprint.from_bytes(small), attempts[p][0], Channel.DOOR) for p in ("theo", "lucas"))
    assert len(small) < len(large) / 2
    assert own.score > own.threshold > other.score
    assert own.threshold >= whole.calibration(Channel.DOOR).threshold()


@pytest.mark.parametrize(
    ("system", "complaint"),
    [("ap:x", "any of w, m and v"), ("ap:", "any of w"), ("ap:m:QQ", "no phoneme called 'QQ'"), ("pd:m", "no system")],
)
def test_a_bad_subset_is_explained(engine, system, complaint):
    with pytest.raises(PersvError, match=complaint):
        Engine(engine.bundle, system)
