"""What the audit trail holds."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Topic(StrEnum):
    """The `kind` of a record."""

    ATTEMPT = "attempt"
    UNLOCKED = "unlocked"  # by an operator
    ENROLLED = "enrolled"
    PERSON = "person"
    CREDENTIAL = "credential"
    RULES = "rules"
    RELEASED = "released"
    ACKNOWLEDGED = "acknowledged"  # alarms, by an operator
    LOCKDOWN_LIFTED = "lockdown-lifted"
    OPERATOR = "operator"
    SIGN_IN = "sign-in"
    EXPORT = "export"
    BACKUP = "backup"
    RESTORE = "restore"
    MOVED = "moved"
    RETENTION = "retention"
    CLOCK = "clock"

    DURESS = "duress"
    LOCKOUT = "lockout"
    DOOR_PAUSED = "door-paused"
    DOOR_FAILED = "door-failed"
    KIOSK_FAILED = "kiosk-failed"
    LOCKDOWN = "lockdown"
    TRAIL_DAMAGED = "trail-damaged"


ALARMS = (
    Topic.DURESS,
    Topic.LOCKOUT,
    Topic.DOOR_PAUSED,
    Topic.DOOR_FAILED,
    Topic.KIOSK_FAILED,
    Topic.LOCKDOWN,
    Topic.TRAIL_DAMAGED,
)


@dataclass(frozen=True)
class Entry:
    """Something that happened. It outlives the person, so it holds their ID and never their name or a secret."""

    kind: str  # a Topic
    operator: str | None = None
    person_id: str | None = None
    door: str | None = None
    detail: str | None = None
    admitted: bool = False  # whether the door was to open
    # Of an attempt
    channel: str | None = None
    played: bool = False
    keyed: bool = False
    digits: str | None = None  # None if a code was offered in place of the voice
    reason: str | None = None  # a Reason, a Refusal, or the Kind of code that was right
    score: float | None = None
    threshold: float | None = None


@dataclass(frozen=True, kw_only=True)
class Record(Entry):
    id: int
    at: datetime
    seal: str

    @property
    def alarm(self) -> bool:
        return self.kind in ALARMS

    def as_json(self) -> dict[str, object]:
        first = {"id": self.id, "at": None}
        return first | vars(self) | {"at": self.at.isoformat(timespec="microseconds"), "alarm": self.alarm}
