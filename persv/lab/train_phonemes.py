"""Trains the phoneme HMM and the background model that the PI, PD and AP systems share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints, Mask
from persv.audio.features import HOP, MelBank
from persv.engine.grammar import DIGITS, SILENCE
from persv.engine.per import PerFeatures
from persv.engine.phoneme_models import PhonemeModels, speaker_features
from persv.engine.phonemes import STATES, PhonemeHmm, chain
from persv.lab.align import spread, unit_mixtures
from persv.lab.examples import Aligned, Copier
from persv.lab.lexicon import VOWELS, Lexicon
from persv.lab.progress import Track
from persv.models.gmm import grow

FEATURES = PerFeatures(MelBank(24, 100, 3800))
MAX_FRAMES = 150_000
PASSES = (1, 1, 1, 1, 1, 2, 4)  # Gaussians a state in each
COMPONENTS, BACKGROUND_COMPONENTS = 8, 128
VARIANCE_FLOOR = 0.2  # of speakers' models, as a share of the variance of all speech
VOWEL_SHARE = 0.4  # of the phonemes of a language with no lexicon


@dataclass(frozen=True)
class Transcribed:
    frames: Floats
    words: Sequence[str]
    spoken: Mask  # a first guess, from which training starts


def train_phonemes(aligned: Sequence[Aligned], lexicon: Lexicon, copier: Copier, track: Track) -> PhonemeModels:
    """Boundaries are found in a quiet copy of each recording, and the models learned from one through any channel."""
    mixed = [aligned[index] for index in copier.rng.permutation(len(aligned))]
    quiet: list[Transcribed] = []
    heard: list[Floats] = []
    enough = np.searchsorted(np.cumsum([len(each.recording.samples) for each in mixed]), MAX_FRAMES * HOP)
    for each in track(mixed[: enough + 1], "Phoneme features"):
        clear, distorted = next(copier.copies(each, 1)), copier.one(each)
        quiet.append(Transcribed(FEATURES.of_frames(clear.spectrum, clear.spoken), each.recording.words, clear.spoken))
        heard.append(FEATURES.of_frames(distorted.spectrum, distorted.spoken))
    return phoneme_models(heard, find_states(quiet, lexicon, track), lexicon)


def find_states(utterances: Sequence[Transcribed], lexicon: Lexicon, track: Track) -> list[Ints]:
    """The state of each frame, by Viterbi training from states spread evenly over the speech."""
    names, frames = lexicon.phonemes, [each.frames for each in utterances]
    spelled = [[lexicon.spellings(word) for word in each.words] for each in utterances]
    states = [
        spread(np.concatenate([chain(names, ways[0]) for ways in words]), each.spoken)
        for each, words in zip(utterances, spelled, strict=True)
    ]
    for components in track(PASSES, "Phoneme boundaries"):
        hmm = _hmm(frames, states, names, components)
        states = [hmm.align(rows, words).states for rows, words in zip(frames, spelled, strict=True)]
    return states


def phoneme_models(frames: Sequence[Floats], states: Sequence[Ints], lexicon: Lexicon) -> PhonemeModels:
    hmm = _hmm(frames, states, lexicon.phonemes, COMPONENTS)
    rows, labels = _joined(frames, states)
    speech = speaker_features(rows[labels != SILENCE])
    variances = speech.var(axis=0)
    return PhonemeModels(
        FEATURES,
        hmm,
        {digit: tuple(lexicon.spellings(digit)) for digit in DIGITS},
        _vowels(hmm),
        grow(speech, BACKGROUND_COMPONENTS, 3, 0.01 * variances),
        VARIANCE_FLOOR * variances,
    )


def _hmm(frames: Sequence[Floats], states: Sequence[Ints], names: tuple[str, ...], components: int) -> PhonemeHmm:
    rows, labels = _joined(frames, states)
    count = 1 + STATES * len(names)
    stays = np.bincount(labels[1:][labels[1:] == labels[:-1]], minlength=count)
    stay = (stays + 1) / (np.bincount(labels, minlength=count) + 2)
    return PhonemeHmm(names, unit_mixtures(rows, labels, count, components), stay.astype(np.float32))


def _joined(frames: Sequence[Floats], states: Sequence[Ints]) -> tuple[Floats, Ints]:
    """An utterance that is too short for its words has no states, and so gives no frames."""
    return np.concatenate([rows[: len(own)] for rows, own in zip(frames, states, strict=True)]), np.concatenate(states)


def _vowels(hmm: PhonemeHmm) -> Mask:
    """Where no lexicon names them, they are the loudest phonemes."""
    named = np.isin(hmm.names, list(VOWELS))
    energies = (hmm.states.weights * hmm.states.means[..., 0]).sum(axis=1)[1:].reshape(-1, STATES).mean(axis=1)
    return named if named.any() else energies > np.quantile(energies, 1 - VOWEL_SHARE)
