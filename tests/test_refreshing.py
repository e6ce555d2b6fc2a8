"""When a site refreshes a voiceprint, and how the operator undoes it."""

import json

import pytest

from persv.access.messages import End, Ending
from persv.doors import SimulatedDoor
from persv.engine import Engine, Voiceprint
from persv.site import CONFIG, Site
from persv.store import Prints
from persv.voices import Voices
from sql import attempts, sql
from visits import ALEX, CALLS, KEYS, STRANGER, enrol_alex, visit


@pytest.fixture
def site(forgetful_site):
    return forgetful_site


@pytest.fixture
def enrolled(site):
    enrol_alex(site)
    return site.store.enrolments.of("alex")


def test_a_live_admission_refreshes_once_the_visit_is_over(site, enrolled, persv):
    voices, at_the_end = Voices(site), []

    def observe(step):
        if isinstance(step, End):
            at_the_end.append(site.store.people.get("alex").refreshes)

    for _ in range(2):
        assert visit(site, voices=voices, observe=observe) is Ending.ADMITTED
    assert at_the_end == [0, 1]
    assert json.loads(persv("people", "list", "--json").stdout)[0]["refreshes"] == 2
    first, second = attempts(site)
    assert second["score"] > first["score"]


def test_nothing_else_refreshes(site, enrolled, persv):
    assert visit(site, played=True) is Ending.ADMITTED
    assert persv("verify", "alex", CALLS / ALEX["play"], "--prompt", ALEX["digits"]).exit_code == 0
    assert visit(site, steps=[KEYS, STRANGER, *[ALEX | {"digits": "96471"}] * 2]) is Ending.REFUSED
    (site.folder / CONFIG).write_text("engine: {refresh: false}\naccess: {refuse_heard_audio: false}")
    with Site(site.folder) as restarted:
        assert visit(restarted) is Ending.ADMITTED
    assert site.store.enrolments.of("alex") == enrolled


def test_a_refresh_that_cannot_be_stored_leaves_the_door_open(site, enrolled, caplog):
    sql(site, "CREATE TRIGGER full BEFORE UPDATE ON enrolments BEGIN SELECT RAISE(ABORT, 'disk full'); END")
    assert visit(site, door := SimulatedDoor()) is Ending.ADMITTED
    assert door.is_unlocked
    assert "the voiceprint of alex was not refreshed" in caplog.text


@pytest.mark.parametrize("change", ["removed", "enrolled again", "undone"])
def test_a_refresh_never_overwrites_what_the_operator_did_meanwhile(site, enrolled, monkeypatch, change):
    visit(site)
    refresh, left = Engine.refresh, []

    def race(*arguments):
        if change == "removed":
            site.store.erasures.erase("alex", whole=True)
        elif change == "enrolled again":
            site.store.enrolments.add(
                "alex", [], Prints(enrolled.prints.engine_version, b"new", None, 1), "form", replace=True
            )
        else:
            Voices(site).undo_refreshes("alex")
        left.append(site.store.enrolments.of("alex"))
        return refresh(*arguments)

    monkeypatch.setattr(Engine, "refresh", race)
    assert visit(site) is Ending.ADMITTED
    assert left == [site.store.enrolments.of("alex")]


@pytest.mark.parametrize("whose", ["alex", "--all"])
def test_undoing_gives_back_the_voice_as_enrolled(site, enrolled, persv, whose):
    visit(site)
    assert "alex is as enrolled again" in persv("people", "undo-refreshes", whose).stdout
    assert site.store.audit.latest(limit=1)[0].detail == "refreshes undone"
    assert Voiceprint.from_bytes(site.store.enrolments.of("alex").prints.voiceprint).refreshes == 0
    assert "no refreshes to undo" in persv("people", "undo-refreshes", whose).stdout
    visit(site)
    first, second = attempts(site)
    assert second["score"] == first["score"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "either IDs or --all"), (["alex", "--all"], "either IDs or --all"), (["bob"], "nobody has the ID bob")],
)
def test_undoing_needs_to_know_whose(site, persv, arguments, message):
    result = persv("people", "undo-refreshes", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
