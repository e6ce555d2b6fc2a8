"""Where a visit takes place."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entrance:
    door: str = "main"  # that the visit may open
    remote: bool = False  # whether the visitor could be anywhere, as a caller could
    pin: bool = False  # whether a PIN is asked for as well
