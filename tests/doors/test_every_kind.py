"""What holds for every real door. Times are only ever checked from below, which a busy machine cannot upset."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from persv.doors import SimulatedDoor
from persv.errors import PersvError
from relays import holder_of, is_held
from waiting import wait_until

UNLOCK_AND_DIE = """
import os, signal, sys
from persv.doors import connect_door
from persv.settings.doors import DoorSettings

connect_door(DoorSettings.model_validate_json(sys.argv[1])).unlock(0.5)
os.killpg(0, signal.SIGKILL)
"""


@pytest.fixture(params=["gpio", "gpio_active_low", "mqtt", "http"])
def relay(request):
    return request.getfixturevalue(request.param)


def await_lock(relay):
    wait_until(lambda: relay.states[-1:] == [False])
    return relay.changes[-1][0]


def test_only_an_unlock_moves_the_relay_and_closing_does_not_cut_it_short(relay, connect, faults):
    door = connect(relay.settings())
    door.check()
    assert relay.commands == []
    asked = time.monotonic()
    door.unlock(0.3)
    door.close()
    assert await_lock(relay) >= asked + 0.3
    wait_until(lambda: not is_held(relay.settings()))
    assert (relay.states, faults) == ([True, False], [])


@pytest.mark.parametrize("relay", ["gpio_active_low", "mqtt", "http"], indirect=True)
def test_the_door_locks_again_when_the_program_and_its_group_are_killed(relay):
    command = [sys.executable, "-c", UNLOCK_AND_DIE, json.dumps(relay.wiring)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run(command, env=environment, start_new_session=True).returncode == -signal.SIGKILL
    await_lock(relay)
    assert relay.states == [True, False]


@pytest.mark.parametrize("relay", ["gpio", "mqtt"], indirect=True)
def test_overlapping_unlocks_extend_each_other_until_the_holder_is_stopped(relay, connect):
    doors = [connect(relay.settings()) for _ in range(3)]
    doors[0].unlock(600)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda door: door.unlock(0.01), doors * 2))
    time.sleep(0.3)
    stopped = time.monotonic()
    os.kill(holder_of(relay.settings()), signal.SIGTERM)
    assert await_lock(relay) > stopped
    assert relay.states == [True, False]


def test_a_later_unlock_has_its_full_time(gpio, connect):
    door = connect(gpio.settings())
    door.unlock(0.2)
    asked = time.monotonic()
    door.unlock(0.6)
    assert await_lock(gpio) >= asked + 0.6


def test_a_holder_that_is_killed_is_replaced_and_the_door_locked(http, connect, faults):
    door = connect(http.settings())
    door.unlock(600)
    os.kill(holder_of(http.settings()), signal.SIGKILL)
    await_lock(http)
    door.unlock(0.01)
    wait_until(lambda: http.states == [True, False] * 2)
    assert faults == []


def test_a_senseless_time_is_refused(gpio, connect):
    door = connect(gpio.settings())
    for seconds in (0, -1, float("nan"), float("inf"), 3601):
        with pytest.raises(PersvError, match="at most 3600 seconds"):
            door.unlock(seconds)


def test_a_pin_that_the_board_lacks_or_pulls_the_wrong_way_is_named(gpio, connect):
    for number in (50, 2):
        with pytest.raises(PersvError, match=f"the door main is not ready: cannot use GPIO {number}"):
            connect(gpio.settings(gpio=number)).check()


def test_a_machine_without_gpio_says_what_to_install(gpio, connect, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", os.environ["GPIOZERO_PIN_FACTORY"] + "missing")
    with pytest.raises(PersvError, match=r"did not unlock: GPIO is not available.*persv\[gpio\]"):
        connect(gpio.settings()).unlock(1)


def test_a_short_unlock_does_not_end_a_long_one_on_a_simulated_door():
    door = SimulatedDoor()
    door.unlock(600)
    door.unlock(0)
    assert door.is_unlocked
