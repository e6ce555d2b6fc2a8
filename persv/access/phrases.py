"""Everything that the dialogue can say. The words and their audio are in `prompts/`, under these names."""

from enum import StrEnum

from persv.verdict import Reason


class Phrase(StrEnum):
    WELCOME = "welcome"
    SAY_NAME_AND_DIGITS = "say-name-and-digits"
    SAY_DIGITS = "say-digits"
    NOT_HEARD = "not-heard"
    ADMITTED = "admitted"
    HEAR_MORE = "hear-more"
    NOT_ACCEPTED = "not-accepted"
    REFUSED = "refused"
    TIMED_OUT = "timed-out"
    FAILED = "failed"

    KEY_NUMBER = "key-number"
    KEY_CODE = "key-code"
    KEY_PIN = "key-pin"
    DOOR_FAILED = "door-failed"

    TOO_QUIET = "too-quiet"
    TOO_NOISY = "too-noisy"
    TOO_LOUD = "too-loud"
    TOO_SHORT = "too-short"
    NO_NAME = "no-name"

    CONSENT = "consent"
    DECLINED = "declined"
    ENROLMENT_STARTS = "enrolment-starts"
    NEXT_ITEM = "next-item"
    WRONG_DIGITS = "wrong-digits"
    OTHER_VOICE = "other-voice"
    ENROLLED = "enrolled"
    NOT_ENROLLED = "not-enrolled"


class Label(StrEnum):
    """Words that the kiosk shows and never speaks."""

    IDLE_TITLE = "idle-title"
    IDLE_KEYS = "idle-keys"
    CODE_KEYS = "code-keys"
    ENTRY_KEYS = "entry-keys"
    NUMBER_KEYS = "number-keys"
    ENROLMENT_KEYS = "enrolment-keys"
    SPEAK_NOW = "speak-now"
    TRY = "try"
    ITEM = "item"
    OF = "of"


ADVICE = {
    Reason.SILENT: Phrase.TOO_QUIET,
    Reason.NOISY: Phrase.TOO_NOISY,
    Reason.CLIPPED: Phrase.TOO_LOUD,
    Reason.TOO_SHORT: Phrase.TOO_SHORT,
    Reason.NO_NAME: Phrase.NO_NAME,
}
