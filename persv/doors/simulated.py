"""A door with no lock behind it, for trying persv out and for played calls."""

import time


class SimulatedDoor:
    def __init__(self) -> None:
        self._locks_at = time.monotonic()

    @property
    def is_unlocked(self) -> bool:
        return time.monotonic() < self._locks_at

    def unlock(self, seconds: float) -> None:
        self._locks_at = time.monotonic() + seconds
