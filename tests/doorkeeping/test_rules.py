from datetime import UTC, date, datetime, timedelta

from persv.access.attempts import Attempt
from persv.access.entrance import Entrance
from persv.verdict import Channel, Reason, Verdict
from persv.visits.doorkeeper import Doorkeeper


def office_hours(office):
    office.rules.set_schedule("Office", "Mon-Fri 08:00-18:00")
    office.rules.set_group("Staff", ["main"], "office")
    office.people.change("alice", groups=["staff"])


def test_hours_are_those_of_the_sites_zone_in_winter_and_in_summer(office, speak, time):
    office_hours(office)
    for moment, expected in [
        (datetime(2030, 1, 7, 12, 59), "out-of-hours"),
        (datetime(2030, 1, 7, 13), "match"),
        (datetime(2030, 1, 7, 22, 59), "match"),
        (datetime(2030, 1, 12, 15), "out-of-hours"),
        (datetime(2030, 7, 1, 12), "match"),
        (datetime(2030, 7, 1, 22), "out-of-hours"),
    ]:
        time.now = moment.replace(tzinfo=UTC)
        assert speak() == expected, moment


def test_any_of_a_persons_groups_lets_them_in_and_none_does_not(office, speak, time):
    office_hours(office)
    time.advance(hours=3)
    office.rules.set_holiday(date(2030, 1, 7))
    assert (speak(), speak(door="store")) == ("holiday", "other-door")
    office.rules.set_group("Keyholders", ["store"], None)
    office.people.change("alice", groups=["Staff", "Keyholders"])
    assert (speak(), speak(door="store")) == ("holiday", "match")
    office.people.change("alice", groups=[])
    assert speak(door="store") == "other-door"


def test_a_visitor_starts_and_expires(office, speak, time):
    office.people.change("alice", starts_at=time.now + timedelta(1), expires_at=time.now + timedelta(2))
    for expected in ("not-started", "match", "expired"):
        assert speak() == expected
        time.advance(days=1)


def test_lockdown_and_suspension_are_no_failures_of_the_person(office, speak):
    office.doors.set_lockdown(True)
    assert [speak() for _ in range(6)] == ["lockdown"] * 6
    office.doors.set_lockdown(False)
    office.people.change("alice", suspended=True)
    assert speak() == "suspended"
    office.people.change("alice", suspended=False)
    assert speak() == "match"


def test_a_change_made_while_the_voice_is_being_scored_holds(site, office):
    for change, reason in [
        (lambda: office.people.change("alice", suspended=True), "suspended"),
        (lambda: office.people.remove("alice"), "removed"),
    ]:
        doorkeeper = Doorkeeper(site, Entrance(), Channel.DOOR, played=False)
        assert doorkeeper.count("alice", by_voice=True) is None
        change()
        decided = doorkeeper.decide(Attempt("alice", True, "04719", Verdict(Reason.MATCH)))
        assert (decided.admitted, decided.reason) == (False, reason)


def test_a_clock_that_has_gone_back_revives_nobody_until_an_operator_accepts_it(office, speak, time):
    office.people.add("guest", "Guest", expires_at=time.now - timedelta(days=1))
    time.advance(days=-7)
    assert [speak(who="guest"), speak(who="guest"), speak()] == ["clock", "clock", "match"]
    office.rules.accept_clock()
    assert speak(who="guest") == "match"
