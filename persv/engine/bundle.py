"""A bundle: every trained model and threshold for one language, in one file of plain arrays."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from persv.arrays import MAX_UNPACKED_BYTES, pack, unpack
from persv.audio.features import FrontEnd
from persv.engine.calibration import Calibration
from persv.engine.compensated import Compensated
from persv.engine.gate import Gate
from persv.engine.per import PerGmm, PerHmm
from persv.engine.segmenter import Segmenter
from persv.engine.speech import Parameters, Speech
from persv.errors import PersvError

ENGLISH = Path(__file__).with_name("english.npz")
FORMAT = 1


class Subsystem(Protocol):
    def observe(self, speech: Speech, /) -> Any:
        """Whatever can be worked out before the claim is known."""

    def enrol(self, observations: list[Any], /) -> Parameters: ...

    def score(self, parameters: Parameters, observed: Any, /) -> float: ...


@dataclass(frozen=True)
class Bundle:
    front_end: FrontEnd
    segmenter: Segmenter
    gate: Gate
    compensated: dict[str, Compensated]
    per_hmm: PerHmm
    per_gmm: PerGmm
    calibrations: dict[str, dict[str, Calibration]]  # by system, then channel
    format: int = FORMAT

    @cached_property
    def subsystems(self) -> dict[str, Subsystem]:
        return {**self.compensated, "per-hmm": self.per_hmm, "per-gmm": self.per_gmm}

    def save(self, path: Path) -> None:
        """Written beside its place and then moved, so that a site never reads half a bundle."""
        partial = path.with_name(path.name + ".partial")
        try:
            partial.write_bytes(pack(self))
            partial.replace(path)
        except OSError as error:
            raise PersvError(f"cannot write {path}: {error.strerror}") from error


@dataclass(frozen=True)
class _Header:
    format: int


def load(path: Path) -> tuple[Bundle, str]:
    """The bundle, and a checksum that tells it from others."""
    try:
        if path.stat().st_size > MAX_UNPACKED_BYTES:
            raise PersvError(f"{path} is too large to be a bundle")
        data = path.read_bytes()
    except OSError as error:
        raise PersvError(f"cannot read the bundle {path}: {error.strerror}") from error
    if (found := unpack(_Header, data, f"the bundle {path}").format) != FORMAT:
        raise PersvError(f"the bundle {path} has format {found}, which needs a newer persv")
    return unpack(Bundle, data, f"the bundle {path}"), f"{zlib.crc32(data):08x}"
