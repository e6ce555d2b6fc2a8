"""A relay on a pin of a Raspberry Pi."""

import threading
from contextlib import chdir
from tempfile import TemporaryDirectory
from typing import Any

from persv.errors import PersvError
from persv.network import Unconfirmed
from persv.settings.doors import DoorSettings

_claiming = threading.Lock()


class GpioOutput:
    """The pin stays an input, pulled towards locked, until its first unlock.

    It cannot start as an output that is off: gpiozero's lgpio driver takes a new output low before it sets the level,
    which would pulse a relay that is active low.
    """

    def __init__(self, settings: DoorSettings) -> None:
        self._active = settings.active_high
        try:
            with _claiming:
                self._pin = _pin_factory().pin(settings.gpio)
                if self._pin.function == "input":
                    self._pin.pull = "down" if self._active else "up"
        except ImportError as error:
            raise PersvError(
                f"GPIO is not available ({error}). On a Raspberry Pi, install persv[gpio] and lgpio, "
                "and add this user to the group gpio"
            ) from error
        except Exception as error:  # each driver has errors of its own
            raise PersvError(f"cannot use GPIO {settings.gpio} ({error}); choose a pin that is free") from error

    def check(self, deadline: float) -> None:
        """Claiming the pin was the check."""

    def unlock(self, seconds: float, deadline: float) -> None:
        self._drive(self._active)

    def keep_alive(self) -> None:
        pass

    def lock(self, deadline: float) -> None:
        if self._pin.function == "output":
            self._drive(not self._active)

    def _drive(self, level: bool) -> None:
        try:
            if self._pin.function == "output":
                self._pin.state = level
            else:
                self._pin.output_with_state(level)
            followed = bool(self._pin.state) == level
        except Exception as error:
            raise Unconfirmed(f"cannot set {self._pin} ({error})") from error
        if not followed:
            raise Unconfirmed(f"{self._pin} did not follow; check its wiring for a short circuit")


def _pin_factory() -> Any:
    from gpiozero import Device

    if Device.pin_factory is None:
        with TemporaryDirectory() as folder, chdir(folder):  # lgpio makes a pipe in the working directory
            Device.ensure_pin_factory()
    return Device.pin_factory
