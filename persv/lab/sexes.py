"""Parts the training speakers into male and female: by their labels, and by pitch where there are none."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from persv.audio import RATE
from persv.lab.corpus import Recording, by_speaker

SEXES = ("male", "female")
DIVIDING_HZ = 165
LOWEST_HZ, HIGHEST_HZ = 70, 350
WINDOW = 400
MIN_SHARE = 0.15  # of the speakers on each side; a site of one sex is parted into lower and higher voices


def sexes(recordings: Sequence[Recording]) -> dict[str, str]:
    speakers = by_speaker(recordings)
    pitches = {speaker: _pitch(own) for speaker, own in speakers.items()}
    guessed = {speaker: own[0].sex or SEXES[pitches[speaker] > DIVIDING_HZ] for speaker, own in speakers.items()}
    counts = Counter(guessed.values())
    if min(counts[sex] for sex in SEXES) >= MIN_SHARE * len(speakers):
        return guessed
    ranked = sorted(pitches, key=pitches.__getitem__)
    return {speaker: SEXES[place >= len(ranked) // 2] for place, speaker in enumerate(ranked)}


def _pitch(recordings: Sequence[Recording]) -> float:
    """The median over the loudest frames, by autocorrelation."""
    samples = np.concatenate([*(recording.samples for recording in recordings[:5]), np.zeros(WINDOW)])
    frames = sliding_window_view(samples, WINDOW)[:: WINDOW // 2]
    frames = frames - frames.mean(axis=1, keepdims=True)
    loudest = frames[np.argsort(frames.var(axis=1))[-len(frames) // 4 :]]
    correlation = np.fft.irfft(np.abs(np.fft.rfft(loudest, 2 * WINDOW)) ** 2)
    shortest = RATE // HIGHEST_HZ
    return float(RATE / np.median(shortest + correlation[:, shortest : RATE // LOWEST_HZ].argmax(axis=1)))
