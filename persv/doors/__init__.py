"""Door outputs. A door only acts: whether it should has been decided and recorded before."""

from typing import Protocol

from persv.doors.simulated import SimulatedDoor
from persv.settings.doors import DoorSettings

__all__ = ["Door", "SimulatedDoor", "connect_door"]


class Door(Protocol):
    def unlock(self, seconds: float) -> None:
        """Return at once, and lock again after `seconds`. Raise PersvError if the door could not be unlocked."""


_KINDS = {"simulated": SimulatedDoor}


def connect_door(settings: DoorSettings) -> Door:
    return _KINDS[settings.kind]()
