"""True speakers against a full memory: how often is a fresh take mistaken for a recording? And what does it cost?"""

import time
from dataclasses import replace
from itertools import cycle
from statistics import median

import numpy as np
from material import Simulator, print_table

from persv.engine import Engine
from persv.engine.fingerprints import Trace
from persv.engine.speech import Speech
from persv.engine.speeds import at_any_speed
from persv.verdict import Reason, Verdict
from persv.voices.heard import KEPT
from spoofs.speakers import Speaker, at_speed, carried, wavering
from spoofs.trial_site import TrialSite

FULL = 10 + sum(keep for _, keep in KEPT.values())  # strings, with the enrolment
SPEED_STEP = 0.006  # enough to make another recording of a take, and less than most takes differ by
# No speaker has takes enough to fill a memory. Steady copies are near misses for the search at one speed, but all one
# take to the search over speeds. Wavering copies are new to both, but less like the speaker. So both are tried.
MEMORIES = "Their other takes", "Filled with steady copies", "Filled with wavering copies"
CONDITIONS = "clean", "door", "phone"


def report(groups: dict[str, tuple[Engine, list[Speaker]]], simulator: Simulator) -> None:
    rows = []
    for name, (engine, speakers) in groups.items():
        found = [_mistaken(engine, speakers, condition, simulator) for condition in CONDITIONS]
        for place, memory in enumerate(MEMORIES):
            counts = [f"{each[:, place].any(axis=1).sum()} of {len(each)}" for each in found]
            same_speed, any_speed = np.concatenate(found)[:, place].T
            rows.append([name, memory, *counts, (any_speed & ~same_speed).sum()])
    header = ["Speakers", "Memory", *CONDITIONS, "Only by the search over speeds"]
    print_table("Fresh takes that are taken for recordings", header, rows)


def report_cost(site: TrialSite, simulator: Simulator) -> None:
    speaker, store = site.speakers[0], site.site.store
    takes = [site.voices.read(carried(simulator, each.samples, site.channel), each.digits) for each in speaker.attempts]
    old, new = takes[::2], takes[1::2]
    times = {Verdict(Reason.MATCH, 10, 4): [], Verdict(Reason.OTHER_VOICE, 3, 4): []}
    for kind, keep in KEPT.values():
        for number in range(keep):
            store.heard.add(
                speaker.id, _wavering_copy(old[number % len(old)].reading.speech, simulator.rng), kind, keep
            )
    for take, verdict in zip(new, cycle(times)):
        start = time.process_time()
        site.voices.screen(speaker.id, take, verdict)
        times[verdict].append(time.process_time() - start)
    size = sum(len(each.fingerprint) for each in store.heard.of(speaker.id))
    row = [*(f"{1000 * median(spent):.1f} ms" for spent in times.values()), f"{size / 1000:.0f} KB"]
    print_table("A full memory", ["CPU for a try that passes", "For one that fails", "Size"], [row])


def _mistaken(engine: Engine, speakers: list[Speaker], condition: str, simulator: Simulator) -> np.ndarray:
    """For each take and each of MEMORIES, whether each search finds it among the speaker's other takes."""
    mistaken = []
    for speaker in speakers:
        strings = speaker.enrolment + speaker.attempts
        readings = [engine.read(carried(simulator, said.samples, condition), said.digits) for said in strings]
        takes = [reading.speech for reading in readings if reading.has_speech]
        traces = [Trace.of(take) for take in takes]
        own, rounds = [trace.fingerprint() for trace in traces], FULL // (len(takes) - 1)
        speeds = [1 + SPEED_STEP * (number // 2 + 1) * (-1) ** number for number in range(rounds)]
        steady = [[_steady_copy(take, speed) for take in takes] for speed in speeds]
        unsteady = [[_wavering_copy(take, simulator.rng) for take in takes] for _ in range(rounds)]
        for place, trace in enumerate(traces):
            memories = [
                [each for kept in (own, *copies) for each in kept[:place] + kept[place + 1 :]][:FULL]
                for copies in ([], steady, unsteady)
            ]
            mistaken.append([[trace.is_among(each), trace.is_among(each, at_any_speed)] for each in memories])
    return np.array(mistaken)


def _steady_copy(take: Speech, speed: float) -> bytes:
    words = [replace(word, start=round(word.start / speed), end=round(word.end / speed)) for word in take.words]
    return Trace.of(replace(take, samples=at_speed(take.samples, speed), words=words)).fingerprint()


def _wavering_copy(take: Speech, rng: np.random.Generator) -> bytes:
    return Trace.of(replace(take, samples=wavering(take.samples, rng))).fingerprint()
