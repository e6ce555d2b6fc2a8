import json
import os
import re
import shlex
import shutil
import subprocess
from types import SimpleNamespace
from unittest import mock

import pytest

from broker import Broker, free_port
from persv import doctor
from persv.access.credentials import Kind
from persv.access.people import Person
from persv.access.rules import Group
from persv.doctor import data
from persv.store.people import People
from relays import HttpRelay
from sound_server import sound_server
from waiting import wait_until

SERVER = "kiosk: {microphone: none}\n"


@pytest.fixture
def examine(site, persv, monkeypatch):
    """Each check's status and detail, as one line."""
    monkeypatch.setattr(data, "NTP_QUESTION", ["echo", "yes"])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**12))

    def examine(config=SERVER):
        (site.folder / "config.yaml").write_text(config)
        result = persv("doctor", "--json")
        found = {each["check"]: f"{each['status']}: {each['detail']}" for each in json.loads(result.stdout)}
        assert result.exit_code == bool(having("failed", found))
        return found

    return examine


def having(status, found):
    return {check for check, line in found.items() if line.startswith(status)}


def test_a_server_with_no_microphone_gets_a_clean_bill(examine, persv):
    found = examine()
    assert found.keys() - having("ok", found) == having("skipped", found) == {"microphone", "speaker", "events"}
    assert re.search(r"^ok +door main +simulated", persv("doctor").stdout, re.MULTILINE)


def test_sound_devices_are_found_and_missed(examine):
    with sound_server() as room, mock.patch.dict(os.environ, room.environment):
        found = examine("")
        assert (found["speaker"], found["microphone"][:35]) == ("ok: default", "warning: default gives pure silence")
        with room.unplugged():
            found = examine("")
    assert having("failed", found) == {"microphone", "speaker"}
    assert "none on a machine with no kiosk" in found["microphone"]


def test_doors_and_the_broker_are_reached_and_nothing_is_unlocked(examine, tmp_path):
    with HttpRelay() as relay, Broker(tmp_path) as broker:
        watcher = broker.watch("#")
        yard = {"name": "yard", "kind": "http", "unlock_url": f"http://127.0.0.1:{free_port()}/s3cret/{{seconds}}"}
        doors = f"door: {json.dumps(relay.wiring)}\nother_doors: [{json.dumps(yard)}]\n"
        found = examine(f"{SERVER}{doors}events: {{broker: '{broker.url}'}}")
        assert wait_until(lambda: [topic for _, topic, _ in watcher.heard]) == ["persv/check"]
    assert (having("failed", found), relay.requests) == ({"door yard"}, [])
    assert {"door main", "events"} <= having("ok", found)
    assert "s3cret" not in str(found)


def test_a_mistake_in_the_settings_hides_only_what_it_concerns(examine):
    found = examine(SERVER + "door: {kind: gpio}\nengine: {bundle: gone.npz}\ndialogue: {prompts: gone}")
    assert having("failed", found) == {"settings", "bundle", "prompts"}
    assert found["doors"] == "skipped: fix the settings first"
    assert {"database", "clock", "key"} <= having("ok", found)
    assert {"key", "permissions", "disk", "clock"} == having("ok", examine("\tnot: [yaml"))


@pytest.mark.parametrize(
    ("file", "spoil", "check", "fix"),
    [
        ("site.db", lambda path: path.unlink(), "database", "persv restore"),
        ("site.db", lambda path: path.write_bytes(b"junk" * 999), "database", "persv restore"),
        ("site.db", lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"?" * 4096), "database", "restore"),
        ("site.key", lambda path: path.write_bytes(b"short"), "key", "put back your copy"),
        ("site.key", lambda path: path.write_bytes(bytes(32)), "database", "another site's"),
    ],
)
def test_a_lost_database_or_key_is_named_and_the_rest_is_still_checked(file, spoil, check, fix, site, examine):
    site.store.close()
    spoil(site.folder / file)
    found = examine()
    assert found[check].startswith("failed")
    assert fix in found[check]
    assert {"settings", "bundle", "prompts", "clock", "door main"} <= having("ok", found)


def test_the_fix_for_exposed_files_works_as_printed(site, examine):
    (site.folder / "site.key").chmod(0o644)
    site.folder.chmod(0o777)
    subprocess.run(shlex.split(examine()["permissions"].split("`")[1]), check=True)
    assert not having("failed", examine())


def test_a_full_disk_a_clock_gone_back_and_a_cut_trail_fail(site, office, examine, time, monkeypatch):
    office.doors.set_lockdown(True)
    time.advance(days=-1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    assert having("failed", examine()) == {"disk", "clock"}
    site.store.state.set("audit-head", "altered")
    assert "persv audit check" in examine()["audit trail"]
    assert "audit trail" in having("failed", examine())


def test_what_an_operator_should_know_is_a_warning(site, office, examine, time, monkeypatch):
    office.doors.set_lockdown(True)
    site.store.rules.set_group(Group("cleaners", doors=("cellar",)))
    time.advance(days=5000)
    monkeypatch.setattr(data, "NTP_QUESTION", ["echo", "no"])
    found = examine()
    assert (having("warning", found), having("failed", found)) == ({"rules", "retention", "clock"}, set())
    assert "lockdown" in found["rules"]
    assert "cellar of the group cleaners" in found["rules"]


def test_people_without_the_pin_that_their_door_asks_for_are_named(site, office, examine, monkeypatch):
    people = [Person(name, name, "1", enrolled=True, groups=("default",)) for name in ("ann", "bob")]
    office.people.add("bob", "Bob Example")
    site.store.credentials.set_all(Kind.PIN, {"bob": "digest"}, None)
    monkeypatch.setattr(People, "all", lambda _: people)
    assert examine()["rules"].startswith("ok")
    assert examine(SERVER + "door: {pin: true}")["rules"].endswith("1 in all, such as ann")


def test_a_check_that_crashes_hides_no_other(examine, monkeypatch):
    monkeypatch.setitem(doctor.CHECKS, "key", lambda patient: 1 / 0)
    found = examine()
    assert having("failed", found) == {"key"}
    assert "door main" in having("ok", found)
