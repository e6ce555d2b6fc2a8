"""Lines carry sound and keys between a person and the dialogue. They decide nothing."""

from collections.abc import Generator
from typing import Protocol, runtime_checkable

from persv.access.messages import HungUp, Key, Say, Silence
from persv.arrays import Floats
from persv.verdict import Channel

Incoming = Generator[Floats | Key | HungUp, None, None]


class Line(Protocol):
    channel: Channel
    played: bool  # recordings stand in for a person, so nothing on this line proves who is there

    def say(self, say: Say) -> None:
        """Return when the prompt is over, or when a key cuts it short."""

    def listen(self) -> Incoming:
        """Chunks of audio from now on, with none of the prompt in them, and keys as they are pressed."""

    def put_back(self, key: Key) -> None:
        """Make it the next key again."""

    def await_key(self, seconds: float) -> Key | Silence | HungUp: ...


@runtime_checkable
class BatchingLine(Protocol):
    """A line that saves work if it need not hand over every chunk as it comes."""

    def batch(self, samples: int) -> None:
        """The listener has no use for the next chunk until it is this long."""
