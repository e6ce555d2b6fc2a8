from datetime import timedelta

import pytest

from persv.access.credentials import Kind
from persv.store import Prints, Recording
from persv.store.audit_check import check_trail
from persv.store.retention import overdue, tidy
from sql import records, sql


@pytest.fixture
def enrol(site, office, time):
    def enrol(person_id, **details):
        office.people.add(person_id, f"{person_id.title()} Example", **details)
        site.store.enrolments.add(person_id, [Recording("1", b"audio")], Prints("v", b"print", None), "form", False)
        site.store.heard.add(person_id, b"fingerprint", "accepted", keep=5)

    return enrol


def enrolled(site):
    return [person.id for person in site.store.people.all() if person.enrolled]


def test_removal_leaves_only_audit_records_and_those_hold_no_name(site, office, enrol):
    enrol("alice")
    office.credentials.issue("alice", Kind.PIN)
    office.people.change("alice", name="Alice Married")
    office.people.remove("alice")
    for table in ("people", "enrolments", "recordings", "heard", "credentials", "memberships"):
        assert sql(site, f"SELECT count(*) FROM {table}") == [(0,)]
    assert [record.person_id for record in records(site)] == ["alice"] * 4
    assert "Alice" not in str(records(site))


def test_voices_are_erased_when_unused_or_expired_and_old_records_go(site, enrol, time):
    enrol("regular")
    enrol("absent")
    enrol("visitor", expires_at=time.now + timedelta(days=1))
    for day in range(0, 1110, 30):
        site.store.enrolments.mark_used("regular", time.now)
        site.housekeep()
        assert enrolled(site) == ["absent", "regular", "visitor"][: 3 if day <= 30 else 2]
        time.advance(days=30)
    site.housekeep()
    assert enrolled(site) == ["regular"]
    assert len(site.store.people.all()) == 3
    assert [record.detail for record in records(site)] == [
        "voice erased: expired for 30 days",
        "voice erased: unused for 1095 days",
        "deleting the 3 oldest records",
    ]
    assert check_trail(site.store).problems == []


def test_a_clock_that_jumps_ahead_erases_nothing_by_itself(site, enrol, time, caplog):
    enrol("alice")
    site.housekeep()
    time.advance(days=20 * 365)
    site.housekeep()
    site.housekeep()
    assert enrolled(site) == ["alice"]
    assert "check the clock" in caplog.text
    assert tidy(site.store, site.settings.retention, "olga").voices.keys() == {"alice"}
    assert not overdue(site.store, site.settings.retention)
