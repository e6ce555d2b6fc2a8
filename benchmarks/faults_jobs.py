"""The jobs that faults interrupt, and what must be true of a site afterwards."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import psycopg
from click.testing import CliRunner

from kept import enrol, furnish, released_site
from persv.access.records import Topic
from persv.cli import main
from persv.doors import SimulatedDoor
from persv.site import CONFIG, DATABASE, Site
from persv.store import StoreUnavailable
from persv.store.audit_check import check_trail
from sql import records, sql
from visits import ALEX, CALLS, visit

IMPORTED = 300


def persv(folder, *arguments, must=False):
    """Whether it succeeded. It may fail, but only with a message."""
    result = CliRunner().invoke(main, ["--site", *map(str, [folder, *arguments])], catch_exceptions=False)
    assert result.exit_code == 0 or ("Error: " in result.stderr and not must), result.output
    return result.exit_code == 0


def empty_database(url):
    with psycopg.connect(url) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")


def make_template(folder):
    """The site of 0.1.0, upgraded and added to, and changed again since its backup."""
    with Site(released_site(folder / "site")) as site:
        office = furnish(site)
        (site.folder / CONFIG).write_text("dialogue: {silences: 3}\n")
        assert persv(site.folder, "backup", folder / "backup")
        (site.folder / CONFIG).write_text("dialogue: {silences: 4}\n")
        office.people.remove("bob")
        office.people.add("dan", "Dan Example")
        enrol(site, "dan")
        office.people.change("alice", suspended=True)
    (folder / "people.csv").write_text("id,name\n" + "".join(f"{5000 + n},Person {n}\n" for n in range(IMPORTED)))


class Job:
    """It is done whole or not at all, is done if it said so, and can be done again if it was not."""

    databases = "SQLite", "PostgreSQL"
    command = ()
    quick = True  # enough to be done again after each fault

    def __init__(self, place, url, shared):
        self.place, self.folder, self.url, self.shared = place, place / "site", url, shared

    def prepare(self):
        if self.shared:
            empty_database(self.url)
            assert persv(self.folder, "move", self.url)

    def run(self, acknowledge):
        if persv(self.folder, *(part.format(**vars(self)) for part in self.command)):
            acknowledge()

    def state(self):
        with Site(self.folder) as site:
            store = site.store
            with store.transaction():  # by now, a server has noticed that its client was killed
                people = store.people.all()
            assert store.database.damage() is None
            assert check_trail(store).problems == []
            assert not list(self.folder.glob("staging*"))
            voices = [store.enrolments.of(person.id) for person in people if person.enrolled]
            return {
                "people": [(person.id, person.groups, person.suspended) for person in people],
                "voices": [(each.person_id, each.consent, len(store.enrolments.recordings(each))) for each in voices],
                "credentials": sorted(sql(site, "SELECT person_id, kind FROM credentials")),
                "records": Counter(record.kind for record in records(site)),
                "settings": site.settings,
            }

    def check(self, state, before, after, acknowledged):
        assert state == after if acknowledged else state in (before, after), f"it is half done: {state}"
        if state != after and self.quick:
            self.run(lambda: None)
            assert self.state() == after, "it could not be done again"


class Enrolment(Job):
    command = "call", str(CALLS / "enrol.yaml"), "--replace"
    quick = False


class Entry(Job):
    """The door itself acknowledges."""

    quick = False

    def prepare(self):
        with Site(self.folder) as site:
            for filler in ("alice", "dan"):  # which no engine can read
                site.store.erasures.erase(filler, whole=False)
        super().prepare()

    def run(self, acknowledge):
        class Door(SimulatedDoor):
            def unlock(self, seconds):
                acknowledge()

        with Site(self.folder) as site:
            visit(site, Door(), steps=[ALEX], observe=lambda step: None)


class Import(Job):
    command = "people", "import", "{place}/people.csv"


class Removal(Job):
    command = "people", "remove", "alex"

    def prepare(self):
        with Site(self.folder) as site:
            self.voice = sql(site, "SELECT substr(voiceprint, 14, 16) FROM enrolments WHERE person_id = 'alex'")[0][0]
        super().prepare()

    def check(self, state, before, after, acknowledged):
        super().check(state, before, after, acknowledged)
        assert not any(self.voice in path.read_bytes() for path in self.folder.glob("site.db*"))
        lose(self)
        assert persv(self.folder, "restore", self.place / "backup", "--yes")
        assert "alex" not in str(self.state()["people"]), "the erasure was undone by a restore"


class Backup(Job):
    command = "backup", "{place}/backup"

    def check(self, state, before, after, acknowledged):
        assert persv(self.place / "new", "restore", self.place / "backup", "--key", self.folder / "site.key")
        with Site(self.place / "new") as restored:
            assert restored.store.people.find("dan") or not acknowledged
        super().check(state, before, after, acknowledged)
        assert not any(path.stat().st_size for path in self.place.glob(".persv-*"))


class Restore(Job):
    command = "restore", "{place}/backup", "--yes"


class RestoreAfterDamage(Restore):
    def prepare(self):
        super().prepare()
        with Site(self.folder) as site:
            sql(site, "DROP TABLE recordings")

    def state(self):
        with Site(self.folder) as site:
            if "recordings" not in site.store.database.table_names():
                return "damaged", site.store.people.all(), len(records(site)), site.settings
        return super().state()


class RestoreAfterLoss(Restore):
    def prepare(self):
        super().prepare()
        lose(self)

    def state(self):
        return super().state() if persv(self.folder, "people", "list") else (self.folder / CONFIG).read_text()


class Move(Job):
    """From PostgreSQL it moves to SQLite. Once it has shut the site, the same command must finish it."""

    def prepare(self):
        super().prepare()
        self.command = "move", "sqlite" if self.shared else self.url
        if not self.shared:
            empty_database(self.url)

    def state(self):
        try:
            state = super().state()
        except StoreUnavailable as error:
            if "finish with `persv move`" not in str(error):
                raise
            assert persv(self.folder, *self.command)
            state = super().state()
        assert self.voices_in_file() + self.voices_on_server() == len(state["voices"]), "a copy was left"
        state["records"][Topic.MOVED] = min(state["records"][Topic.MOVED], 1 + self.shared)  # each try has its own
        return state

    def voices_in_file(self):
        if not (self.folder / DATABASE).exists():
            return 0
        with closing(sqlite3.connect(self.folder / DATABASE)) as connection:
            return connection.execute("SELECT count(*) FROM enrolments").fetchone()[0]

    def voices_on_server(self):
        with psycopg.connect(self.url) as connection:
            if not connection.execute("SELECT to_regclass('enrolments')").fetchone()[0]:
                return 0
            return connection.execute("SELECT count(*) FROM enrolments").fetchone()[0]


class Migration(Job):
    databases = ("SQLite",)
    command = "people", "list"

    def prepare(self):
        shutil.rmtree(self.folder)
        released_site(self.folder)


class Init(Job):
    databases = ("SQLite",)
    command = ("init",)

    def prepare(self):
        shutil.rmtree(self.folder)

    def state(self):
        assert persv(self.folder, "init")
        return super().state()


def lose(job):
    if job.shared:
        empty_database(job.url)
    else:
        (job.folder / DATABASE).unlink()


JOBS = Enrolment, Entry, Import, Removal, Backup, Restore, RestoreAfterDamage, RestoreAfterLoss, Move, Migration, Init
