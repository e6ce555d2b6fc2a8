"""The flow of a visit to a door.

A close call, a wrong voice, code or PIN, an unknown claim, a lockout and a rule that forbids all sound alike, so a
stranger learns nothing.
"""

from dataclasses import dataclass, replace
from string import digits as DIGITS

from persv.access.asking import Flow, Gone, ask, ask_number, request, rest_of_number
from persv.access.attempts import Attempt
from persv.access.challenges import Challenges
from persv.access.credentials import Kind
from persv.access.enrolment import enrolment, offer_code
from persv.access.entrance import Entrance
from persv.access.messages import ENTER_KEY, Decide, Decided, Ending, Key, Listen, Say, Spoke, Unlock, Verified, Verify
from persv.access.people import Enrolee
from persv.access.phrases import ADVICE, Phrase
from persv.settings import DialogueSettings
from persv.verdict import Channel

MAX_KEYINGS_PER_TRY = 3


@dataclass(frozen=True)
class _Spoken:
    """An answer that has not been scored yet."""

    spoke: Spoke
    digits: str
    keypad: str | None


def entry(limits: DialogueSettings, challenges: Challenges, channel: Channel, entrance: Entrance) -> Flow[Ending]:
    if channel is Channel.PHONE:  # a kiosk shows its keys on the screen
        yield Say(Phrase.WELCOME)
    keypad = None
    for turn in range(1, limits.tries + 1):
        listen = Listen(challenges.for_entry(), keypad is None, turn, limits.tries)
        offer, keypad = yield from _offer(listen, keypad, limits, entrance)
        if isinstance(offer, Enrolee):
            return (yield from enrolment(limits, challenges, offer))
        attempt, admitted = yield from _judge(offer, limits, entrance)
        if admitted:
            assert attempt.person_id is not None
            yield Unlock(attempt.person_id)
            return Ending.ADMITTED
        more_may_help = attempt.verdict and turn < limits.tries and not entrance.pin
        refusal = Phrase.HEAR_MORE if more_may_help else Phrase.NOT_ACCEPTED
        yield Say(ADVICE.get(attempt.verdict.reason, refusal) if attempt.verdict else refusal)
    return Ending.REFUSED


def _offer(
    listen: Listen, keypad: str | None, limits: DialogueSettings, entrance: Entrance
) -> Flow[tuple[_Spoken | Attempt | Enrolee, str | None]]:
    """What the visitor says or keys for one try, and the keypad number that they have given by then."""
    for _ in range(MAX_KEYINGS_PER_TRY + 1):
        # The digits stay, or keying would be a way to shop for those of a recording.
        listen = replace(listen, named=keypad is None)
        answer: Spoke | Key = yield from ask(request(listen), listen, limits, keys=DIGITS + ENTER_KEY)
        if isinstance(answer, Spoke):
            return _Spoken(answer, listen.digits, keypad), keypad
        if answer.key != ENTER_KEY:
            keypad = yield from rest_of_number(answer.key, Phrase.KEY_NUMBER)
        elif offer := (yield from offer_code(keypad, _codes_of_use(entrance), limits, may_cancel=True)):
            return offer, keypad
    raise Gone


def _codes_of_use(entrance: Entrance) -> frozenset[Kind]:
    """Where a PIN follows, the duress PIN belongs there: it must not be both halves of the proof."""
    useful = {Kind.PASS: True, Kind.DURESS: not entrance.pin, Kind.ENROLMENT: not entrance.remote}
    return frozenset(kind for kind in useful if useful[kind])


def _judge(offer: _Spoken | Attempt, limits: DialogueSettings, entrance: Entrance) -> Flow[tuple[Attempt, bool]]:
    """A voice is scored while its PIN is being keyed. So nobody waits, and no delay shows that a name is known."""
    asks_pin = entrance.pin and not (isinstance(offer, _Spoken) and offer.spoke.problem in ADVICE)
    if asks_pin:
        yield Say(Phrase.KEY_PIN)
    if isinstance(offer, _Spoken):
        heard: Verified = yield Verify(offer.spoke.take, offer.keypad)
        offer = Attempt(heard.person_id, offer.keypad is not None, offer.digits, heard.verdict, refusal=heard.refusal)
    try:
        pin = (yield from ask_number(Phrase.KEY_PIN, limits, prompted=True)) if asks_pin else None
    except Gone:
        yield Decide(replace(offer, pin=""))  # leaving does not keep an attempt off the record
        raise
    decided: Decided = yield Decide(replace(offer, pin=pin))
    return offer, decided.admitted and offer.recognised
