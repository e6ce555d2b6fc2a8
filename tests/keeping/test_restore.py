import shutil
import subprocess
import sys

import pexpect
import psycopg
import pytest

from kept import contents, enrol, ids, problems
from persv.access.credentials import Kind
from persv.access.records import Entry, Topic
from persv.site import CONFIG, DATABASE, KEY, Site
from persv.store.audit_check import check_trail
from persv.store.retention import tidy
from persv.store.store import ANCHOR, ERASURES
from sql import records, sql


@pytest.fixture
def site(either_site):
    return either_site


on_sqlite = pytest.mark.parametrize("either_site", ["sqlite"], indirect=True)


@pytest.fixture
def restore(site, backup, run):
    def restore(path=backup):
        said = run(site.folder, "restore", path, "--yes")
        assert problems(site.folder) == []
        return said

    return restore


def lose_database(site):
    if site.settings.database_url:
        sql(site, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    else:
        (site.folder / DATABASE).unlink()


def pin_works(site, person_id, pin):
    return site.store.credentials.matching(person_id, site.store.credentials.digest(person_id, pin)) is not None


def test_an_open_site_is_put_back_and_keeps_its_trail(site, office, restore):
    before = contents(site)
    office.people.add("dan", "Dan")
    enrol(site, "dan")
    office.people.change("alice", name="Renamed", groups=["default"])
    office.rules.set_group("staff", [], None)
    trail = records(site)
    said = restore()
    assert contents(site) == before
    assert records(site)[:-1] == trail
    assert records(site)[-1].kind == Topic.RESTORE
    for words in ("trail was kept", "now gone: dan.", "groups and dates: alice.", "Groups, schedules"):
        assert words in said


@on_sqlite
def test_it_asks_first(site, office, backup, run):
    office.people.add("dan", "Dan")
    assert "add --yes" in run(site.folder, "restore", backup, input="y\n", code=2)
    for answer, code in (("n", 2), ("y", 0)):
        assert "dan" in ids(site)
        child = pexpect.spawn(sys.executable, ["-m", "persv", "--site", str(site.folder), "restore", str(backup)])
        child.expect("3 people.*Replace the site", timeout=300)
        child.sendline(answer)
        child.expect(pexpect.EOF, timeout=300)
        assert child.wait() == code
    assert "dan" not in ids(site)


@pytest.mark.parametrize("lost", [False, True])
def test_what_was_erased_stays_erased(site, office, restore, lost):
    office.people.remove("bob")
    office.people.erase_voice("alice")
    if lost:
        lose_database(site)
    said = restore()
    assert (ids(site), ids(site, enrolled=True)) == (["alice", "carol"], [])
    assert "left out: bob." in said
    assert "enrol again: alice." in said
    assert "bob" not in str(contents(site))
    assert [contents(site)[table] for table in ("recordings", "heard")] == [[], []]
    assert sql(site, "SELECT voice_quality FROM people") == [(None,), (None,)]


@on_sqlite
def test_nothing_erased_is_ever_written(site, office, backup, tmp_path):
    [(sealed,)] = sql(site, "SELECT voiceprint FROM enrolments WHERE person_id = 'bob'")
    [(kept,)] = sql(site, "SELECT voiceprint FROM enrolments WHERE person_id = 'alice'")
    office.people.remove("bob")
    (new := tmp_path / "new").mkdir()
    for name in (KEY, ERASURES):
        shutil.copy(site.folder / name, new)
    watch = "import sys, sqlalchemy as sa; from persv.cli import main; " + (
        "sa.event.listen(sa.Engine, 'before_cursor_execute', lambda *call: print(str(call[3]), "
        "[bytes(x).hex() for row in [call[3], *call[3]] if type(row) is tuple for x in row if type(x) is memoryview]));"
        "main()"
    )
    command = [sys.executable, "-c", watch, "--site", new, "restore", backup]
    statements = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert (kept.hex() in statements, "Alice Ex" in statements) == (True, True)
    assert (sealed.hex() in statements, "Bob Ex" in statements) == (False, False)


@on_sqlite
def test_a_replaced_voice_does_not_come_back_but_its_successor_does(site, office, restore, run, tmp_path, time):
    office.people.erase_voice("bob")
    enrol(site, "alice", b"the real alice")
    time.advance(days=-2000)  # a clock that was ahead, and is put right
    enrol(site, "bob", b"bob again")
    run(site.folder, "backup", tmp_path / "later")
    restore()
    assert ids(site, enrolled=True) == []
    restore(tmp_path / "later")
    voices = [site.store.enrolments.of(name).prints.voiceprint for name in ("alice", "bob")]
    assert voices == [b"the real alice", b"bob again"]


@on_sqlite
def test_a_later_holder_of_an_id_is_not_taken_for_the_one_who_was_removed(site, office, restore, run, tmp_path):
    office.people.remove("bob")
    office.people.add("bob", "Another Bob")
    run(site.folder, "backup", tmp_path / "later")
    restore()
    assert "bob" not in ids(site)
    restore(tmp_path / "later")
    assert site.store.people.get("bob").name == "Another Bob"


def test_what_was_taken_away_stays_away(site, office, restore):
    office.people.change("bob", suspended=True)
    office.credentials.revoke("bob", Kind.PIN)
    office.credentials.issue("alice", Kind.PIN, "8352")
    enrol(site, "carol")
    office.doors.set_lockdown(True)
    office.operators.add("nina", "a long password")
    office.operators.remove("olga")
    said = restore()
    assert site.store.people.get("bob").suspended
    assert site.store.rules.lockdown()
    assert site.store.operators.names() == ["nina"]
    assert [pin_works(site, "alice", pin) for pin in ("4719", "8352")] == [False, True]
    assert site.store.credentials.of("bob") == site.store.credentials.of("carol") == []
    for words in ("Still suspended: bob.", "not put back: alice, bob.", "been used: carol.", "in lockdown"):
        assert words in said


def test_no_enrolment_id_is_given_to_two_voices(site, office, restore):
    seen = []
    for lost in (False, True, True):
        enrol(site, "carol")
        seen += site.store.enrolments.after(0, 10)
        if lost:
            lose_database(site)
        restore()
    assert list(site.store.enrolments.after(0, 10).values()) == ["alice", "bob"]
    assert len(set(seen)) == len(seen) == 9


def test_a_lost_trail_is_said_to_be_lost_and_goes_on(site, office, restore, time):
    office.people.add("dan", "Dan")
    kept_elsewhere, other_machines_anchor = check_trail(site.store).last, (site.folder / ANCHOR).read_text()
    lose_database(site)
    said = restore()
    lost = f"audit records {kept_elsewhere.id - 1} to {kept_elsewhere.id} were lost"
    assert lost in said
    assert lost in records(site, Topic.RESTORE)[0].detail
    assert "Repeat any suspension" in said
    (site.folder / ANCHOR).write_text(other_machines_anchor)
    office.people.add("erik", "Erik")
    assert check_trail(site.store).problems == []
    assert "was lost when a backup was restored" in check_trail(site.store, kept_elsewhere).problems[0]

    time.advance(days=2000)
    site.store.audit.append(Entry(Topic.RULES, detail="recent"))
    tidy(site.store, site.settings.retention)
    assert records(site)[0].detail == "recent"
    restore()
    assert records(site)[0].detail == "recent"


@on_sqlite
def test_the_gap_of_a_restore_hides_no_deletion(site, office, restore):
    lose_database(site)
    restore()
    sql(site, f"DELETE FROM audit WHERE id = {records(site)[-2].id}")
    assert "were removed" in problems(site.folder)[0]


@on_sqlite
def test_a_trail_that_parted_from_the_backups_is_replaced(site, office, restore, run, tmp_path):
    run(site.folder, "backup", tmp_path / "later")
    lose_database(site)
    restore()
    office.people.change("bob", suspended=True)
    office.credentials.revoke("alice", Kind.PIN)
    assert "to 1000003 were lost" in restore(tmp_path / "later")
    assert site.store.people.get("bob").suspended
    assert [pin_works(site, name, "4719") for name in ("alice", "bob")] == [False, True]


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE recordings",
        "DELETE FROM state",
        "UPDATE state SET value = 'x'",
        "UPDATE alembic_version SET version_num = 'x'",
        "UPDATE audit SET door = 'x' WHERE id = 2",
    ],
)
def test_what_can_be_read_of_a_damaged_database_is_kept(site, office, restore, damage):
    office.people.change("bob", suspended=True)
    trail = records(site)
    sql(site, damage)
    restore()
    assert records(site)[:-1] == trail
    assert site.store.people.get("bob").suspended
    assert ids(site, enrolled=True) == ["alice", "bob"]


@on_sqlite
@pytest.mark.parametrize("table", ["recordings", "audit", "people", "state", "sqlite_master", "ix_audit_door"])
def test_a_database_with_a_ruined_page_is_replaced(site, office, restore, table):
    office.people.remove("bob")
    [(page,)] = sql(site, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'") or [(1,)]
    site.store.close()
    with (site.folder / DATABASE).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)
    said = restore()
    assert ("were lost" in said) == (table in ("audit", "sqlite_master"))
    assert (ids(site), sql(site, "PRAGMA integrity_check")) == (["alice", "carol"], [("ok",)])
    assert sorted(path.name for path in site.folder.glob("[!s]*")) == [ANCHOR, CONFIG, ERASURES]


def test_a_database_that_is_not_persvs_is_left_alone(postgres, run, tmp_path):
    run(tmp_path / "site", "init")
    run(tmp_path / "site", "backup", tmp_path / "b")
    (tmp_path / "site" / CONFIG).write_text(f"database: {(url := postgres.new_database())}")
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE people (name text); CREATE TABLE state (name text, value text)")
    assert "not persv's" in run(tmp_path / "site", "restore", tmp_path / "b", "--yes", code=2)


@on_sqlite
def test_a_restore_erases_no_voice_by_the_backups_dates(site, office, restore, run, backup, time):
    time.now = records(site)[-1].at
    for _ in range(36):
        time.advance(days=30)
        site.store.enrolments.mark_used("alice", time.now)
        site.housekeep()
    time.advance(days=30)
    restore()
    with Site(site.folder) as restarted:
        restarted.housekeep()
    assert ids(site, enrolled=True) == ["alice"]
