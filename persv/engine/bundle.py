"""A bundle: every trained model and threshold for one language, in one file of plain arrays."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from persv.arrays import MAX_UNPACKED_BYTES, Packable, unpack
from persv.audio.features import FrontEnd
from persv.engine.calibration import Calibration
from persv.engine.compensated import Compensated
from persv.engine.gate import Gate
from persv.engine.per import PerGmm, PerHmm
from persv.engine.phoneme_models import PhonemeModels
from persv.engine.phoneme_systems import Adapted, Direct, Independent
from persv.engine.segmenter import Segmenter
from persv.engine.speech import Parameters, Speech
from persv.errors import PersvError

ENGLISH = Path(__file__).with_name("english.npz")
ENGLISH_PHONEMES = ENGLISH.with_name("english-phonemes.npz")
FORMAT = 1


class Subsystem(Protocol):
    def observe(self, speech: Speech, /) -> Any:
        """Whatever can be worked out before the claim is known."""

    def enrol(self, observations: list[Any], /) -> Parameters: ...

    def score(self, parameters: Parameters, observed: Any, /) -> float: ...


@dataclass(frozen=True)
class Bundle(Packable):
    front_end: FrontEnd
    segmenter: Segmenter
    gate: Gate
    compensated: dict[str, Compensated]
    per_hmm: PerHmm
    per_gmm: PerGmm
    calibrations: dict[str, dict[str, Calibration]]  # by system, then channel
    phonemes: PhonemeModels | None = None  # for pi, pd and ap; bundles from persv 0.1.0 have none
    format: int = FORMAT

    @cached_property
    def subsystems(self) -> dict[str, Subsystem]:
        of_phonemes: dict[str, Subsystem] = {}
        if models := self.phonemes:
            of_phonemes = {"pi": Independent(models), "pd": Direct(models), "ap": Adapted(models)}
        return {**self.compensated, "per-hmm": self.per_hmm, "per-gmm": self.per_gmm, **of_phonemes}

    def save(self, path: Path) -> None:
        """Written beside its place and then moved, so that a site never reads half a bundle."""
        partial = path.with_name(path.name + ".partial")
        try:
            partial.write_bytes(self.to_bytes())
            partial.replace(path)
        except OSError as error:
            raise PersvError(f"cannot write {path}: {error.strerror}") from error


@dataclass(frozen=True)
class Supplement(Packable):
    """The English phoneme models. In a file of their own, they can be retrained and leave other voiceprints valid."""

    phonemes: PhonemeModels
    calibrations: dict[str, dict[str, Calibration]]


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
    bundle = unpack(Bundle, data, f"the bundle {path}")
    if path == ENGLISH:
        added = Supplement.from_bytes(ENGLISH_PHONEMES.read_bytes())
        bundle = replace(bundle, phonemes=added.phonemes, calibrations=bundle.calibrations | added.calibrations)
    return bundle, f"{zlib.crc32(data):08x}"
