"""Phoneme boundaries: learned from made-up frames whose truth is known, and found in real English."""

from itertools import groupby

import numpy as np
import pytest

from persv.engine import Engine
from persv.engine.phonemes import NO_PHONEME
from persv.errors import PersvError
from persv.lab.lexicon import Lexicon
from persv.lab.progress import silently
from persv.lab.train_phonemes import Transcribed, find_states, phoneme_models
from speech import clips

LEXICON = Lexicon.whole_words(2)
LOUD = np.arange(len(LEXICON.phonemes)) % 5 < 2


@pytest.fixture(scope="module")
def made_up():
    """Utterances, and each frame's true phoneme. Every state has a sound of its own, and lasts 1 to 5 frames."""
    rng, utterances, truths = np.random.default_rng(0), [], []
    sounds = rng.normal(0, 1, (len(LOUD), 1, 39)) + rng.normal(0, 0.5, (len(LOUD), 3, 39))
    sounds[:, :, 0] = 5 * LOUD[:, None]
    for _ in range(100):
        words, frames, truth = rng.integers(10, size=2), [np.zeros((5, 39))], [NO_PHONEME] * 5
        for phoneme in (2 * word + place for word in words for place in (0, 1)):
            frames.append(sounds[phoneme].repeat(rng.integers(1, 6, 3), axis=0))
            truth += [phoneme] * len(frames[-1])
        truths.append(np.array(truth))
        noisy = np.concatenate(frames) + rng.normal(0, 1, (len(truth), 39))
        utterances.append(Transcribed(noisy, list(map(str, words)), truths[-1] != NO_PHONEME))
    return utterances, truths


def test_training_from_no_boundaries_finds_them_and_takes_the_loudest_phonemes_for_vowels(made_up):
    utterances = made_up[0][:80]
    models = phoneme_models([each.frames for each in utterances], find_states(utterances, LEXICON, silently), LEXICON)
    unseen, truths = (part[80:] for part in made_up)
    found = [models.hmm.align(each.frames, list(map(LEXICON.spellings, each.words))).phonemes for each in unseen]
    assert np.mean(np.concatenate(found) == np.concatenate(truths)) > 0.95
    assert models.vowels.tolist() == LOUD.tolist()


def test_the_shipped_hmm_follows_an_english_sentence(shared_speech):
    bundle, clip = Engine().bundle, clips(shared_speech, "librispeech", "train")[1]
    assert clip.text == "nor is mister quilter's manner less interesting than his matter"
    spelled = "N AO R,IH Z,M IH S T ER,K W IH L T ER Z,M AE N ER,L EH S,IH N T R AH S T IH NG,DH AE N,HH IH Z,M AE T ER"
    models, spectrum = bundle.phonemes, bundle.front_end.spectrum(clip.samples)
    phonemes = models.boundaries(spectrum, [[word.split()] for word in spelled.split(",")]).phonemes
    names = np.array([*models.hmm.names, "pause"])[phonemes]
    assert [name for name, _ in groupby(names) if name != "pause"] == spelled.replace(",", " ").split()
    levels = 10 * np.log10(spectrum[:, 10:40].sum(axis=1))  # 300 to 1250 Hz, where a vowel is loud and a hiss is not
    assert levels[np.isin(names, ["AE", "AO", "EH"])].mean() > levels[np.isin(names, ["S", "pause"])].mean() + 15


def test_too_few_frames_have_no_boundaries_and_a_foreign_phoneme_is_named():
    hmm = Engine().bundle.phonemes.hmm
    assert not len(hmm.align(np.zeros((5, 39)), [[["T", "UW"]]]).phonemes)
    with pytest.raises(PersvError, match="no phoneme called 'X'"):
        hmm.align(np.zeros((50, 39)), [[["X"]]])
