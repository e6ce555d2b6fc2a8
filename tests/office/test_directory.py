from datetime import timedelta
from itertools import product

import pytest

from persv.access.attempts import Attempt
from persv.access.credentials import Kind
from persv.access.entrance import Entrance
from persv.access.lockouts import Scope
from persv.access.messages import CheckCode
from persv.access.people import Person
from persv.access.refusals import Refusal
from persv.office.directory import matching
from persv.verdict import Channel
from persv.visits.doorkeeper import Doorkeeper

PEOPLE = [Person("0042", "Zoë Müller-Weiß", "17"), Person("ls", "Łukasz Sørensen", "5"), Person("c", "Алёна", "6")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("weiss ZOE", "0042"),
        ("zoe\u0308 17", "0042"),
        ("lukasz soren", "ls"),
        ("АЛЕНА", "c"),
        ("zoe luk", ""),
        ("%", ""),
    ],
)
def test_search_is_blind_to_accents_and_capitals(text, found):
    assert [person.id for person in matching(PEOPLE, text)] == found.split()


def test_the_forecast_is_what_the_door_then_does(office, site, time):
    office.rules.set_schedule("days", "Mon-Fri 00:00-24:00")
    office.rules.set_group("staff", None, "days")
    office.people.add("1", "Ann", groups=["staff"], expires_at=time.now + timedelta(8))
    code = office.credentials.issue("1", Kind.PASS)
    seen = set()
    for suspended, lockdown, days in product([False, True], [False, True], [0, 5]):
        office.people.change("1", suspended=suspended)
        office.doors.set_lockdown(lockdown)
        forecast = office.directory.obstacles("1", "main", time.now + timedelta(days))
        time.advance(days=days)
        keeper = Doorkeeper(site, Entrance(), Channel.DOOR, played=True)
        checked = keeper.check_code(CheckCode("1", code, frozenset(Kind)))
        decided = keeper.decide(Attempt("1", True, code=checked.kind, refusal=checked.refusal))
        assert forecast == ([] if decided.admitted else [decided.reason])
        seen.add(decided.reason)
    assert seen == {"pass", "out-of-hours", "lockdown", "suspended"}


def test_the_forecast_names_all_that_is_missing(office, site, time):
    office.people.add("ann", "Ann")
    for _ in range(5):
        site.store.lockouts.count(Scope.PHONE, "ann", site.backoff, time.now)
    by_phone = [Refusal.LOCKED_OUT, Refusal.NOT_ENROLLED, Refusal.NO_PIN]
    assert office.directory.obstacles("ann", None, by_phone=True) == by_phone
    assert office.directory.obstacles("ann", None) == [Refusal.NOT_ENROLLED]
    for kind in (Kind.PASS, Kind.PIN):
        office.credentials.issue("ann", kind, expires_at=time.now + timedelta(2))
    assert office.directory.obstacles("ann", None, time.now + timedelta(1), by_phone=True) == []
    assert Refusal.EXPIRED_CODE in office.directory.obstacles("ann", None, time.now + timedelta(2), by_phone=True)
