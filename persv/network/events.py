"""Announces audit records on MQTT, for Home Assistant and the like. A lost broker holds up no door."""

import json
import logging
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING

from persv.errors import PersvError
from persv.settings.events import EventSettings

if TYPE_CHECKING:
    from persv.network.mqtt import Link

MAX_WAITING = 1000  # of events, and as many of alarms, so that a flood of events pushes out no alarm
ANSWER_SECONDS = 3
RETRY_SECONDS = 1
FLUSH_SECONDS = 2

log = logging.getLogger(__name__)


class Announcer:
    def __init__(self, settings: EventSettings) -> None:
        self._settings = settings
        self._waiting: dict[str, deque[str]] = {name: deque(maxlen=MAX_WAITING) for name in ("alarms", "events")}
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._sender: threading.Thread | None = None
        self._fault = ""

    def announce(self, record: Mapping[str, object]) -> None:
        """Return at once. While the broker is away, the latest records wait in memory."""
        if not self._settings.enabled:
            return
        message = json.dumps(dict(record), default=str)
        with self._changed:
            self._waiting["events"].append(message)
            if record.get("alarm"):
                self._waiting["alarms"].append(message)
            if not self._sender:
                self._sender = threading.Thread(target=self._send, name="announcer", daemon=True)
                self._sender.start()
            self._changed.notify()

    def check(self) -> None:
        """Raise PersvError unless the broker takes a message. It goes to a topic of its own, and is no alarm."""
        if self._settings.enabled:
            with closing(self._connect()) as link:
                self._publish(link, "check", "{}")

    def close(self) -> None:
        with self._changed:
            self._closing.set()
            self._changed.notify()
        if self._sender:
            self._sender.join(FLUSH_SECONDS)

    def _send(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: any(self._waiting.values()) or self._closing.is_set())
            last_try = self._closing.is_set()
            faults = [fault for name in self._waiting if (fault := self._drain(name))]
            if faults and not self._fault:
                log.warning("events are not being announced: %s", faults[0])
            self._fault = faults[0] if faults else ""
            if last_try:
                return
            if faults:
                self._closing.wait(RETRY_SECONDS)

    def _drain(self, name: str) -> str | None:
        """Send what waits for one topic, or say why not."""
        waiting = self._waiting[name]
        if not waiting:
            return None
        try:
            with closing(self._connect()) as link:
                for _ in range(len(waiting)):  # no more, so that an alarm never waits behind an endless stream
                    message = waiting[0]
                    self._publish(link, name, message)
                    with self._changed:
                        if waiting[0] is message:  # unless it has been pushed out meanwhile
                            waiting.popleft()
        except PersvError as error:
            return str(error)
        return None

    def _connect(self) -> "Link":
        from persv.network.mqtt import Link  # late, since most commands announce nothing

        return Link(self._settings, time.monotonic() + ANSWER_SECONDS)

    def _publish(self, link: "Link", name: str, message: str) -> None:
        link.publish(f"{self._settings.topic.rstrip('/')}/{name}", message, time.monotonic() + ANSWER_SECONDS)
