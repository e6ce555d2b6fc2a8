"""Where `persv serve` listens, whom it answers, and what each number reaches."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, IPvAnyAddress, PlainSerializer, PlainValidator, model_validator

from persv.formats.documents import Document
from persv.settings.doors import DoorName
from persv.settings.peers import Secret

MAX_PEERS = 100
Network = IPv4Network | IPv6Network
LOOPBACK = (ip_network("127.0.0.1"), ip_network("::1"))


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            parts = urlsplit(f"//{text}")
            host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname or ""
            if parts.port is not None and parts.netloc == text and parts.username is None:
                return cls(str(ip_address(host)), parts.port)
        except ValueError:
            pass
        raise ValueError(f"must be an IP address and a port, such as 127.0.0.1:5060, not {text!r}")

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def includes(networks: tuple[Network, ...], host: str) -> bool:
    address = ip_address(host)
    return any(address in network for network in networks)


def _address_or_none(value: object) -> Address | None:
    return None if value in (None, "none") else Address.parse(str(value))


def _named_network(value: object) -> Network:
    try:
        network = ip_network(str(value))
    except ValueError:
        raise ValueError(f"must be an IP address, or a network such as 192.168.1.0/24, not {value!r}") from None
    if not network.prefixlen:
        raise ValueError(f"{network} is everyone; name the machines that may connect")
    return network


def _dialable(number: str) -> str:
    if not (number.isascii() and number.replace("-", "").removeprefix("+").isalnum() and len(number) <= 32):
        raise ValueError(f"must be up to 32 digits or letters, such as 100, not {number!r}")
    return number


Listener = Annotated[Address | None, PlainValidator(_address_or_none), PlainSerializer(lambda at: str(at or "none"))]
Peers = Annotated[
    tuple[Annotated[Network, PlainValidator(_named_network), PlainSerializer(str)], ...], Field(max_length=MAX_PEERS)
]
Number = Annotated[str, AfterValidator(_dialable)]


class Intercom(Document):
    """A SIP device at a door. Its callers are there in person."""

    address: IPvAnyAddress
    door: DoorName
    pin: bool = True


class Registration(Document):
    """An extension of a PBX."""

    server: Annotated[str, Field(pattern=r"^[\w.:\[\]-]+$")]
    user: Annotated[str, Field(pattern=r"^[\w.+-]+$")]
    password: Secret
    auth_user: Annotated[str, Field(pattern=r"^[\w.+@-]+$")] | None = None
    transport: Literal["udp", "tcp"] = "udp"

    @property
    def extension(self) -> str:
        return f"{self.user}@{self.server}"


class TelephoneSettings(Document):
    audiosocket: Listener = Address("127.0.0.1", 9092)
    sip: Listener = None
    peers: Peers = LOOPBACK
    registrations: tuple[Registration, ...] = ()
    numbers: dict[Number, DoorName] = Field(default_factory=dict)
    enrolment_number: Number = "900"
    intercoms: Annotated[tuple[Intercom, ...], Field(max_length=MAX_PEERS)] = ()
    pin: bool = True
    max_calls: int = Field(default=250, ge=1, le=2000)
    calls_per_minute: int = Field(default=1200, ge=1, le=60_000)
    call_seconds: float = Field(default=180, ge=1, le=1800)
    enrolment_seconds: float = Field(default=480, ge=1, le=1800)
    shutdown_seconds: float = Field(default=120, ge=0, le=1800)
    monitor: Listener = None
    monitor_peers: Peers = LOOPBACK

    @property
    def sip_peers(self) -> tuple[Network, ...]:
        return (*self.peers, *(ip_network(intercom.address) for intercom in self.intercoms))

    def intercom_at(self, host: str) -> Intercom | None:
        return next((intercom for intercom in self.intercoms if intercom.address == ip_address(host)), None)

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        if self.enrolment_number in self.numbers:
            raise ValueError(f"{self.enrolment_number} is the enrolment_number, so it cannot reach a door too")
        if len({intercom.address for intercom in self.intercoms}) < len(self.intercoms):
            raise ValueError("two intercoms have the same address")
        for host in (registration.server.partition(":")[0] for registration in self.registrations):
            if re.fullmatch(r"[0-9.]+", host) and not includes(self.peers, host):
                raise ValueError(f"add {host} to peers, or the answers of that PBX are dropped")
        return self
