"""gpiozero's mock pins, writing each level that they drive to a file, since a door's holder is another process."""

import os
import time
from pathlib import Path

from gpiozero.pins.mock import MockFactory, MockPin


class RecordedPin(MockPin):
    def _set_function(self, value):
        super()._set_function(value)
        if value == "output":
            self._set_state(False)  # as the lgpio driver does

    def _set_state(self, value):
        super()._set_state(value)
        with Path(os.environ["PIN_RECORD"]).open("a") as record:
            print(time.monotonic(), int(value), file=record)


def factory():
    return MockFactory(pin_class=RecordedPin)
