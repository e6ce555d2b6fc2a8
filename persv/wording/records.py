"""Audit records, people and groups in words, for the operator."""

from persv.access.credentials import Kind
from persv.access.people import Person
from persv.access.records import Record, Topic
from persv.access.refusals import Refusal
from persv.access.rules import Group
from persv.verdict import Reason
from persv.wording.verdicts import EXPLANATIONS

REFUSALS: dict[str, str] = {
    Refusal.NOT_ENROLLED: "they have not enrolled",
    Refusal.LOCKED_OUT: "locked out after repeated failures",
    Refusal.DOOR_PAUSED: "the door is paused after many failures",
    Refusal.WRONG_CODE: "wrong code",
    Refusal.EXPIRED_CODE: "the code or PIN has expired",
    Refusal.WRONG_PIN: "wrong PIN, or none keyed",
    Refusal.NO_PIN: "a PIN is needed here, and they have not been given one",
    Refusal.REMOVED: "removed during the visit",
    Refusal.LOCKDOWN: "the site is in lockdown",
    Refusal.SUSPENDED: "suspended",
    Refusal.NOT_STARTED: "their access has not started",
    Refusal.EXPIRED: "their access has ended",
    Refusal.OTHER_DOOR: "none of their groups may use this door",
    Refusal.OUT_OF_HOURS: "outside their hours",
    Refusal.HOLIDAY: "closed for a holiday",
    Refusal.CLOCK: "the clock has gone back, so times cannot be checked; see `persv doctor`",
}
_REASONS = (
    REFUSALS
    | {str(reason): text for reason, text in EXPLANATIONS.items()}
    | {Kind.PASS: "a code in place of the voice"}
)


def explain(record: Record) -> str:
    if record.kind != Topic.ATTEMPT:
        return record.detail or ""
    if record.person_id is None and record.reason in (Reason.OTHER_VOICE, Refusal.WRONG_CODE):
        return "the number is nobody's" if record.keyed else "the name is not that of anyone enrolled"
    return _REASONS.get(record.reason or "", record.reason or "")


def record_as_json(record: Record) -> dict[str, object]:
    return record.as_json() | {"explanation": explain(record)}


def outcome(record: Record) -> str:
    """One word for what happened."""
    return record.kind if record.kind != Topic.ATTEMPT else "admitted" if record.admitted else "refused"


def enrolment_words(person: Person) -> str:
    if not person.enrolled:
        return "no"
    return "name and digits" if person.spoken_name else "digits only"


def group_words(group: Group) -> tuple[str, str]:
    """Where, and when."""
    return "every door" if group.doors is None else ", ".join(group.doors) or "no door", group.schedule or "any time"
