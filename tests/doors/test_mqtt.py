import os
import signal
import subprocess
import time

import pytest

from broker import Broker, free_port
from certificates import make_certificate
from persv.doors import wired
from persv.errors import PersvError
from relays import MqttRelay, holder_of, is_held
from waiting import wait_until

CONFIRMED = {"state_topic": "relay/state", "confirmation": "ON"}


def test_the_time_goes_with_the_unlock_and_nothing_is_retained(broker, mqtt, connect):
    message = '{"state": "ON", "on_time": {seconds}, "ms": {milliseconds}}'
    connect(mqtt.settings(unlock_message=message, lock_message=None)).unlock(1.5)
    assert wait_until(lambda: mqtt.watcher.texts) == ['{"state": "ON", "on_time": 2, "ms": 1500}']
    newcomer = broker.watch("relay/set")
    newcomer.client.publish("relay/set", "first")
    assert wait_until(lambda: newcomer.texts) == ["first"]


def test_the_broker_locks_the_door_when_all_of_persv_is_killed(mqtt, connect):
    settings = mqtt.settings()
    door = connect(settings)
    door._lock_anew = lambda: None  # as if this process had died too
    door.unlock(600)
    os.kill(holder_of(settings), signal.SIGKILL)
    wait_until(lambda: mqtt.states == [True, False])


def test_an_unlock_fails_while_the_broker_is_down_and_is_not_sent_when_it_is_back(broker, connect):
    relay = MqttRelay(broker, session="relay")
    with broker.down():
        door = connect(relay.settings(unlock_message="ON {seconds}"))
        with pytest.raises(PersvError, match=r"did not unlock: cannot reach the broker at .*connection refused"):
            door.unlock(7)
    wait_until(relay.watcher.client.is_connected)
    door.unlock(0.01)
    wait_until(lambda: relay.states == [True, False])
    assert relay.watcher.texts == ["ON 1", "OFF"]


def test_a_broker_that_stalls_has_no_unlock_to_deliver_when_it_wakes(broker, mqtt, connect, monkeypatch):
    door = connect(mqtt.settings(unlock_message="ON {seconds}"))
    with broker.stalled(), monkeypatch.context() as patch:
        patch.setattr(wired, "CONFIRM_SECONDS", 0.3)
        with pytest.raises(PersvError, match="did not unlock"):
            door.unlock(7)
    door.unlock(0.01)
    wait_until(lambda: mqtt.states == [True, False])
    assert mqtt.watcher.texts == ["ON 1", "OFF"]


def test_a_relay_that_was_away_gets_the_lock_but_not_the_unlock(broker, connect):
    away = MqttRelay(broker, session="relay")
    away.watcher.leave()
    connect(away.settings()).unlock(0.01)
    time.sleep(2.1)  # mosquitto counts a message's life in whole seconds
    back = MqttRelay(broker, session="relay")
    assert wait_until(lambda: back.watcher.texts) == ["OFF"]


def test_a_lock_that_fails_is_reported_and_sent_when_the_broker_is_back(broker, connect, faults):
    relay = MqttRelay(broker, session="relay")
    door = connect(relay.settings())
    door.unlock(1.5)
    with broker.down():
        assert "the door main may still be unlocked: cannot reach the broker" in wait_until(lambda: faults)[0]
        with pytest.raises(PersvError, match="may still be unlocked"):
            door.check()
    door.close()
    wait_until(lambda: not is_held(relay.settings()))
    wait_until(lambda: relay.states[-1:] == [False])


def test_an_unlock_that_nobody_hears_fails(mqtt, connect):
    with pytest.raises(PersvError, match="nothing listens on relay/typo"):
        connect(mqtt.settings(topic="relay/typo")).unlock(1)


def test_the_relay_confirms_but_an_old_report_does_not(mqtt, connect, monkeypatch, faults):
    door = connect(mqtt.settings(**CONFIRMED))
    door.unlock(0.01)
    assert mqtt.states[0] is True  # with no waiting
    wait_until(lambda: mqtt.states == [True, False])

    mqtt.watcher.client.publish("old/state", "ON", qos=1, retain=True).wait_for_publish()
    monkeypatch.setattr(wired, "CONFIRM_SECONDS", 1)
    with pytest.raises(PersvError, match="did not confirm on old/state"):
        connect(mqtt.settings(**CONFIRMED | {"name": "yard", "state_topic": "old/state"})).unlock(600)
    wait_until(lambda: mqtt.states == [True, False] * 2)  # in doubt, it locks at once
    assert faults == []


def test_passwords_rights_and_certificates_are_checked(tmp_path, connect):
    certificate, key = make_certificate(tmp_path)
    subprocess.run(["mosquitto_passwd", "-c", "-b", tmp_path / "users", "persv", "s3cret"], check=True)
    (tmp_path / "rights").write_text("topic readwrite #\nuser persv\ntopic write relay/set\n")
    port = free_port()
    config = f"password_file {tmp_path}/users\nacl_file {tmp_path}/rights\n"
    with Broker(tmp_path, f"{config}listener {port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}") as broker:
        relay = MqttRelay(broker)
        relay.wiring |= {"broker": f"mqtts://127.0.0.1:{port}", "ca_file": certificate}
        relay.wiring |= {"username": "persv", "password": "s3cret"}
        for mistake, message in [
            ({"ca_file": None}, "certificate is not trusted"),
            ({"ca_file": key}, "cannot read a PEM certificate"),
            ({"password": "s3cret?"}, "check username and password"),
            ({"topic": "other"}, "refused a message on other"),
        ]:
            with pytest.raises(PersvError, match=message) as failure:
                connect(relay.settings(**mistake)).unlock(1)
            assert "s3cret" not in str(failure.value)
        assert relay.commands == []
        connect(relay.settings()).unlock(0.01)
        wait_until(lambda: relay.states == [True, False])
