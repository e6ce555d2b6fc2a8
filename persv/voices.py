"""The voices of a site: the one place where its store meets the engine."""

import io
import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soundfile

from persv.arrays import Floats
from persv.audio import RATE
from persv.engine import Directory, Engine, NamePrint, Reading, Voiceprint
from persv.errors import PersvError
from persv.site import Site
from persv.store import Prints, Recording
from persv.verdict import Channel, Reason, Verdict

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Take:
    """One utterance, what it should hold, and what the engine found in it."""

    samples: Floats
    digits: str
    named: bool
    reading: Reading


class Voices:
    def __init__(self, site: Site) -> None:
        self._store = site.store
        self._engine = Engine(site.bundle, site.settings.engine.system)
        self._name_prints: dict[int, NamePrint] = {}  # by enrolment
        self._directory: Directory | None = None
        self._directory_stamp: object = None

    def read(self, samples: Floats, digits: str, named: bool = False) -> Take:
        return Take(samples, digits, named, self._engine.read(samples, digits, named))

    def odd_takes(self, takes: Sequence[Take]) -> list[int]:
        """The indexes of takes that sound like someone else."""
        return self._engine.odd_takes([take.reading for take in takes])

    def enrol(self, person_id: str, takes: Sequence[Take], consent: str, replace: bool = False) -> None:
        recordings = [Recording(take.digits, _to_flac(take.samples)) for take in takes]
        self._store.enrol(person_id, recordings, self._make_prints(takes), consent, replace)

    def identify(self, take: Take) -> str | None:
        """The ID of the person whose name the take begins with."""
        directory = self.directory()
        return directory.find(take.reading) if directory is not None else None

    def verify(self, person_id: str | None, take: Take, channel: Channel) -> Verdict:
        """A claim to be nobody, or someone who is not enrolled, fares as a wrong voice does."""
        prints = self._current_prints(person_id) if person_id else None
        if prints is None:
            return Verdict(take.reading.problem or Reason.OTHER_VOICE)
        return self._engine.verify(Voiceprint.from_bytes(prints.voiceprint), take.reading, channel)

    def directory(self) -> Directory | None:
        """The spoken names, if there are any, brought up to date with what other processes have enrolled or erased."""
        stamp = self._store.enrolments_stamp()
        if stamp != self._directory_stamp:
            owners = self._store.named_enrolments()
            self._name_prints = {
                enrolment: name_print
                for enrolment, owner in owners.items()
                if (name_print := self._name_prints.get(enrolment) or self._load_name_print(owner))
            }
            by_owner = {owners[enrolment]: name_print for enrolment, name_print in self._name_prints.items()}
            self._directory = Directory(by_owner) if by_owner else None
            self._directory_stamp = stamp
        return self._directory

    def _load_name_print(self, person_id: str) -> NamePrint | None:
        try:
            prints = self._current_prints(person_id)
        except PersvError as error:  # one damaged enrolment must not shut everyone out
            log.warning("%s cannot be found by name: %s", person_id, error)
            return None
        return NamePrint.from_bytes(prints.name_print) if prints and prints.name_print else None

    def _current_prints(self, person_id: str) -> Prints | None:
        """A person's prints, rebuilt from their recordings if another bundle or system made them."""
        enrolment = self._store.enrolment(person_id)
        if enrolment is None:
            return None
        if enrolment.prints.engine_version == self._engine.version:
            return enrolment.prints
        named = enrolment.prints.name_print is not None
        recordings = self._store.recordings(enrolment)
        prints = self._make_prints([self.read(_from_flac(each.audio), each.digits, named) for each in recordings])
        self._store.update_prints(enrolment, prints)
        return prints

    def _make_prints(self, takes: Sequence[Take]) -> Prints:
        readings = [take.reading for take in takes]
        voiceprint = self._engine.enrol(readings).to_bytes()
        name_print = self._engine.name_print(readings).to_bytes() if all(take.named for take in takes) else None
        return Prints(self._engine.version, voiceprint, name_print)


def _to_flac(samples: Floats) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, np.clip(samples, -1, 1), RATE, format="FLAC", subtype="PCM_16")
    return file.getvalue()


def _from_flac(audio: bytes) -> Floats:
    return soundfile.read(io.BytesIO(audio), dtype="float32")[0]
