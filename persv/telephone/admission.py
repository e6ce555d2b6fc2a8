"""Which calls are answered, and what each of them reaches."""

import threading
from collections.abc import Collection
from dataclasses import dataclass

from persv.access.entrance import Entrance
from persv.errors import PersvError
from persv.settings.telephone import TelephoneSettings


class Refused(Exception):
    """The message says why, for the log."""


@dataclass(frozen=True)
class Route:
    entrance: Entrance
    enrols: bool
    seconds: float


class Routes:
    def __init__(self, settings: TelephoneSettings, doors: Collection[str]) -> None:
        self._settings = settings
        self._first_door = next(iter(doors))
        dialled = list(settings.numbers.values()) or [self._first_door]
        self.doors = {*dialled, *(intercom.door for intercom in settings.intercoms)}
        if unknown := self.doors - set(doors):
            raise PersvError(f"telephone: there is no door called {min(unknown)}; the doors are {', '.join(doors)}")

    def find(self, number: str, sip_peer: str | None) -> Route:
        """Only its address makes a call an intercom's. Anyone can dial any number, and claim any caller ID."""
        settings = self._settings
        intercom = settings.intercom_at(sip_peer) if sip_peer else None
        if number == settings.enrolment_number:
            return Route(Entrance(self._first_door, remote=not intercom, pin=False), True, settings.enrolment_seconds)
        if intercom:
            return Route(Entrance(intercom.door, remote=False, pin=intercom.pin), False, settings.call_seconds)
        if door := settings.numbers.get(number, None if settings.numbers else self._first_door):
            return Route(Entrance(door, remote=True, pin=settings.pin), False, settings.call_seconds)
        raise Refused("unknown number")


class Capacity:
    """Limits calls at once, and the rate of each peer, which may use up the whole capacity in one burst."""

    def __init__(self, settings: TelephoneSettings) -> None:
        self.calls = 0
        self.closed = False
        self._max_calls = settings.max_calls
        self._interval = 60 / settings.calls_per_minute
        self._burst_seconds = min(60, settings.max_calls * self._interval)
        self._paid_until: dict[str, float] = {}  # by peer: each call costs an interval
        self._changed = threading.Condition()

    def take(self, peer: str, now: float) -> None:
        with self._changed:
            if self.closed:
                raise Refused("shutting down")
            if self.calls >= self._max_calls:
                raise Refused("too many calls")
            paid_until = max(self._paid_until.get(peer, now), now)
            if paid_until - now > self._burst_seconds - self._interval / 2:
                raise Refused("calling too often")
            self._paid_until[peer] = paid_until + self._interval
            self.calls += 1

    def give_back(self) -> None:
        with self._changed:
            self.calls -= 1
            self._changed.notify_all()

    def wait_until_idle(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self.calls, seconds)
