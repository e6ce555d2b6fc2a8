"""A relay that takes its commands from an MQTT broker."""

from contextlib import closing

from persv.doors.outputs import with_duration
from persv.errors import PersvError
from persv.network import Unconfirmed
from persv.network.mqtt import Link
from persv.settings.doors import DoorSettings

EXPIRY_SECONDS = 1  # or the broker would keep an unlock for a relay that is away


class MqttOutput:
    """Each command has a new connection, which shows that the broker is awake before anything is sent to it.

    That of an unlock stays open, with the lock message as its will: the broker locks the door if this machine dies.
    """

    def __init__(self, settings: DoorSettings) -> None:
        self._settings = settings
        self._lock_message = settings.lock_message.get_secret_value()
        self._link: Link | None = None
        self._reports_unlocked = False

    def check(self, deadline: float) -> None:
        self._connect(deadline).close()

    def unlock(self, seconds: float, deadline: float) -> None:
        topic = self._settings.topic
        link = self._connect(deadline, will=(topic, self._lock_message) if self._lock_message else None)
        try:
            self._send(link, with_duration(self._settings.unlock_message, seconds), deadline, EXPIRY_SECONDS)
            self._await_report(link, deadline, unlocked=True)
        except PersvError:
            link.close()
            raise
        self._replace_link(link)

    def keep_alive(self) -> None:
        if self._link:
            self._link.keep_alive()

    def lock(self, deadline: float) -> None:
        try:
            if self._lock_message:
                with closing(self._connect(deadline)) as link:
                    self._send(link, self._lock_message, deadline)
                    self._await_report(link, deadline, unlocked=False)
        except PersvError:
            if self._link:
                self._link.abort()  # its will may yet get through
            raise
        self._replace_link(None)

    def _connect(self, deadline: float, will: tuple[str, str] | None = None) -> Link:
        link = Link(self._settings, deadline, will)
        if self._settings.state_topic:
            try:
                link.subscribe(self._settings.state_topic, self._hear, deadline)
            except PersvError:
                link.close()
                raise
        return link

    def _send(self, link: Link, message: str, deadline: float, expiry_seconds: int | None = None) -> None:
        if not link.publish(self._settings.topic, message, deadline, expiry_seconds):
            raise PersvError(f"nothing listens on {self._settings.topic}; check topic, and that the relay is online")

    def _hear(self, report: bytes, retained: bool) -> None:
        unlocked = self._settings.confirmation.encode() in report
        if not (retained and unlocked):  # an old report is no sign that the relay has heard this unlock
            self._reports_unlocked = unlocked

    def _await_report(self, link: Link, deadline: float, unlocked: bool) -> None:
        topic = self._settings.state_topic
        if topic and not link.wait_until(lambda: self._reports_unlocked == unlocked, deadline):
            raise Unconfirmed(f"the relay did not confirm on {topic}; check that it is online, and confirmation")

    def _replace_link(self, link: Link | None) -> None:
        if self._link:
            self._link.close()
        self._link = link
