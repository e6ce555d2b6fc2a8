"""Trains the default subsystems: their background mixtures, then what rooms, handsets and noise do to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats
from persv.audio.features import MelBank
from persv.engine.compensated import Background, Compensated, Features
from persv.engine.grammar import SILENCE
from persv.engine.speech import Speech
from persv.lab.corpus import by_speaker
from persv.lab.examples import Aligned, Copier
from persv.lab.progress import Track
from persv.models import subspace
from persv.models.gmm import Gmm, Statistics, grow


@dataclass(frozen=True)
class Design:
    features: Features
    components: int
    by_unit: bool


BANK = MelBank(40, 100, 3800)
DESIGNS = {
    "hmm": Design(Features(BANK, floor_db=22, count=24, delta_count=24, coarse_count=24), components=8, by_unit=True),
    "gmm": Design(
        Features(BANK, floor_db=15, count=32, delta_count=15, coarse_count=11), components=512, by_unit=False
    ),
}
MIN_BACKGROUND_COPIES, MAX_BACKGROUND_COPIES = 1000, 3000
MAX_FRAMES, MAX_UNIT_FRAMES, MIN_UNIT_FRAMES = 200_000, 8000, 50
COPIES = 6
RANK, ITERATIONS = 40, 3
RECORDINGS_PER_SPEAKER = 20
SPEAKER_RELEVANCE = 6 * COPIES


def train_compensated(
    aligned: Sequence[Aligned], digit_units: int, copier: Copier, track: Track
) -> dict[str, Compensated]:
    """`digit_units` counts silence and the units of the digits, which come first."""
    speakers = [
        sorted(own, key=lambda each: -len(each.words))[:RECORDINGS_PER_SPEAKER] for own in by_speaker(aligned).values()
    ]
    copies = _mixed_copies([each for own in speakers for each in own], copier, track)
    backgrounds = {
        name: train_background(DESIGNS[name], copies, digit_units, copier.rng)
        for name in track(list(DESIGNS), "Background mixtures")
    }
    del copies
    voices = (
        (speech for each in own for speech in copier.copies(each, COPIES))
        for own in track(speakers, "Voices through channels")
    )
    return learn_channels(backgrounds, voices, COPIES * sum(map(len, speakers)), copier.rng)


def learn_channels(
    backgrounds: dict[str, Background], voices: Iterable[Iterable[Speech]], sessions: int, rng: np.random.Generator
) -> dict[str, Compensated]:
    """From what differs between the sessions of each voice. There are `sessions` in all."""
    occupancies = {name: np.empty((sessions, len(b.means)), np.float32) for name, b in backgrounds.items()}
    offsets = {name: np.empty((sessions, *b.means.shape), np.float32) for name, b in backgrounds.items()}
    end, trained = 0, {}
    for voice in voices:
        start = end
        for speech in voice:
            for name, background in backgrounds.items():
                occupancies[name][end], offsets[name][end] = background.statistics(speech)
            end += 1
        for name in backgrounds:
            _remove_speaker(occupancies[name][start:end], offsets[name][start:end])
    for name, background in backgrounds.items():
        channels = subspace.learn(occupancies.pop(name), offsets.pop(name), RANK, ITERATIONS, rng)
        trained[name] = Compensated(background, subspace.Subspace(channels.basis.astype(np.float16)))
    return trained


def _mixed_copies(aligned: Sequence[Aligned], copier: Copier, track: Track) -> list[Speech]:
    """Each through a random channel. Few recordings are used several times over."""
    chosen = copier.rng.permutation(max(len(aligned), MIN_BACKGROUND_COPIES))[:MAX_BACKGROUND_COPIES]
    return [copier.one(aligned[index % len(aligned)]) for index in track(chosen.tolist(), "Background features")]


def statistics(background: Background, copies: Sequence[Speech]) -> Statistics:
    parts = (Statistics.of(*background.posteriors(speech)) for speech in copies)
    return sum(parts, next(parts))


def train_background(
    design: Design, copies: Sequence[Speech], digit_units: int, rng: np.random.Generator
) -> Background:
    features = design.features
    frames = np.concatenate([features.coarse(features.of(speech))[speech.spoken] for speech in copies])
    units = np.concatenate([speech.frame_units[speech.spoken] for speech in copies])
    floor, order = 0.01 * frames.var(axis=0), rng.permutation(len(frames))
    if design.by_unit:
        places = (order[units[order] == unit][:MAX_UNIT_FRAMES] for unit in range(SILENCE + 1, digit_units))
        places = (own if len(own) >= MIN_UNIT_FRAMES else order[:MAX_UNIT_FRAMES] for own in places)
        chooser = Gmm.stack([grow(frames[own], design.components, 4, floor) for own in places])
    else:
        chooser = grow(frames[order[:MAX_FRAMES]], design.components, 4, floor)
    unfinished = Background(features, chooser, *np.zeros((2, chooser.weights.size, 0)))
    total = statistics(unfinished, copies)
    # A few frames of everything keep a rare component from having no spread.
    occupancy, prior = total.occupancy[:, None] + 3, 3 / total.occupancy.sum()
    means = (total.first + prior * total.first.sum(axis=0)) / occupancy
    variances = (total.second + prior * total.second.sum(axis=0)) / occupancy - means**2
    return Background(features, chooser, means.astype(np.float32), np.sqrt(variances).astype(np.float32))


def _remove_speaker(occupancy: Floats, offsets: Floats) -> None:
    """Leave, in one speaker's sessions, only what differs between them."""
    offsets -= occupancy[:, :, None] * (offsets.sum(axis=0) / (occupancy.sum(axis=0) + SPEAKER_RELEVANCE)[:, None])
