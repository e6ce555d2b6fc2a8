"""The one dialogue, for entry and enrolment, on every kind of line.

A flow is a generator that yields actions and is sent the events that answer them, so it reads as the conversation
goes. `Dialogue` turns it into a state machine.
"""

from collections.abc import Generator
from string import digits as DIGITS
from typing import Any, TypeVar

from persv.access.attempts import Attempt
from persv.access.challenges import ENROLMENT_ITEMS, Challenges
from persv.access.messages import (
    AGREE_KEY,
    ANSWERS,
    DECLINE_KEY,
    ENTER_KEY,
    REPEAT_KEY,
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
from persv.access.people import MAX_KEYPAD_LENGTH, Enrolee
from persv.access.phrases import ADVICE, Phrase
from persv.settings import DialogueSettings
from persv.verdict import Channel

T = TypeVar("T")
Flow = Generator[Action, Any, T]

MAX_NUMBERS_PER_TRY = 3
FAREWELLS = {
    Ending.ADMITTED: Phrase.ADMITTED,
    Ending.REFUSED: Phrase.REFUSED,
    Ending.ENROLLED: Phrase.ENROLLED,
    Ending.NOT_ENROLLED: Phrase.NOT_ENROLLED,
    Ending.DECLINED: Phrase.DECLINED,
    Ending.TIMED_OUT: Phrase.TIMED_OUT,
}


class Dialogue:
    """Each call gives actions to carry out in order. The last of them waits for an event, or is `End`."""

    def __init__(self, flow: Flow[Ending]) -> None:
        self._flow = flow
        self._awaited: tuple[type[Event], ...] = ()

    def start(self) -> list[Action]:
        return self._advance(None)

    def handle(self, event: Event) -> list[Action]:
        """An event that comes out of turn, or after the end, changes nothing."""
        if self._awaited and isinstance(event, HungUp):
            self._awaited = ()
            return [End(Ending.HUNG_UP)]
        return self._advance(event) if isinstance(event, self._awaited) else []

    def _advance(self, event: Event | None) -> list[Action]:
        self._awaited = ()
        actions = []
        try:
            actions.append(self._flow.send(event))
            while type(actions[-1]) not in ANSWERS:
                actions.append(next(self._flow))
        except StopIteration as stop:
            ending = stop.value
        except _NoAnswer:
            ending = Ending.TIMED_OUT
        else:
            self._awaited = ANSWERS[type(actions[-1])]
            return actions
        return [*actions, Say(FAREWELLS[ending]), End(ending)]


def entry(limits: DialogueSettings, challenges: Challenges, channel: Channel) -> Flow[Ending]:
    if channel is Channel.PHONE:  # a kiosk shows its keys on the screen
        yield Say(Phrase.WELCOME)
    keypad = None
    for turn in range(1, limits.tries + 1):
        digits = challenges.for_entry()
        for _ in range(MAX_NUMBERS_PER_TRY + 1):
            # The digits stay, or keying would be a way to shop for those of a recording.
            listen = Listen(digits, keypad is None, turn, limits.tries)
            answer: Spoke | Key = yield from _ask(_request(listen), listen, limits, keys=DIGITS)
            if isinstance(answer, Spoke):
                break
            keypad = yield from _keypad_number(answer.key)
        else:
            return Ending.TIMED_OUT
        verified: Verified = yield Verify(answer.take, keypad)
        attempt = Attempt(digits, keypad is not None, verified.person_id, verified.verdict)
        yield Record(attempt)
        if attempt.admitted:
            assert attempt.person_id is not None
            yield Unlock(attempt.person_id)
            return Ending.ADMITTED
        # A close call, a wrong voice, wrong digits and an unknown claim all sound alike: a stranger learns nothing.
        not_admitted = Phrase.HEAR_MORE if turn < limits.tries else Phrase.NOT_ACCEPTED
        yield Say(ADVICE.get(attempt.verdict.reason, not_admitted))
    return Ending.REFUSED


def enrolment(limits: DialogueSettings, challenges: Challenges, enrolee: Enrolee) -> Flow[Ending]:
    consent = yield from _ask(Say(Phrase.CONSENT), AwaitKey(), limits, keys=AGREE_KEY + DECLINE_KEY)
    if consent.key != AGREE_KEY:
        return Ending.DECLINED
    yield Say(Phrase.ENROLMENT_STARTS)
    kept: dict[int, str] = {}  # the digits of each good take
    retakes = 0
    going_well = False
    while retakes <= limits.retakes:
        digits = challenges.for_enrolment(list(kept.values()))
        listen = Listen(digits, enrolee.named, len(kept) + 1, ENROLMENT_ITEMS)
        request = Say(Phrase.NEXT_ITEM, digits) if going_well else _request(listen)
        spoke: Spoke = yield from _ask(request, listen, limits)
        going_well = spoke.problem is None
        if spoke.problem is not None:
            retakes += 1
            yield Say(ADVICE.get(spoke.problem, Phrase.WRONG_DIGITS))
            continue
        kept[spoke.take] = digits
        if len(kept) == ENROLMENT_ITEMS:
            compared: Compared = yield Compare(tuple(kept))
            if not compared.odd_takes:
                yield Enrol(enrolee, tuple(kept))
                return Ending.ENROLLED
            kept = {take: kept[take] for take in kept if take not in compared.odd_takes}
            retakes += len(compared.odd_takes)
            going_well = False
            if retakes <= limits.retakes:
                yield Say(Phrase.OTHER_VOICE)
    return Ending.NOT_ENROLLED


class _NoAnswer(Exception):
    pass


def _request(listen: Listen) -> Say:
    return Say(Phrase.SAY_NAME_AND_DIGITS if listen.named else Phrase.SAY_DIGITS, listen.digits)


def _ask(request: Say, question: Listen | AwaitKey, limits: DialogueSettings, keys: str = "") -> Flow[Any]:
    """Ask until the answer is speech or one of `keys`. Any other key asks for a repeat."""
    silences = repeats = 0
    while True:
        yield request
        event: Spoke | Key | Silence = yield question
        if isinstance(event, Silence):
            silences += 1
            if silences == limits.silences:
                raise _NoAnswer
            yield Say(Phrase.NOT_HEARD)
        elif isinstance(event, Spoke) or event.key in keys:
            return event
        else:
            repeats += 1
            if repeats > limits.repeats:
                raise _NoAnswer


def _keypad_number(keyed: str) -> Flow[str | None]:
    """The rest of a number, up to hash or a time-out. None if star cancels it."""
    while True:
        event: Key | Silence = yield AwaitKey(keyed)
        if isinstance(event, Silence) or event.key == ENTER_KEY or len(keyed) > MAX_KEYPAD_LENGTH:
            return keyed
        if event.key == REPEAT_KEY:
            return None
        keyed += event.key
