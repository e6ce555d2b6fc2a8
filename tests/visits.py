"""Visits by the demo's synthetic voice."""

from pathlib import Path

from persv import demo
from persv.access.entrance import Entrance
from persv.access.messages import Ending
from persv.doors import SimulatedDoor
from persv.lines.playback import PlaybackLine
from persv.lines.script import Script
from persv.office import Office
from persv.ui.call import play_call
from persv.visits.visit import Visit
from persv.voices import Voices

CALLS = Path(demo.__file__).parent
ALEX = {"play": "recordings/alex-58203.wav", "digits": "58203"}
STRANGER = {"play": "recordings/stranger-30865.wav", "digits": "30865"}
PHONE = Entrance(remote=True)
KEYS = {"keys": "1001#"}


def enrol_alex(site):
    Office(site, "tester").people.add("alex", "Alex Example", "1001")
    assert play_call(site, Voices(site), CALLS / "enrol.yaml", write=print) is Ending.ENROLLED


def visit(site, door=None, voices=None, played=False, observe=print, steps=(ALEX,), entrance=PHONE):
    line = PlaybackLine(Script(steps=steps), CALLS)
    line.played = played  # as if a person were on the line
    return Visit(site, voices or Voices(site), line, line, entrance, door or SimulatedDoor(), observe).enter()
