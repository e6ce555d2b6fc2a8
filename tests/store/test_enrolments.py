import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from persv.access.people import Person, Quality, new_person
from persv.errors import PersvError
from persv.site import Site
from persv.store import Prints, Recording
from sql import sql

TAKES = [Recording("04719", b"first audio " * 3000), Recording("23568", b"second audio " * 3000)]
PRINTS = Prints("v1", b"voiceprint bytes " * 3000, b"name print bytes " * 300)


@pytest.fixture
def enrolments(site):
    site.store.people.add(new_person("alice", "Alice Example", "1001"))
    site.store.people.add(new_person("bob", "Bob Example", "1002"))
    site.store.enrolments.add("alice", TAKES, PRINTS, "signed form", replace=False)
    return site.store.enrolments


def test_an_enrolment_reads_back_but_is_not_stored_in_the_clear(site, enrolments):
    enrolment = enrolments.of("alice")
    assert (enrolment.prints, enrolment.consent, enrolments.recordings(enrolment)) == (PRINTS, "signed form", TAKES)
    assert site.store.people.all() == [
        Person("alice", "Alice Example", "1001", True, True, quality=Quality.FAIR),
        Person("bob", "Bob Example", "1002"),
    ]
    stored = b"".join(
        b"".join(row) for row in sql(site, "SELECT voiceprint, name_print, audio FROM enrolments, recordings")
    )
    assert not any(text in stored for text in (b"first audio", b"print bytes"))


def test_a_voiceprint_moved_to_another_person_does_not_open(site, enrolments):
    sql(site, "UPDATE enrolments SET person_id = 'bob'")
    with pytest.raises(PersvError, match="cannot decrypt the voiceprint of bob"):
        enrolments.of("bob")


def test_ids_and_keypad_numbers_are_unique(site, enrolments):
    with pytest.raises(PersvError, match="already someone with the ID alice"):
        site.store.people.add(new_person("alice", "Another"))
    with pytest.raises(PersvError, match="bob has the keypad number 1002"):
        site.store.people.add(new_person("1002", "Another"))


def test_a_replacement_that_fails_half_way_leaves_the_old_enrolment(enrolments):
    with pytest.raises(TypeError):
        enrolments.add("alice", [TAKES[0], Recording("1", None)], Prints("v2", b"new", None), "form", replace=True)
    assert enrolments.of("alice").prints == PRINTS
    assert enrolments.recordings(enrolments.of("alice")) == TAKES


def test_a_late_rebuild_does_not_overwrite_a_newer_enrolment(enrolments):
    old, stamp = enrolments.of("alice"), enrolments.stamp()
    enrolments.add("alice", TAKES, Prints("v1", b"new voice", None), "form", replace=True)
    assert not enrolments.update_prints(old, Prints("v2", b"old voice", None))
    assert enrolments.of("alice").prints.voiceprint == b"new voice"
    assert enrolments.stamp() != stamp


@pytest.mark.parametrize("first", [Prints("v2", b"rebuilt", None), Prints("v1", b"refreshed", None, refreshes=1)])
def test_of_two_changes_to_the_same_prints_the_later_is_dropped(enrolments, first):
    enrolment = enrolments.of("alice")
    assert enrolments.update_prints(enrolment, first)
    assert not enrolments.update_prints(enrolment, Prints("v1", b"late", None, refreshes=1))
    assert enrolments.of("alice").prints == first


def test_of_racing_enrolments_only_one_wins(site, enrolments):
    def enrol(_):
        with Site(site.folder) as own:
            try:
                own.store.enrolments.add("bob", TAKES, Prints("v1", os.urandom(8), None), "form", replace=False)
            except PersvError as error:
                return "already enrolled" in str(error)

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(enrol, range(4)))
    assert (outcomes.count(None), outcomes.count(True)) == (1, 3)
