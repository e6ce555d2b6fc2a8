"""Trains the default subsystems where speakers are few.

The GMM subsystem is borrowed from English, since it needs no words and has heard hundreds of voices. The HMM subsystem
hears each speaker with several lengths of vocal tract, or its Gaussians would each learn one person.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from persv.arrays import Floats
from persv.audio import RATE
from persv.engine import bundle
from persv.engine.compensated import Compensated
from persv.engine.speech import Speech
from persv.lab.corpus import by_speaker
from persv.lab.examples import Aligned, Copier
from persv.lab.progress import Track
from persv.lab.train_compensated import COPIES, DESIGNS, learn_channels, statistics, train_background

ENOUGH_SPEAKERS = 125  # for models of their own, with a fifth held back
MAX_SECONDS = 1600  # of recordings, shared among the speakers, since their copies stay in memory
WARPS = (1.0, 0.92, 1.08, 0.84, 1.16)
MIN_COPIES = 20  # of one voice; with fewer, what is its own would be taken for the channel
BACKGROUND_COPIES = 40  # of each speaker
LANGUAGE_STRIDE, LANGUAGE_RELEVANCE = 5, 35


class FewSpeakers:
    """Their recordings go through the channels once, and models can then be trained on any of them."""

    def __init__(self, aligned: Sequence[Aligned], digit_units: int, copier: Copier, track: Track) -> None:
        self._digit_units, self._rng = digit_units, copier.rng
        self._english = bundle.load(bundle.ENGLISH)[0].compensated["gmm"]
        self._voices, self._statistics, speakers = {}, {}, by_speaker(aligned)
        for speaker in track(list(speakers), "Voices through channels"):
            own = _within(speakers[speaker], MAX_SECONDS / len(speakers), self._rng)
            copies = [speech for each in own for speech in copier.copies(each, COPIES)]
            self._statistics[speaker] = statistics(self._english.background, copies[::LANGUAGE_STRIDE])
            warps = WARPS[: max(len(copies) // MIN_COPIES, 1)]
            shares = np.array_split(self._rng.permutation(len(copies)), len(warps))
            self._voices[speaker] = [
                [_warped(copies[index], warp) for index in share] for share, warp in zip(shares, warps, strict=True)
            ]

    @property
    def speakers(self) -> list[str]:
        return list(self._voices)

    def train(self, speakers: Collection[str]) -> dict[str, Compensated]:
        return {"hmm": self._hmm(speakers), "gmm": self._gmm(speakers)}

    def _hmm(self, speakers: Collection[str]) -> Compensated:
        voices = [voice for speaker in speakers for voice in self._voices[speaker]]
        copies = [speech for voice in voices for speech in voice]
        sample = [copies[index] for index in self._rng.permutation(len(copies))[: BACKGROUND_COPIES * len(speakers)]]
        background = train_background(DESIGNS["hmm"], sample, self._digit_units, self._rng)
        return learn_channels({"hmm": background}, voices, len(copies), self._rng)["hmm"]

    def _gmm(self, speakers: Collection[str]) -> Compensated:
        """The English one, with its means moved to this speech."""
        english, (first, *others) = self._english.background, (self._statistics[speaker] for speaker in speakers)
        total = sum(others, first)
        means = (total.first + LANGUAGE_RELEVANCE * english.means) / (total.occupancy[:, None] + LANGUAGE_RELEVANCE)
        return replace(self._english, background=replace(english, means=means.astype(np.float32)))


def _within(aligned: Sequence[Aligned], seconds: float, rng: np.random.Generator) -> list[Aligned]:
    """Those with the most digits, and one at least."""
    ranked = sorted((aligned[index] for index in rng.permutation(len(aligned))), key=lambda each: -len(each.words))
    return ranked[: 1 + np.searchsorted(np.cumsum([len(each.recording.samples) for each in ranked]), seconds * RATE)]


def _warped(speech: Speech, warp: float) -> Speech:
    """With every frequency multiplied by `warp`."""
    bins = np.arange(speech.spectrum.shape[1])
    stretch: Floats = np.maximum(0, 1 - np.abs(bins[:, None] - np.minimum(bins / warp, bins[-1])))
    return replace(speech, spectrum=speech.spectrum @ stretch.astype(np.float32))
