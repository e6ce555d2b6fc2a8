"""Play a script through the dialogue, and write down what happens."""

from collections.abc import Callable
from pathlib import Path

from persv.access.asking import MASK
from persv.access.entrance import Entrance
from persv.access.messages import (
    Action,
    AwaitKey,
    Compared,
    Decided,
    End,
    Ending,
    Event,
    Key,
    Listen,
    Say,
    Silence,
    Unlock,
    Verified,
)
from persv.access.people import Enrolee
from persv.doors import SimulatedDoor
from persv.formats.documents import read_document
from persv.formats.text import printable
from persv.lines.playback import PlaybackLine
from persv.lines.script import Script
from persv.prompts import Prompts
from persv.site import Site
from persv.verdict import Channel, Outcome
from persv.visits.visit import Visit
from persv.voices import Voices
from persv.wording.records import REFUSALS
from persv.wording.verdicts import describe


def play_call(
    site: Site,
    voices: Voices,
    path: Path,
    write: Callable[[str], None],
    replace: bool = False,
    operator: str | None = None,
) -> Ending:
    script = read_document(path, Script)
    transcript = Transcript(Prompts(site.prompts), write)
    line = PlaybackLine(script, path.parent, on_play=lambda name: transcript.add("caller", f"plays {name}"))
    entrance = Entrance(site.settings.door_called(script.door).name, script.channel is Channel.PHONE, script.ask_pin)
    visit = Visit(site, voices, line, line, entrance, SimulatedDoor(), transcript.observe)
    if script.enrol:
        ending = visit.enrol(Enrolee(script.enrol, script.spoken_name, replace, operator))
    else:
        ending = visit.enrol_with_code() if script.enrolment_line else visit.enter()
    if line.unplayed:
        transcript.add("note", f"the call ended before {line.unplayed[0]} was played")
    return ending


class Transcript:
    def __init__(self, prompts: Prompts, write: Callable[[str], None]) -> None:
        self._prompts = prompts
        self._write = write
        self._keys = ""  # a run of keys makes one line
        self._secret = False

    def add(self, who: str, what: str) -> None:
        keys, self._keys = self._keys, ""
        if keys:
            self.add("caller", f"keys {keys}")
        self._write(f"{who:>6}  {printable(what)}")

    def observe(self, step: Action | Event) -> None:
        match step:
            case Say(phrase, digits):
                self.add("persv", " ".join([self._prompts.text(phrase), *digits]))
            case AwaitKey() | Listen():
                self._secret = isinstance(step, AwaitKey) and step.secret
            case Key(key):
                self._keys += MASK if self._secret and key.isdigit() else key
            case Silence():
                self.add("caller", "(silence)")
            case Verified(None, verdict) if verdict.outcome is Outcome.REJECT:
                self.add("engine", "reject: the name or number is not that of anyone enrolled")
            case Verified(person_id, verdict, None):
                self.add("engine", f"as {person_id}, {describe(verdict)}" if person_id else describe(verdict))
            case Decided(False, reason) if reason in REFUSALS:
                self.add("rules", f"refuse: {REFUSALS[reason]}")
            case Compared(odd):
                self.add("engine", f"takes in another voice: {len(odd)}" if odd else "all takes are in one voice")
            case Unlock(person_id):
                self.add("door", f"opens for {person_id} (simulated)")
            case End(ending):
                self.add("result", ending)
