"""A call played from a script of recordings and key presses."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from persv.access.challenges import RandomChallenges
from persv.access.messages import HungUp, Key, Say, Silence
from persv.arrays import Floats
from persv.audio import RATE
from persv.audio.files import read_audio
from persv.lines import Incoming
from persv.lines.script import Script

CHUNK = RATE // 50


@dataclass(frozen=True)
class _Recording:
    name: str
    digits: str | None
    samples: Floats


class PlaybackLine:
    """A line that is also the source of its challenges, since a recording cannot answer any but its own.

    The caller hangs up when the script runs out.
    """

    played = True

    def __init__(self, script: Script, folder: Path, on_play: Callable[[str], None] = lambda name: None) -> None:
        self.channel = script.channel
        self._moves = deque(_moves(script, folder))
        self._on_play = on_play
        self._random = RandomChallenges()

    @property
    def unplayed(self) -> list[str]:
        return [move.name for move in self._moves if isinstance(move, _Recording)]

    def say(self, say: Say) -> None:
        """Nobody is there to hear it."""

    def listen(self) -> Incoming:
        move = self._moves.popleft() if self._moves else HungUp()
        if isinstance(move, _Recording):
            self._on_play(move.name)
            for start in range(0, len(move.samples), CHUNK):
                yield move.samples[start : start + CHUNK]
        elif not isinstance(move, Silence):
            yield move

    def put_back(self, key: Key) -> None:
        self._moves.appendleft(key)

    def await_key(self, seconds: float) -> Key | Silence | HungUp:
        move = self._moves[0] if self._moves else HungUp()
        if isinstance(move, Key | Silence):
            self._moves.popleft()
        return Silence() if isinstance(move, _Recording) else move

    def for_entry(self) -> str:
        return self._next_digits() or self._random.for_entry()

    def for_enrolment(self, recorded: Sequence[str]) -> str:
        return self._next_digits() or self._random.for_enrolment(recorded)

    def _next_digits(self) -> str | None:
        return next((move.digits for move in self._moves if isinstance(move, _Recording)), None)


def _moves(script: Script, folder: Path) -> Iterator[_Recording | Key | Silence]:
    for step in script.steps:
        if step.play:
            yield _Recording(step.play, step.digits, read_audio(folder / step.play.replace("\\", "/")))
        elif step.keys:
            yield from map(Key, step.keys)
        else:
            yield Silence()
