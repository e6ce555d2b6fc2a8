"""What telephones that send their own audio have in common."""

import numpy as np

from callers.caller import TICK
from callers.ear import RATE

FRAME_BYTES = 320
SILENCE = bytes(FRAME_BYTES)


class Handset:
    """`echo` is (seconds, gain): what it hears then comes back, as from a bad line."""

    def __init__(self, echo=None):
        self.over = False
        self.ended_by_server = False
        self._speech, self._spoken = b"", 0
        self._next_frame_at = None
        self._echo_gain = echo and echo[1]
        self._echo = bytearray(2 * int(echo[0] * RATE) if echo else 0)

    def speak(self, samples):
        self._speech, self._spoken = samples.tobytes(), 0

    def _frames_due(self, now, heard):
        if self._echo_gain:
            self._echo += heard
        self._next_frame_at = self._next_frame_at or now - TICK / 2
        while self._next_frame_at <= now:
            self._next_frame_at += TICK
            frame = self._speech[self._spoken : self._spoken + FRAME_BYTES].ljust(FRAME_BYTES, b"\0")
            self._spoken += FRAME_BYTES
            yield self._with_echo(frame) if self._echo_gain else frame

    def _with_echo(self, frame):
        echo = np.frombuffer(bytes(self._echo[:FRAME_BYTES]).ljust(FRAME_BYTES, b"\0"), "<i2")
        del self._echo[:FRAME_BYTES]
        return (np.frombuffer(frame, "<i2") + self._echo_gain * echo).clip(-32768, 32767).astype("<i2").tobytes()
