"""Enrols and scores a trial folder, with the engine and the defaults that the door uses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from persv.arrays import Floats
from persv.audio.files import read_audio
from persv.engine import Engine, Reading, Voiceprint
from persv.errors import PersvError
from persv.formats.tables import Row, read_table
from persv.lab.progress import Track, silently
from persv.models.error_rates import equal_error_rate, false_rejects_at
from persv.verdict import Channel, Outcome, Reason, Verdict

LABELS = ("target", "impostor", "replay")


@dataclass(frozen=True)
class Result:
    claim: str
    file: str
    prompt: str
    label: str  # empty where the table has none
    verdict: Verdict
    speaker: str = ""  # whose voice it is, where the table shows that
    enrolled: bool = True  # the person claimed


def evaluate(engine: Engine, folder: Path, channel: Channel, track: Track = silently) -> list[Result]:
    trials = read_trials(folder)
    return score(engine, enrol(engine, folder, track), trials, channel, track)


def read_trials(folder: Path) -> list[Row]:
    trials = read_table(folder / "trials.tsv", ("claim", "file", "prompt"), ("label", "speaker"))
    for row in trials:
        if row["label"].lower() not in ("", *LABELS):
            raise PersvError(f"{row.where}: label is {row['label']!r}; it must be one of {', '.join(LABELS)}")
    return trials


def enrol(engine: Engine, folder: Path, track: Track = silently) -> dict[str, Voiceprint | None]:
    """None for someone with no usable recording: the door would refuse them, so their trials are refused."""
    rows = defaultdict(list)
    for row in read_table(folder / "enrol.tsv", ("file", "speaker", "text")):
        if not row["speaker"]:
            raise PersvError(f"{row.where}: the speaker is empty")
        rows[row["speaker"]].append(row)
    voiceprints: dict[str, Voiceprint | None] = {}
    for speaker in track(list(rows), "Enrolling"):
        readings = [_read(engine, row, "text") for row in rows[speaker]]
        voiceprints[speaker] = engine.enrol(readings) if any(reading.has_speech for reading in readings) else None
    return voiceprints


def score(
    engine: Engine,
    voiceprints: Mapping[str, Voiceprint | None],
    trials: Sequence[Row],
    channel: Channel,
    track: Track = silently,
) -> list[Result]:
    """The people in `voiceprints` are the site, and so its cohort."""
    cohort = engine.cohort([voiceprint for voiceprint in voiceprints.values() if voiceprint])
    attempts = defaultdict(list)  # a recording is read once, however many people it is tried as
    for place, row in enumerate(trials):
        if row["claim"] not in voiceprints:
            raise PersvError(f"{row.where}: {row['claim']!r} is not a speaker in enrol.tsv")
        attempts[row["file"], row.digits("prompt")].append(place)
    results, speakers = {}, _speakers(trials)
    for places in track(list(attempts.values()), "Scoring"):
        reading = _read(engine, trials[places[0]], "prompt")
        for place in places:
            row = trials[place]
            voiceprint = voiceprints[row["claim"]]
            verdict = engine.verify(voiceprint, reading, channel, cohort) if voiceprint else Verdict(Reason.TOO_SHORT)
            trial = row["claim"], row["file"], row["prompt"], row["label"].lower()
            results[place] = Result(*trial, verdict, speakers[place], enrolled=voiceprint is not None)
    return [results[place] for place in range(len(trials))]


def summarise(results: Sequence[Result]) -> dict[str, float]:
    """Percentages, of whichever kinds of trial there are."""
    verdicts = {label: [result.verdict for result in results if result.label == label] for label in LABELS}
    accepted = {label: fmean(v.outcome is Outcome.ACCEPT for v in own) for label, own in verdicts.items() if own}
    targets, impostors = (ranked_scores(v.score for v in verdicts[label]) for label in LABELS[:2])
    figures = {}
    if len(targets) and len(impostors):
        figures["Equal error rate"] = equal_error_rate(targets, impostors)
        figures["False rejects at 0.1% false accepts"] = false_rejects_at(targets, impostors, 0.001)
    if "target" in accepted:
        figures["True speakers refused"] = 1 - accepted.pop("target")
    figures |= {f"{label.capitalize()}s accepted": rate for label, rate in accepted.items()}
    return {name: 100 * rate for name, rate in figures.items()}


def ranked_scores(scores: Iterable[float | None]) -> Floats:
    """A trial with no score ranks last."""
    return np.array([-np.inf if score is None else score for score in scores])


def _speakers(trials: Sequence[Row]) -> list[str]:
    """An impostor is whoever the `speaker` column names, or else whoever the same file is a true attempt of."""
    own = [row["claim"] if row["label"].lower() in ("target", "replay") else "" for row in trials]
    owners = {row["file"]: owner for row, owner in zip(trials, own, strict=True) if owner}
    return [owner or row["speaker"] or owners.get(row["file"], "") for row, owner in zip(trials, own, strict=True)]


def _read(engine: Engine, row: Row, column: str) -> Reading:
    file, digits = row.path("file"), row.digits(column)
    with row.blamed():
        return engine.read(read_audio(file), digits)
