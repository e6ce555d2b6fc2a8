"""Finds a remembered digit in one that is played faster or slower. Each digit may have its own speed.

Bin `b` makes `b` whole turns from one frame to the next, so playing faster by a share `e` adds `e * b` turns. It also
moves the bins and the frames. All three are undone on the spectra, which is far cheaper than resampling the sound.
Single steps from frame to frame still agree when the speed is a little wrong, so they pick the candidates and a rough
speed for each. Agreement through a whole digit is better evidence, but needs the speed to a part in 2,000.
"""

import numpy as np

from persv.arrays import Floats, Ints
from persv.engine.fingerprints import (
    AT,
    BINS,
    CANDIDATES,
    FRAMES,
    LOWEST_BIN,
    MAX_BIN_AGREEMENT,
    SHIFTS,
    SHIFTS_PER_FRAME,
    UNPACKED,
    Packed,
    Phasors,
    agreement,
    unpacked,
)

SPEEDS = np.linspace(0.88, 1.12, 49)  # beyond these, a voice seldom passes as its own
CORRECTIONS = np.linspace(-0.005, 0.005, 21)  # to a rough speed
ROUGH_BINS = 40
ROUGH_SHIFTS = (4, 8, 12), (6, 10, 14)  # neighbouring speeds are much alike, so they share the shifts between them


def _turned(turns: Floats) -> Phasors:
    return np.exp(2j * np.pi * turns).astype(np.complex64)


_BINS = LOWEST_BIN + np.arange(BINS)
_MOVED_BINS = np.clip(np.rint(np.outer(SPEEDS, _BINS)).astype(int) - LOWEST_BIN, 0, BINS - 1)  # (speeds, bins)
_EXACT_TIMES = (AT[:, 0] - AT[:, 0].mean()) / SPEEDS[:, None] + AT[:, 0].mean()  # (speeds, frames), at the first shift
_MOVED_TIMES = np.rint(_EXACT_TIMES).astype(int)
_TO_EXACT_TIMES = _turned(np.einsum("s,b,sf->bsf", SPEEDS / SHIFTS_PER_FRAME, _BINS, _MOVED_TIMES - _EXACT_TIMES))
_CORRECTED = _turned(np.einsum("b,f,c->bfc", _BINS, np.arange(FRAMES), CORRECTIONS))

_STEPS = UNPACKED[:, 1:] * UNPACKED[:, :-1].conj()  # the turns between the frames of one byte
_STEP_STARTS = AT.reshape(FRAMES // 4, 4, -1)[:, :-1].reshape(-1, SHIFTS).T  # (shifts, steps)
_GUESSED_SPEEDS = np.arange(len(SPEEDS)).repeat(len(ROUGH_SHIFTS[0]))
_GUESSED_SHIFTS = np.resize(ROUGH_SHIFTS, len(_GUESSED_SPEEDS))
_GUESSED_ROWS = SHIFTS * _MOVED_BINS[_GUESSED_SPEEDS, :ROUGH_BINS] + _GUESSED_SHIFTS[:, None]  # (guesses, bins)
_SLOWED = _turned(np.outer(1 - SPEEDS[_GUESSED_SPEEDS], _BINS[:ROUGH_BINS]))[..., None].repeat(_STEP_STARTS.shape[1], 2)


def at_any_speed(phasors: Phasors, known: Packed) -> Floats:
    """How well a digit agrees with each of the few known takes that are most like it, at the best speed for each."""
    if not len(known):
        return np.zeros(0)
    takes, shifts, speeds = _candidates(phasors, known)
    times = np.clip(_MOVED_TIMES[speeds] + shifts[:, None], 0, AT.max())
    restored = phasors[_MOVED_BINS[speeds].T[..., None], times] * _TO_EXACT_TIMES[:, speeds]  # (bins, takes, frames)
    weights = np.square(np.abs(restored.transpose(2, 0, 1), order="C"))[..., None]
    return agreement((restored * unpacked(known[takes])) @ _CORRECTED, weights, MAX_BIN_AGREEMENT).max(axis=1)


def _candidates(phasors: Phasors, known: Packed) -> tuple[Ints, Ints, Ints]:
    """The takes whose turns from frame to frame are most like the digit's, with the shift and speed of each."""
    steps = (phasors[:, :-SHIFTS_PER_FRAME] * phasors[:, SHIFTS_PER_FRAME:].conj()).take(_STEP_STARTS, axis=1)
    slowed = steps.reshape(BINS * SHIFTS, -1).take(_GUESSED_ROWS, axis=0)  # (guesses, bins, steps)
    slowed *= _SLOWED
    # As pairs of floats, so that one real product gives the real parts of all the complex ones.
    guesses = slowed.reshape(len(slowed), -1).view(np.float32)
    remembered = _STEPS.take(known[:, :ROUGH_BINS], axis=0).reshape(len(known), -1).view(np.float32)
    likeness = remembered @ guesses.T / np.sqrt(np.vecdot(guesses, guesses) + 0.02)
    takes = np.argsort(-likeness.max(axis=1))[:CANDIDATES]
    best = likeness[takes].argmax(axis=1)
    return takes, _GUESSED_SHIFTS[best], _GUESSED_SPEEDS[best]
