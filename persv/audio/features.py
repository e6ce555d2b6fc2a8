"""The front end: samples to spectra, mel energies and cepstra, one row per 10 ms frame."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from persv.arrays import Floats, Mask
from persv.audio import RATE

HOP = 80
FRAMES_PER_SECOND = RATE // HOP
TINY_ENERGY = 1e-12


@dataclass(frozen=True)
class FrontEnd:
    frame: int = 205  # 25.6 ms
    fft: int = 256
    pre_emphasis: float = 0.97

    def spectrum(self, samples: Floats) -> Floats:
        """Power spectra (frames, bins). Frame t is centred on the t-th hop of the samples."""
        count, margin = max(len(samples) // HOP, 1), (self.frame - HOP) // 2
        padded = np.zeros(len(samples) + self.frame + HOP, np.float32)
        if len(samples) > 1:
            centred = samples - samples.mean()
            padded[margin + 1 : margin + len(samples)] = centred[1:] - self.pre_emphasis * centred[:-1]
        frames = np.zeros((count, self.fft))
        windows = sliding_window_view(padded, self.frame)[: count * HOP : HOP]
        np.multiply(windows, np.hamming(self.frame), out=frames[:, : self.frame])
        return np.square(np.abs(np.fft.rfft(frames).astype(np.complex64)))


@dataclass(frozen=True)
class MelBank:
    filters: int
    low_hz: float
    high_hz: float

    def energies(self, spectrum: Floats, warp: float = 1.0) -> Floats:
        """(frames, filters). A `warp` other than 1 imitates a vocal tract of another length."""
        return spectrum @ _triangles(self, spectrum.shape[1], warp) + TINY_ENERGY


def loud_frames(energies: Floats, range_db: float = 15) -> Mask:
    """Frames within `range_db` of the loudest fifth of a second, however much silence surrounds it."""
    levels = np.log(energies).mean(axis=1)
    return levels >= np.sort(levels)[-FRAMES_PER_SECOND // 5 :][0] - range_db * np.log(10) / 10


def floored_log(energies: Floats, speech: Mask, floor_db: float) -> Floats:
    """Log energies about their mean over speech. The floor hides the valleys that noise would fill."""
    logs = np.log(energies + energies[speech].mean(axis=0) * 10 ** (-floor_db / 10))
    return logs - logs[speech].mean(axis=0)


def cepstra(log_energies: Floats, count: int, lifter: int = 0) -> Floats:
    """Coefficients 0 to `count`, so `count` + 1 columns."""
    return log_energies @ _cosines(log_energies.shape[1], count, lifter)


def deltas(features: Floats, window: int = 2) -> Floats:
    """The slope of a line fitted through ±`window` frames."""
    padded = features[np.clip(np.arange(-window, len(features) + window), 0, len(features) - 1)]
    slope = np.zeros_like(features)
    for lag in range(1, window + 1):
        slope += lag * (padded[window + lag :][: len(features)] - padded[window - lag :][: len(features)])
    return slope / (2 * sum(lag * lag for lag in range(1, window + 1)))


def rasta(features: Floats, pole: float) -> Floats:
    """Band-pass each coefficient along time, from a steady state so that no transient covers the first word."""
    filtered = deltas(features)  # RASTA's numerator is the ±2 delta filter
    for frame in range(1, len(filtered)):
        filtered[frame] += pole * filtered[frame - 1]
    return filtered


@lru_cache(maxsize=128)
def _triangles(bank: MelBank, bins: int, warp: float) -> Floats:
    hertz = np.linspace(0, RATE / 2, bins)
    knee = 0.35 * RATE
    mels = _mel(np.interp(hertz, [0, knee, RATE / 2], [0, knee * warp, RATE / 2]))
    centres, width = np.linspace(_mel(bank.low_hz), _mel(bank.high_hz), bank.filters + 2, retstep=True)
    return np.maximum(0, 1 - np.abs(mels[:, None] - centres[1:-1]) / width).astype(np.float32)


@lru_cache
def _cosines(filters: int, count: int, lifter: int) -> Floats:
    order = np.arange(count + 1)
    basis = np.sqrt(2 / filters) * np.cos(np.pi * np.outer(np.arange(filters) + 0.5, order) / filters)
    if lifter:
        basis *= 1 + lifter / 2 * np.sin(np.pi * order / lifter)
    return basis.astype(np.float32)


def _mel(hertz: Floats | float) -> Floats:
    return 1127 * np.log1p(np.asarray(hertz) / 700)
