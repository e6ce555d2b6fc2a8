"""The doors of a site, and how each is wired."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from persv.settings.peers import NO_BROKER, PeerSettings, Secret, Topic, WebUrl

DURATIONS = {"{seconds}": 1, "{milliseconds}": 1000}  # what stands for the time in an unlock, and its units a second

_EVERY_KIND = {"name", "kind", "unlock_seconds", "pin"}
_NETWORK = {"username", "password", "ca_file", "confirmation", "locks_itself"}
_NEEDED = {"simulated": (), "gpio": ("gpio",), "mqtt": ("broker", "topic", "unlock_message"), "http": ("unlock_url",)}
_OPTIONAL = {
    "simulated": set(),
    "gpio": {"active_high"},
    "mqtt": {"lock_message", "state_topic", *_NETWORK},
    "http": {"lock_url", "method", "unlock_body", "lock_body", "headers", "auth", *_NETWORK},
}


def _door_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ValueError(f"must be up to 64 letters, digits and . _ -, with no spaces, such as back-door, not {name!r}")
    return name


DoorName = Annotated[str, AfterValidator(_door_name)]
_LOWER_CASE = BeforeValidator(lambda word: str(word).lower())
_UPPER_CASE = BeforeValidator(lambda word: str(word).upper())


def _headers(headers: object) -> object:
    for name, value in headers.items() if isinstance(headers, dict) else ():
        text = value.get_secret_value() if isinstance(value, SecretStr) else str(value)
        if not (re.fullmatch(r"[\w-]+", name, re.ASCII) and text.isascii() and text.isprintable()):
            raise ValueError("each must be `Name: value` on one line, in ASCII")
    return headers


class DoorSettings(PeerSettings):
    name: DoorName = "main"
    kind: Annotated[Literal["simulated", "gpio", "mqtt", "http"], _LOWER_CASE] = "simulated"
    unlock_seconds: float = Field(default=5, ge=1, le=60)
    pin: bool = False  # whether its kiosk asks for a PIN as well

    gpio: int | None = Field(default=None, ge=0, le=53)
    active_high: bool = True

    topic: Topic = ""
    unlock_message: Secret = SecretStr("")
    lock_message: Secret = SecretStr("")
    state_topic: Topic = ""

    unlock_url: WebUrl = SecretStr("")
    lock_url: WebUrl = SecretStr("")
    method: Annotated[Literal["GET", "POST", "PUT"], _UPPER_CASE] = "GET"
    unlock_body: Secret = SecretStr("")
    lock_body: Secret = SecretStr("")
    headers: Annotated[dict[str, Secret], BeforeValidator(_headers)] = Field(default_factory=dict)
    auth: Annotated[Literal["basic", "digest"], _LOWER_CASE] = "basic"

    confirmation: str = ""  # text that the relay's answer holds when it has unlocked
    locks_itself: bool = False

    @model_validator(mode="before")
    @classmethod
    def _tell_pins_apart(cls, value: object) -> object:
        if isinstance(value, dict) and re.fullmatch(r"[2-9]|\d\d", str(value.get("pin"))):
            raise ValueError(
                "give the number of the relay's pin as gpio; pin asks people for a PIN, and is true or false"
            )
        return value

    @model_validator(mode="after")
    def _check(self) -> Self:
        needed = _NEEDED[self.kind]
        if foreign := sorted(self.model_fields_set - _EVERY_KIND - _OPTIONAL[self.kind] - set(needed)):
            raise ValueError(f"a door of kind {self.kind} has no setting {' or '.join(foreign)}")
        if missing := [name for name in needed if getattr(self, name) in (None, "", SecretStr(""), NO_BROKER)]:
            raise ValueError(f"a door of kind {self.kind} needs {' and '.join(missing)}")
        self._check_sign_in()
        for name in ("unlock_message", "lock_message", "unlock_url", "lock_url", "unlock_body", "lock_body"):
            if unknown := set(re.findall(r"\{ *[A-Za-z_]+ *\}", getattr(self, name).get_secret_value())) - {*DURATIONS}:
                raise ValueError(f"{name} holds {min(unknown)}, but only {' and '.join(DURATIONS)} are filled in")
        if self.kind == "mqtt":
            self._check_mqtt()
        if self.kind == "http":
            self._check_http()
        return self

    def _check_mqtt(self) -> None:
        if bool(self.state_topic) != bool(self.confirmation):
            raise ValueError("state_topic and confirmation go together: give both or neither")
        if self.state_topic == self.topic:
            raise ValueError("state_topic must be the topic on which the relay reports, which is not topic")
        if self.lock_message == self.unlock_message:
            raise ValueError("lock_message is the same as unlock_message")
        self._check_locking("lock_message", [self.unlock_message], [self.lock_message])

    def _check_http(self) -> None:
        unlock, lock = [self.unlock_url, self.unlock_body], [self.lock_url, self.lock_body]
        if self.lock_body and not self.lock_url:
            raise ValueError("lock_url is missing; lock_body needs it")
        if (self.unlock_body or self.lock_body) and self.method == "GET":
            raise ValueError("a request with a body needs method: POST or PUT")
        if lock == unlock:
            raise ValueError("lock_url and lock_body are the same as unlock_url and unlock_body")
        if self.ca_file and not self.unlock_url.get_secret_value().lower().startswith("https://"):
            raise ValueError("ca_file is for TLS, so unlock_url must start with https://")
        self._check_locking("lock_url", unlock, lock)

    def _check_locking(self, lock_setting: str, unlock: list[SecretStr], lock: list[SecretStr]) -> None:
        if _is_timed(lock):
            raise ValueError(f"{lock_setting} may not hold a time: the relay would unlock again after it")
        if not (_is_timed(unlock) or any(lock) or self.locks_itself):
            raise ValueError(
                f"nothing would lock this door again: put {{seconds}} in the unlock, or give {lock_setting}, "
                "or set locks_itself: true if the relay has a timer of its own"
            )


def _is_timed(command: list[SecretStr]) -> bool:
    return any(duration in part.get_secret_value() for part in command for duration in DURATIONS)
