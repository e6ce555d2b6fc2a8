from datetime import timedelta

from persv.access.credentials import Kind
from persv.access.records import Topic
from persv.verdict import Reason
from sql import records, sql


def test_a_pin_backs_the_voice_up_and_neither_is_enough(office, speak, key_code):
    assert speak(pin="8317") == "no-pin"
    pin, code = office.credentials.issue("alice", Kind.PIN, "8317"), office.credentials.issue("alice", Kind.PASS)
    assert speak(pin=pin) == "match"
    assert [speak(pin=""), speak(pin=code), speak(Reason.OTHER_VOICE, pin=pin), key_code(pin)] == [
        "wrong-pin",
        "wrong-pin",
        "other-voice",
        "wrong-code",
    ]
    assert [speak(pin="8318"), speak(pin=pin)] == ["wrong-pin", "locked-out"]


def test_a_pass_code_is_one_persons_obeys_the_rules_and_expires(office, key_code, time):
    office.people.add("bob", "Bob", "1002")
    code = office.credentials.issue("alice", Kind.PASS, expires_at=time.now + timedelta(days=2))
    assert [key_code(code), key_code(code, "1002"), key_code(code, "9")] == ["pass", "wrong-code", "wrong-code"]
    office.doors.set_lockdown(True)
    assert key_code(code) == "lockdown"
    office.doors.set_lockdown(False)
    time.advance(days=2)
    assert key_code(code) == "expired-code"
    time.advance(days=-1)
    assert key_code(code) == "expired-code"  # a clock that is put back does not revive it


def test_guessing_codes_locks_out(office, key_code):
    code = office.credentials.issue("alice", Kind.ENROLMENT)
    guesses = [key_code(guess, kinds=[Kind.ENROLMENT]) for guess in [*"12345", code]]
    assert guesses == ["wrong-code"] * 5 + ["locked-out"]


def test_duress_opens_as_usual_and_raises_its_alarm_even_when_the_door_stays_shut(site, office, speak, key_code):
    duress = office.credentials.issue("alice", Kind.DURESS)
    assert [speak(pin=duress), key_code(duress), speak(Reason.OTHER_VOICE, pin=duress)] == [
        "match",
        "pass",
        "other-voice",
    ]
    office.people.change("alice", suspended=True)
    assert key_code(duress) == "suspended"
    assert [(alarm.person_id, alarm.door, alarm.alarm) for alarm in records(site, Topic.DURESS)] == [
        ("alice", "main", True)
    ] * 4


def test_an_enrolment_code_opens_no_door_and_needs_good_standing(office, key_code, time):
    code = office.credentials.issue("alice", Kind.ENROLMENT)
    assert [key_code(code), key_code(code, kinds=Kind)] == ["wrong-code", "may enrol"]
    office.people.change("alice", suspended=True)
    assert key_code(code, kinds=Kind) == "suspended"
    time.advance(days=7)
    assert key_code(code, kinds=Kind) == "expired-code"


def test_secrets_are_stored_only_as_hashes_that_differ_between_people(site, office, speak):
    office.people.add("bob", "Bob")
    for person in ("alice", "bob"):
        office.credentials.issue(person, Kind.PIN, "831709246518")
    speak(pin="831709246518")
    assert len(sql(site, "SELECT DISTINCT digest FROM credentials")) == 2
    assert "831709246518" not in str(sql(site, "SELECT * FROM credentials, audit"))
