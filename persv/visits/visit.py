"""One visit: the dialogue's actions carried out on a line, the site's voices, its doorkeeper and a door."""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from persv.access.asking import Flow
from persv.access.challenges import Challenges
from persv.access.dialogue import Dialogue
from persv.access.enrolment import enrolment, enrolment_line
from persv.access.entrance import Entrance
from persv.access.entry import entry
from persv.access.messages import (
    AGREE_KEY,
    Action,
    AwaitKey,
    CheckCode,
    Compare,
    Compared,
    Decide,
    End,
    Ending,
    Enrol,
    Event,
    Listen,
    Say,
    Spoke,
    Unlock,
    Verified,
    Verify,
)
from persv.access.people import Enrolee
from persv.access.phrases import Phrase
from persv.access.refusals import Refusal
from persv.doors import Door, SimulatedDoor
from persv.errors import PersvError
from persv.lines import Line
from persv.site import Site
from persv.verdict import Outcome, Reason, Verdict
from persv.visits.doorkeeper import Doorkeeper
from persv.visits.listening import listen
from persv.voices import Take, Voices

Observer = Callable[[Action | Event], None]

log = logging.getLogger(__name__)


class DoorFailure(PersvError):
    """The visitor was admitted, and the door did not answer."""


class Visit:
    """`observe` is shown every action before it is carried out, and every event: enough for a screen or transcript."""

    def __init__(
        self,
        site: Site,
        voices: Voices,
        line: Line,
        challenges: Challenges,
        entrance: Entrance,
        door: Door,
        observe: Observer,
    ) -> None:
        self._settings = site.settings
        self._store = site.store
        self._voices = voices
        self._line = line
        self._challenges = challenges
        self._entrance = entrance
        self._doorkeeper = Doorkeeper(site, entrance, line.channel, line.played)
        self._door = SimulatedDoor() if line.played else door  # a played call knows its challenges beforehand
        self._observe = observe
        self._takes: list[Take] = []
        self._tries: list[Verified] = []
        self._last_try_was_spoken = False

    def enter(self) -> Ending:
        ending = self._run(entry(self._settings.dialogue, self._challenges, self._line.channel, self._entrance))
        refreshes = self._settings.engine.refresh and not self._line.played
        if ending is Ending.ADMITTED and self._last_try_was_spoken and refreshes:
            self._refresh()
        return ending

    def enrol(self, enrolee: Enrolee) -> Ending:
        self._store.enrolments.check_may_add(enrolee.person_id, enrolee.replace)
        return self._run(enrolment(self._settings.dialogue, self._challenges, enrolee))

    def enrol_with_code(self) -> Ending:
        return self._run(enrolment_line(self._settings.dialogue, self._challenges))

    def _run(self, flow: Flow[Ending]) -> Ending:
        """An error drops the actions that remain, so the door stays shut."""
        dialogue = Dialogue(flow)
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
        except PersvError as error:
            apology = Say(Phrase.DOOR_FAILED if isinstance(error, DoorFailure) else Phrase.FAILED)
            self._observe(apology)
            with suppress(PersvError):  # the line may be what failed
                self._line.say(apology)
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
                self._tries.append(self._verify(self._takes[take], keypad))
                return self._tries[-1]
            case CheckCode():
                return self._doorkeeper.check_code(action)
            case Decide(attempt):
                self._last_try_was_spoken = attempt.verdict is not None
                return self._doorkeeper.decide(attempt)
            case Unlock(person_id):
                self._unlock(person_id)
            case Compare(takes):
                odd = self._voices.odd_takes([self._takes[take] for take in takes])
                return Compared(frozenset(takes[index] for index in odd))
            case Enrol(enrolee, takes):
                where = "in a played call" if self._line.played else f"on the {self._line.channel} line"
                self._voices.enrol(
                    enrolee, [self._takes[take] for take in takes], f"Pressed {AGREE_KEY} to agree, {where}"
                )
        return None

    def _listen(self, action: Listen) -> Event:
        read = partial(self._voices.read, digits=action.digits, named=action.named)
        heard = listen(self._line, self._settings.dialogue, read)
        if not isinstance(heard, Take):
            return heard
        self._takes.append(heard)
        return Spoke(len(self._takes) - 1, heard.reading.problem)

    def _verify(self, take: Take, keypad: str | None) -> Verified:
        """A claim that is not scored gets the verdict that a wrong voice would."""
        unscored = Verdict(take.reading.problem or Reason.OTHER_VOICE)
        if keypad is None:
            person_id = self._voices.identify(take)
        elif (person := self._store.people.with_keypad(keypad)) and not person.enrolled:
            return Verified(person.id, unscored, Refusal.NOT_ENROLLED)
        else:
            person_id = person.id if person else None
        if person_id is None:
            return Verified(None, unscored)
        # Speech that is unusable whoever claims it can open nothing, so it does not count toward a lockout.
        if unscored.outcome is not Outcome.UNUSABLE and (refusal := self._doorkeeper.count(person_id, by_voice=True)):
            return Verified(person_id, unscored, refusal)
        earlier = [each.verdict if each.person_id == person_id else None for each in self._tries]
        verdict = self._voices.verify(person_id, take, self._line.channel, earlier)
        return Verified(person_id, self._voices.screen(person_id, take, verdict))

    def _unlock(self, person_id: str) -> None:
        try:
            self._door.unlock(self._settings.doors[self._entrance.door].unlock_seconds)
        except PersvError as error:
            self._doorkeeper.door_failed(person_id, str(error))
            raise DoorFailure(str(error)) from error

    def _refresh(self) -> None:
        """With the take that was admitted. The door is open and the visitor has been told, so a failure is no fault."""
        person_id = self._tries[-1].person_id
        assert person_id is not None
        try:
            self._voices.refresh(person_id, self._takes[-1], self._line.channel)
        except PersvError as error:
            log.warning("the voiceprint of %s was not refreshed: %s", person_id, error)
