"""The three ways to reach a relay. Only a door's holder uses them."""

import math
from typing import Protocol

from pydantic import SecretStr

from persv.settings.doors import DURATIONS, DoorSettings


class Output(Protocol):
    def check(self, deadline: float) -> None: ...

    def unlock(self, seconds: float, deadline: float) -> None:
        """Send nothing after the deadline. Raise Unconfirmed if it may have unlocked, or PersvError if it has not."""

    def keep_alive(self) -> None:
        """Called several times a second while it is unlocked. It never raises."""

    def lock(self, deadline: float) -> None: ...


def open_output(settings: DoorSettings) -> Output:
    """A holder imports only the library that its door needs."""
    if settings.kind == "gpio":
        from persv.doors.outputs.gpio import GpioOutput

        return GpioOutput(settings)
    if settings.kind == "mqtt":
        from persv.doors.outputs.mqtt import MqttOutput

        return MqttOutput(settings)
    from persv.doors.outputs.http import HttpOutput

    return HttpOutput(settings)


def with_duration(command: SecretStr, seconds: float) -> str:
    """Whole numbers, which every relay reads, rounded up, since a time of 0 would mean for ever."""
    text = command.get_secret_value()
    for duration, per_second in DURATIONS.items():
        text = text.replace(duration, str(math.ceil(seconds * per_second)))
    return text
