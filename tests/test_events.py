import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from broker import Broker
from persv.errors import PersvError
from persv.network import events
from persv.network.events import Announcer
from persv.settings.events import EventSettings
from waiting import wait_until


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as broker:
        yield broker


def record(number, alarm=False):
    return {"id": number, "person_id": "Zoë", "alarm": alarm}


def ids(watcher, topic):
    return [json.loads(text)["id"] for _, heard_on, text in watcher.heard if heard_on == topic]


def test_records_from_many_threads_are_all_announced_and_alarms_twice(broker):
    watcher = broker.watch("hall/#")
    with closing(Announcer(EventSettings(broker=broker.url, topic="hall"))) as announcer, ThreadPoolExecutor() as pool:
        list(pool.map(announcer.announce, [record(number, alarm=number == 7) for number in range(50)]))
    wait_until(lambda: len(watcher.heard) == 51)
    assert sorted(ids(watcher, "hall/events")) == list(range(50))
    assert [json.loads(text) for _, topic, text in watcher.heard if topic == "hall/alarms"] == [record(7, alarm=True)]


def test_an_alarm_outlasts_an_outage_and_a_flood_of_events(broker, monkeypatch, caplog):
    monkeypatch.setattr(events, "MAX_WAITING", 5)
    monkeypatch.setattr(events, "RETRY_SECONDS", 0.05)
    watcher = broker.watch("persv/#", session="home")
    with closing(Announcer(EventSettings(broker=broker.url))) as announcer:
        with broker.down():
            for number in range(100):
                announcer.announce(record(number, alarm=number == 0))
            wait_until(lambda: caplog.messages)
            with pytest.raises(PersvError, match="cannot reach the broker"):
                announcer.check()
        wait_until(lambda: len(watcher.heard) == 6)
    assert (ids(watcher, "persv/alarms"), ids(watcher, "persv/events")) == ([0], [95, 96, 97, 98, 99])
    assert len(caplog.messages) == 1


def test_a_stalled_broker_holds_up_neither_announcing_nor_closing(broker, monkeypatch):
    monkeypatch.setattr(events, "ANSWER_SECONDS", 3600)
    monkeypatch.setattr(events, "FLUSH_SECONDS", 0.1)
    watcher = broker.watch("persv/alarms")
    with broker.stalled(), closing(Announcer(EventSettings(broker=broker.url))) as announcer:
        announcer.announce(record(1, alarm=True))
    assert wait_until(lambda: ids(watcher, "persv/alarms")) == [1]


def test_a_topic_that_is_forbidden_is_reported_and_does_not_block_the_other(tmp_path):
    (tmp_path / "rights").write_text("topic readwrite persv/events\n")
    with Broker(tmp_path, f"acl_file {tmp_path}/rights") as broker:
        watcher = broker.watch("persv/events")
        with closing(Announcer(EventSettings(broker=broker.url))) as announcer:
            announcer.announce(record(1, alarm=True))
            assert wait_until(lambda: ids(watcher, "persv/events")) == [1]
            with pytest.raises(PersvError, match="refused a message on persv/check"):
                announcer.check()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (b"\x20\x02\x00\x01", "must speak MQTT 5"),
        (b"\x20\x04\x00\x00\x01\xff", "did not answer"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n" * 9, "did not answer"),
    ],
)
def test_a_peer_that_is_no_modern_broker_is_named(answer, message):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        checking = pool.submit(Announcer(EventSettings(broker=f"mqtt://127.0.0.1:{server.getsockname()[1]}")).check)
        with server.accept()[0] as connection:
            connection.recv(1000)
            connection.sendall(answer)
        with pytest.raises(PersvError, match=message):
            checking.result()
