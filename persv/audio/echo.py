"""Find the echo of our own prompt on a telephone line, so that listening can start where it ends.

An echo and the caller's answer make the same round trip. So someone who speaks the moment the prompt ends for them
comes just after its echo, however long the line is, and waiting out the echo costs them nothing.
"""

import numpy as np

from persv.arrays import Floats
from persv.audio import RATE

MIN_DELAY, MAX_DELAY = -RATE // 20, RATE * 7 // 10  # in samples; the two directions are aligned to a frame or two
TAIL = RATE // 16  # of a line's own ringing
AUDIBLE = 0.03  # of the prompt's peak
WHITENING = 0.8  # at 1 every frequency would count alike, even those that a codec has replaced
MIN_PEAK = 11  # standard deviations of the correlation; unrelated speech and noise stay below it
MIN_SHARE_OF_PEAK = 0.4  # for a second echo, from further away


def echo_end(prompt: Floats, heard: Floats) -> int:
    """Where the caller's turn begins, in samples after the prompt's end. `heard` came in up to that end.

    It is negative on a line without echo, since a prompt ends in a little silence.
    """
    loudness = np.abs(prompt[-RATE:])
    trailing_silence = int(np.argmax(loudness[::-1] >= AUDIBLE * loudness.max()))
    delay = _echo_delay(prompt, heard)
    return max(0 if delay is None else delay + TAIL, 0) - trailing_silence


def _echo_delay(prompt: Floats, heard: Floats) -> int | None:
    if len(heard) < RATE // 2 or not heard.any():
        return None
    sent = prompt[-len(heard) - MAX_DELAY :]
    size = 2 ** int(len(heard) + 2 * MAX_DELAY).bit_length()
    cross = np.fft.rfft(heard, size) * np.fft.rfft(sent, size).conj()
    correlation = np.fft.irfft(cross / (np.abs(cross) ** WHITENING + 1e-12))
    delays = np.arange(MIN_DELAY, MAX_DELAY)
    strength = np.abs(correlation[delays + len(heard) - len(sent)])
    deviation = np.median(strength) / 0.675
    found = delays[strength > max(MIN_PEAK * deviation, MIN_SHARE_OF_PEAK * strength.max())]
    return int(found[-1]) if len(found) else None
