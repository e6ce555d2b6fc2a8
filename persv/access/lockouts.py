"""Growing delays after failures."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

MAX_DOUBLINGS = 20
CLOCK_SLACK = timedelta(minutes=10)  # between the machines of one site


class Scope(StrEnum):
    """Failures count apart in each of these, so that a stranger on the phone cannot lock anyone out of the door."""

    DOOR = "door"  # a person's, at every door
    PHONE = "phone"  # a person's, on every line
    DOOR_PAUSE = "door-pause"  # everyone's, at one door
    PHONE_PAUSE = "phone-pause"  # everyone's, on the lines to one door
    CONSOLE = "console"  # an operator's


PERSONAL_SCOPES = Scope.DOOR, Scope.PHONE


def scopes_of(remote: bool) -> tuple[Scope, Scope]:
    """Where a visitor's failures count: against the person, and against the door."""
    return (Scope.PHONE, Scope.PHONE_PAUSE) if remote else (Scope.DOOR, Scope.DOOR_PAUSE)


@dataclass(frozen=True)
class Strikes:
    scope: Scope
    subject: str  # a person's ID, a door or an operator
    failures: int = 0
    latest_at: datetime | None = None
    locked_until: datetime | None = None

    def locked(self, now: datetime) -> bool:
        """A delay that began in the future was set by a wrong clock, and might otherwise last for years."""
        if self.latest_at is None or self.locked_until is None:
            return False
        return self.latest_at - CLOCK_SLACK <= now < self.locked_until


@dataclass(frozen=True)
class Backoff:
    free_failures: int  # the last of these starts the first delay
    first_delay: timedelta
    longest_delay: timedelta
    memory: timedelta  # failures are forgotten after this long with none

    def after_failure(self, strikes: Strikes, now: datetime) -> Strikes:
        since = strikes.locked_until or strikes.latest_at
        failures = 1 if since and now - since > self.memory else strikes.failures + 1
        doublings = min(failures - self.free_failures, MAX_DOUBLINGS)
        until = now + min(self.first_delay * 2**doublings, self.longest_delay) if doublings >= 0 else None
        return Strikes(strikes.scope, strikes.subject, failures, now, until)
