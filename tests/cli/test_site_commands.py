import json
import subprocess
import sys

import pytest


def test_people_are_added_listed_and_removed(persv):
    assert persv("init").exit_code == 0
    assert "keypad number 0042" in persv("people", "add", "0042", "--name", "Zoë [bold] O'Neil").stdout
    persv("people", "add", "bob", "--name", "Bob", "--keypad", "7")
    assert persv("people", "list").stdout.splitlines() == [
        "ID    KEYPAD  ENROLLED  REFRESHES  NAME               STATE   GROUPS",
        "0042  0042    no        0          Zoë [bold] O'Neil  active  default",
        "bob   7       no        0          Bob                active  default",
    ]
    assert persv("people", "remove", "0042").exit_code == 0
    [bob] = json.loads(persv("people", "list", "--json").stdout)
    expected = {"id": "bob", "name": "Bob", "keypad": "7", "enrolled": False, "spoken_name": False, "refreshes": 0}
    assert expected.items() <= bob.items()


def test_a_command_without_a_site_says_how_to_make_one(persv, tmp_path):
    result = persv("people", "list")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "persv init" in result.stderr
    assert not (tmp_path / "site").exists()


def test_an_error_cannot_steer_the_terminal(site, persv):
    result = persv("people", "remove", "\x1b]0;title\x07")
    assert result.exit_code == 2
    assert r"nobody has the ID \x1b]0;title\x07" in result.stderr


@pytest.mark.parametrize("command", [["kiosk"], ["enrol", "alice"]])
def test_the_kiosk_needs_a_terminal(site, persv, command):
    persv("people", "add", "alice", "--name", "Alice")
    result = persv(*command)
    assert result.exit_code == 2
    assert "needs a terminal" in result.stderr


@pytest.mark.parametrize(
    ("modules", "slow"),
    [
        ("persv.cli", {"numpy", "pydantic", "rich", "sqlalchemy"}),
        ("persv.cli, persv.voices", {"alembic", "rich", "scipy", "sounddevice"}),
    ],
    ids=["help", "verify"],
)
def test_quick_commands_leave_slow_libraries_alone(modules, slow):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True)
    assert not slow & set(loaded.split())
