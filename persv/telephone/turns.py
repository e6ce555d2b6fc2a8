"""Calls take turns at the engine, the most urgent first.

Python runs one thread at a time. Left to share it, ten answers that come together would all be late.
"""

import heapq
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from persv.site import Site
from persv.verdict import Channel
from persv.voices import Take, Voices

P = ParamSpec("P")
T = TypeVar("T")

LEASE_SECONDS = 0.25  # a turn that takes longer, as when the database stalls, no longer holds up the others
MAX_WAITING = 40  # about a second of work; with more, new calls would only keep everyone from finishing
# The seconds for which each kind of work lets later work go first. Callers key their PIN while they are judged.
LISTENING, JUDGING = 0.0, 0.5


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[tuple[float, int]] = []  # when each thread's turn is due
        self._holder: int | None = None
        self._held_until = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._waiting) or time.monotonic() < self._held_until

    @property
    def overloaded(self) -> bool:
        return len(self._waiting) > MAX_WAITING

    @contextmanager
    def take(self, patience: float) -> Iterator[None]:
        me = threading.get_ident()
        if self._holder == me:
            yield
            return
        with self._changed:
            heapq.heappush(self._waiting, ticket := (time.monotonic() + patience, me))
            while (left := self._held_until - time.monotonic()) > 0 or self._waiting[0] != ticket:
                self._changed.wait(left if left > 0 else LEASE_SECONDS)
            heapq.heappop(self._waiting)
            self._holder, self._held_until = me, time.monotonic() + LEASE_SECONDS
        try:
            yield
        finally:
            with self._changed:
                if self._holder == me:
                    self._holder, self._held_until = None, 0.0
                    self._changed.notify_all()


def _in_turn(
    method: Callable[Concatenate[Voices, P], T], patience: float
) -> Callable[Concatenate["SharedVoices", P], T]:
    @wraps(method)
    def waiting(self: "SharedVoices", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self.turns.take(patience):
            return method(self, *args, **kwargs)

    return waiting


class SharedVoices(Voices):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.turns = Turns()

    read = _in_turn(Voices.read, LISTENING)
    identify = _in_turn(Voices.identify, JUDGING)
    verify = _in_turn(Voices.verify, JUDGING)
    odd_takes = _in_turn(Voices.odd_takes, JUDGING)
    enrol = _in_turn(Voices.enrol, JUDGING)

    def refresh(self, person_id: str, take: Take, channel: Channel) -> None:
        """Left out while another caller waits: the person's next visit will do as well."""
        if not self.turns.busy:
            with self.turns.take(JUDGING):
                super().refresh(person_id, take, channel)
