"""Tells a recording that was heard before from the same digits said afresh, without keeping the recording.

Nobody says a digit twice with the same waveform: a difference in pitch of one part in a hundred soon puts every
harmonic out of step. A room, a loudspeaker or a line only turns each frequency's phase by a fixed angle. So a
fingerprint is how the phase moves through a digit at each frequency, to the nearest quarter turn. It holds no loudness
and no phase between frequencies, which are what make speech intelligible.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from persv.arrays import Floats, Ints
from persv.audio.features import HOP
from persv.engine.segmenter import STEP
from persv.engine.speech import Speech

Phasors = NDArray[np.complex64]
Packed = NDArray[np.uint8]  # (takes, bins, bytes): the remembered takes of one digit
Search = Callable[[Phasors, Packed], Floats]  # how well a digit agrees with each of the few that are most like it

FORMAT = b"\x01"  # change it with anything that changes a fingerprint, and old ones are passed over
WINDOW, SHIFT = 512, 64  # samples: 64 ms parts the harmonics, and a recording is sought every 8 ms
FRAMES, SHIFTS_PER_FRAME = 12, 4  # of a fingerprint: 0.4 s around the middle of the digit
SHIFTS = 21  # to 80 ms either way, since another channel moves the middle
LOWEST_BIN, BINS = 7, 96  # 31.25 Hz apart: 220 to 3200 Hz

FLOOR_SHARE, FLOOR_MARGIN = 0.1, 1.5  # the quietest tenth of the speech at each frequency is its noise or hum
HALF_TRUSTED = 3  # times the floor
ECHO_SHIFTS = 10
WORD_MARGIN = 240  # samples

SEARCH_BINS, CANDIDATES = 20, 5
MAX_BIN_AGREEMENT = 3  # standard deviations. A steady speaker repeats a few low harmonics, and a recording all of them
RIVALRY = 0.6  # how much of the runners-up's agreement is put down to the speaker's habits
USUAL_RIVAL, MAX_RIVAL = 2.5, 6.0  # the cap keeps copies of one recording from hiding each other
USUAL_LEAD = 3.0  # of a steady speaker's fresh digit
MAX_FAMILIARITY = 5.0

_DIGIT = np.dtype([("digit", np.uint8), ("phases", np.uint8, (BINS, FRAMES // 4))])
_PLACES = np.arange(0, 8, 2, dtype=np.uint8)  # of the four phases in a byte
UNPACKED = (1j ** (np.arange(256)[:, None] >> _PLACES & 3)).astype(np.complex64)
AT = np.arange(SHIFTS) + SHIFTS_PER_FRAME * np.arange(FRAMES)[:, None]  # (frames, shifts)
_TIMES = SHIFT * (np.arange(AT.max() + 1) - AT.max() // 2)
_HANN = np.hanning(WINDOW).astype(np.float32)


def at_same_speed(phasors: Phasors, known: Packed) -> Floats:
    if len(known) > CANDIDATES:  # a first look, at the clearest frequencies and every second shift
        clearest = np.argsort(-np.abs(phasors).sum(axis=1))[:SEARCH_BINS]
        rough = _at_best_shift(phasors[clearest][:, AT[:, ::2]], known[:, clearest])
        known = known[np.argsort(-rough)[:CANDIDATES]]
    return _at_best_shift(phasors[:, AT], known, MAX_BIN_AGREEMENT)


@dataclass(frozen=True)
class Trace:
    """The digits of one take in fine detail. Only its fingerprint is ever stored."""

    digits: Ints  # (words,)
    spectra: Phasors  # (words, bins, times)
    inside: Floats  # (words, times): samples from the nearer edge of the word, negative outside it

    @classmethod
    def of(cls, speech: Speech) -> "Trace":
        """The speech must have words."""
        margin = WINDOW + int(np.abs(_TIMES).max())
        samples = np.pad(speech.samples.astype(np.float32), margin)
        edges = margin + STEP * HOP * np.array([(word.start, word.end) for word in speech.words])
        times = np.array([start + _middle(samples[start:end]) for start, end in edges])[:, None] + _TIMES
        frames = sliding_window_view(samples, WINDOW)[times - WINDOW // 2] * _HANN
        folded = frames[..., : WINDOW // 2] + frames[..., WINDOW // 2 :]  # gives every second bin, at half the cost
        spectra = np.fft.rfft(folded)[..., LOWEST_BIN : LOWEST_BIN + BINS].swapaxes(1, 2)
        return cls(
            np.array([int(word.digit) for word in speech.words]),
            np.ascontiguousarray(spectra, np.complex64),
            np.minimum(times - edges[:, :1], edges[:, 1:] - times),
        )

    def fingerprint(self) -> bytes:
        quarters = np.rint(np.angle(self.spectra[..., AT[:, SHIFTS // 2]]) * (2 / np.pi)).astype(np.int8)
        moved = (quarters - quarters[..., :1]).astype(np.uint8) & 3
        records = np.empty(len(self.digits), _DIGIT)
        records["digit"] = self.digits
        records["phases"] = moved.reshape(-1, BINS, FRAMES // 4, 4) @ (1 << _PLACES)
        return FORMAT + records.tobytes()

    def is_among(self, fingerprints: Iterable[bytes], search: Search = at_same_speed) -> bool:
        return self.familiarity(fingerprints, search) > MAX_FAMILIARITY

    def familiarity(self, fingerprints: Iterable[bytes], search: Search = at_same_speed) -> float:
        """The evidence that these digits are copies of remembered ones. Each may come from another take."""
        known = np.frombuffer(b"".join(each[1:] for each in fingerprints if is_current(each)), _DIGIT)
        leads = [
            _lead(search(phasors, known["phases"][known["digit"] == digit]))
            for digit, phasors in zip(self.digits, self._phasors, strict=True)
        ]
        return (sum(leads) - USUAL_LEAD * len(leads)) / len(leads) ** 0.5

    @cached_property
    def _phasors(self) -> Phasors:
        """Conjugate phases, as long as they can be trusted to be the speaker's own and not noise, hum or echo."""
        power = np.square(np.abs(self.spectra)) + 1e-20
        spoken = np.sort(power.swapaxes(0, 1)[:, self.inside >= 0], axis=1)
        floor = FLOOR_MARGIN * spoken[:, int(FLOOR_SHARE * spoken.shape[1]), None]
        ago = np.subtract.outer(np.arange(len(_TIMES)), np.arange(len(_TIMES)))
        echo = power @ (((ago <= 0) & (ago >= -ECHO_SHIFTS)) / np.float32(ECHO_SHIFTS + 1))
        echo[:, 1:-1] = (echo[:, :-2] + echo[:, 1:-1] + echo[:, 2:]) / 3
        trust = np.maximum(power - floor, 0) / (power + HALF_TRUSTED * floor) * power / (power + echo)
        trust *= (self.inside > -WORD_MARGIN)[:, None]
        trust /= np.sqrt(np.sqrt(np.square(trust).mean(axis=2, keepdims=True) + 0.01))  # no few bins decide alone
        return self.spectra.conj() * (trust / np.sqrt(power))


def is_current(fingerprint: bytes) -> bool:
    return fingerprint.startswith(FORMAT) and len(fingerprint) % _DIGIT.itemsize == len(FORMAT)


def joined(fingerprints: Iterable[bytes]) -> bytes:
    """One fingerprint that stands for all of them."""
    return FORMAT + b"".join(each[1:] for each in fingerprints)


def unpacked(known: Packed) -> Phasors:
    """As (bins, takes, frames)."""
    return UNPACKED.take(known.swapaxes(0, 1), axis=0).reshape(known.shape[1], len(known), FRAMES)


def agreement(sums: Phasors, weights: Floats, cap: float | None) -> Floats:
    """In standard deviations of chance, from sums (bins, ...) of phasors whose powers are (frames, bins, ...).

    At each frequency two digits agree as far as the angle between them stays the same from frame to frame.
    """
    chance = weights.sum(axis=0)
    variance = np.maximum(np.square(chance) - np.square(weights).sum(axis=0), 0)
    excess = np.square(np.abs(sums)) - chance
    if cap:
        excess = np.minimum(excess, cap * np.sqrt(variance))
    return excess.sum(axis=0) / np.sqrt(variance.sum(axis=0) + 0.01)


def _middle(word: Floats) -> int:
    """Where the weight of a word lies, which a channel moves less than it moves the edges."""
    slopes = np.diff(word, prepend=word[0])
    weights = np.square(slopes).reshape(-1, HOP).sum(axis=1) ** 0.75 + 1e-20
    return int(HOP * (weights @ np.arange(len(weights)) / weights.sum() + 0.5))


def _lead(agreements: Floats) -> float:
    """How far the remembered digit that agrees best stands out from the next few."""
    ranked = np.full(CANDIDATES, USUAL_RIVAL)
    ranked[: len(agreements)] = -np.sort(-agreements)
    return float(ranked[0] - RIVALRY * min(ranked[1:].mean(), MAX_RIVAL))


def _at_best_shift(phasors: Phasors, known: Packed, cap: float | None = None) -> Floats:
    """The agreement of (bins, frames, shifts) with each known take."""
    weights = np.square(np.abs(phasors)).swapaxes(0, 1)[:, :, None]
    return agreement(unpacked(known) @ phasors, weights, cap).max(axis=1)
