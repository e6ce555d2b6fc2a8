import os
import signal
from contextlib import ExitStack, closing, suppress

import pytest

from broker import Broker
from persv.doors import connect_door
from relays import GpioRelay, HttpRelay, MqttRelay, holder_of


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as broker:
        yield broker


@pytest.fixture
def gpio(tmp_path, monkeypatch):
    return GpioRelay(tmp_path, monkeypatch)


@pytest.fixture
def gpio_active_low(tmp_path, monkeypatch):
    return GpioRelay(tmp_path, monkeypatch, active_high=False)


@pytest.fixture
def mqtt(broker):
    return MqttRelay(broker)


@pytest.fixture
def http():
    with HttpRelay() as relay:
        yield relay


@pytest.fixture
def faults():
    return []


@pytest.fixture
def connect(faults):
    def connect(settings):
        doors.callback(stop_holder, settings)
        return doors.enter_context(closing(connect_door(settings, faults.append)))

    def stop_holder(settings):
        """Or it would go on trying to lock a relay that has gone."""
        with suppress(OSError, ValueError):
            os.kill(holder_of(settings), signal.SIGTERM)

    with ExitStack() as doors:
        yield connect
