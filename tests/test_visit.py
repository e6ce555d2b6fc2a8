"""The order of record and door, and what a long-running process sees, with the demo's synthetic voice."""

from pathlib import Path

import pytest

from persv import demo
from persv.access.messages import Ending, Say
from persv.access.people import new_person
from persv.access.phrases import Phrase
from persv.documents import read_document
from persv.doors import SimulatedDoor
from persv.errors import PersvError
from persv.lines.playback import PlaybackLine
from persv.lines.script import Script
from persv.site import Site
from persv.store import Prints
from persv.ui.call import play_call
from persv.visit import Visit
from persv.voices import Voices
from sql import sql

CALLS = Path(demo.__file__).parent


def enrol_alex(site):
    site.store.add_person(new_person("alex", "Alex Example"))
    assert play_call(site, Voices(site), CALLS / "enrol.yaml", write=print) is Ending.ENROLLED


def visit(site, door, voices=None, played=False, observe=print):
    line = PlaybackLine(read_document(CALLS / "admitted.yaml", Script), CALLS)
    line.played = played  # as if a person were on the line
    return Visit(site, voices or Voices(site), line, line, door, observe).enter()


@pytest.mark.parametrize("played", [False, True])
def test_only_a_call_that_is_not_played_reaches_the_door(site, played):
    enrol_alex(site)
    door = SimulatedDoor()
    assert visit(site, door, played=played) is Ending.ADMITTED
    assert door.is_unlocked is not played
    assert [attempt["played"] for attempt in site.store.attempts()] == [played]


def test_the_attempt_is_committed_before_the_door_opens(site):
    class WatchingDoor:
        def unlock(self, seconds):
            self.saw = sql(site, "SELECT person_id, admitted FROM attempts"), seconds

    enrol_alex(site)
    visit(site, door := WatchingDoor())
    assert door.saw == ([("alex", True)], site.settings.door.unlock_seconds)


def test_the_door_stays_shut_if_the_attempt_cannot_be_recorded(site):
    enrol_alex(site)
    sql(site, "CREATE TRIGGER full BEFORE INSERT ON attempts BEGIN SELECT RAISE(ABORT, 'disk full'); END")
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
        office.store.remove_person("alex")
        assert visit(site, SimulatedDoor(), voices) is not Ending.ADMITTED


def test_prints_of_older_models_are_rebuilt_without_being_read(site):
    enrol_alex(site)
    enrolment = site.store.enrolment("alex")
    site.store.update_prints(enrolment, Prints("older", b"another format", b"another format"))
    assert visit(site, SimulatedDoor()) is Ending.ADMITTED
    assert site.store.enrolment("alex").prints.engine_version == enrolment.prints.engine_version


def test_one_damaged_enrolment_shuts_nobody_else_out(site, caplog):
    enrol_alex(site)
    site.store.add_person(new_person("bob", "Bob"))
    site.store.enrol("bob", [], Prints("older", b"voice", b"name"), "form", replace=False)
    sql(site, "UPDATE enrolments SET voiceprint = x'00' WHERE person_id = 'bob'")
    assert visit(site, SimulatedDoor()) is Ending.ADMITTED
    assert "bob cannot be found by name" in caplog.text
