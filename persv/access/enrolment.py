"""The flows of an enrolment: led by an operator, or by a code that an operator gave out."""

from persv.access.asking import Flow, ask, ask_number, request
from persv.access.attempts import Attempt
from persv.access.challenges import ENROLMENT_ITEMS, Challenges
from persv.access.credentials import Kind
from persv.access.messages import (
    AGREE_KEY,
    DECLINE_KEY,
    AwaitKey,
    CheckCode,
    CodeChecked,
    Compare,
    Compared,
    Decide,
    Ending,
    Enrol,
    Listen,
    Say,
    Spoke,
)
from persv.access.people import Enrolee
from persv.access.phrases import ADVICE, Phrase
from persv.settings import DialogueSettings


def enrolment_line(limits: DialogueSettings, challenges: Challenges) -> Flow[Ending]:
    for _ in range(limits.tries):
        offer = yield from offer_code(None, frozenset({Kind.ENROLMENT}), limits)
        if isinstance(offer, Enrolee):
            return (yield from enrolment(limits, challenges, offer))
        assert offer is not None
        yield Decide(offer)
        yield Say(Phrase.NOT_ACCEPTED)
    return Ending.NOT_ENROLLED


def offer_code(
    keypad: str | None, kinds: frozenset[Kind], limits: DialogueSettings, may_cancel: bool = False
) -> Flow[Attempt | Enrolee | None]:
    """Ask for a keypad number, unless it is known, and a code. None if the visitor cancels."""
    keypad = keypad or (yield from ask_number(Phrase.KEY_NUMBER, limits, may_cancel))
    code = keypad and (yield from ask_number(Phrase.KEY_CODE, limits, may_cancel))
    if not (keypad and code):
        return None
    checked: CodeChecked = yield CheckCode(keypad, code, kinds)
    if checked.person_id and checked.kind is Kind.ENROLMENT and checked.kind in kinds and not checked.refusal:
        # Enrolling voids a person's code, so one that is still valid was issued to replace what they have.
        return Enrolee(checked.person_id, replace=True, code=code)
    return Attempt(checked.person_id, keyed=True, code=checked.kind, refusal=checked.refusal)


def enrolment(limits: DialogueSettings, challenges: Challenges, enrolee: Enrolee) -> Flow[Ending]:
    consent = yield from ask(Say(Phrase.CONSENT), AwaitKey(), limits, keys=AGREE_KEY + DECLINE_KEY)
    if consent.key != AGREE_KEY:
        return Ending.DECLINED
    yield Say(Phrase.ENROLMENT_STARTS)
    kept: dict[int, str] = {}  # the digits of each good take
    retakes = 0
    going_well = False
    while retakes <= limits.retakes:
        digits = challenges.for_enrolment(list(kept.values()))
        listen = Listen(digits, enrolee.named, len(kept) + 1, ENROLMENT_ITEMS)
        prompt = Say(Phrase.NEXT_ITEM, digits) if going_well else request(listen)
        spoke: Spoke = yield from ask(prompt, listen, limits)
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
