"""A throw-away site with default settings, and visits to it through the real dialogue, store and door."""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from material import Simulator

from persv.access.entrance import Entrance
from persv.access.lockouts import Scope
from persv.access.messages import Ending, HungUp, Key
from persv.access.people import Enrolee
from persv.doors import SimulatedDoor
from persv.office import Office
from persv.site import CONFIG, Site
from persv.verdict import Channel, Outcome, Reason, Verdict
from persv.visits.visit import Visit
from persv.voices import Take, Voices
from spoofs.speakers import Speaker


@dataclass(frozen=True)
class Result:
    opened: bool
    passed_engine: bool  # so it would have opened the door of a site that remembers nothing
    heard_before: bool


class TrialSite(ExitStack):
    """Its speakers enrol on the channel that they use. No PIN is asked for, so the voice alone is measured."""

    def __init__(self, speakers: list[Speaker], channel: Channel, simulator: Simulator, bundle: Path | None = None):
        super().__init__()
        folder = Path(self.enter_context(TemporaryDirectory(prefix="persv-spoofing-")))
        (folder / CONFIG).touch(mode=0o600)
        (folder / CONFIG).write_text(f"engine: {{bundle: '{bundle.resolve() if bundle else 'shipped'}'}}")
        self.site = self.enter_context(Site.create(folder))
        self.speakers, self.channel, self.voices = speakers, channel, _WatchedVoices(self.site)
        self.enrolment_audio: dict[str, list[np.ndarray]] = {}
        for speaker in speakers:
            Office(self.site, "benchmark").people.add(speaker.id, speaker.id)
            line = simulator.channel(channel)
            audio = self.enrolment_audio[speaker.id] = [line(each.samples, simulator.rng) for each in speaker.enrolment]
            takes = [self.voices.read(*each) for each in zip(audio, (s.digits for s in speaker.enrolment), strict=True)]
            self.voices.enrol(Enrolee(speaker.id), takes, "public corpus")

    def visit(self, person_id: str, samples: np.ndarray, digits: str) -> Result:
        """Key the person's number, be asked for the digits, answer once and leave."""
        line = _Visitor(self.channel, self.site.store.people.get(person_id).keypad, samples, digits)
        entrance = Entrance(remote=self.channel is Channel.PHONE)
        self.voices.verdicts = Verdict(Reason.SILENT), Verdict(Reason.SILENT)
        ending = Visit(self.site, self.voices, line, line, entrance, SimulatedDoor(), lambda step: None).enter()
        before, after = self.voices.verdicts
        return Result(ending is Ending.ADMITTED, before.outcome is Outcome.ACCEPT, after.reason is Reason.HEARD_BEFORE)

    def trial(self, person_id: str, samples: np.ndarray, digits: str) -> Result:
        """A visit that leaves no trace, so that no lockout or memory of it hinders the next."""
        with self.undone():
            return self.visit(person_id, samples, digits)

    @contextmanager
    def undone(self) -> Iterator[None]:
        with suppress(_Undo), self.site.store.transaction():
            yield
            raise _Undo

    def forgive(self, person_id: str) -> None:
        self.site.store.lockouts.clear(person_id, *Scope)
        self.site.store.lockouts.clear(Entrance().door, *Scope)


def share(count: int, total: int) -> str:
    return f"{count} ({100 * count / total:.1f}%)"


class _Undo(Exception):
    pass


class _WatchedVoices(Voices):
    verdicts: tuple[Verdict, Verdict]  # the latest, before and after the screening for audio heard before

    def screen(self, person_id: str, take: Take, verdict: Verdict) -> Verdict:
        self.verdicts = verdict, super().screen(person_id, take, verdict)
        return self.verdicts[1]


class _Visitor:
    """A line, and the source of its own challenge."""

    played = False

    def __init__(self, channel: Channel, keypad: str, samples: np.ndarray, digits: str) -> None:
        self.channel, self._digits = channel, digits
        self._moves = deque([*map(Key, keypad + "#"), samples.astype(np.float32)])

    def say(self, say: object) -> None:
        pass

    def listen(self) -> Iterator[object]:
        yield self.await_key(0)

    def await_key(self, seconds: float) -> object:
        return self._moves.popleft() if self._moves else HungUp()

    def for_entry(self) -> str:
        return self._digits
