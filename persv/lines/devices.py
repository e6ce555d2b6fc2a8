"""The microphone and the speaker. A device is open only while it is in use, and may come and go at any time."""

import subprocess
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import soxr

from persv.arrays import Floats
from persv.audio import RATE
from persv.errors import PersvError
from persv.lines import portaudio
from persv.processes import start_helper

NO_DEVICE = "none"
START_SECONDS = 10
STALL_SECONDS = 3


class _Device:
    """After any fault its process is killed, and the next use starts one that looks for the device again."""

    def __init__(self, setting: str, direction: str, name: str) -> None:
        self._setting, self._direction, self._name = setting, direction, name
        self._helper: tuple[subprocess.Popen[bytes], Connection] | None = None

    def check(self) -> None:
        """Raise PersvError if it cannot be opened. Nothing is heard or played."""
        with self._opened():
            pass

    def close(self) -> None:
        if self._helper:
            (process, pipe), self._helper = self._helper, None
            pipe.close()
            process.kill()
            with suppress(subprocess.TimeoutExpired):  # even that waits on a driver that is stuck
                process.wait(STALL_SECONDS)

    @contextmanager
    def _opened(self) -> Iterator[float]:
        rate = self._open()
        try:
            yield rate
        finally:
            if self._helper:
                with suppress(PersvError):  # the sound itself was whole
                    self._ask("close")

    def _open(self) -> float:
        if self._helper:
            with suppress(PersvError):  # it may have been plugged in again, under another number
                return self._ask("open")
        ours, theirs = Pipe()
        with theirs:
            try:
                process = start_helper([portaudio.__file__, self._direction, self._name, str(RATE)], theirs.fileno())
            except OSError as error:
                raise self._fault(str(error)) from error
        self._helper = process, ours
        return self._ask("open", starting=True)

    def _ask(self, *request: object, starting: bool = False) -> Any:
        assert self._helper
        _, pipe = self._helper
        result, problem = None, "it does not answer"
        try:
            with suppress(EOFError, OSError):
                pipe.send(request)
                if pipe.poll(START_SECONDS if starting else STALL_SECONDS):
                    result, problem = pipe.recv()
        finally:
            if problem is not None:
                self.close()
        if problem is not None:
            raise self._fault(problem)
        return result

    def _fault(self, problem: str) -> PersvError:
        if problem == "Error querying device -1":
            problem = "there is none"
        return PersvError(
            f"cannot use the {self._setting} ({self._name}): {problem}. Is it plugged in? If so, list the devices with "
            f"`python -m sounddevice`, and set kiosk.{self._setting} in config.yaml"
        )


class Microphone(_Device):
    def __init__(self, name: str) -> None:
        super().__init__("microphone", "input", name)

    def chunks(self) -> Generator[Floats, None, None]:
        """Audio at `RATE`, until the generator is closed."""
        with self._opened() as rate:
            resampler = soxr.ResampleStream(rate, RATE, num_channels=1)
            self._ask("start")
            while True:
                yield resampler.resample_chunk(np.frombuffer(self._ask("read"), dtype=np.float32))


class Loudspeaker(_Device):
    def __init__(self, name: str) -> None:
        super().__init__("speaker", "output", name)

    def play(self, samples: Floats, interrupted: Callable[[], bool]) -> None:
        """Return when the sound has been played, or soon after `interrupted` says so."""
        with self._opened() as rate:
            samples = soxr.resample(samples, RATE, rate).astype(np.float32)
            block = round(rate * portaudio.BLOCK_SECONDS)
            self._ask("start")
            for start in range(0, len(samples), block):
                if interrupted():
                    break
                self._ask("write", samples[start : start + block].tobytes())
