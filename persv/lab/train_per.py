"""Trains the male and female background models of the PER subsystems."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from persv.arrays import Floats
from persv.engine.grammar import DIGITS
from persv.engine.per import PerFeatures, PerGmm, PerHmm
from persv.lab.examples import Aligned, Copier
from persv.lab.lexicon import Lexicon
from persv.lab.progress import Track
from persv.lab.sexes import SEXES
from persv.models import gmm, word_hmm

STATES_PER_PHONEME = 2
HMM_VARIANCE_FLOOR = 0.01
COPIES = 3
MAX_TAKES, MIN_TAKES = 500, 10  # of one digit by one sex; with fewer, both sexes' takes train the model
COMPONENTS = 512
LLOYD_ITERATIONS, ROOT_ITERATIONS, SEX_ITERATIONS = 5, 8, 3
MAX_FRAMES = 200_000


def train_per_hmm(
    aligned: Sequence[Aligned], sexes: Mapping[str, str], lexicon: Lexicon, copier: Copier, track: Track
) -> PerHmm:
    features = PerFeatures()
    states = {digit: STATES_PER_PHONEME * lexicon.phoneme_count(digit) for digit in DIGITS}
    takes: dict[tuple[str, str], list[Floats]] = defaultdict(list)
    for each in track([each for each in aligned if each.words], "PER word features"):
        for speech in copier.copies(each, COPIES):
            for digit, own in features.of_digits(speech).items():
                takes[digit, sexes[each.speaker]] += [take for take in own if len(take) >= states[digit]]

    def background(digit: str, sex: str) -> word_hmm.WordHmm:
        own = takes[digit, sex]
        own = own if len(own) >= MIN_TAKES else [take for either in SEXES for take in takes[digit, either]]
        chosen = [own[index] for index in copier.rng.permutation(len(own))[:MAX_TAKES]]
        return word_hmm.train(chosen, states[digit], HMM_VARIANCE_FLOOR)

    models = {digit: tuple(background(digit, sex) for sex in SEXES) for digit in track(DIGITS, "PER word models")}
    return PerHmm(features, models)


def train_per_gmm(aligned: Sequence[Aligned], sexes: Mapping[str, str], copier: Copier, track: Track) -> PerGmm:
    features = PerFeatures()
    parts = [features.of_everything(copier.one(each)) for each in track(aligned, "PER mixture features")]
    sex_of_frames = np.repeat([sexes[each.speaker] for each in aligned], [len(part) for part in parts])
    stride = -(-len(sex_of_frames) // MAX_FRAMES)
    frames, sex_of_frames = np.concatenate(parts)[::stride], sex_of_frames[::stride]
    floor = 0.01 * frames.var(axis=0)
    root = gmm.from_codebook(frames, COMPONENTS, LLOYD_ITERATIONS, floor)
    for _ in track(range(ROOT_ITERATIONS), "PER root mixture"):
        root = gmm.refine(root, frames, 1, floor)
    return PerGmm(
        features, tuple(gmm.refine(root, frames[sex_of_frames == sex], SEX_ITERATIONS, floor) for sex in SEXES), floor
    )
