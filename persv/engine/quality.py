"""Is there enough clean speech to judge? A refusal here comes with advice that the speaker can act on."""

import numpy as np

from persv.arrays import Floats
from persv.audio import RATE
from persv.audio.features import HOP
from persv.engine.grammar import SILENCE
from persv.engine.segmenter import STEP, STEPS_PER_SECOND
from persv.verdict import Reason

INAUDIBLE_DB = -85  # of full scale
QUIET_ROOM_DB = -50
MIN_SPEECH_SECONDS = 0.15  # to count as speech at all
MIN_SECONDS_PER_DIGIT = 0.12
MIN_RANGE_DB = 9  # between the loud steps and the quiet ones
MAX_SHARE_AT_PEAK = 0.08  # of speech samples; it is under 0.01 without clipping
BAND_EDGES = np.array([250, 800, 1600, 2600]) / (RATE / 2)


def problem(samples: Floats, spectrum: Floats, unit_scores: Floats, digits: int) -> Reason | None:
    steps = len(samples) // (STEP * HOP)
    if not steps:
        return Reason.SILENT
    by_step = (samples - samples.mean())[: steps * STEP * HOP].reshape(steps, -1)
    level_db = _decibels(np.square(by_step).mean(axis=1).max())
    speech = unit_scores.argmax(axis=1) != SILENCE
    if level_db < INAUDIBLE_DB:
        return Reason.SILENT
    if speech.sum() < MIN_SPEECH_SECONDS * STEPS_PER_SECOND or _range_db(spectrum) < MIN_RANGE_DB:
        return Reason.NOISY if level_db > QUIET_ROOM_DB else Reason.SILENT
    swings = np.abs(by_step[speech])
    if (swings > 0.8 * swings.max()).mean() > MAX_SHARE_AT_PEAK:
        return Reason.CLIPPED
    if speech.sum() < digits * MIN_SECONDS_PER_DIGIT * STEPS_PER_SECOND:
        return Reason.TOO_SHORT
    return None


def _range_db(spectrum: Floats) -> float:
    """Taken in four bands, so that a rumble or a hiss does not hide speech that stands clear of it elsewhere."""
    bands = np.add.reduceat(spectrum, (BAND_EDGES * spectrum.shape[1]).astype(int), axis=1)
    levels = np.sort(np.add.reduceat(bands, np.arange(0, len(bands), 4)), axis=0)
    loud, quiet = levels[-8:].mean(axis=0), levels[len(levels) // 8]
    return _decibels((loud / (quiet + 1e-20)).max())


def _decibels(power: float) -> float:
    return float(10 * np.log10(power + 1e-20))
