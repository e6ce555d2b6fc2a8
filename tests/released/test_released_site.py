import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from kept import problems, released_site
from persv import shipped
from persv.access.messages import Ending
from persv.access.phrases import Phrase
from persv.engine import Voiceprint
from persv.prompts import Prompts
from persv.site import CONFIG, DATABASE, KEY, Site
from persv.store import schema
from persv.voices import Voices
from visits import KEYS, STRANGER, visit

AS_IT_WAS = [
    "SELECT at, person_id, reason, admitted, played FROM attempts",  # as its manual gave it
    "SELECT id, keyed, channel, digits, score, threshold FROM attempts",
    "SELECT id, name, keypad, added_at FROM people",
    "SELECT * FROM enrolments",
    "SELECT * FROM recordings",
]


@pytest.fixture
def folder(tmp_path):
    return released_site(tmp_path / "site")


def stored(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as connection:
        return [connection.execute(query).fetchall() for query in AS_IT_WAS]


def test_it_opens_whole(folder, persv):
    before = stored(folder)
    assert list(map(len, before)) == [4, 4, 2, 1, 10]
    people = json.loads(persv("people", "list", "--json").stdout)
    assert [(each["id"], each["name"], each["refreshes"]) for each in people] == [
        ("0042", "Zoë Example", 0),
        ("alex", "Alex Example", 1),
    ]
    assert stored(folder) == before
    assert persv("audit", "check").exit_code == 0
    with Site(folder) as site, site.store.database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_its_person_gets_in_by_name_and_a_stranger_does_not(folder):
    with Site(folder) as site:
        voices = Voices(site)
        assert Voiceprint.from_bytes(site.store.enrolments.of("alex").prints.voiceprint).refreshes == 1
        assert visit(site, voices=voices) is Ending.ADMITTED
        assert visit(site, voices=voices, steps=[KEYS, *[STRANGER] * 3]) is Ending.REFUSED
    assert [admitted for *_, admitted, _ in stored(folder)[0]] == [1, 0, 0, 0, 1, 0, 0, 0]
    assert problems(folder) == []


def test_its_prompts_are_used(folder):
    own = folder / "prompts"
    for name in (own / "sounds.txt").read_text().split():
        shutil.copy(shipped.PROMPTS / "1.wav", own / name)
    (folder / CONFIG).write_text((folder / CONFIG).read_text().replace("prompts: shipped", "prompts: prompts"))
    with Site(folder) as site:
        prompts = Prompts(site.prompts)
    assert all(prompts.text(phrase) for phrase in Phrase)
    assert len(prompts.sound(Phrase.WELCOME)) == len(prompts.sound(Phrase.REFUSED))


def test_a_wrong_key_changes_nothing(folder, persv):
    (folder / KEY).write_bytes(bytes(32))
    before = {path.name: path.read_bytes() for path in folder.glob("*.*")}
    assert "the key is another site's" in persv("people", "list").stderr
    assert {path.name: path.read_bytes() for path in folder.glob("*.*")} == before


def test_processes_may_upgrade_it_at_once(folder):
    before = stored(folder)
    script = (
        "import sys, pathlib, persv.store.migrations; from persv.site import Site; from persv.office import Office;"
        "print(flush=True); name = input(); Office(Site(pathlib.Path(sys.argv[1])), 'tester').people.add(name, name)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", script, folder], **pipes) for _ in range(3)]
    for racer in racers:
        racer.stdout.readline()
    for number, racer in enumerate(racers):
        print(f"new{number}", file=racer.stdin, flush=True)
    assert [(racer.communicate(), racer.returncode)[1] for racer in racers] == [0, 0, 0]
    after = stored(folder)
    assert (after[:2], len(after[2]), after[3:]) == (before[:2], 5, before[3:])
    assert problems(folder) == []


def test_it_can_be_moved_backed_up_and_restored(folder, persv, postgres, tmp_path):
    for command in (
        ["move", postgres.new_database()],
        ["backup", tmp_path / "b"],
        ["restore", tmp_path / "b", "--yes"],
    ):
        assert persv(*command).exit_code == 0
    with Site(folder) as site:
        assert visit(site) is Ending.ADMITTED
    assert problems(folder) == []
