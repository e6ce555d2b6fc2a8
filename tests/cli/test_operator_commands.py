import json
import os

from click.testing import CliRunner

from persv.access.credentials import Kind
from persv.cli import main
from sql import records
from terminal import Terminal

PASSWORD = "correct horse"


def test_changes_are_recorded_under_whoever_signed_in(site, persv, monkeypatch):
    CliRunner().invoke(main, ["--site", site.folder, "operators", "add", "Eve"], input=f"{PASSWORD}\r\n")
    monkeypatch.setenv("PERSV_OPERATOR", "eve")
    monkeypatch.setenv("PERSV_PASSWORD", "wrong horse")
    assert "wrong name or password" in persv("lockdown", "on").stderr
    assert not site.store.rules.lockdown()
    monkeypatch.setenv("PERSV_PASSWORD", PASSWORD)
    persv("lockdown", "on")
    listed = json.loads(persv("audit", "list", "--by", "EVE", "--json").stdout)
    assert [each["detail"] for each in listed] == ["wrong password", "signed in", "nobody is admitted"]
    assert "the only operator" in persv("operators", "remove", "eve").stderr


def test_a_new_password_ends_a_lockout(office, site, persv, monkeypatch, time):
    monkeypatch.setattr("persv.store.operators.Operators.hash.__defaults__", (None, 2))
    for name in ("eve", "max"):
        office.operators.add(name, PASSWORD)
    for password in ["wrong horse"] * 5 + [PASSWORD]:
        monkeypatch.setenv("PERSV_PASSWORD", password)
        assert persv("--operator", "eve", "operators", "remove", "max").exit_code == 2
    assert "eve  operator  5" in persv("lockouts", "list").stdout
    monkeypatch.setenv("PERSV_NEW_PASSWORD", PASSWORD)
    persv("operators", "passwd", "eve")
    assert persv("--operator", "eve", "operators", "remove", "max").exit_code == 0
    assert json.loads(persv("operators", "list", "--json").stdout) == [{"name": "eve"}]


def test_a_terminal_asks_for_secrets_and_shows_none(office, site):
    office.operators.add("eve", PASSWORD)
    office.people.add("ann", "Ann")
    command = ["--site", site.folder, "--operator", "eve", "people", "issue", "pin", "ann", "--choose"]
    with Terminal(command, dict(os.environ)) as terminal:
        for prompt, answer in [("Password of", PASSWORD), ("New PIN", "902817"), ("Again", "902817")]:
            terminal.wait_for(prompt)
            terminal.press(f"{answer}\r")
        terminal.wait_for("The PIN of ann is set")
        assert PASSWORD not in terminal.text
        assert "902817" not in terminal.text
    assert site.store.credentials.matching("ann", site.store.credentials.digest("ann", "902817")).kind is Kind.PIN
    assert records(site)[-1].operator == "eve"
