"""Where events and alarms are announced: nowhere, until a broker is given."""

from typing import Self

from pydantic import model_validator

from persv.settings.peers import NO_BROKER, PeerSettings, Topic


class EventSettings(PeerSettings):
    topic: Topic = "persv"

    @property
    def enabled(self) -> bool:
        return self.broker != NO_BROKER

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.model_fields_set - {"topic"} and "broker" not in self.model_fields_set:
            raise ValueError("broker is missing")
        self._check_sign_in()
        return self
