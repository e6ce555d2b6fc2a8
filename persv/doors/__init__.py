"""Door outputs. A door only acts: whether it should has been decided and recorded before."""

import logging
from collections.abc import Callable
from typing import Protocol

from persv.doors.simulated import SimulatedDoor
from persv.doors.wired import WiredDoor
from persv.settings.doors import DoorSettings

__all__ = ["Door", "SimulatedDoor", "connect_door"]

log = logging.getLogger(__name__)


class Door(Protocol):
    def unlock(self, seconds: float) -> None:
        """Return once the output has confirmed, or raise PersvError. The door locks again after `seconds`, or when
        an unlock that overlaps this one ends. Any thread may call it."""

    def check(self) -> None:
        """Raise PersvError if the output cannot be used. It does not unlock."""

    def close(self) -> None:
        """An unlock in progress runs its course."""


def connect_door(settings: DoorSettings, on_fault: Callable[[str], None] = log.error) -> Door:
    """It neither waits, fails nor unlocks. `on_fault` is called, in another thread, if the door fails to lock again."""
    return SimulatedDoor() if settings.kind == "simulated" else WiredDoor(settings, on_fault)
