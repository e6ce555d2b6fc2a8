"""What the engine makes of an attempt. Only the access rules turn a verdict into an open door."""

from dataclasses import dataclass, field
from enum import StrEnum


class Channel(StrEnum):
    DOOR = "door"
    PHONE = "phone"


class Outcome(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    UNUSABLE = "unusable"


class Reason(StrEnum):
    MATCH = "match"
    OTHER_VOICE = "other-voice"
    WRONG_WORDS = "wrong-words"
    HEARD_BEFORE = "heard-before"
    SILENT = "silent"
    NOISY = "noisy"
    CLIPPED = "clipped"
    TOO_SHORT = "too-short"
    NO_NAME = "no-name"

    @property
    def outcome(self) -> Outcome:
        if self is Reason.MATCH:
            return Outcome.ACCEPT
        rejections = Reason.OTHER_VOICE, Reason.WRONG_WORDS, Reason.HEARD_BEFORE
        return Outcome.REJECT if self in rejections else Outcome.UNUSABLE


@dataclass(frozen=True)
class Verdict:
    reason: Reason
    score: float | None = None  # of the voice alone, whatever the word gate says
    threshold: float | None = None
    subsystems: dict[str, float] = field(default_factory=dict, compare=False, repr=False)  # the scores that were fused

    @property
    def outcome(self) -> Outcome:
        return self.reason.outcome
