"""What `config.yaml` may hold. The file itself explains each setting."""

from typing import Annotated

from pydantic import Field

from persv.documents import Document
from persv.settings.doors import DoorSettings

SHIPPED = "shipped"
MAX_TRIES = 3  # the thresholds share the false-accept target among this many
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


class EngineSettings(Document):
    bundle: Name = SHIPPED
    system: Name = "default"
    embedding_model: Name = "none"
    refresh: bool = True


class Settings(Document):
    dialogue: DialogueSettings = DialogueSettings()
    kiosk: KioskSettings = KioskSettings()
    door: DoorSettings = DoorSettings()
    engine: EngineSettings = EngineSettings()
