"""Enrolling with a code, through the real dialogue, with the demo's synthetic voice."""

import pytest

from persv.access.credentials import Kind
from persv.access.entrance import Entrance
from persv.access.messages import Compare, Ending
from persv.access.records import Topic
from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.lines.script import Script
from sql import records
from visits import CALLS, enrol_alex, visit

ANSWERS = read_document(CALLS / "enrol.yaml", Script).steps


@pytest.fixture
def enrol(site, office):
    office.people.add("sam", "Sam Example", "7")

    def enrol(code, keypad="7", observe=print):
        return visit(site, steps=[{"keys": f"#{keypad}#{code}#"}, *ANSWERS], entrance=Entrance(), observe=observe)

    return enrol


def test_a_code_enrols_its_holder_once(site, office, enrol):
    code = office.credentials.issue("sam", Kind.ENROLMENT)
    assert enrol(code) is Ending.ENROLLED
    enrolment = site.store.enrolments.of("sam")
    assert [record.detail for record in records(site, Topic.ENROLLED)] == ["enrolled with a code, and gave consent"]
    assert enrol(code) is not Ending.ENROLLED
    assert site.store.enrolments.of("sam") == enrolment


def test_nobody_enrols_as_or_over_someone_else(site, office, enrol):
    office.people.add("kim", "Kim Example", "8")
    assert enrol(office.credentials.issue("sam", Kind.ENROLMENT), keypad="8") is not Ending.ENROLLED
    enrol_alex(site)
    with pytest.raises(PersvError, match="already enrolled"):
        office.credentials.issue("alex", Kind.ENROLMENT)
    assert enrol(office.credentials.issue("alex", Kind.ENROLMENT, replace_voice=True), "1001") is Ending.ENROLLED


def test_a_code_that_is_revoked_during_the_enrolment_stores_nothing(site, office, enrol):
    def revoke_at_the_end(step):
        if isinstance(step, Compare):
            office.credentials.revoke("sam", Kind.ENROLMENT)

    with pytest.raises(PersvError, match="used or revoked"):
        enrol(office.credentials.issue("sam", Kind.ENROLMENT), observe=revoke_at_the_end)
    assert not site.store.people.get("sam").enrolled
