"""A call as the dialogue sees it, in the call's own thread."""

import time
from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue

import numpy as np

from persv.access.messages import HungUp, Key, Say, Silence
from persv.arrays import Floats
from persv.audio.echo import echo_end
from persv.lines import Incoming
from persv.prompts import Prompts
from persv.telephone.messages import (
    Answer,
    CallReport,
    Ended,
    HangUp,
    Heard,
    Hush,
    Listen,
    Listening,
    Order,
    Play,
    Played,
    Pressed,
)
from persv.verdict import Channel

FULL_SCALE = 32768
AUDIBLE, LEAD_IN = 0.01, 160  # a prompt starts this many samples before its first sound, since the caller is waiting


class TelephoneLine:
    """Keys wait their turn, and while one waits no prompt is played."""

    channel = Channel.PHONE
    played = False

    def __init__(self, call: int, send: Callable[[Order], None], prompts: Prompts) -> None:
        self.ended: str | None = None  # why, once the call is over
        self._call = call
        self._send = send
        self._prompts = prompts
        self._inbox: SimpleQueue[CallReport] = SimpleQueue()
        self._batch, self._batch_bytes = b"", 0
        self._keys: deque[Key] = deque()
        self._prompt: Floats = np.zeros(1, np.float32)
        self._unheard: Say | None = None

    def deliver(self, report: CallReport) -> None:
        """From another thread. A hang-up overtakes the keys that wait, so nothing is done for a caller who has gone."""
        if isinstance(report, Heard):
            self._batch += report.audio
            if len(self._batch) < self._batch_bytes:
                return
        if self._batch:
            self._inbox.put(Heard(self._call, self._batch))
            self._batch = b""
        if isinstance(report, Ended):
            self.ended = report.reason
        if not isinstance(report, Heard):
            self._inbox.put(report)

    def batch(self, samples: int) -> None:
        self._batch_bytes = 2 * samples

    def answer(self, seconds: float) -> None:
        self._send(Answer(self._call, seconds))

    def say(self, say: Say) -> None:
        while not self._inbox.empty():
            self._receive()
        if not self._keys:
            self._play(say, until=lambda: bool(self._keys))
        self._unheard = say if self._keys else None

    def listen(self) -> Incoming:
        self._send(Listen(self._call, on=True))
        try:
            echo = None  # samples of it that are still to come
            while not (self.ended or self._keys):
                match self._receive():
                    case Listening(during_prompt=audio):
                        heard = _samples(audio)
                        echo = echo_end(self._prompt, heard)
                        if echo < 0:
                            yield heard[echo:]
                    case Heard(audio=audio) if echo is not None:  # or it is left over from the last answer
                        heard = _samples(audio)
                        yield heard[max(echo, 0) :]
                        echo -= len(heard)
            yield HungUp() if self.ended else self._keys.popleft()
        finally:
            self._send(Listen(self._call, on=False))

    def put_back(self, key: Key) -> None:
        self._keys.appendleft(key)

    def await_key(self, seconds: float) -> Key | Silence | HungUp:
        deadline = time.monotonic() + seconds
        try:
            while not (self.ended or self._keys):
                self._receive(max(deadline - time.monotonic(), 0))
        except Empty:
            return Silence()
        return HungUp() if self.ended else self._keys.popleft()

    def hang_up(self) -> None:
        """A stray key must not keep the result from the caller."""
        if self._unheard:
            self._play(self._unheard, until=lambda: False)
        self._send(HangUp(self._call))

    def _play(self, say: Say, until: Callable[[], bool]) -> None:
        sound = self._prompts.sound(say.phrase, say.digits)
        self._prompt = sound[max(int(np.argmax(np.abs(sound) > AUDIBLE)) - LEAD_IN, 0) :]
        pcm = (self._prompt * FULL_SCALE).clip(-FULL_SCALE, FULL_SCALE - 1).astype("<i2")
        self._send(Play(self._call, pcm.tobytes()))
        while not self.ended and not isinstance(self._receive(), Played):
            if until():
                self._send(Hush(self._call))

    def _receive(self, seconds: float | None = None) -> CallReport:
        """An exchange ends every call in time, and the server does when an exchange dies, so no wait is endless."""
        report = self._inbox.get(timeout=seconds)
        if isinstance(report, Pressed):
            self._keys.extend(map(Key, report.keys))
        return report


def _samples(pcm: bytes) -> Floats:
    return np.frombuffer(pcm, "<i2") * np.float32(1 / FULL_SCALE)
