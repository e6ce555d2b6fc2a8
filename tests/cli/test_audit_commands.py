import json
import signal
import subprocess
import sys

import pytest

from persv.access.records import Entry, Topic
from persv.wording.advice import advise
from sql import sql


def start(site, *arguments, stdout=subprocess.PIPE):
    command = [sys.executable, "-m", "persv", "--site", site.folder, *arguments]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def trail(site, time):
    attempt = {"kind": Topic.ATTEMPT, "door": "main", "channel": "door"}
    site.store.audit.append(Entry(**attempt, person_id="ann", admitted=True, reason="match"))
    time.advance(days=1)
    site.store.audit.append(Entry(**attempt, person_id="bob", reason="out-of-hours"))
    site.store.audit.append(Entry(Topic.DOOR_FAILED, door="yard", detail="no\nanswer\x1b[2J"))
    return site.store.audit


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ("", [1, 2, 3]),
        ("-n 2", [2, 3]),
        ("--all --door MAIN", [1, 2]),
        ("--refused", [2]),
        ("--admitted --person bob", []),
        ("--alarms", [3]),
        ("--kind attempt --since today", [2]),
        ("--until yesterday", [1]),
        ("--person \udcff", []),
    ],
)
def test_records_are_filtered(trail, persv, options, numbers):
    assert [each["id"] for each in json.loads(persv("audit", "list", "--json", *options.split()).stdout)] == numbers


def test_a_list_explains_each_record_on_one_line_and_says_when_it_is_cut_short(trail, persv):
    result = persv("audit", "list", "--last", "2")
    _, refusal, fault = result.stdout.splitlines()
    assert refusal.split()[3:] == ["refused", "bob", "main", "outside", "their", "hours"]
    assert fault.endswith(r"no\nanswer\x1b[2J")
    assert "the newest 2" in result.stderr


def test_one_record_is_shown_with_advice(trail, persv):
    shown = json.loads(persv("audit", "show", "2", "--json").stdout)
    assert (shown["reason"], shown["advice"]) == ("out-of-hours", advise(trail.latest(limit=2)[1]))
    assert "explanation  outside their hours" in persv("audit", "show", "2").stdout
    assert "there is no record 4" in persv("audit", "show", "4").stderr


def test_alarms_wait_until_they_are_acknowledged(trail, persv):
    def waiting():
        return [each["id"] for each in json.loads(persv("alarms", "list", "--json").stdout)]

    persv("lockdown", "on")
    assert waiting() == [4, 3]
    persv("alarms", "acknowledge", "--up-to", "3")
    assert waiting() == [4]
    assert "nobody is admitted" in persv("alarms", "acknowledge").stdout
    assert waiting() == []


def test_an_export_takes_the_same_filters(trail, persv, tmp_path):
    assert "Wrote 1 record" in persv("audit", "export", tmp_path / "out", "--json", "--person", "ann").stdout
    assert [each["person_id"] for each in json.loads((tmp_path / "out").read_text())] == ["ann"]
    assert len(persv("audit", "export", "-", "--door", "main").stdout.splitlines()) == 3


def test_check_fails_on_a_change_or_a_link_that_the_trail_lacks(trail, site, persv):
    link = persv("audit", "check").stdout.split()[-1]
    assert link == str(trail.head().last)
    assert persv("audit", "check", "--expect", link).exit_code == 0
    rewritten = persv("audit", "check", "--json", "--expect", f"2:{'0' * 32}")
    assert (rewritten.exit_code, json.loads(rewritten.stdout)["intact"]) == (1, False)
    sql(site, "UPDATE audit SET person_id = 'eve' WHERE id = 2")
    altered = persv("audit", "check")
    assert (altered.exit_code, altered.stdout) == (1, "The audit trail has been altered:\n  record 2 was changed\n")


def test_a_record_that_cannot_be_read_points_to_the_check(trail, site, persv):
    sql(site, "UPDATE audit SET at = 'noon' WHERE id = 2")
    assert "run `persv audit check`" in persv("audit", "list").stderr
    assert persv("audit", "check").exit_code == 1


def test_a_link_that_has_been_deleted_as_too_old_does_not_pass(trail, persv):
    link = str(trail.head().last)
    trail.prune(3)
    assert [persv("audit", "check", *options).exit_code for options in ([], ["--expect", link])] == [0, 2]


def test_follow_prints_records_as_they_come_until_ctrl_c(trail, site):
    with start(site, "audit", "list", "--follow", "--json", "--person", "ann") as follower:
        try:
            assert json.loads(follower.stdout.readline())["id"] == 1
            trail.append_all([Entry(Topic.PERSON, person_id=each) for each in ("bob", "ann")])
            assert json.loads(follower.stdout.readline())["id"] == 5
        finally:
            follower.send_signal(signal.SIGINT)
        assert (follower.communicate(), follower.returncode) == (("", ""), 130)


def test_a_closed_pipe_ends_a_command_quietly(trail, site, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with start(site, "audit", "list") as lister:
        lister.stdout.close()
        assert (lister.stderr.read(), lister.wait()) == ("", 141)
