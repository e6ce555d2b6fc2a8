"""The flow of a visit to a door.

A close call, a wrong voice, code or PIN, an unknown claim, a lockout and a rule that forbids all sound alike, so a
stranger learns nothing.
"""

from dataclasses import replace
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


def entry(limits: DialogueSettings, challenges: Challenges, channel: Channel, entrance: Entrance) -> Flow[Ending]:
    if channel is Channel.PHONE:  # a kiosk shows its keys on the screen
        yield Say(Phrase.WELCOME)
    keypad = None
    for turn in range(1, limits.tries + 1):
        listen = Listen(challenges.for_entry(), keypad is None, turn, limits.tries)
        offer, keypad = yield from _offer(listen, keypad, limits, entrance)
        if isinstance(offer, Enrolee):
            return (yield from enrolment(limits, challenges, offer))
        if (yield from _admitted(offer, limits, entrance)):
            assert offer.person_id is not None
            yield Unlock(offer.person_id)
            return Ending.ADMITTED
        more = Phrase.HEAR_MORE if offer.verdict and turn < limits.tries and not entrance.pin else Phrase.NOT_ACCEPTED
        yield Say(ADVICE.get(offer.verdict.reason, more) if offer.verdict else more)
    return Ending.REFUSED


def _offer(
    listen: Listen, keypad: str | None, limits: DialogueSettings, entrance: Entrance
) -> Flow[tuple[Attempt | Enrolee, str | None]]:
    """What the visitor says or keys for one try, and the keypad number that they have given by then."""
    for _ in range(MAX_KEYINGS_PER_TRY + 1):
        # The digits stay, or keying would be a way to shop for those of a recording.
        listen = replace(listen, named=keypad is None)
        answer: Spoke | Key = yield from ask(request(listen), listen, limits, keys=DIGITS + ENTER_KEY)
        if isinstance(answer, Spoke):
            heard: Verified = yield Verify(answer.take, keypad)
            attempt = Attempt(heard.person_id, not listen.named, listen.digits, heard.verdict, refusal=heard.refusal)
            return attempt, keypad
        if answer.key != ENTER_KEY:
            keypad = yield from rest_of_number(answer.key, Phrase.KEY_NUMBER)
        elif offer := (yield from offer_code(keypad, _codes_of_use(entrance), limits, may_cancel=True)):
            return offer, keypad
    raise Gone


def _codes_of_use(entrance: Entrance) -> frozenset[Kind]:
    """Where a PIN follows, the duress PIN belongs there: it must not be both halves of the proof."""
    useful = {Kind.PASS: True, Kind.DURESS: not entrance.pin, Kind.ENROLMENT: not entrance.remote}
    return frozenset(kind for kind in useful if useful[kind])


def _admitted(attempt: Attempt, limits: DialogueSettings, entrance: Entrance) -> Flow[bool]:
    if entrance.pin and not attempt.unusable:
        try:
            attempt = replace(attempt, pin=(yield from ask_number(Phrase.KEY_PIN, limits)))
        except Gone:
            yield Decide(replace(attempt, pin=""))  # leaving does not keep an attempt off the record
            raise
    decided: Decided = yield Decide(attempt)
    return decided.admitted and attempt.recognised
