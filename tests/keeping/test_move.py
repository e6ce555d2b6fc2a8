import shutil
import sys

import pexpect
import psycopg
import pytest
import yaml

from kept import contents, enrol, ids, problems
from persv import shipped
from persv.access.records import Topic
from persv.errors import PersvError
from persv.keeping import move
from persv.keeping.config_text import with_setting
from persv.site import CONFIG, DATABASE, KEY, Site
from persv.store import StoreUnavailable
from sql import records, sql

PASSWORD = "p@ss/w:rd #1%"


@pytest.fixture
def url(postgres):
    return postgres.new_database()


def test_there_and_back(site, office, run, url):
    enrol(site, "carol")
    last_id = site.store.enrolments.of("carol").id
    office.people.erase_voice("carol")
    before, trail, people = contents(site), records(site), site.store.people.all()
    assert "3 people, 2 voices" in run(site.folder, "move", url)
    assert not list(site.folder.glob("site.db*"))
    assert (site.folder / CONFIG).read_text() == shipped.CONFIG.read_text().replace(": sqlite ", f': "{url}" ')
    with Site(site.folder) as moved:
        assert (moved.store.people.all(), records(moved)[:-1]) == (people, trail)
        assert records(moved)[-1].kind == Topic.MOVED
        assert "already in" in run(site.folder, "move", url)

        run(site.folder, "move", "sqlite")
        assert not any(contents(moved).values())
    assert (site.folder / CONFIG).read_text() == shipped.CONFIG.read_text()
    assert contents(site) == before

    run(site.folder, "move", url)  # what it left there counts as empty
    with Site(site.folder) as moved:
        enrol(moved, "carol")
        assert moved.store.enrolments.of("carol").id == last_id + 1
    assert problems(site.folder) == []


def test_processes_on_the_old_database_fail_shut_and_other_machines_follow(site, office, run, postgres, url, tmp_path):
    run(site.folder, "move", url)
    with pytest.raises(StoreUnavailable, match="has moved"):
        office.doors.unlock("main")
    (second := tmp_path / "second").mkdir()
    for name in (KEY, CONFIG):
        shutil.copy(site.folder / name, second)
    with Site(second) as running:
        run(site.folder, "move", newer := postgres.new_database())
        for use in (running.store.ping, lambda: running.store.rules.set_lockdown(True), lambda: Site(second)):
            with pytest.raises(StoreUnavailable, match="has moved"):
                use()
    for wrong in (postgres.new_database(), url, "sqlite"):
        assert "give that address" in run(second, "move", wrong, code=2)
    run(second, "move", newer)
    assert "Alice" in run(second, "people", "list")


def test_the_target_must_be_empty(site, office, run, url):
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE invoices (id int)")
    assert "is not empty" in run(site.folder, "move", url, code=2)
    office.people.add("dan", "Dan")


def test_a_copy_that_differs_moves_nothing(site, office, run, url):
    with psycopg.connect(url) as connection:
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET extra_float_digits = -5")
    trail = records(site)
    assert "did not give back" in run(site.folder, "move", url, code=2)
    site.store.ping()
    assert records(site) == trail
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall() == []


def test_a_move_that_was_cut_short_can_be_given_up(site, office, run, url, monkeypatch):
    def fail(source):
        raise PersvError("cut short")

    monkeypatch.setattr(move, "_empty", fail)
    run(site.folder, "move", url, code=2)
    assert "finish with `persv move`" in run(site.folder, "people", "list", code=2)
    assert "drop that database" in run(site.folder, "move", "sqlite")
    office.people.add("dan", "Dan")
    assert "is not empty" in run(site.folder, "move", url, code=2)
    assert problems(site.folder) == []


@pytest.mark.parametrize("way", ["typed", "variable", "file"])
def test_the_password_is_not_shown_recorded_or_needed_in_the_command(site, office, run, postgres, tmp_path, way):
    url = postgres.new_guarded_database(PASSWORD)
    assert "set PGPASSWORD" in run(site.folder, "move", url, code=2)
    said = run(site.folder, "move", url, env={"PGPASSWORD": "w:rong"}, code=2)
    assert "authentication failed" in said
    (passwords := tmp_path / "pgpass").touch(mode=0o600)
    passwords.write_text("*:*:*:*:" + PASSWORD.replace(":", r"\:"))
    environment = {"PGPASSFILE": str(passwords)} if way == "file" else {}
    if way == "typed":
        child = pexpect.spawn(sys.executable, ["-m", "persv", "--site", str(site.folder), "move", url], timeout=300)
        child.expect("password: ")
        child.sendline(PASSWORD)
        said += child.read().decode()
    else:
        said += run(site.folder, "move", url, env=environment or {"PGPASSWORD": PASSWORD})
    said += run(site.folder, "audit", "list", env=environment)
    assert "moved" in said
    assert not any(piece in said for piece in ("w:r", "w%3A"))
    assert ("w%3Ard" in (site.folder / CONFIG).read_text()) == (way != "file")
    assert (site.folder / CONFIG).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "url", ["postgresql://me:pa@secret@/db", "mysql://me:secret@/db", "postgresql://me:secret", "x"]
)
def test_a_malformed_url_is_not_repeated(site, run, url):
    said = run(site.folder, "move", url, code=2)
    assert "must look like" in said
    assert "secret" not in said


def test_a_site_is_not_started_afresh_by_naming_an_empty_database(site, office, run, url):
    (site.folder / CONFIG).write_text(f"database: {url}")
    assert "holds no site" in run(site.folder, "people", "list", code=2)
    assert (site.folder / DATABASE).exists()
    assert ids(site) == ["alice", "bob", "carol"]
    assert sql(site, "SELECT count(*) FROM people") == [(3,)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "\ufeff# Å\r\n\r\ndoor:\r\n  pin: true # kept\r\n",
        "---\n  door: {pin: true}  # kept\n...\n",
        "{door: {pin: true}} # kept",
        "# Å\n'database':   'sqlite'  # kept\ndoor: {database: x}",
        "database: >\n  sqlite\ndoor: {pin: true} # kept\n",
    ],
)
def test_only_the_setting_changes(text):
    value = 'postgresql://me:a%22 #b"@/db?host=/run'
    changed = with_setting(text.encode(), "database", value).decode()
    assert yaml.safe_load(changed) == (yaml.safe_load(text) or {}) | {"database": value}
    assert [line.partition("# ")[2] for line in changed.splitlines() if "# " in line] == [
        line.partition("# ")[2] for line in text.splitlines() if "# " in line
    ]
