"""People's voiceprints and name prints: made from takes, stored, and made again when the models change."""

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import soundfile

from persv.access.credentials import Kind
from persv.access.people import Enrolee
from persv.access.records import Entry, Topic
from persv.arrays import Floats
from persv.audio import RATE
from persv.engine import Engine, NamePrint, Reading, Voiceprint
from persv.errors import PersvError
from persv.store import Enrolment, Prints, Recording, Store, StoreUnavailable

STORED_PEAK = 0.9

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Take:
    """One utterance, what it should hold, and what the engine found in it."""

    samples: Floats
    digits: str
    named: bool
    reading: Reading

    @classmethod
    def read(cls, engine: Engine, samples: Floats, digits: str, named: bool, live: bool = True) -> "Take":
        return cls(samples, digits, named, engine.read(samples, digits, named, live))


@dataclass(frozen=True)
class Enrolled:
    """A voiceprint, and the enrolment as it stood when the voiceprint was read from it."""

    enrolment: Enrolment
    voiceprint: Voiceprint


class PrintKeeper:
    def __init__(self, store: Store, engine: Engine) -> None:
        self._store = store
        self._engine = engine

    def enrol(self, enrolee: Enrolee, takes: Sequence[Take], consent: str) -> None:
        recordings = [Recording(take.digits, _to_flac(take.samples)) for take in takes]
        prints = Prints(
            self._engine.version,
            self._make_voiceprint(takes),
            self._make_name_print(takes) if all(take.named for take in takes) else None,
        )
        person_id = enrolee.person_id
        digest = enrolee.code and self._store.credentials.digest(person_id, enrolee.code)
        with self._store.transaction():
            if digest and not (
                (code := self._store.credentials.matching(person_id, digest)) and code.kind is Kind.ENROLMENT
            ):
                raise PersvError(f"the enrolment code of {person_id} was used or revoked meanwhile; nothing was stored")
            how = "replaced their voice" if self._store.people.get(person_id).enrolled else "enrolled"
            self._store.enrolments.add(person_id, recordings, prints, consent, enrolee.replace)
            detail = f"{how} with a code, and gave consent" if digest else f"{how}, and gave consent"
            self._store.audit.append(Entry(Topic.ENROLLED, enrolee.operator, person_id, detail=detail))

    def takes(self, enrolment: Enrolment) -> list[Take]:
        return [
            Take.read(self._engine, _from_flac(recording.audio), recording.digits, enrolment.named, live=False)
            for recording in self._store.enrolments.recordings(enrolment)
        ]

    def voice(self, person_id: str) -> Enrolled | None:
        enrolment = self._current(person_id)
        if enrolment is None:
            return None
        voiceprint = Voiceprint.from_bytes(enrolment.prints.voiceprint)
        # Two processes may each rebuild a voiceprint, and a cohort must still know both for one person.
        return Enrolled(enrolment, replace(voiceprint, token=str(enrolment.id)))

    def name_print(self, person_id: str) -> NamePrint | None:
        stored = self._store.enrolments.name_print(person_id, self._engine.version)
        if stored is None and (enrolment := self._current(person_id)):
            stored = enrolment.prints.name_print
        return NamePrint.from_bytes(stored) if stored else None

    def replace_voiceprint(self, enrolment: Enrolment, voiceprint: Voiceprint) -> bool:
        """False, with nothing stored, if the enrolment has changed since it was read."""
        prints = replace(enrolment.prints, voiceprint=voiceprint.to_bytes(), refreshes=voiceprint.refreshes)
        return self._store.enrolments.update_prints(enrolment, prints)

    def _current(self, person_id: str) -> Enrolment | None:
        """With prints rebuilt from the recordings, if another bundle or system made them."""
        enrolment = self._store.enrolments.of(person_id)
        if enrolment is None or enrolment.prints.engine_version == self._engine.version:
            return enrolment
        takes = self.takes(enrolment)
        if not takes:  # erased or replaced since it was read
            return None
        voiceprint, name_print = self._make_voiceprint(takes), None
        if enrolment.named:
            with or_warn(f"{person_id} must key in their number while these models are in use"):
                name_print = self._make_name_print(takes)
        prints = Prints(self._engine.version, voiceprint, name_print)
        self._store.enrolments.update_prints(enrolment, prints)
        return replace(enrolment, prints=prints)

    def _make_voiceprint(self, takes: Sequence[Take]) -> bytes:
        return self._engine.enrol([take.reading for take in takes]).to_bytes()

    def _make_name_print(self, takes: Sequence[Take]) -> bytes:
        return self._engine.name_print([take.reading for take in takes]).to_bytes()


@contextmanager
def or_warn(consequence: str) -> Iterator[None]:
    """Carry on past one person's bad data, which must not shut everyone out. A store that is down is still an error."""
    try:
        yield
    except StoreUnavailable:
        raise
    except PersvError as error:
        log.warning("%s: %s", consequence, error)


def _to_flac(samples: Floats) -> bytes:
    """At one level, since 16 bits would ruin a very quiet recording, and scores do not depend on it."""
    file = io.BytesIO()
    soundfile.write(
        file, STORED_PEAK * samples / np.abs(samples).max(initial=1e-9), RATE, format="FLAC", subtype="PCM_16"
    )
    return file.getvalue()


def _from_flac(audio: bytes) -> Floats:
    return soundfile.read(io.BytesIO(audio), dtype="float32")[0]
