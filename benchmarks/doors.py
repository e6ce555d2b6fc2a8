"""How fast each kind of door unlocks, and whether it locks again when its program is killed at a random moment.

Run as `PYTHONPATH=tests python benchmarks/doors.py`. It uses the tests' relays: mock pins, mosquitto and a web server.
"""

import os
import random
import re
import signal
import statistics
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pytest

from broker import Broker
from persv.doors import connect_door
from relays import GpioRelay, HttpRelay, MqttRelay, holder_of, is_held
from waiting import wait_until

UNLOCK_SECONDS = 0.05


def unlock_times(relay, count):
    times = []
    for _ in range(count):
        start = time.monotonic()
        with closing(connect_door(relay.settings())) as door:
            door.unlock(UNLOCK_SECONDS)
        times.append(time.monotonic() - start)
        time.sleep(2 * UNLOCK_SECONDS)
    return times


def kill_while_unlocking(relay, after):
    """For how long after the kill the door was unlocked."""
    if not (program := os.fork()):
        try:
            door = connect_door(relay.settings())
            while True:
                door.unlock(UNLOCK_SECONDS)
                time.sleep(random.uniform(0, 2 * UNLOCK_SECONDS))
        finally:
            os._exit(1)
    time.sleep(after)
    os.kill(program, signal.SIGKILL)
    killed = time.monotonic()
    assert os.waitstatus_to_exitcode(os.waitpid(program, 0)[1]) == -signal.SIGKILL
    time.sleep(4 * UNLOCK_SECONDS)
    wait_until(lambda: relay.states[-1:] == [False])
    return max(relay.changes[-1][0] - killed, 0)


def measure(relay, kills, rng):
    [cold] = unlock_times(relay, 1)
    with closing(connect_door(relay.settings())):  # as a kiosk keeps it
        warm = statistics.median(unlock_times(relay, 20))
        status = Path(f"/proc/{holder_of(relay.settings())}/status").read_text()
        megabytes = int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1000
        waits = [kill_while_unlocking(relay, rng.uniform(0, 0.15)) for _ in range(kills)]
    wait_until(lambda: not is_held(relay.settings()))
    assert relay.states[-1] is False
    print(
        f"{relay.wiring['kind']}: unlock {1000 * warm:.1f} ms, or {cold:.2f} s with no holder; "
        f"holder {megabytes:.0f} MB; locked after {kills} kills, "
        f"{sum(map(bool, waits))} of them in an unlock, within {max(waits):.2f} s"
    )


@click.command()
@click.option("--kills", default=100)
def main(kills):
    rng = random.Random(7)
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        measure(GpioRelay(Path(folder), patch, active_high=False), kills, rng)
        with Broker(Path(folder)) as broker:
            measure(MqttRelay(broker), kills, rng)
        with HttpRelay() as relay:
            measure(relay, kills, rng)


if __name__ == "__main__":
    main()
