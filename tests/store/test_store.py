import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from persv.access.attempts import Attempt
from persv.access.people import Person, new_person
from persv.errors import PersvError
from persv.site import DATABASE, Site
from persv.store import Prints, Recording, StoreUnavailable, database, schema
from persv.store.vault import Vault
from persv.verdict import Channel, Reason, Verdict
from sql import sql

TAKES = [Recording("04719", b"first audio " * 3000), Recording("23568", b"second audio " * 3000)]
PRINTS = Prints("v1", b"voiceprint bytes " * 3000, b"name print bytes " * 300)


@pytest.fixture
def store(site):
    site.store.add_person(new_person("alice", "Alice Example", "1001"))
    site.store.add_person(new_person("bob", "Bob Example", "1002"))
    site.store.enrol("alice", TAKES, PRINTS, "signed form", replace=False)
    return site.store


def everything_on_disk(site):
    return b"".join(path.read_bytes() for path in site.folder.iterdir())


def test_the_migrations_build_the_schema(site):
    engine = create_engine(f"sqlite:///{site.folder / DATABASE}")
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    engine.dispose()


def test_a_database_from_a_newer_release_is_refused(site):
    sql(site, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(PersvError, match="from a newer persv"):
        Site(site.folder)


def test_an_enrolment_reads_back_but_is_not_on_disk_in_the_clear(site, store):
    enrolment = store.enrolment("alice")
    assert (enrolment.prints, enrolment.consent, store.recordings(enrolment)) == (PRINTS, "signed form", TAKES)
    assert store.people() == [
        Person("alice", "Alice Example", "1001", True, True),
        Person("bob", "Bob Example", "1002"),
    ]
    assert not any(text in everything_on_disk(site) for text in (b"first audio", b"print bytes"))


def test_a_value_sealed_by_the_first_release_opens():
    sealed = bytes.fromhex("018732a2fa33d8c51bf28ec015342d92e15272044ed8d70d37c94c72999d3cde4157")
    assert Vault(bytes(range(32))).open(sealed, "audio", "alice") == b"hello"


def test_a_voiceprint_moved_to_another_person_does_not_open(site, store):
    sql(site, "UPDATE enrolments SET person_id = 'bob'")
    with pytest.raises(PersvError, match="cannot decrypt the voiceprint of bob"):
        store.enrolment("bob")


@pytest.mark.parametrize(
    "erase",
    [
        lambda store: store.remove_person("alice"),
        lambda store: store.enrol("alice", [Recording("1", b"new")], Prints("v1", b"new", None), "form", replace=True),
    ],
    ids=["removed", "replaced"],
)
def test_what_is_erased_leaves_the_disk(site, store, erase):
    blobs = [
        *sql(site, "SELECT voiceprint, name_print FROM enrolments")[0],
        *sql(site, "SELECT audio FROM recordings")[0],
    ]
    pieces = [blob[start : start + 16] for blob in blobs for start in range(0, len(blob) - 16, 1000)]
    before = everything_on_disk(site)
    assert sum(piece in before for piece in pieces) > 0.9 * len(pieces)  # a few straddle two pages
    erase(store)
    after = everything_on_disk(site)
    assert not any(piece in after for piece in pieces)


def test_attempts_outlive_the_person_but_their_name_does_not(site, store):
    store.record_attempt(Attempt("04719", True, "alice", Verdict(Reason.MATCH, 2.5, 1.0)), Channel.PHONE, played=True)
    store.remove_person("alice")
    [attempt] = store.attempts()
    expected = {"person_id": "alice", "channel": "phone", "played": True, "score": 2.5, "admitted": True}
    assert expected.items() <= attempt.items()
    assert b"Alice Example" not in everything_on_disk(site)


def test_ids_and_keypad_numbers_are_unique(store):
    with pytest.raises(PersvError, match="already someone with the ID alice"):
        store.add_person(new_person("alice", "Another"))
    with pytest.raises(PersvError, match="bob has the keypad number 1002"):
        store.add_person(new_person("1002", "Another"))


def test_a_replacement_that_fails_half_way_leaves_the_old_enrolment(store):
    with pytest.raises(PersvError, match="cannot use the database"):
        store.enrol("alice", [TAKES[0], Recording(None, b"")], Prints("v2", b"new", None), "form", replace=True)
    assert store.enrolment("alice").prints == PRINTS
    assert store.recordings(store.enrolment("alice")) == TAKES


def test_a_late_rebuild_does_not_overwrite_a_newer_enrolment(store):
    old, stamp = store.enrolment("alice"), store.enrolments_stamp()
    store.enrol("alice", TAKES, Prints("v1", b"new voice", None), "form", replace=True)
    assert not store.update_prints(old, Prints("v2", b"old voice", None))
    assert store.enrolment("alice").prints.voiceprint == b"new voice"
    assert store.enrolments_stamp() != stamp


@pytest.mark.parametrize("first", [Prints("v2", b"rebuilt", None), Prints("v1", b"refreshed", None, refreshes=1)])
def test_of_two_changes_to_the_same_prints_the_later_is_dropped(store, first):
    enrolment = store.enrolment("alice")
    assert store.update_prints(enrolment, first)
    assert not store.update_prints(enrolment, Prints("v1", b"late", None, refreshes=1))
    assert store.enrolment("alice").prints == first


def test_a_locked_database_is_told_from_a_damaged_one(site, store, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    with Site(site.folder) as impatient, closing(sqlite3.connect(site.folder / DATABASE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreUnavailable, match="locked"):
            impatient.store.enrolment("alice")


def test_of_racing_enrolments_only_one_wins(site, store):
    def enrol(_):
        with Site(site.folder) as own:
            try:
                own.store.enrol("bob", TAKES, Prints("v1", os.urandom(8), None), "form", replace=False)
            except PersvError as error:
                return "already enrolled" in str(error)

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(enrol, range(4)))
    assert (outcomes.count(None), outcomes.count(True)) == (1, 3)
