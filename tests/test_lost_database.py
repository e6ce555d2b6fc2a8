"""A database that goes away under a process which has it open, and a clock that jumps."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from random import Random

import pytest

from kept import enrol, ids, problems, released_site
from persv.access.messages import Ending
from persv.access.records import Topic
from persv.access.rules import standing
from persv.doors import SimulatedDoor
from persv.errors import PersvError
from persv.keeping.backup import back_up
from persv.office import Office
from persv.site import DATABASE, Site
from persv.store import StoreUnavailable, backends, sqlite
from persv.store.erasures import Erasures, read_log
from persv.store.store import ERASURES
from persv.voices import Voices
from postgres import postgres_server
from sql import records
from visits import visit


def elsewhere(folder, *arguments):
    command = [sys.executable, "-m", "persv", "--site", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_door_stays_shut_while_the_file_is_gone_and_works_after_a_restore(tmp_path):
    with Site(released_site(tmp_path / "site")) as site:
        voices, door = Voices(site), SimulatedDoor()
        voices.prepare()
        back_up(site, tmp_path / "b", "tester")

        def delete_at_the_last_moment(step):
            if type(step).__name__ == "Decide":
                (site.folder / DATABASE).unlink()

        with pytest.raises(StoreUnavailable, match=r"site\.db is missing; run `persv restore`"):
            visit(site, door, voices, observe=delete_at_the_last_moment)
        assert not door.is_unlocked
        elsewhere(site.folder, "restore", tmp_path / "b", "--yes")
        assert visit(site, door, voices) is Ending.ADMITTED
    assert problems(site.folder) == []


def test_a_write_to_a_file_that_went_meanwhile_is_not_acknowledged(site, office):
    def write():
        with site.store.transaction():
            office.people.add("alice", "Alice")
            (site.folder / DATABASE).unlink()

    with pytest.raises(StoreUnavailable, match="deleted or replaced"):
        write()


def test_a_file_that_is_moved_away_and_back_has_lost_nothing(site, office, tmp_path):
    office.people.add("alice", "Alice")
    (site.folder / DATABASE).rename(tmp_path / "aside")
    with pytest.raises(StoreUnavailable, match="is missing"):
        site.store.ping()
    (tmp_path / "aside").rename(site.folder / DATABASE)
    office.people.add("bob", "Bob")
    assert (ids(site), problems(site.folder)) == (["alice", "bob"], [])


def test_a_log_that_is_deleted_loses_nothing(site, office):
    office.people.add("alice", "Alice")
    for path in site.folder.glob("site.db-*"):
        path.unlink()
    office.people.add("bob", "Bob")
    assert all(name in elsewhere(site.folder, "people", "list") for name in ("Alice", "Bob"))


def test_an_older_file_put_in_its_place_is_not_corrupted_and_the_check_tells(site, office, tmp_path):
    office.people.add("alice", "Alice")
    site.store.close()
    shutil.copy(site.folder / DATABASE, tmp_path / "older")
    office.people.add("bob", "Bob")
    enrol(site, "bob")
    (tmp_path / "older").replace(site.folder / DATABASE)
    office.people.add("carol", "Carol")
    assert (ids(site), site.store.database.damage()) == (["alice", "carol"], None)
    assert problems(site.folder) == ["records 2 to 3 were removed"]


def test_another_sites_file_put_in_its_place_opens_no_door(site, office, tmp_path):
    with Site.create(tmp_path / "other"):
        pass
    (tmp_path / "other" / DATABASE).replace(site.folder / DATABASE)
    with pytest.raises(PersvError, match="another site's"):
        office.doors.unlock("main")


def test_an_emptied_file_is_not_taken_for_a_new_site(site):
    site.store.close()
    (site.folder / DATABASE).write_bytes(b"")
    with pytest.raises(PersvError, match="holds no site; run `persv restore`"):
        Site(site.folder)


def test_a_server_that_crashes_and_returns(tmp_path, persv):
    with postgres_server() as server:
        persv("init")
        persv("move", server.new_database())
        with Site(tmp_path / "site") as site:
            office = Office(site, "tester")
            office.doors.unlock("main")
            server.stop()
            with pytest.raises(StoreUnavailable, match="cannot use the database site0"):
                office.doors.unlock("main")
            server.start()
            office.doors.unlock("main")
            assert (len(records(site, Topic.UNLOCKED)), problems(site.folder)) == (2, [])


def test_an_erasure_does_not_wait_for_a_long_read_and_is_finished_later(site, office, caplog, monkeypatch):
    monkeypatch.setattr(backends, "BUSY_SECONDS", 100_000)
    monkeypatch.setattr(sqlite, "SCRUB_TRIES", 1)
    office.people.add("alice", "Alice Example")
    with Site(site.folder) as patient, closing(sqlite3.connect(site.folder / DATABASE)) as reader:
        reader.executescript("BEGIN; SELECT * FROM people")
        Office(patient, "tester").people.remove("alice")
    assert "still be in the database's log" in caplog.text
    site.housekeep()
    assert subprocess.run(["grep", "-rq", "Alice Example", site.folder]).returncode == 1


def test_an_erasure_that_missed_the_log_gets_there(site, office):
    office.people.add("alice", "Alice")
    with pytest.MonkeyPatch.context() as killed:
        killed.setattr(Erasures, "finish", lambda self: None)
        office.people.remove("alice")
    with Site(site.folder):
        assert len(read_log(site.folder / ERASURES)) == 1


def test_a_voice_enrolled_while_the_clock_was_far_behind_is_not_erased_as_unused(site, office, time):
    office.people.add("alice", "Alice")
    site.housekeep()
    time.advance(days=-20_000)
    enrol(site, "alice")
    site.housekeep()
    time.advance(days=20_001)
    site.housekeep()
    assert (ids(site, enrolled=True), problems(site.folder)) == (["alice"], [])


def test_a_clock_that_jumps_either_way_loses_nothing_and_lets_no_leaver_in(site, office, time):
    leaver = office.people.add("leaver", "Leaver", expires_at=time.now + timedelta(days=1))
    time.advance(days=2)
    office.doors.unlock("main")
    site.housekeep()
    random, right = Random(7), time.now
    for number in range(100):
        time.now = right + random.choice([-1, 0, 1]) * timedelta(days=random.choice([0.1, 3, 400, 20_000]))
        enrol(site, office.people.add(f"p{number}", "Person").id)
        site.housekeep()
        assert standing(leaver, site.store.audit.trusted_now())
    assert (len(ids(site, enrolled=True)), len(records(site)), problems(site.folder)) == (100, 202, [])
