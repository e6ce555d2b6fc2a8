"""The order of record and door, and what a long-running process sees, with the demo's synthetic voice."""

import numpy as np
import pytest

from calls import enrolment_answers, write_call
from persv.access.entrance import Entrance
from persv.access.messages import Ending, Say
from persv.access.phrases import Phrase
from persv.audio import RATE
from persv.doors import SimulatedDoor
from persv.engine.calibration import Calibration
from persv.errors import PersvError
from persv.office import Office
from persv.site import Site
from persv.store import Prints
from persv.verdict import Channel
from persv.voices import Voices
from speech import Speaker, save
from sql import attempts, sql
from visits import ALEX, KEYS, STRANGER, enrol_alex, visit


@pytest.mark.parametrize("played", [False, True])
def test_only_a_call_that_is_not_played_reaches_the_door(site, played):
    enrol_alex(site)
    door = SimulatedDoor()
    assert visit(site, door, played=played) is Ending.ADMITTED
    assert door.is_unlocked is not played
    assert [attempt["played"] for attempt in attempts(site)] == [played]


def test_the_attempt_is_committed_before_the_door_opens(site):
    class WatchingDoor:
        def unlock(self, seconds):
            self.saw = sql(site, "SELECT person_id, admitted FROM attempts"), seconds

    enrol_alex(site)
    visit(site, door := WatchingDoor())
    assert door.saw == ([("alex", True)], site.settings.door.unlock_seconds)


def test_the_door_stays_shut_if_the_attempt_cannot_be_recorded(site):
    enrol_alex(site)
    sql(site, "CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'disk full'); END")
    door, steps = SimulatedDoor(), []
    with pytest.raises(PersvError, match="disk full"):
        visit(site, door, observe=steps.append)
    assert not door.is_unlocked
    assert steps[-1] == Say(Phrase.FAILED)


def test_a_running_process_sees_people_come_and_go(site):
    voices = Voices(site)
    assert visit(site, SimulatedDoor(), voices) is not Ending.ADMITTED
    with Site(site.folder) as office:
        enrol_alex(office)
        assert visit(site, SimulatedDoor(), voices) is Ending.ADMITTED
        office.store.erasures.erase("alex", whole=True)
        assert visit(site, SimulatedDoor(), voices) is not Ending.ADMITTED


def test_one_damaged_enrolment_shuts_nobody_else_out(site, caplog):
    enrol_alex(site)
    Office(site, "tester").people.add("bob", "Bob")
    site.store.enrolments.add("bob", [], Prints("older", b"voice", b"name"), "form", replace=False)
    sql(site, "UPDATE enrolments SET voiceprint = x'00' WHERE person_id = 'bob'")
    assert visit(site, SimulatedDoor()) is Ending.ADMITTED
    assert "bob cannot be found by name" in caplog.text


def test_a_retry_joins_the_earlier_tries_that_claimed_the_same_person(site, monkeypatch):
    enrol_alex(site)
    voices = Voices(site)
    threshold = voices.engine.calibration(Channel.PHONE).threshold
    monkeypatch.setattr(Calibration, "fuse", lambda *_: threshold() - 0.2)  # every string is a close call
    visit(site, voices=voices, steps=[KEYS, STRANGER, STRANGER])
    first, second = attempts(site)
    assert first["threshold"] == pytest.approx(threshold())
    assert second["threshold"] == pytest.approx(threshold(retry=True, earlier=[first["score"]]))
    assert second["threshold"] < threshold(retry=True)

    visit(site, voices=voices, steps=[KEYS, STRANGER])
    assert attempts(site)[-1]["threshold"] == first["threshold"]  # a new visit starts afresh


def test_a_try_as_someone_else_counts_as_a_try_but_adds_no_evidence(site):
    enrol_alex(site)
    Office(site, "tester").people.add("bob", "Bob", "1002")
    site.store.enrolments.add("bob", [], site.store.enrolments.of("alex").prints, "form", replace=False)
    voices = Voices(site)
    visit(site, voices=voices, steps=[{"keys": "1002#"}, STRANGER, KEYS, STRANGER])
    as_bob, as_alex = attempts(site)
    calibration = voices.engine.calibration(Channel.PHONE)
    expected = calibration.threshold(retry=True, site=voices.cohort.current().impostors(calibration))
    assert (as_bob["reason"], as_alex["threshold"]) == ("other-voice", pytest.approx(expected))


def test_a_replay_is_recorded_under_the_name_that_it_holds(site):
    enrol_alex(site)
    assert visit(site, steps=[ALEX | {"digits": digits} for digits in ("96471", "20785", "14976")]) is Ending.REFUSED
    assert [attempt["person_id"] for attempt in attempts(site)] == ["alex"] * 3


@pytest.mark.parametrize("digits", ["58203", "71946", "30865", "62719"])
def test_a_pause_before_the_last_digit_is_waited_out(shared_speech, site, persv, tmp_path, digits):
    alice = Speaker(shared_speech, "fsdd-jackson")
    persv("people", "add", "alice", "--name", "Alice", "--keypad", "1001")
    persv("call", write_call(tmp_path, "1", *enrolment_answers(alice, name=()), enrol="alice", spoken_name=False))
    hiss = np.random.default_rng(0).normal(0, 3e-4, RATE // 2)
    slow = save(tmp_path / "slow.wav", np.concatenate([alice.say(digits[:4]), hiss, alice.say(digits[4])]))
    assert visit(site, steps=[KEYS, {"play": str(slow), "digits": digits}]) is Ending.ADMITTED


def test_a_door_that_fails_is_told_to_the_visitor_and_the_operator(site, office):
    class BrokenDoor:
        def unlock(self, seconds):
            raise PersvError("the relay is gone")

    enrol_alex(site)
    steps = []
    with pytest.raises(PersvError, match="the relay is gone"):
        visit(site, BrokenDoor(), observe=steps.append)
    assert steps[-1] == Say(Phrase.DOOR_FAILED)
    [state] = office.doors.states()
    assert (state.unlocked, state.fault) == (False, "the relay is gone")


@pytest.mark.parametrize("pin", [False, True])
def test_unknown_unenrolled_suspended_and_impersonated_people_all_hear_the_same(site, office, pin):
    enrol_alex(site)
    office.people.add("bob", "Bob", "1002")

    def heard(keypad, voice):
        steps, answer = [], [voice, {"keys": "8317#"}] if pin else [voice]
        visit(site, observe=steps.append, steps=[{"keys": keypad}, *answer * 3], entrance=Entrance(pin=pin))
        return [step.phrase for step in steps if isinstance(step, Say)]

    impersonated = heard("1001#", STRANGER)
    office.people.change("alex", suspended=True)
    assert heard("9999#", STRANGER) == heard("1002#", STRANGER) == heard("1001#", ALEX) == impersonated
    assert impersonated[-1] is Phrase.REFUSED
