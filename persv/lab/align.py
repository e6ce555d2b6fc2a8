"""Aligns training recordings with their transcripts, starting from no model at all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints, Mask
from persv.audio.features import FrontEnd, cepstra, deltas, loud_frames
from persv.engine import grammar
from persv.engine.grammar import SILENCE
from persv.engine.segmenter import BANK, STEP, network_input
from persv.lab.corpus import Recording
from persv.lab.lexicon import Lexicon
from persv.lab.progress import Track
from persv.models.gmm import Gmm, grow
from persv.models.hmm import best_path

BOOTSTRAP_RECORDINGS = 1000
BOOTSTRAP_COMPONENTS = (1, 1, 1, 1, 2, 2, 4, 4)
SILENCE_BONUS = 1.5  # per step; without it, the first unit of a word learns the hush before the word


@dataclass(frozen=True)
class Labels:
    """For each step of a recording. Both are empty where it is too short for its words."""

    units: Ints
    words: Ints  # index in the transcript, or NO_WORD


def align(recording: Recording, lexicon: Lexicon, unit_scores: Floats) -> Labels:
    allowed = grammar.in_order([lexicon[word] for word in recording.words], other_speech=False)
    path = best_path(allowed.graph, unit_scores[:, allowed.units] + SILENCE_BONUS * (allowed.units == SILENCE))
    return Labels(allowed.units[path], allowed.words[path])


def bootstrap(
    recordings: Sequence[Recording], lexicon: Lexicon, front_end: FrontEnd, rng: np.random.Generator, track: Track
) -> list[Labels]:
    """Viterbi training of Gaussian HMMs on a sample of the recordings, from units spread evenly over the speech."""
    sample = [recordings[index] for index in rng.permutation(len(recordings))[:BOOTSTRAP_RECORDINGS]]
    features, units = [], []
    for recording in sample:
        spectrum = front_end.spectrum(recording.samples)
        features.append(_features(spectrum))
        speech = loud_frames(BANK.energies(spectrum), 20)[::STEP][: len(features[-1])]
        units.append(spread(np.concatenate([lexicon[word][0] for word in recording.words]), speech))
    for components in track(BOOTSTRAP_COMPONENTS, "Finding the sounds"):
        frames = np.concatenate([rows[: len(labels)] for rows, labels in zip(features, units, strict=True)])
        model = unit_mixtures(frames, np.concatenate(units), lexicon.size, components)
        units = [align(r, lexicon, model.log_likelihoods(rows)).units for r, rows in zip(sample, features, strict=True)]
    return [
        align(recording, lexicon, model.log_likelihoods(_features(front_end.spectrum(recording.samples))))
        for recording in track(recordings, "Aligning")
    ]


def spread(units: Ints, speech: Mask) -> Ints:
    """The units in order, each with an equal share of the speech."""
    place = np.minimum(np.cumsum(speech) * len(units) // max(speech.sum(), 1), len(units) - 1)
    return np.where(speech, units[place], SILENCE)


def unit_mixtures(frames: Floats, units: Ints, count: int, components: int) -> Gmm:
    floor, anything = 0.05 * frames.var(axis=0) + 1e-6, frames[:2000]
    of_units = (frames[units == unit] for unit in range(count))
    return Gmm.stack([grow(rows if len(rows) > 5 else anything, components, 2, floor) for rows in of_units])


def _features(spectrum: Floats) -> Floats:
    static = cepstra(network_input(spectrum), 12)
    return np.hstack([static, deltas(static), deltas(deltas(static))])[::STEP][: max(len(static) // STEP, 1)]
