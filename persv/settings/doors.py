"""The doors of a site, and how each is wired."""

from typing import Annotated, Literal

from pydantic import Field

from persv.documents import Document

DoorName = Annotated[str, Field(pattern=r"^\w[\w.-]{0,63}$")]


class DoorSettings(Document):
    name: DoorName = "main"
    kind: Literal["simulated"] = "simulated"
    unlock_seconds: float = Field(default=5, ge=1, le=60)
    pin: bool = False  # whether its kiosk asks for a PIN as well
