"""How to reach a broker or a relay on the network. No mistake here repeats the value, which may hold a secret."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, SecretStr

from persv.formats.documents import Document

NO_BROKER = "none"


def _text(value: object) -> object:
    if not isinstance(value, str | SecretStr):
        raise ValueError("must be text; put quotes around a value that starts with { or [")
    return value


def _check_url(url: str, plain: str, example: str) -> None:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in (plain, f"{plain}s") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not url.isprintable():
        raise ValueError(f"must be an address that starts with {plain}:// or {plain}s://, such as {example}")
    if "@" in parts.netloc:
        raise ValueError("give the user and the password in the settings username and password")


def _broker_url(url: str) -> str:
    if url != NO_BROKER:
        _check_url(url, "mqtt", "mqtt://192.168.1.10:1883")
        if not url.rstrip("/").endswith("//" + urlsplit(url).netloc):
            raise ValueError("must end with the host or the port; the topic is a setting of its own")
    return url


def _web_url(url: SecretStr) -> SecretStr:
    _check_url(url.get_secret_value(), "http", "http://192.168.1.20/relay/0?turn=on")
    return url


def _topic(topic: str) -> str:
    if not 0 < len(topic) <= 1000 or not topic.isprintable() or {"+", "#"} & set(topic):
        raise ValueError("must name one MQTT topic, with no + or #")
    return topic


def _full_path(path: Path) -> Path:
    if not path.is_absolute():
        raise ValueError("must be a full path, starting with /")
    return path


Secret = Annotated[SecretStr, BeforeValidator(_text)]
WebUrl = Annotated[Secret, AfterValidator(_web_url)]
Topic = Annotated[str, AfterValidator(_topic)]


class PeerSettings(Document):
    broker: Annotated[str, BeforeValidator(_text), AfterValidator(_broker_url)] = NO_BROKER
    username: str = ""
    password: Secret = SecretStr("")
    ca_file: Annotated[Path, AfterValidator(_full_path)] | None = None  # trusted in place of the system's authorities

    def _check_sign_in(self) -> None:
        if self.password and not self.username:
            raise ValueError("username is missing; password needs it")
        if self.ca_file and self.broker.lower().startswith("mqtt://"):
            raise ValueError("ca_file is for TLS, so broker must start with mqtts://")
