"""What the engine keeps of one person's voice."""

from dataclasses import dataclass, replace

from persv.arrays import Floats, Packable
from persv.engine.gate import OwnWords
from persv.engine.offsets import Probe, as_enrolled


@dataclass(frozen=True)
class Voiceprint(Packable):
    version: str  # of the engine that made it
    token: str  # tells it from the others in a cohort
    models: dict[str, dict[str, Floats]]  # by subsystem
    words: OwnWords
    probes: tuple[dict[str, Probe], ...]  # a few enrolment takes, to try as an impostor against other people
    doubt: float  # the segmenter's, over the enrolment
    refreshes: int = 0

    def as_enrolled(self) -> "Voiceprint":
        """With every refresh undone."""
        return replace(self, models={name: as_enrolled(model) for name, model in self.models.items()}, refreshes=0)
