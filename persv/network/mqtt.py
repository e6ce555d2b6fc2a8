"""One connection to an MQTT broker. It never reconnects and keeps no session, so nothing is sent twice or late."""

import secrets
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import cast
from urllib.parse import urlsplit

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from persv.errors import PersvError
from persv.network import DROP_UNSENT, SEND_UNSENT, Unconfirmed, seconds_until, verifying_tls, why_unreachable
from persv.settings.peers import PeerSettings

KEEPALIVE_SECONDS = 5  # a broker sends the will after one and a half of these in silence
PORTS = {"mqtt": 1883, "mqtts": 8883}
_CONNECTED = 0  # messages are numbered from 1


class _DirectClient(Client):
    def _get_proxy(self) -> None:
        """paho would take one from the environment."""


class Link:
    """For one thread at a time. It speaks MQTT 5, in which a broker says whether a message was allowed and heard."""

    def __init__(self, settings: PeerSettings, deadline: float, will: tuple[str, str] | None = None) -> None:
        self.name = f"the broker at {settings.broker}"
        self._answers: dict[int, ReasonCode] = {}
        self._client = client = _DirectClient(
            CallbackAPIVersion.VERSION2, f"persv{secrets.token_hex(8)}", protocol=MQTTv5, reconnect_on_failure=False
        )
        answers = self._answers
        client.on_connect = lambda _client, _data, _flags, code, _: answers.update({_CONNECTED: code})
        client.on_publish = lambda _client, _data, number, code, _: answers.update({number: code})
        client.on_subscribe = lambda _client, _data, number, codes, _: answers.update({number: codes[0]})
        address = urlsplit(settings.broker)
        if address.scheme == "mqtts":
            client.tls_set_context(verifying_tls(settings.ca_file))
        if settings.username:
            client.username_pw_set(settings.username, settings.password.get_secret_value() or None)
        if will:
            client.will_set(*will, qos=1)
        client.connect_timeout = seconds_until(deadline)
        try:
            client.connect(address.hostname or "", address.port or PORTS[address.scheme], KEEPALIVE_SECONDS)
        except (OSError, UnicodeError) as error:
            raise PersvError(f"cannot reach {self.name}: {why_unreachable(error)}") from error
        if self._socket:
            self._socket.setsockopt(*DROP_UNSENT)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        code = self._answer(_CONNECTED, deadline)
        if code is None:
            raise PersvError(f"{self.name} did not answer; check that it is running, and whether it needs mqtts://")
        if code.is_failure:
            self.abort()
            fix = "it must speak MQTT 5" if code == "Unsupported protocol version" else "check username and password"
            raise PersvError(f"{self.name} refused the connection ({code}); {fix}")

    def publish(self, topic: str, message: str, deadline: float, expiry_seconds: int | None = None) -> bool:
        """False if the broker says that nobody subscribes. The message is not retained."""
        properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
        if expiry_seconds:
            properties.MessageExpiryInterval = expiry_seconds
        if time.monotonic() >= deadline:
            raise PersvError(f"{self.name} answered too late")
        code = self._answer(self._client.publish(topic, message, qos=1, properties=properties).mid, deadline)
        if code is None:
            raise Unconfirmed(f"{self.name} stopped answering; check it and the network")
        if code.is_failure:
            raise PersvError(f"{self.name} refused a message on {topic} ({code}); let this user write there")
        return code != "No matching subscribers"

    def subscribe(self, topic: str, on_message: Callable[[bytes, bool], None], deadline: float) -> None:
        """`on_message` is given each message, and whether it is an old one that the broker had retained."""
        self._client.on_message = lambda _client, _data, message: on_message(bytes(message.payload), message.retain)
        code = self._answer(self._client.subscribe(topic)[1] or -1, deadline)
        if code is None or code.is_failure:
            raise PersvError(f"{self.name} did not let persv subscribe to {topic}; let this user read there")

    def wait_until(self, done: Callable[[], object], deadline: float) -> bool:
        while not done() and self._socket and time.monotonic() < deadline:
            self._exchange(min(seconds_until(deadline), 1))
        return bool(done())

    def keep_alive(self) -> None:
        self._exchange(0)

    def close(self) -> None:
        """Say goodbye, so that the broker forgets the will."""
        if self._socket:
            with suppress(OSError):
                self._socket.setsockopt(*SEND_UNSENT)
            self._client.disconnect()
        self.abort()

    def abort(self) -> None:
        """Drop what is unsent. The broker sends the will."""
        if self._socket:
            self._socket.close()

    @property
    def _socket(self) -> socket.socket | None:
        current = cast(socket.socket | None, self._client.socket())
        return current if current and current.fileno() >= 0 else None

    def _exchange(self, seconds: float) -> None:
        try:
            self._client.loop(seconds)
        except Exception:  # paho raises errors of many kinds when a peer does not speak MQTT
            self.abort()

    def _answer(self, number: int, deadline: float) -> ReasonCode | None:
        if not self.wait_until(lambda: number in self._answers, deadline):
            self.abort()
        return self._answers.pop(number, None)
