"""One call in an exchange: prompts go out in real time, and what comes in is kept until someone listens."""

from collections.abc import Callable
from typing import Protocol

from persv.telephone.messages import (
    BYTES_PER_SECOND,
    FRAME_BYTES,
    TICK_SECONDS,
    Answer,
    HangUp,
    Heard,
    Hush,
    Listen,
    Listening,
    Order,
    Play,
    Played,
    Pressed,
    Report,
)

KEYS = "0123456789*#"
MAX_KEYS = 200
RING_SECONDS = 10  # for the server to answer
STALL_SECONDS = 0.2  # without audio, after which the peer is taken to leave out its silences
LOOK_BACK_BYTES = 2 * BYTES_PER_SECOND
KEPT_BYTES = 6 * BYTES_PER_SECOND
LINGER_SECONDS = 0.3  # for the last word to get through the buffers on the way


class LineDown(Exception):
    """The call is over. The message says why, for the log."""


class Wire(Protocol):
    """The audio and keys of one call. Nothing here waits."""

    frames_ahead: int  # of the clock, for a wire that has a clock of its own

    @property
    def connected(self) -> bool: ...

    def answer(self) -> None: ...

    def read(self) -> tuple[bytes, str]:
        """The audio and keys that came since the last read."""

    def write(self, frames: bytes) -> None:
        """Called every tick, with nothing between prompts."""

    def hush(self) -> None:
        """Drop what was written ahead."""

    def close(self) -> None: ...


class Leg:
    def __init__(self, call: int, wire: Wire, report: Callable[[Report], None], now: float) -> None:
        self.wire = wire
        self._call = call
        self._report = report
        self._deadline, self._overdue = now + RING_SECONDS, "not answered"
        self._answered = False
        self._keys = 0
        self._prompt = b""
        self._prompt_began: float | None = None
        self._written = 0
        self._heard = bytearray()
        self._heard_until = now
        self._stalled = False
        self._since_prompt = 0  # bytes heard
        self._listening = False

    def obey(self, order: Order, now: float) -> None:
        match order:
            case Answer(seconds=seconds):
                self._answered, self._deadline, self._overdue = True, now + seconds, "too long"
                self.wire.answer()
            case Play(audio=audio):
                self._prompt = audio + bytes(FRAME_BYTES - len(audio) % FRAME_BYTES)
                self._prompt_began, self._written = None, 0
                if self.wire.connected:  # the caller is waiting, so the next tick is too late
                    self._send(now)
            case Hush() if self._prompt:
                self.wire.hush()
                self._end_prompt()
            case Listen(on=on):
                self._listening = on
                if on:
                    prompt_end = max(len(self._heard) - self._since_prompt, 0)
                    self._report(Listening(self._call, bytes(self._heard[:prompt_end][-LOOK_BACK_BYTES:])))
                    del self._heard[:prompt_end]
            case HangUp():
                self._deadline, self._overdue = now + (LINGER_SECONDS if self._answered else 0), "finished"

    def tick(self, now: float) -> None:
        if now >= self._deadline:
            raise LineDown(self._overdue)
        if self._answered:
            self._receive(now)
            if self.wire.connected:
                self._send(now)

    def _receive(self, now: float) -> None:
        audio, keys = self.wire.read()
        if audio:
            self._heard_until, self._stalled = now, False
        elif self._stalled or now - self._heard_until > STALL_SECONDS:  # or listening, which counts samples, never ends
            audio = bytes(2 * round((now - self._heard_until) * BYTES_PER_SECOND / 2))
            self._heard_until, self._stalled = now, True
        self._heard += audio
        self._since_prompt += len(audio)
        if not self._listening:
            del self._heard[:-KEPT_BYTES]
        elif self._heard:
            self._report(Heard(self._call, bytes(self._heard)))
            self._heard.clear()
        if keys:
            self._keys += len(keys)
            if self._keys > MAX_KEYS:
                raise LineDown("too many keys")
            self._report(Pressed(self._call, "".join(key for key in keys if key in KEYS)))

    def _send(self, now: float) -> None:
        if not self._prompt:
            self.wire.write(b"")
            return
        if self._prompt_began is None:
            self._prompt_began = now
        frames_due = 1 + round((now - self._prompt_began) / TICK_SECONDS)
        end = (frames_due + self.wire.frames_ahead) * FRAME_BYTES
        if frames := self._prompt[self._written : end]:
            self.wire.write(frames)
        self._written = end
        if frames_due * FRAME_BYTES >= len(self._prompt):
            self._end_prompt()

    def _end_prompt(self) -> None:
        self._prompt, self._since_prompt = b"", 0
        self._report(Played(self._call))
