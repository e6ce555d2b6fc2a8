"""One sound device, served to `devices.py` from a process of its own.

PortAudio lists devices only when it starts, and blocks for good on one that stalls. A process can be killed and
started afresh. This runs as a script, and imports nothing of persv or numpy, so that it starts quickly.
"""

import queue
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

BLOCK_SECONDS = 0.04


class Device:
    """Each public method may be asked for. Sound is mono, in the bytes of 32-bit floats."""

    def __init__(self, direction: str, name: str, wanted_rate: str) -> None:
        self._direction = direction
        self._name = None if name == "default" else name
        self._wanted_rate = int(wanted_rate)
        self._stream: Any = None
        self._heard: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def open(self) -> float:
        """The rate: the one that is wanted if the device can, or else its own."""
        try:
            import sounddevice
        except OSError as error:
            raise OSError("PortAudio is missing; on Debian or Ubuntu, install libportaudio2") from error
        own_rate = sounddevice.query_devices(self._name, self._direction)["default_samplerate"]
        settings = {"device": self._name, "channels": 1, "dtype": "float32", "samplerate": self._wanted_rate}
        try:
            getattr(sounddevice, f"check_{self._direction}_settings")(**settings)
            rate = self._wanted_rate
        except sounddevice.PortAudioError:
            rate = own_rate
        settings |= {"samplerate": rate, "blocksize": round(rate * BLOCK_SECONDS)}
        if self._direction == "input":
            self._heard = queue.SimpleQueue()
            self._stream = sounddevice.RawInputStream(**settings, callback=self._hear)
        else:
            self._stream = sounddevice.RawOutputStream(**settings)
        return rate

    def start(self) -> None:
        self._stream.start()

    def read(self) -> bytes:
        while self._stream.active:
            with suppress(queue.Empty):
                return self._heard.get(timeout=BLOCK_SECONDS)
        raise OSError("it has stopped")

    def write(self, sound: bytes) -> None:
        self._stream.write(sound)

    def close(self) -> None:
        self._stream.stop()  # which lets what was written play out
        self._stream.close()

    def _hear(self, block: Any, *_: object) -> None:
        self._heard.put(bytes(block))


def serve(device: Device, parent: Connection) -> None:
    while True:
        method, *arguments = parent.recv()
        try:
            parent.send((getattr(device, method)(*arguments), None))
        except Exception as error:
            parent.send((None, str(error)))


if __name__ == "__main__":
    serve(Device(*sys.argv[1:]), Connection(0))
