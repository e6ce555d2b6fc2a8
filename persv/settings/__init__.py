"""What `config.yaml` may hold. The file itself explains each setting."""

from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import Field, SecretStr, field_validator, model_validator

from persv.errors import PersvError
from persv.formats.documents import Document
from persv.settings.doors import DoorSettings
from persv.settings.events import EventSettings
from persv.settings.telephone import TelephoneSettings

SHIPPED = "shipped"
LOCAL = "local"
SQLITE = "sqlite"
MAX_TRIES = 3  # the thresholds share the false-accept target among this many
MAX_DAYS = 36_500
Name = Annotated[str, Field(min_length=1)]


class DialogueSettings(Document):
    tries: int = Field(default=3, ge=1, le=MAX_TRIES)
    repeats: int = Field(default=3, ge=0, le=5)
    silences: int = Field(default=2, ge=1, le=5)
    retakes: int = Field(default=10, ge=0, le=30)
    wait_seconds: float = Field(default=8, ge=1, le=30)
    pause_seconds: float = Field(default=2, ge=0.5, le=5)
    prompts: Name = SHIPPED


class KioskSettings(Document):
    microphone: Name = "default"
    speaker: Name = "default"
    speak_digits: bool = False
    result_seconds: float = Field(default=4, ge=0, le=60)


class AccessSettings(Document):
    refuse_heard_audio: bool = True
    enrolment_code_days: int = Field(default=7, ge=1, le=90)


class LockoutSettings(Document):
    failures: int = Field(default=5, ge=1, le=100)
    door_failures: int = Field(default=20, ge=5, le=10_000)
    first_seconds: int = Field(default=30, ge=1, le=3600)
    longest_seconds: int = Field(default=3600, ge=1, le=86_400)


class RetentionSettings(Document):
    unused_voice_days: int = Field(default=1095, ge=0, le=MAX_DAYS)
    expired_voice_days: int = Field(default=30, ge=0, le=MAX_DAYS)
    audit_days: int = Field(default=1095, ge=0, le=MAX_DAYS)


class EngineSettings(Document):
    bundle: Name = SHIPPED
    system: Name = "default"
    embedding_model: Name = "none"
    refresh: bool = True
    false_accept_rate: float = Field(default=0.001, ge=1e-6, le=0.01)


class Settings(Document):
    time_zone: Name = LOCAL
    database: SecretStr = SecretStr(SQLITE)
    dialogue: DialogueSettings = DialogueSettings()
    kiosk: KioskSettings = KioskSettings()
    door: DoorSettings = DoorSettings()
    other_doors: tuple[DoorSettings, ...] = ()
    events: EventSettings = EventSettings()
    access: AccessSettings = AccessSettings()
    lockout: LockoutSettings = LockoutSettings()
    retention: RetentionSettings = RetentionSettings()
    telephone: TelephoneSettings = TelephoneSettings()
    engine: EngineSettings = EngineSettings()

    @property
    def doors(self) -> dict[str, DoorSettings]:
        return {door.name: door for door in (self.door, *self.other_doors)}

    @property
    def zone(self) -> ZoneInfo | None:
        """None for that of this machine."""
        return None if self.time_zone == LOCAL else ZoneInfo(self.time_zone)

    @property
    def database_url(self) -> str | None:
        """None for the SQLite file in the site's folder."""
        return None if self.database.get_secret_value() == SQLITE else self.database.get_secret_value()

    def door_called(self, name: str | None) -> DoorSettings:
        """In any letter case. With no name, the first door."""
        for door in self.doors.values():
            if name is None or door.name.casefold() == name.casefold():
                return door
        raise PersvError(f"there is no door called {name}; config.yaml has {', '.join(self.doors)}")

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return name if name == LOCAL else ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"must be {LOCAL} or a name such as Europe/Stockholm, not {name!r}") from None

    @field_validator("database")
    @classmethod
    def _known_database(cls, place: SecretStr) -> SecretStr:
        text = place.get_secret_value()
        if text != SQLITE and not text.startswith(("postgresql://", "postgres://")):
            raise ValueError(f"must be {SQLITE} or a URL such as postgresql://USER:PASSWORD@HOST/NAME")
        return place

    @model_validator(mode="after")
    def _doors_differ(self) -> Self:
        if len({name.casefold() for name in self.doors}) <= len(self.other_doors):
            raise ValueError("each of `other_doors` needs a `name` of its own")
        pins = [door.gpio for door in self.doors.values() if door.kind == "gpio"]
        if len(set(pins)) < len(pins):
            raise ValueError("two doors have the same `gpio`, so each would open the other")
        return self
