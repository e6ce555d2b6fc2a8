import csv
from datetime import timedelta

import pytest

from persv.access.credentials import Kind
from persv.errors import PersvError
from persv.office import Office
from persv.store import Prints
from sql import records


def kind_of(site, person_id, secret):
    found = site.store.credentials.matching(person_id, site.store.credentials.digest(person_id, secret))
    return found and found.kind


def test_a_new_secret_replaces_the_old_and_is_not_recorded(either_site):
    office = Office(either_site, "tester")
    office.people.add("ann", "Ann")
    office.credentials.issue("ann", Kind.PIN, "902817")
    office.credentials.issue("ann", Kind.PIN, "71 83 46")
    assert [kind_of(either_site, "ann", secret) for secret in ("902817", "718346")] == [None, Kind.PIN]
    with pytest.raises(PersvError, match="the duress PIN must differ from their PIN"):
        office.credentials.issue("ann", Kind.DURESS, "718346")
    office.credentials.revoke("ann", Kind.PIN)
    assert kind_of(either_site, "ann", "718346") is None
    assert [each.detail for each in records(either_site, "credential")] == ["PIN issued", "PIN issued", "PIN revoked"]


def test_codes_go_to_those_who_need_one(office, site, time):
    def lacking(kind, **options):
        return [person.id for person in office.credentials.lacking(kind, **options)]

    office.people.add("away", "A", suspended=True)
    office.people.add("gone", "G", expires_at=time.now)
    office.people.add("soon", "S", groups=[], starts_at=time.now + timedelta(30))
    office.people.add("invited", "I")
    office.people.add("enrolled", "E")
    site.store.enrolments.add("enrolled", [], Prints("v", b"print", None), "agreed", False)
    office.credentials.issue("invited", Kind.ENROLMENT)
    assert lacking(Kind.ENROLMENT) == ["soon"]
    assert lacking(Kind.ENROLMENT, again=True) == ["invited", "soon"]
    assert lacking(Kind.PIN, group="Default") == ["enrolled", "invited"]
    with pytest.raises(PersvError, match="enrolled is already enrolled"):
        office.credentials.issue_all(["soon", "enrolled"], Kind.ENROLMENT)
    time.advance(days=7)
    assert lacking(Kind.ENROLMENT) == ["invited", "soon"]


def test_a_list_to_hand_out_holds_working_codes_and_is_never_overwritten(office, site, tmp_path):
    people, path = [office.people.add(each, "Someone") for each in ("ann", "bob")], tmp_path / "codes.csv"
    office.credentials.hand_out(path, people, Kind.PASS)
    for other in (path, tmp_path / "missing" / "codes.csv"):
        with pytest.raises(PersvError, match=r"codes\.csv"):
            office.credentials.hand_out(other, people, Kind.PASS)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [kind_of(site, row["id"], row["pass code"].replace(" ", "")) for row in rows] == [Kind.PASS] * 2
    assert path.stat().st_mode & 0o777 == 0o600
