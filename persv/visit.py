"""One visit: the dialogue's actions carried out on a line, the site's voices, its store and a door."""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress

import numpy as np

from persv.access.challenges import Challenges
from persv.access.dialogue import Dialogue, enrolment, entry
from persv.access.messages import (
    AGREE_KEY,
    Action,
    AwaitKey,
    Compare,
    Compared,
    End,
    Ending,
    Enrol,
    Event,
    HungUp,
    Key,
    Listen,
    Record,
    Say,
    Silence,
    Spoke,
    Unlock,
    Verified,
    Verify,
)
from persv.access.people import Enrolee
from persv.access.phrases import Phrase
from persv.arrays import Floats
from persv.audio.endpointing import Endpointer
from persv.doors import Door, SimulatedDoor
from persv.errors import PersvError
from persv.lines import Line
from persv.site import Site
from persv.voices import Take, Voices

Observer = Callable[[Action | Event], None]

log = logging.getLogger(__name__)


class Visit:
    """`observe` is shown every action before it is carried out, and every event: enough for a screen or transcript."""

    def __init__(
        self, site: Site, voices: Voices, line: Line, challenges: Challenges, door: Door, observe: Observer
    ) -> None:
        self._settings = site.settings
        self._store = site.store
        self._voices = voices
        self._line = line
        self._challenges = challenges
        self._door = SimulatedDoor() if line.played else door  # a played call knows its challenges beforehand
        self._observe = observe
        self._takes: list[Take] = []
        self._tries: list[Verified] = []

    def enter(self) -> Ending:
        ending = self._run(Dialogue(entry(self._settings.dialogue, self._challenges, self._line.channel)))
        if ending is Ending.ADMITTED and self._settings.engine.refresh and not self._line.played:
            self._refresh()
        return ending

    def enrol(self, enrolee: Enrolee) -> Ending:
        self._store.check_may_enrol(enrolee.person_id, enrolee.replace)
        return self._run(Dialogue(enrolment(self._settings.dialogue, self._challenges, enrolee)))

    def _run(self, dialogue: Dialogue) -> Ending:
        """An error drops the actions that remain, so the door stays shut."""
        actions = deque(dialogue.start())
        try:
            while True:
                action = actions.popleft()
                self._observe(action)
                if isinstance(action, End):
                    return action.ending
                if event := self._carry_out(action):
                    self._observe(event)
                    actions.extend(dialogue.handle(event))
        except PersvError:
            self._observe(Say(Phrase.FAILED))
            with suppress(PersvError):  # the line may be what failed
                self._line.say(Say(Phrase.FAILED))
            raise

    def _carry_out(self, action: Action) -> Event | None:
        match action:
            case Say():
                self._line.say(action)
            case Listen():
                return self._listen(action)
            case AwaitKey():
                return self._line.await_key(self._settings.dialogue.wait_seconds)
            case Verify(take, keypad):
                return self._verify(self._takes[take], keypad)
            case Compare(takes):
                odd = self._voices.odd_takes([self._takes[take] for take in takes])
                return Compared(frozenset(takes[index] for index in odd))
            case Record(attempt):
                self._store.record_attempt(attempt, self._line.channel, self._line.played)
            case Unlock():
                self._door.unlock(self._settings.door.unlock_seconds)
            case Enrol(enrolee, takes):
                where = "in a played call" if self._line.played else f"on the {self._line.channel} line"
                consent = f"Pressed {AGREE_KEY} to agree, {where}"
                self._voices.enrol(enrolee.person_id, [self._takes[take] for take in takes], consent, enrolee.replace)
        return None

    def _listen(self, listen: Listen) -> Event:
        latest: Take | None = None

        def read(samples: Floats) -> Take:
            """An answer that was found complete has been read already."""
            nonlocal latest
            if latest is None or not np.array_equal(samples, latest.samples):
                latest = self._voices.read(samples, listen.digits, listen.named)
            return latest

        def is_complete(samples: Floats) -> bool:
            return read(samples).reading.complete

        limits = self._settings.dialogue
        endpointer = Endpointer(limits.wait_seconds, limits.pause_seconds, is_complete)
        with closing(self._line.listen()) as incoming:
            for item in incoming:
                if isinstance(item, Key | HungUp):
                    return item
                if endpointer.feed(item):
                    break
        samples = endpointer.utterance()
        if samples is None:
            return Silence()
        self._takes.append(read(samples))
        return Spoke(len(self._takes) - 1, self._takes[-1].reading.problem)

    def _verify(self, take: Take, keypad: str | None) -> Verified:
        if keypad is None:
            person_id = self._voices.identify(take)
        else:
            person = self._store.person_with_keypad(keypad)
            person_id = person.id if person and person.enrolled else None
        earlier = [each.verdict if each.person_id == person_id else None for each in self._tries]
        self._tries.append(Verified(person_id, self._voices.verify(person_id, take, self._line.channel, earlier)))
        return self._tries[-1]

    def _refresh(self) -> None:
        """With the take that was admitted. The door is open and the visitor has been told, so a failure is no fault."""
        person_id = self._tries[-1].person_id
        assert person_id is not None
        try:
            self._voices.refresh(person_id, self._takes[-1], self._line.channel)
        except PersvError as error:
            log.warning("the voiceprint of %s was not refreshed: %s", person_id, error)
