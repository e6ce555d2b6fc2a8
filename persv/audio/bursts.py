"""A cough or a knock. Features are scaled to the loudest sound, so a loud one makes the words look like silence."""

from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats
from persv.audio.features import FRAMES_PER_SECOND, HOP, MelBank

BANK = MelBank(8, 100, 3800)
MAX_FRAMES = int(1.3 * FRAMES_PER_SECOND)
PEAK_FRAMES = FRAMES_PER_SECOND // 10
MIN_LOUDER_DB = 8  # than all the rest
MIN_RANGE_DB = 4  # of the rest, which is otherwise only the room
DEPTH_DB = 10  # under the room, since at its level the burst would still sound unlike it
SMOOTHING = np.ones(5) / 5


@dataclass(frozen=True)
class Burst:
    loudest: int  # frame
    gains: Floats  # (frames,), that bring it below the level of the room

    def removed_from(self, samples: Floats) -> Floats:
        gains = np.interp(np.arange(len(samples)) / HOP - 0.5, np.arange(len(self.gains)), self.gains)
        return (samples - samples.mean()) * gains.astype(np.float32)


def find_burst(spectrum: Floats) -> Burst | None:
    """One short sound that stands above all the others. It may be a loud word: only its sound can tell."""
    if len(spectrum) < MAX_FRAMES + 2 * PEAK_FRAMES:
        return None
    levels = 10 * np.log10(BANK.energies(spectrum)).mean(axis=1)
    levels = np.convolve(np.pad(levels, len(SMOOTHING) // 2, "edge"), SMOOTHING, "valid")
    first = int(np.convolve(10 ** (levels / 10), np.ones(MAX_FRAMES), "valid").argmax())
    inside, rest = levels[first : first + MAX_FRAMES], np.delete(levels, slice(first, first + MAX_FRAMES))
    peak, ceiling, floor = inside.max(), np.sort(rest)[-PEAK_FRAMES], np.quantile(levels, 0.1)
    if peak - ceiling < MIN_LOUDER_DB or ceiling - floor < MIN_RANGE_DB:
        return None
    start, end = first + np.flatnonzero(inside > (peak + ceiling) / 2)[[0, -1]]
    start, end = start - _fading(levels[start::-1], ceiling), end + _fading(levels[end:], ceiling)
    gains = np.ones(len(levels))
    gains[start : end + 1] = np.minimum(10 ** ((floor - DEPTH_DB - levels[start : end + 1]) / 20), 1)
    return Burst(first + int(inside.argmax()), gains)


def _fading(levels: Floats, ceiling: float) -> int:
    """How many frames pass until the sound is under the ceiling and has stopped falling."""
    settled = (levels[:-3] < ceiling) & (levels[3:] >= levels[:-3])
    return int(settled.argmax()) if settled.any() else len(levels) - 1
