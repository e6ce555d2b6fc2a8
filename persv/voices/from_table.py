"""Enrol someone from recordings that a table lists, with the checks that the dialogue would make."""

from dataclasses import dataclass
from pathlib import Path
from string import digits as DIGITS
from unicodedata import normalize

from persv.access.people import Enrolee
from persv.audio.files import read_audio
from persv.errors import PersvError
from persv.formats.tables import Row, read_table
from persv.verdict import Reason
from persv.voices import Take, Voices
from persv.wording.verdicts import EXPLANATIONS

MAX_RECORDINGS = 100


@dataclass(frozen=True)
class TableEnrolment:
    used: int
    skipped: dict[str, Reason]  # by the row's place in the table
    missing_digits: list[str]


def enrol_from_table(voices: Voices, enrolee: Enrolee, table: Path, consent: str) -> TableEnrolment:
    person_id = enrolee.person_id
    rows = read_table(table, ["file", "speaker", "text"])
    rows = [row for row in rows if normalize("NFC", row["speaker"]) == normalize("NFC", person_id)]
    if not rows:
        raise PersvError(f"{table} has no row whose speaker is {person_id}")
    if len(rows) > MAX_RECORDINGS:
        raise PersvError(f"{table} has {len(rows)} recordings of {person_id}; the limit is {MAX_RECORDINGS}")
    takes = {row.where: _read(voices, row) for row in rows}
    skipped = {where: take.reading.problem for where, take in takes.items() if take.reading.problem}
    if 2 * len(skipped) > len(takes):
        problems = "".join(f"\n  {where}: {EXPLANATIONS[problem]}" for where, problem in skipped.items())
        raise PersvError(f"most recordings of {person_id} cannot be used, so nothing was stored:{problems}")
    places = [where for where in takes if where not in skipped]
    good = [takes[where] for where in places]
    if odd := voices.odd_takes(good):
        lines = ", ".join(places[index] for index in odd)
        raise PersvError(f"these sound like someone other than {person_id}, so nothing was stored: {lines}")
    voices.enrol(enrolee, good, consent)
    recorded = "".join(take.digits for take in good)
    return TableEnrolment(len(good), skipped, [digit for digit in DIGITS if digit not in recorded])


def _read(voices: Voices, row: Row) -> Take:
    path, digits = row.path("file"), row.digits("text")
    with row.blamed():
        return voices.read(read_audio(path), digits)
