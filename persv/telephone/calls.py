"""Answers each call in a thread of its own, which runs one visit."""

import secrets
import threading
import time
from collections.abc import Mapping

import structlog

from persv.access.challenges import RandomChallenges
from persv.access.messages import Action, Event, Key, Say, Silence, Spoke
from persv.doors import Door, SimulatedDoor
from persv.errors import PersvError
from persv.site import Site
from persv.telephone.admission import Capacity, Refused, Route, Routes
from persv.telephone.line import TelephoneLine
from persv.telephone.messages import Ringing
from persv.telephone.monitor import Metrics
from persv.telephone.turns import SharedVoices
from persv.visits.visit import Visit

REFUSAL_LOG_SECONDS = 1  # between lines with one reason; the metric counts them all
MAX_NUMBER_LOGGED = 32

log = structlog.get_logger(__name__)


class Calls:
    def __init__(
        self, site: Site, voices: SharedVoices, routes: Routes, doors: Mapping[str, Door], metrics: Metrics
    ) -> None:
        self.capacity = Capacity(site.settings.telephone)
        self._site = site
        self._voices = voices
        self._routes = routes
        self._doors = doors
        self._metrics = metrics
        self._refusal_logged: dict[str, float] = {}
        metrics.active.set_function(lambda: self.capacity.calls)

    def ring(self, kind: str, ringing: Ringing, line: TelephoneLine) -> None:
        """Return at once: the other calls of this kind are waiting."""
        try:
            route = self._routes.find(ringing.number, ringing.peer if kind == "sip" else None)
            if self._voices.turns.overloaded:
                raise Refused("overloaded")
            self.capacity.take(ringing.peer, time.monotonic())
        except Refused as reason:
            line.hang_up()
            self.note_refusal(kind, ringing.peer, str(reason), number=ringing.number[:MAX_NUMBER_LOGGED])
            return
        try:
            threading.Thread(target=self._attend, args=(kind, ringing.peer, route, line), daemon=True).start()
        except RuntimeError:  # the system allows no more threads
            self.capacity.give_back()
            line.hang_up()
            self.note_refusal(kind, ringing.peer, "overloaded")

    def note_refusal(self, kind: str, peer: str, reason: str, **details: str) -> None:
        self._metrics.refused.labels(kind, reason).inc()
        if (now := time.monotonic()) >= self._refusal_logged.get(reason, 0) + REFUSAL_LOG_SECONDS:
            self._refusal_logged[reason] = now
            log.warning("call refused", line=kind, peer=peer, reason=reason, **details)

    def _attend(self, kind: str, peer: str, route: Route, line: TelephoneLine) -> None:
        reaches = {"enrolment": True} if route.enrols else {"door": route.entrance.door}
        structlog.contextvars.bind_contextvars(call=secrets.token_hex(4), line=kind, peer=peer, **reaches)
        began, ending = time.monotonic(), "failed"
        log.info("call answered")
        try:
            line.answer(route.seconds)
            door = SimulatedDoor() if route.enrols else self._doors[route.entrance.door]
            observe = _ReplyTimer(self._metrics)
            visit = Visit(self._site, self._voices, line, RandomChallenges(), route.entrance, door, observe)
            ending = str(visit.enrol_with_code() if route.enrols else visit.enter())
        except PersvError as error:
            log.error("call failed", error=str(error))
        except Exception:
            log.exception("call failed")
        finally:
            line.hang_up()
            seconds = time.monotonic() - began
            self._metrics.calls.labels(kind, ending).inc()
            self._metrics.call_seconds.observe(seconds)
            log.info("call ended", ending=ending, reason=line.ended or "finished", seconds=round(seconds, 1))
            self.capacity.give_back()


class _ReplyTimer:
    """Sees every step of a visit, keys included, and keeps only times."""

    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._answered_at: float | None = None

    def __call__(self, step: Action | Event) -> None:
        if isinstance(step, Spoke | Key):
            self._answered_at = time.monotonic()
        elif isinstance(step, Silence):
            self._answered_at = None
        elif isinstance(step, Say) and self._answered_at is not None:
            self._metrics.reply_seconds.observe(time.monotonic() - self._answered_at)
            self._answered_at = None
