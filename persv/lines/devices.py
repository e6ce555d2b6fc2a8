"""The sound card, through PortAudio. A device is open only while it is in use."""

import queue
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

import soxr

from persv.arrays import Floats
from persv.audio import RATE
from persv.errors import PersvError

BLOCK_SECONDS = 0.04
STALL_SECONDS = 3


class Microphone:
    def __init__(self, name: str) -> None:
        self._name = name
        with _portaudio("microphone", name) as sounddevice:
            self._settings = _stream_settings(sounddevice, name, "input")

    def chunks(self) -> Generator[Floats, None, None]:
        """Audio at `RATE`, until the generator is closed."""
        blocks: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        resampler = soxr.ResampleStream(self._settings["samplerate"], RATE, num_channels=1)
        with (
            _portaudio("microphone", self._name) as sounddevice,
            sounddevice.InputStream(**self._settings, callback=lambda block, *_: blocks.put(block[:, 0].copy())),
        ):
            while True:
                try:
                    yield resampler.resample_chunk(blocks.get(timeout=STALL_SECONDS))
                except queue.Empty:
                    raise PersvError(f"the microphone ({self._name}) has stopped; is it plugged in?") from None


class Loudspeaker:
    def __init__(self, name: str) -> None:
        self._name = name
        with _portaudio("speaker", name) as sounddevice:
            self._settings = _stream_settings(sounddevice, name, "output")

    def play(self, samples: Floats, interrupted: Callable[[], bool]) -> None:
        """Return when the sound has been played, or soon after `interrupted` says so."""
        samples = soxr.resample(samples, RATE, self._settings["samplerate"])
        block = self._settings["blocksize"]
        with _portaudio("speaker", self._name) as sounddevice, sounddevice.OutputStream(**self._settings) as stream:
            for start in range(0, len(samples), block):
                if interrupted():
                    break
                stream.write(samples[start : start + block])


@contextmanager
def _portaudio(setting: str, name: str) -> Iterator[Any]:
    try:
        import sounddevice  # late, because it fails without PortAudio, which only the kiosk needs
    except OSError as error:
        raise PersvError("the kiosk needs PortAudio; on Debian or Ubuntu, install libportaudio2") from error
    try:
        yield sounddevice
    except (sounddevice.PortAudioError, ValueError) as error:
        raise PersvError(
            f"cannot use the {setting} ({name}): {error}. "
            f"List the devices with `python -m sounddevice`, and set kiosk.{setting} in config.yaml"
        ) from error


def _stream_settings(sounddevice: Any, name: str, direction: str) -> dict[str, Any]:
    """Mono at `RATE` if the device can, or else at its own rate."""
    settings: dict[str, Any] = {"device": None if name == "default" else name, "channels": 1, "dtype": "float32"}
    check = sounddevice.check_input_settings if direction == "input" else sounddevice.check_output_settings
    try:
        check(**settings, samplerate=RATE)
        rate = RATE
    except sounddevice.PortAudioError:
        rate = sounddevice.query_devices(settings["device"], direction)["default_samplerate"]
    return settings | {"samplerate": rate, "blocksize": round(rate * BLOCK_SECONDS)}
