import re
from pathlib import Path

import pytest

from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.settings import Settings
from persv.settings.doors import DoorSettings
from persv.settings.events import EventSettings

MQTT = "kind: mqtt\nbroker: mqtt://127.0.0.1\ntopic: a\nunlock_message: ON\n"
HTTP = "kind: http\nunlock_url: http://127.0.0.1/on?key=s3cret&for={seconds}\n"


@pytest.fixture
def read(tmp_path):
    def read(text, model=DoorSettings):
        (tmp_path / "config.yaml").write_text(text)
        return read_document(tmp_path / "config.yaml", model)

    return read


def test_a_door_from_the_first_release_loads(read):
    door = read("kind: simulated\nunlock_seconds: 7")
    assert (door.name, door.unlock_seconds, door.pin) == ("main", 7, False)


def test_on_and_off_stay_text_and_secrets_are_not_shown(read):
    door = read(MQTT + "lock_message: OFF\nusername: u\npassword: s3cret")
    assert (door.unlock_message.get_secret_value(), door.lock_message.get_secret_value()) == ("ON", "OFF")
    assert "s3cret" not in f"{door!r} {door.model_dump_json()} {read(HTTP + 'headers: {Key: s3cret}')!r}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gpio: 17", "kind simulated has no setting gpio"),
        ("name: back door", "name: .*no spaces, such as back-door"),
        ("kind: GPIO", "kind gpio needs gpio"),
        ("kind: gpio\npin: 17", "pin as gpio; pin asks people for a PIN"),
        ("kind: gpio\ngpio: 17\ntopic: a", "kind gpio has no setting topic"),
        ("kind: mqtt\ntopic: a", "needs broker and unlock_message"),
        (MQTT, "nothing would lock this door again"),
        (MQTT + "lock_message: ON", "the same as unlock_message"),
        (MQTT + "lock_message: off,{seconds}", "lock_message may not hold a time"),
        (MQTT + "lock_message: {code: s3cret}", "lock_message: must be text; put quotes"),
        (MQTT + "state_topic: b", "state_topic and confirmation go together"),
        (MQTT + "state_topic: a\nconfirmation: ON", "which is not topic"),
        (MQTT + "state_topic: b/#", "state_topic: must name one MQTT topic"),
        (MQTT + "password: s3cret", "username is missing"),
        (MQTT + "ca_file: /ca.pem", "must start with mqtts://"),
        (MQTT.replace("//", "//u:s3cret@"), "broker: give the user and the password in"),
        (MQTT.replace("mqtt://", ""), "broker: must be an address that starts with mqtt://"),
        (MQTT.replace(".1", ".1:99999"), "broker: must be an address"),
        (MQTT.replace(".1", ".1/topic"), "broker: must end with the host or the port"),
        ("kind: http", "needs unlock_url"),
        (HTTP.replace("http://", "ftp://"), "unlock_url: must be an address"),
        (HTTP.replace("{seconds}", "5"), "nothing would lock this door again.*lock_url"),
        (HTTP + "lock_url: http://127.0.0.1/off?for={second}", r"lock_url holds \{second\}"),
        (HTTP + "lock_message: OFF", "kind http has no setting lock_message"),
        (HTTP + "unlock_body: s3cret", "needs method: POST"),
        (HTTP + "lock_body: s3cret", "lock_url is missing"),
        (HTTP + "ca_file: ca.pem", "ca_file: must be a full path"),
        (HTTP + 'headers: {Key: "s3cret\\r\\nOther: 1"}', "headers: each must be"),
        (HTTP + "headers: Bearer s3cret", "headers must be made of"),
        (HTTP + "password: [s3cret]", "password: must be text"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is(text, message, read):
    with pytest.raises(PersvError, match=message) as failure:
        read(text)
    assert "s3cret" not in str(failure.value)


def test_events_are_off_until_a_broker_is_given(read):
    assert not read("", EventSettings).enabled
    assert read("broker: mqtts://127.0.0.1", EventSettings).enabled
    with pytest.raises(PersvError, match="broker is missing"):
        read("username: persv", EventSettings)


def test_every_example_in_the_manual_loads(read):
    manual = (Path(__file__).parents[2] / "docs" / "doors.md").read_text()
    examples = [text for text in re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL) if "mqtt:\n" not in text]
    assert {door.kind for text in examples for door in read(text, Settings).doors.values()} >= {"gpio", "mqtt", "http"}
