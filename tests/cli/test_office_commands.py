import json
from datetime import timedelta

import pytest

from persv.access.lockouts import Scope
from persv.doors import SimulatedDoor
from persv.errors import PersvError
from persv.office import shell_operator
from persv.store import Prints
from sql import records


@pytest.fixture
def ok(site, persv):
    """The output of a command that must succeed, parsed if it is JSON."""

    def run(line, *more):
        result = persv(*line.split(), *more)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in line else result.stdout

    return run


def test_a_visitor_is_added_edited_suspended_and_found(ok, site, persv):
    ok("groups set guests")
    ok("people add 1 --name Zoë --group GUESTS --from yesterday --until today")
    ok("people add 2 --name Bob --from tomorrow")

    def found(options):
        return [person["id"] for person in ok(f"people list --json {options}")]

    assert found("zoe") == found("--group guests") == found("--state active") == ["1"]
    assert (found("--state not-started"), found("--enrolled")) == (["2"], [])
    assert (
        ok("people edit 1 --join default --leave guests --until none") == "1: groups: default; until: further notice.\n"
    )
    assert persv("people", "suspend", "1", "nobody").exit_code == 2
    assert found("--state suspended") == []
    ok("people suspend 1 2")
    ok("people resume 2")
    assert found("--state suspended") == ["1"]
    assert {record.operator for record in records(site)} == {shell_operator()}


def test_a_person_is_shown_with_no_secret_and_their_voice_erased(ok, site):
    ok("people add ann --name Ann")
    site.store.enrolments.add("ann", [], Prints("v", b"print", None), "signed a form", False)
    [pin] = ok("people issue pin --all --json")
    assert ok("people issue pin --all --json") == []
    shown = ok("people show ann")
    assert {"Consent   signed a form", "Codes     PIN"} <= set(shown.splitlines())
    assert pin["code"] not in shown
    ok("people erase-voice ann")
    ok("people revoke pin ann")
    after = ok("people show ann --json")
    assert (after["enrolled"], after["consent"], after["credentials"]) == (False, None, [])


def test_columns_line_up_whatever_the_script(ok):
    ok("people add a --name 山田")
    ok("people add b --name", "x\u202ey")
    assert [line.split("0          ")[-1] for line in ok("people list").splitlines()[1:]] == [
        "山田      active  default",
        "x\\u202ey  active  default",
    ]


def test_an_import_is_previewed_first(ok, tmp_path):
    (tmp_path / "staff.csv").write_text("id,name\n0042,Ann\n")
    assert "2     0042  Ann   added; groups: default" in ok("people import --dry-run", tmp_path / "staff.csv")
    assert ok("people list --json") == []
    assert ok("people import --json", tmp_path / "staff.csv")["added"] == 1
    assert ok("people export -").splitlines()[1] == "0042,Ann,0042,default,,,no,no"


def test_rules_are_set_and_their_effect_foretold(ok, persv):
    def reasons(at):
        result = persv("people", "check", "ann", "--at", at, "--json")
        [door] = json.loads(result.stdout)
        assert result.exit_code == (0 if door["admitted"] else 1)
        return door["reasons"]

    assert ok("schedules set office weekdays 8am-6pm") == "office: Mon-Fri 08:00-18:00\n"
    ok("groups set staff --schedule Office")
    assert ok("groups set STAFF --door main") == "staff: main; office.\n"
    ok("holidays add 2030-01-08 Works --until 2030-01-09")
    ok("people add ann --name Ann --group staff")
    ok("people issue pass ann")
    times = "2030-01-07 17:59", "2030-01-07 18:00", "2030-01-09 12:00"
    assert [reasons(at) for at in times] == [[], ["out-of-hours"], ["holiday"]]
    ok("holidays remove 2030-01-09 --until 2030-01-20")
    assert ok("holidays list --json") == [{"day": "2030-01-08", "name": "Works"}]
    assert ok("groups list --json")[1] == {"name": "staff", "doors": ["main"], "schedule": "office", "people": 1}
    assert "is in use" in persv("schedules", "remove", "office").stderr
    assert "still has people" in persv("groups", "remove", "staff").stderr
    ok("people edit ann --group default")
    ok("groups remove staff")
    ok("schedules remove office")
    assert ok("schedules list --json") == []


def test_a_lockdown_holds_against_a_careless_unlock(ok, persv, time):
    ok("lockdown on")
    assert ok("lockdown status --json") == {"lockdown": True}
    assert "--despite-lockdown" in persv("doors", "unlock", "main").stderr
    assert "locked  never" in ok("doors list")
    ok("doors unlock MAIN --despite-lockdown")
    assert ok("doors list --json")[0]["unlocked"]
    time.advance(seconds=5)
    assert not ok("doors list --json")[0]["unlocked"]
    ok("lockdown off")
    assert ok("lockdown status --json") == {"lockdown": False}


def test_lockouts_are_listed_and_released(ok, site, time):
    ok("people add ann --name Ann")
    for scope, subject, failures in [(Scope.DOOR, "ann", 5), (Scope.PHONE, "ann", 1), (Scope.DOOR_PAUSE, "main", 5)]:
        for _ in range(failures):
            site.store.lockouts.count(scope, subject, site.backoff, time.now)
    assert sorted(each["subject"] for each in ok("lockouts list --json")) == ["ann", "main"]
    assert len(ok("lockouts list --all").splitlines()) == 4
    assert "5 at the door, locked out until" in ok("people show ann")
    assert "paused until" in ok("doors list")
    ok("lockouts release ann")
    ok("doors release main")
    assert ok("lockouts list --all --json") == []


def test_tidy_erases_only_when_told_to(ok, site, time):
    ok("people add ann --name Ann")
    site.store.enrolments.add("ann", [], Prints("v", b"print", None), "agreed", False)
    time.advance(days=1096)
    assert "Past their limit: 1 voice and 1 audit record." in ok("tidy")
    assert site.store.people.get("ann").enrolled
    assert ok("tidy --yes --json") == {"erased": True, "voices": {"ann": "unused for 1095 days"}, "records": 1}
    assert not site.store.people.get("ann").enrolled
    assert "intact" in ok("audit check")


def test_a_clock_that_was_put_back_can_be_accepted(ok, site, time):
    ok("lockdown on")
    time.now -= timedelta(days=1)
    assert site.store.audit.trusted_now() is None
    ok("clock accept")
    assert site.store.audit.trusted_now() == time.now


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("people add bob --name Bob --group cooks", "no group called cooks; the site has default"),
        ("people add bob --name Bob --from 2030-01-02 --until 2030-01-01", "would end before it starts"),
        ("people edit ann", "say what to change"),
        ("people edit ann --name Annie --leave cooks", "no group called cooks"),
        ("people check ann --at 2030-01-01", "needs a time"),
        ("people invite", "either IDs or --all"),
        ("people invite ann nobody", "nobody has the ID nobody"),
        ("people issue pass ann --until yesterday", "expired already"),
        ("people issue pin ann --choose", "give the PIN on standard input"),
        ("people issue pin ann 902817", "give a chosen one with --choose"),
        ("people revoke pass ann", "ann has no pass code"),
        ("groups set staff --door cellar", "no door called cellar"),
        ("groups set staff --door main --every-door", "give one of"),
        ("holidays add 2030-01-02 --until 2030-01-01", "--until must be 2030-01-02 or later"),
        ("audit check --expect 12", "give a last link whole"),
        ("operators add eve", "on standard input or in PERSV_NEW_PASSWORD"),
        ("--operator eve lockdown on", "set PERSV_PASSWORD"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(office, site, persv, line, message):
    office.people.add("ann", "Ann")
    result = persv(*line.split())
    assert (result.exit_code, result.stdout, len(records(site))) == (2, "", 1)
    assert message in result.stderr
    assert "902817" not in result.stderr


def test_a_door_that_fails_to_unlock_says_so_and_shows_the_fault(ok, persv, monkeypatch):
    def jam(door, seconds):
        raise PersvError("the relay does not answer")

    monkeypatch.setattr(SimulatedDoor, "unlock", jam)
    assert "the relay does not answer" in persv("doors", "unlock", "main").stderr
    [door] = ok("doors list --json")
    assert (door["unlocked"], door["fault"]) == (False, "the relay does not answer")
