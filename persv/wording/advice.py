"""What an operator can do about a refusal or an alarm."""

from persv.access.records import Record, Topic
from persv.access.refusals import Refusal
from persv.verdict import Reason

CLOSE = 2.0  # points of score short of the threshold; it only chooses the wording

_MICROPHONE = "If it happens to many people, check the microphone with `persv doctor`."
_REFUSALS: dict[str, str] = {
    Reason.WRONG_WORDS: "Most often a slip of the tongue. If it is repeated, someone may be playing a recording.",
    Reason.HEARD_BEFORE: "Someone has a recording of them. Tell them, and consider asking for a PIN at this door.",
    Reason.SILENT: f"They should speak once the digits are given. {_MICROPHONE}",
    Reason.NOISY: "If the place is often loud, shield the microphone, or give them a pass code.",
    Reason.CLIPPED: _MICROPHONE,
    Reason.TOO_SHORT: "They should say every digit, with no long pause.",
    Reason.NO_NAME: "They should say their name and then the digits, or first key their number.",
    Refusal.NOT_ENROLLED: "Give them an enrolment code, or a pass code if they would rather not enrol.",
    Refusal.LOCKED_OUT: "It ends by itself. If you are sure that it is them, release them.",
    Refusal.DOOR_PAUSED: "It ends by itself, and pass codes still work. If the door is safe, release it.",
    Refusal.WRONG_CODE: "No code can be read back. If they have forgotten theirs, give them a new one.",
    Refusal.EXPIRED_CODE: "If they should still have one, give them a new one.",
    Refusal.WRONG_PIN: "If they have forgotten it, give them a new PIN. If it was not them, someone has their voice.",
    Refusal.NO_PIN: "Give them a PIN.",
    Refusal.LOCKDOWN: "Lift the lockdown when it is safe, or unlock the door for them by hand.",
    Refusal.SUSPENDED: "If they should get in again, reinstate them.",
    Refusal.NOT_STARTED: "If they should get in already, change the date on which their access starts.",
    Refusal.EXPIRED: "If they should still get in, change the date on which their access ends.",
    Refusal.OTHER_DOOR: "If they should, put them in a group that has this door, or add the door to one of theirs.",
    Refusal.OUT_OF_HOURS: "If they should get in then, change their group or its schedule. For once, unlock by hand.",
    Refusal.HOLIDAY: "If they should get in on holidays, add hours for Hol to their group's schedule.",
    Refusal.CLOCK: "Set the machine's clock. If it is right already, run `persv clock accept`.",
}
_ALARMS: dict[str, str] = {
    Topic.DURESS: "They may be under threat, and the door has told nobody. Follow your site's emergency plan, and do "
    "not call them or give the alarm away.",
    Topic.LOCKOUT: "Ask whether it was them. If so, release them. If not, someone is trying to get in as them.",
    Topic.DOOR_PAUSED: "Someone may be trying name after name, or the microphone is failing. Look at the door.",
    Topic.DOOR_FAILED: "Go and see that the door is locked. Then check its relay and wiring with `persv doctor`.",
    Topic.KIOSK_FAILED: "Nobody can get in there by voice. Check the kiosk's cables, and run `persv doctor` on it.",
    Topic.LOCKDOWN: "Nobody is admitted until an operator lifts it. Ask whoever started it before you do.",
    Topic.TRAIL_DAMAGED: "Check the audit trail, and find out who can write to the site's database.",
}


def advise(record: Record) -> str:
    """Empty if there is nothing to do."""
    if record.kind != Topic.ATTEMPT:
        return _ALARMS.get(record.kind, "")
    if record.person_id is None and record.reason in (Reason.OTHER_VOICE, Refusal.WRONG_CODE):
        if record.keyed:
            return "A wrong number, or a stranger. If it was one of your people, remind them of their keypad number."
        return "A stranger, or a name said otherwise than at enrolment. Your people can key their number instead."
    if record.reason == Reason.OTHER_VOICE and record.score is not None and record.threshold is not None:
        if record.threshold - record.score < CLOSE:
            return (
                "It was close. If it keeps happening to them, let them enrol again here. For a cold, give a pass code."
            )
        return "It was not close, so ask whether it was them. If it was, let them enrol again, or give a pass code."
    return _REFUSALS.get(record.reason or "", "")
