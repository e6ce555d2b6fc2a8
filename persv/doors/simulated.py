"""A door with no lock behind it, for trying persv out and for played calls."""

import threading
import time


class SimulatedDoor:
    def __init__(self) -> None:
        self._locks_at = time.monotonic()
        self._guard = threading.Lock()

    @property
    def is_unlocked(self) -> bool:
        return time.monotonic() < self._locks_at

    def unlock(self, seconds: float) -> None:
        with self._guard:
            self._locks_at = max(self._locks_at, time.monotonic() + seconds)

    def check(self) -> None:
        pass

    def close(self) -> None:
        pass
