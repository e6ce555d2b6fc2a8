"""Real speakers call a real server in real time. Calls run side by side, so each test tries several things."""

import json
import re
import shutil

import pytest

from callers.caller import converse
from callers.sip import Network
from callers.softphone import Softphone
from needs import need
from persv.access.credentials import Kind
from relays import HttpRelay
from sql import attempts

LINES = ("sip", "audiosocket")
MANY_CALLS = {"lockout": {"failures": 100}, "access": {"refuse_heard_audio": False}}  # by one person at once


@pytest.fixture
def relay():
    with HttpRelay() as relay:
        yield relay


def door(relay):
    return {"kind": "http", "unlock_url": f"{relay.url}/on?for={{seconds}}", "unlock_seconds": 1}


def test_people_enrol_by_phone_and_get_in_while_strangers_and_leavers_do_not(telephony, relay, tmp_path):
    need(shutil.which("baresip"), "a SIP client (apt install baresip-core)")
    telephony.open(door=door(relay))
    voices = {"by-sip": "jackson", "by-asterisk": "george", "leaves-early": "lucas", "leaves-last": "lucas"}
    people = {person: telephony.add(person, voice, enrolled=False) for person, voice in voices.items()}
    codes = {person: telephony.office.credentials.issue(person, Kind.ENROLMENT) for person in people}
    server = telephony.serve(*LINES)

    def softphone(number, folder):
        return Softphone(server.address("sip"), number, tmp_path / folder)

    def enrolling(person, phone, **options):
        keys = {"key-number": f"{people[person].keypad}#", "key-code": f"{codes[person]}#", "consent": "1"}
        return telephony.caller(phone, people[person], keys, **options)

    enrolments = [
        enrolling("by-sip", softphone("900", "enrolment")),
        enrolling("by-asterisk", telephony.dial(server, "audiosocket", "900")),
        enrolling("leaves-early", telephony.dial(server, "sip", "900"), leaves_after="enrolment-starts"),
        enrolling("leaves-last", telephony.dial(server, "audiosocket", "900"), leaves_after=("digits", 10)),
    ]
    converse(*enrolments)
    assert [call.heard[-1] for call in enrolments[:2]] == ["enrolled"] * 2, [call.heard for call in enrolments]
    server.wait_for("call ended", 4)
    assert {person for person in people if telephony.site.store.people.get(person).enrolled} == {
        "by-sip",
        "by-asterisk",
    }
    assert not relay.requests

    def impersonating(person, phone):
        keys = {"welcome": f"{people[person].keypad}#", "key-pin": f"{people[person].pin}#"}
        return telephony.caller(phone, people["leaves-last"], keys, leaves_after="not-accepted")

    members = [
        telephony.caller(softphone("100", "member"), people["by-sip"]),
        telephony.caller(telephony.dial(server, "audiosocket"), people["by-asterisk"]),
    ]
    strangers = [
        impersonating("by-asterisk", softphone("100", "stranger")),
        impersonating("by-sip", telephony.dial(server, "audiosocket")),
    ]
    converse(*members, *strangers)
    assert [call.heard[-1] for call in members + strangers] == ["admitted"] * 2 + ["not-accepted"] * 2
    admitted = {(each["person_id"], each["digits"]) for each in attempts(telephony.site) if each["admitted"]}
    assert admitted == {("by-sip", members[0].asked[-1]), ("by-asterisk", members[1].asked[-1])}
    assert len(relay.requests) == 2

    server.wait_for("call ended", 8)
    logged = [str(value) for line in server.output for name, value in json.loads(line).items() if name != "time"]
    assert not {*codes.values(), *(each.pin for each in people.values())} & {*re.findall(r"\w+", " ".join(logged))}


def test_bad_lines_and_hasty_callers(telephony):
    telephony.open(**MANY_CALLS, dialogue={"wait_seconds": 3})
    alice = telephony.add("alice", "jackson")
    server = telephony.serve(*LINES)
    keyed = {"welcome": f"{alice.keypad}#"}

    def call(line, keys=None, member=alice, leaves_after=None, **options):
        return telephony.caller(telephony.dial(server, line, **options), member, keys, leaves_after=leaves_after)

    get_in = {
        "loss and jitter": call("sip", network=Network(loss=0.05, jitter=0.06)),
        "A-law and INFO": call("sip", keyed, law="ALAW", keys_by="info"),
        "no packets in silence": call("sip", keyed, suppress_silence=True),
        "echo": call("audiosocket", echo=(0.4, 0.5)),
        "repeat": call("audiosocket", {"digits": iter("*")}),
        "PIN keyed ahead": call("audiosocket", {"answer": f"{alice.pin}#", "key-pin": ""}),
    }
    silent = [call(line, member=None, leaves_after="not-heard", echo=(0.4, 0.5)) for line in LINES]
    wrong_pin = call("sip", {"key-pin": "1#"}, leaves_after="not-accepted")
    converse(*get_in.values(), *silent, wrong_pin)

    assert {name: each.heard[-1] for name, each in get_in.items()} == dict.fromkeys(get_in, "admitted")
    assert get_in["repeat"].asked[0] == get_in["repeat"].asked[1]
    assert [each.heard for each in silent] == [["welcome", "say-name-and-digits", "not-heard"]] * 2
    assert "admitted" not in wrong_pin.heard


def test_a_hang_up_at_any_step_opens_nothing(telephony, relay):
    telephony.open(**MANY_CALLS, door=door(relay))
    alice = telephony.add("alice", "jackson")
    server = telephony.serve(*LINES)
    steps = ["welcome", "say-name-and-digits", "digits", "answer", "key-pin"]
    calls = [
        telephony.caller(telephony.dial(server, line), alice, leaves_after=step) for line in LINES for step in steps
    ]
    for line in LINES:  # with the whole PIN keyed, but not its hash
        calls.append(telephony.caller(telephony.dial(server, line), alice, {"key-pin": alice.pin}, leaves_after="keys"))
    converse(*calls)
    assert {each["ending"] for each in server.wait_for("call ended", len(calls))} == {"hung up"}
    assert len(attempts(telephony.site)) >= 4
    assert not any(each["admitted"] for each in attempts(telephony.site))
    assert not relay.requests


def test_the_number_picks_the_door_and_only_its_address_makes_an_intercom(telephony):
    intercom = {"address": "127.0.0.5", "door": "yard", "pin": False}
    settings = {"numbers": {"100": "main", "200": "yard"}, "intercoms": [intercom]}
    telephony.open(**MANY_CALLS, other_doors=[{"name": "yard"}], telephone=settings)
    alice = telephony.add("alice", "jackson")
    server = telephony.serve(*LINES)
    phones = [
        telephony.dial(server, "sip", "100", caller_id="127.0.0.5"),
        telephony.dial(server, "audiosocket", "200"),
        telephony.dial(server, "sip", "100", source="127.0.0.5"),
        *(telephony.dial(server, line, "300") for line in LINES),
    ]
    calls = [telephony.caller(phone, alice) for phone in phones]
    converse(*calls)
    assert ["key-pin" in call.heard for call in calls[:3]] == [True, True, False]
    doors = {each["digits"]: each["door"] for each in attempts(telephony.site) if each["admitted"]}
    assert [doors[call.asked[-1]] for call in calls[:3]] == ["main", "yard", "yard"]
    assert [call.heard for call in calls[3:]] == [[], []]
    assert server.metric("persv_calls_refused_total", reason="unknown number") == 2
