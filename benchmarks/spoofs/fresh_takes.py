"""True speakers against a full memory: how often is a fresh take mistaken for a recording? And what does it cost?"""

import time
from dataclasses import replace
from statistics import median

import numpy as np
from material import Simulator, print_table

from persv.engine import Engine
from persv.engine.fingerprints import Trace
from persv.engine.speech import Speech
from persv.verdict import Reason, Verdict
from persv.voices.heard import KEPT
from spoofs.speakers import Speaker, at_speed, carried
from spoofs.trial_site import TrialSite

FULL = 10 + sum(keep for _, keep in KEPT.values())  # strings, with the enrolment
SPEED_STEP = 0.006  # enough to make another recording of a take, and less than most takes differ by
CONDITIONS = "clean", "door", "phone"


def report(groups: dict[str, tuple[Engine, list[Speaker]]], simulator: Simulator) -> None:
    rows = [
        [name, *(_mistaken(engine, speakers, condition, simulator) for condition in CONDITIONS)]
        for name, (engine, speakers) in groups.items()
    ]
    print_table("Fresh takes that are taken for recordings", ["Speakers", *CONDITIONS], rows)


def report_cost(site: TrialSite, simulator: Simulator) -> None:
    speaker, store = site.speakers[0], site.site.store
    takes = [site.voices.read(carried(simulator, each.samples, site.channel), each.digits) for each in speaker.attempts]
    times = []
    for kind, keep in KEPT.values():
        for number in range(keep):
            store.heard.add(speaker.id, _copy(takes[number % len(takes)].reading.speech, 1.1), kind, keep)
    for take in takes:
        start = time.process_time()
        site.voices.screen(speaker.id, take, Verdict(Reason.MATCH, 10, 4))
        times.append(time.process_time() - start)
    size = sum(len(each.fingerprint) for each in store.heard.of(speaker.id))
    row = [f"{1000 * median(times):.1f} ms", f"{size / 1000:.0f} KB"]
    print_table("A full memory", ["CPU to read it, compare and add to it", "Size"], [row])


def _mistaken(engine: Engine, speakers: list[Speaker], condition: str, simulator: Simulator) -> str:
    """Each take meets all the speaker's others, and copies of those at other speeds until the memory is full."""
    mistaken = []
    for speaker in speakers:
        strings = speaker.enrolment + speaker.attempts
        readings = [engine.read(carried(simulator, said.samples, condition), said.digits) for said in strings]
        takes = [reading.speech for reading in readings if reading.has_speech]
        copies = -(-FULL // (len(takes) - 1))
        speeds = 1 + SPEED_STEP * (np.arange(copies) - copies // 2)
        memory = [[_copy(take, speed) for speed in speeds] for take in takes]
        for place, take in enumerate(takes):
            others = [each for kept in memory[:place] + memory[place + 1 :] for each in kept]
            mistaken.append(Trace.of(take).is_among(others))
    return f"{sum(mistaken)} of {len(mistaken)}"


def _copy(take: Speech, speed: float) -> bytes:
    words = [replace(word, start=round(word.start / speed), end=round(word.end / speed)) for word in take.words]
    return Trace.of(replace(take, samples=at_speed(take.samples, speed), words=words)).fingerprint()
