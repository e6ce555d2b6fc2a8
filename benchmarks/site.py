"""Time persv through its commands and its dialogue, on one site that grows from 10 people to 10,000.

One person is enrolled from the demo's synthetic recordings, and makes every attempt. The rest are made up, by
scrambling copies of that person's prints: they cost what real people cost, and say nothing about accuracy.

Run it with the Python of an installed persv, which has bytecode. It needs Linux, and 2 GB in the temporary folder.

    python benchmarks/site.py [--people 10 40 1000 10000]
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

# A child process starts with its parent's peak memory, so this one leaves numpy and persv to its children.
PERSV = Path(sys.executable).with_name("persv")
DEMO = Path(find_spec("persv").origin).with_name("demo")
ATTEMPT, DIGITS = DEMO / "recordings" / "alex-58203.wav", "58203"
RUNS, ATTEMPTS = 7, 30

Figures = dict[str, str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s CPU), {self.megabytes:.0f} MB"


def command(folder: Path, *arguments: object, runs: int = RUNS) -> Cost:
    """Medians, and the peak memory, of a command that must succeed."""
    walls, usages = [], []
    for _ in range(runs):
        start = time.perf_counter()
        with subprocess.Popen([PERSV, "--site", folder, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"persv {' '.join(map(str, arguments))} failed")
        walls.append(time.perf_counter() - start)
        usages.append(usage)
    cpu = median(usage.ru_utime + usage.ru_stime for usage in usages)
    return Cost(median(walls), cpu, max(usage.ru_maxrss for usage in usages) / 1024)


def in_new_process(job: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def add_made_up_people(folder: Path, total: int) -> None:
    import numpy as np

    from persv.engine import NamePrint, Voiceprint
    from persv.office import Office
    from persv.site import Site

    with Site(folder) as site:
        prints = site.store.enrolments.of("alex").prints
        voiceprint, name = Voiceprint.from_bytes(prints.voiceprint), NamePrint.from_bytes(prints.name_print)
        for number in range(len(site.store.people.all()), total):
            rng = np.random.default_rng(number)
            models = {
                subsystem: model | {"voice": model["voice"] * rng.choice(np.int8([-1, 1]), model["voice"].shape)}
                for subsystem, model in voiceprint.as_enrolled().models.items()
            }
            probes = tuple(
                {subsystem: replace(each, offsets=rng.permuted(each.offsets)) for subsystem, each in probe.items()}
                for probe in voiceprint.probes
            )
            order = rng.permutation(name.templates[0].shape[1])
            made_up = replace(
                prints,
                voiceprint=replace(voiceprint, models=models, probes=probes, refreshes=0).to_bytes(),
                name_print=NamePrint(tuple(template[:, order] for template in name.templates)).to_bytes(),
                refreshes=0,
            )
            Office(site, "benchmark").people.add(f"p{number}", "Made Up", str(100_000 + number))
            site.store.enrolments.add(f"p{number}", [], made_up, "made up", replace=False)


def serve(folder: Path) -> Figures:
    """What a kiosk does, with a recording in place of its microphone and no screen."""
    start = time.perf_counter()
    import persv.ui.kiosk  # noqa: F401 (its libraries count toward start-up and memory)
    from persv.access.entrance import Entrance
    from persv.access.messages import Ending
    from persv.audio.files import read_audio
    from persv.doors import SimulatedDoor
    from persv.formats.documents import read_document
    from persv.lines.playback import PlaybackLine
    from persv.lines.script import Script
    from persv.site import Site
    from persv.store.schema import heard
    from persv.verdict import Channel
    from persv.visits.visit import Visit
    from persv.voices import Voices

    site = Site(folder)
    voices = Voices(site)
    voices.prepare()
    start_up = time.perf_counter() - start
    samples, script = read_audio(ATTEMPT), read_document(DEMO / "admitted.yaml", Script)
    take = voices.read(samples, DIGITS, named=True)

    def cpu(job: Callable[[], object], runs: int = ATTEMPTS) -> str:
        times = []
        for _ in range(runs):
            before = time.process_time()
            job()
            times.append(time.process_time() - before)
        return f"{1000 * median(times):.0f} ms"

    def visit() -> None:
        line = PlaybackLine(script, DEMO)
        line.played = False  # so that the voiceprint is refreshed, as at a kiosk
        ending = Visit(site, voices, line, line, Entrance(), SimulatedDoor(), lambda step: None).enter()
        if ending is not Ending.ADMITTED:
            raise SystemExit("the enrolled voice was refused")
        site.store.database.remove(heard, kind="accepted")  # or the next visit would be a replay

    figures = {
        "Keyed attempt, samples to verdict (CPU)": cpu(
            lambda: voices.verify("alex", voices.read(samples, DIGITS, named=True), Channel.DOOR)
        ),
        "Finding the spoken name (CPU)": cpu(lambda: voices.identify(take)),
        "Whole visit by name, with listening, record and refresh (CPU)": cpu(visit),
    }
    prints = site.store.enrolments.of("alex").prints
    site.store.erasures.erase(f"p{len(site.store.people.all()) - 1}", whole=True)  # the next size makes them up again
    return figures | {
        "First visit after someone is removed (CPU)": cpu(visit, runs=1),
        "Kiosk start-up": f"{start_up:.1f} s",
        "Kiosk peak memory": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB",
        "Voiceprint, refreshed": f"{len(prints.voiceprint) / 1000:.0f} KB" if prints.refreshes else "not refreshed",
    }


def write_enrolment_table(table: Path) -> None:
    files = [file for file in sorted(ATTEMPT.parent.glob("alex-*.wav")) if file != ATTEMPT]
    rows = ["file\tspeaker\ttext", *(f"{file}\tguest\t{file.stem.partition('-')[2]}" for file in files)]
    table.write_text("\n".join(rows), encoding="utf-8")


def measure(folder: Path, people: int) -> Figures:
    in_new_process(add_made_up_people, folder, people)
    figures = {
        "`persv --help`": command(folder, "--help"),
        "`persv verify`": command(folder, "verify", "alex", ATTEMPT, "--prompt", DIGITS),
        "`persv accuracy`": command(folder, "accuracy", runs=1),
    }
    command(folder, "people", "add", "guest", "--name", "Guest", "--keypad", "2", runs=1)
    enrol = ("enrol", "guest", "--from", folder / "enrol.tsv", "--consent", "synthetic", "--replace")
    figures["`persv enrol --from`, ten recordings"] = command(folder, *enrol)
    command(folder, "people", "remove", "guest", runs=1)
    return {name: str(cost) for name, cost in figures.items()} | in_new_process(serve, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", nargs="+", type=int, default=[10, 40, 1000, 10_000], help="the sizes of the site")
    sizes = sorted(set(parser.parse_args().people))
    if sizes[0] < 2:
        parser.error("a site needs at least two people")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the persv command sets it
    columns = []
    with TemporaryDirectory(prefix="persv-benchmark-") as name:
        folder = Path(name)
        command(folder, "init", runs=1)
        command(folder, "people", "add", "alex", "--name", "Alex Example", "--keypad", "1", runs=1)
        command(folder, "call", DEMO / "enrol.yaml", runs=1)
        write_enrolment_table(folder / "enrol.tsv")
        for people in sizes:
            print(f"Measuring with {people:,} people", file=sys.stderr)
            columns.append(measure(folder, people))
    rows = [["People", *(f"{people:,}" for people in sizes)], ["---"] * (len(sizes) + 1)]
    rows += [[figure, *(column[figure] for column in columns)] for figure in columns[0]]
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
