"""What a process and a door's holder say to each other, over a local socket that only their own user may use.

The process sends the door's settings, since the holder may be older than config.yaml, and then perhaps a `Request`. The
holder answers each with DONE or with what went wrong. After an unlock it answers once more, when it has tried to lock.
"""

import hashlib
import json
import os
import socket
import struct
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, SecretStr

from persv.settings.doors import DoorSettings

DONE = "done"
MAX_BYTES = 1 << 20

Action = Literal["check", "unlock", "lock"]


class Request(BaseModel):
    action: Action
    deadline: float  # in time.monotonic(), which all processes share and which setting the clock does not move
    seconds: float = 0


def encode(message: DoorSettings | Request) -> bytes:
    return json.dumps(message.model_dump(exclude_unset=True), default=_reveal).encode()


def address_of(settings: DoorSettings) -> str:
    """In Linux's abstract namespace, where a name has one owner and goes when that owner dies. All users see it."""
    if settings.kind == "gpio":
        output = f"{os.environ.get('GPIOZERO_PIN_FACTORY')} {settings.gpio}"
    else:
        relay = urlsplit(settings.unlock_url.get_secret_value()).netloc
        output = f"{settings.name} {settings.broker} {settings.topic} {relay}"
    return f"\0persv-door-{os.geteuid()}-{hashlib.sha256(output.encode()).hexdigest()[:32]}"


def new_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def is_own_user(peer: socket.socket) -> bool:
    _, user, _ = struct.unpack("iII", peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII")))
    return user == os.geteuid()


def _reveal(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)
