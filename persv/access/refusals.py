"""Why a door stayed shut, other than what the engine made of the voice. Only the operator is ever told."""

from enum import StrEnum


class Refusal(StrEnum):
    # The visitor has not shown who they are
    NOT_ENROLLED = "not-enrolled"
    LOCKED_OUT = "locked-out"
    DOOR_PAUSED = "door-paused"
    WRONG_CODE = "wrong-code"
    EXPIRED_CODE = "expired-code"
    WRONG_PIN = "wrong-pin"
    NO_PIN = "no-pin"

    # They have, and no rule lets them in
    REMOVED = "removed"
    LOCKDOWN = "lockdown"
    SUSPENDED = "suspended"
    NOT_STARTED = "not-started"
    EXPIRED = "expired"
    OTHER_DOOR = "other-door"
    OUT_OF_HOURS = "out-of-hours"
    HOLIDAY = "holiday"
    CLOCK = "clock"
