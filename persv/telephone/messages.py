"""What passes between the server and an exchange. Audio is signed 16-bit little-endian samples at 8 kHz."""

from dataclasses import dataclass

from persv.settings.telephone import Address

BYTES_PER_SECOND = 16_000
TICK_SECONDS = 0.02
FRAME_BYTES = round(BYTES_PER_SECOND * TICK_SECONDS)


# From the server


@dataclass(slots=True)
class Answer:
    call: int
    seconds: float  # after which the exchange hangs up


@dataclass(slots=True)
class Play:
    call: int
    audio: bytes


@dataclass(slots=True)
class Hush:
    call: int


@dataclass(slots=True)
class Listen:
    call: int
    on: bool


@dataclass(slots=True)
class HangUp:
    """Before `Answer`, it refuses the call."""

    call: int


Order = Answer | Play | Hush | Listen | HangUp


# From an exchange, about a call


@dataclass(slots=True)
class Ringing:
    call: int
    peer: str  # the IP address that it came from; caller ID is never passed on
    number: str  # that was dialled, or empty


@dataclass(slots=True)
class Played:
    """Answers each `Play`, whether it ran to its end or was hushed."""

    call: int


@dataclass(slots=True)
class Listening:
    """Answers `Listen`, before any `Heard`."""

    call: int
    during_prompt: bytes  # what came in while the end of the last prompt went out


@dataclass(slots=True)
class Heard:
    call: int
    audio: bytes


@dataclass(slots=True, repr=False)
class Pressed:
    call: int
    keys: str


@dataclass(slots=True)
class Ended:
    call: int
    reason: str


CallReport = Played | Listening | Heard | Pressed | Ended


# From an exchange, about itself


@dataclass(slots=True)
class Opened:
    address: Address


@dataclass(slots=True)
class Failed:
    reason: str


@dataclass(slots=True)
class TurnedAway:
    """A connection that never became a call."""

    peer: str
    reason: str


@dataclass(slots=True)
class Registered:
    extension: str
    failure: str | None


Report = Ringing | CallReport | Opened | Failed | TurnedAway | Registered
