from concurrent.futures import ThreadPoolExecutor

from persv.access.credentials import Kind
from persv.access.entrance import Entrance
from persv.access.records import Topic
from persv.site import Site
from persv.verdict import Channel, Reason
from persv.visits.doorkeeper import Doorkeeper
from sql import records

WRONG = Reason.OTHER_VOICE


def test_five_failures_start_delays_that_double_up_to_an_hour(site, speak, time):
    assert [speak(WRONG) for _ in range(4)] == [WRONG] * 4
    for delay in (30, 60, 120, 240, 480, 960, 1920, 3600, 3600):
        assert speak(WRONG) == WRONG
        time.advance(seconds=delay - 1)
        assert speak() == "locked-out"  # which does not lengthen the delay
        time.advance(seconds=1)
    assert len(records(site, Topic.LOCKOUT)) == 9
    assert speak() == "match"
    assert [speak(WRONG) for _ in range(4)] + [speak(), speak()] == [WRONG] * 4 + ["match"] * 2


def test_failures_are_forgotten_after_a_quiet_day_or_a_release(office, speak, time):
    for forget in (lambda: time.advance(hours=25), lambda: office.people.release("alice")):
        assert [speak(WRONG) for _ in range(6)][-1] == "locked-out"
        forget()
        assert [speak(WRONG), speak()] == [WRONG, "match"]


def test_a_stranger_on_the_phone_cannot_lock_anyone_out_of_the_door(office, speak):
    for number in range(10):
        office.people.add(f"p{number}", "Someone")
    for who in ["alice", *(f"p{number}" for number in range(10))]:
        for _ in range(5):
            speak(WRONG, who, remote=True)
    assert (speak(remote=True), speak()) == ("door-paused", "match")


def test_a_try_that_is_never_finished_still_counts(site, speak):
    for _ in range(5):
        Doorkeeper(site, Entrance(), Channel.DOOR, played=False).count("alice", by_voice=True)
    assert speak(door="store") == "locked-out"


def test_racing_visits_get_no_more_tries_than_one_would(site):
    def try_often(_):
        with Site(site.folder) as own:
            return [Doorkeeper(own, Entrance(), Channel.DOOR, False).count("alice", True) for _ in range(5)]

    with ThreadPoolExecutor(6) as pool:
        assert sum(tries.count(None) for tries in pool.map(try_often, range(6))) == 5


def test_trying_every_name_pauses_that_door_for_voices_but_not_for_codes(site, office, speak, key_code, time):
    everyone = [office.people.add(f"p{number}", "Someone").id for number in range(25)]
    assert [speak(WRONG, who) for who in everyone] == [WRONG] * 20 + ["door-paused"] * 5
    assert [record.door for record in records(site, Topic.DOOR_PAUSED)] == ["main"]
    assert [bool(state.paused_until) for state in office.doors.states()] == [True, False]
    assert (speak(door="store"), key_code(office.credentials.issue("alice", Kind.PASS))) == ("match", "pass")
    time.advance(seconds=30)
    assert [speak(WRONG), speak()] == [WRONG, "door-paused"]
    office.doors.release("main")
    assert speak() == "match"


def test_a_busy_doors_own_retries_never_pause_it(speak):
    assert [speak(reason) for _ in range(15) for reason in (WRONG, WRONG, Reason.MATCH)].count("match") == 15


def test_a_line_that_asks_for_a_pin_cannot_be_paused(office, speak):
    for number in range(25):
        speak(WRONG, office.people.add(f"p{number}", "Someone").id, pin="1", remote=True)
    assert speak(pin=office.credentials.issue("alice", Kind.PIN), remote=True) == "match"


def test_a_delay_set_by_a_clock_that_was_years_ahead_does_not_last_for_years(speak, time):
    time.advance(days=3650)
    assert [speak(WRONG) for _ in range(6)][-1] == "locked-out"
    time.advance(days=-3650)
    assert [speak(WRONG), speak()] == [WRONG, "locked-out"]  # the failures still count
    time.advance(seconds=60)
    assert speak() == "match"


def test_a_patient_stranger_raises_the_alarm_too_and_one_entry_ends_the_pauses(site, office, speak, time):
    for number in range(30):
        speak(WRONG, office.people.add(f"p{number}", "Someone").id)
        time.advance(hours=2)
    assert len(records(site, Topic.DOOR_PAUSED)) == 11
    assert [speak(), speak(WRONG), speak(WRONG), speak()] == ["match", WRONG, WRONG, "match"]
