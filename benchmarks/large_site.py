"""Time the office's commands on a site of 200 people, and on one of 10,000 with a million audit records.

The people, their voices and their attempts are made up. The audit trail is sealed as a real one is, and the voiceprints
are filler that no engine can use. Run it with the Python of an installed persv. It needs Linux, and 1.5 GB of disk.

    python benchmarks/large_site.py [--keep FOLDER] [--build-only] [--only REGEX]
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

SIZES = {"small-site": (200, 20_000), "large-site": (10_000, 1_000_000)}
DOORS = "main", "yard", "store"
FIRST_NAMES = "Alice", "Björn", "Chloé", "Dmitri", "Émile", "Fatima", "Gustav", "Hana", "Iñigo", "Zoë"
SPAN = timedelta(days=700)
PRINT_BYTES = 6000  # as a real print does, it fills the page of its row; lists never read the rest
RUNS = 3

REPEATABLE = [
    "--help",
    "people list",
    "people list --json",
    "people list zoe --group staff",
    "people show 00042",
    "people check 00042",
    *(f"{what} list" for what in ("groups", "schedules", "holidays", "doors", "lockouts", "alarms", "operators")),
    "lockdown status",
    "audit list",
    "audit list --last 1000 --json",
    "audit list --person 00042",
    "audit list --alarms",
    "audit list --since 2000-01-01",
    "audit list --until {long_ago}",
    # These match nothing
    "audit list --door main --kind rules",
    "audit list --door main --operator shell:manager --refused",
    "audit list --kind attempt --kind lockout --door cellar --since 2000-01-01",
    "audit list --kind person --kind lockout --admitted --until tomorrow",
    "tidy",
    "doors unlock main",
    "people export {out}/people.csv",
    "people export-data 00042 {out}/person.zip",
]
ONCE = [
    "audit check",
    "audit export {out}/audit.csv",
    "audit export {out}/audit.json",
    "people add guest --name Guest",
    "people suspend guest",
    "people remove 00043",
    "people import {out}/renamed.csv",
    "people invite --all --out {out}/codes.csv",
    "people issue pass --all --out {out}/passes.csv",
]


def build(folder: Path, people: int, records: int) -> None:
    from unittest.mock import patch

    from persv import clock
    from persv.access.people import Person
    from persv.office import Office
    from persv.site import CONFIG, Site
    from persv.store import Prints

    folder.mkdir(mode=0o700, parents=True)
    (folder / CONFIG).touch(mode=0o600)
    (folder / CONFIG).write_text("other_doors:\n" + "".join(f"  - name: {door}\n" for door in DOORS[1:]))
    start = clock.now() - SPAN
    with Site.create(folder) as site:
        with patch.object(clock, "now", lambda: start), site.store.transaction():
            rules = Office(site, "shell:manager").rules
            rules.set_schedule("office", "Mon-Fri 07:00-19:00")
            rules.set_group("staff", DOORS[:2], "office")
            ids = [f"{number:05}" for number in range(people)]
            names = [f"{FIRST_NAMES[number % len(FIRST_NAMES)]} Example-{number}" for number in range(people)]
            everyone = [Person(each, name, each, groups=("staff",)) for each, name in zip(ids, names, strict=True)]
            site.store.people.save_all(everyone, [])
            filler = Prints("made up", bytes(PRINT_BYTES), bytes(PRINT_BYTES))
            for person_id in ids[: people * 9 // 10]:
                site.store.enrolments.add(person_id, [], filler, "made up", replace=False)
        add_records(site, ids, records, start)


def add_records(site, ids: list[str], records: int, start: datetime) -> None:
    from sqlalchemy import insert

    from persv.access.records import Entry, Topic
    from persv.store.audit import HEAD
    from persv.store.schema import audit

    random, store = Random(1), site.store

    def entry() -> Entry:
        who, door, chance = random.choice(ids), random.choice(DOORS), random.random()
        if chance < 0.01:
            return Entry(Topic.PERSON, "shell:manager", who, detail="groups: staff")
        if chance < 0.011:
            return Entry(Topic.LOCKOUT, None, who, door, "5 failures at the door", channel="door")
        reason = "match" if chance > 0.08 else random.choice(["other-voice", "wrong-words", "out-of-hours", "noisy"])
        heard = {"digits": f"{random.randrange(100_000):05}", "score": 10 * chance, "threshold": 0.8}
        return Entry(Topic.ATTEMPT, None, who, door, None, reason == "match", "door", reason=reason, **heard)

    head = store.audit.head()
    while head.last.id < records:
        rows = []
        for number in range(head.last.id, min(head.last.id + 50_000, records)):
            record, head = store.audit.chain.extend(head, entry(), start + SPAN * number / records)
            rows.append(vars(record))
        with store.database.transaction(writes=True) as connection:
            connection.execute(insert(audit), rows)
            store.state.set(HEAD, store.audit.chain.write_head(head))
    store.audit.append(Entry(Topic.CLOCK, "shell:manager", detail="the clock was confirmed as right"))


def cost(folder: Path, command: str, runs: int) -> str:
    """Medians, and the peak memory."""
    walls, usages = [], []
    for _ in range(runs):
        start = time.perf_counter()
        arguments = [sys.executable, "-m", "persv", "--site", folder, *shlex.split(command)]
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1 if command.startswith("people check") else 0):
            raise SystemExit(f"persv {command} failed: {errors.decode()}")
        walls.append(time.perf_counter() - start)
        usages.append(usage)
    cpu = median(usage.ru_utime + usage.ru_stime for usage in usages)
    figures = f"{median(walls):.2f} s ({cpu:.2f} s CPU), {max(usage.ru_maxrss for usage in usages) / 1024:.0f} MB"
    print(f"{command}: {figures}", file=sys.stderr)
    return figures


def measure(original: Path, people: int, commands: list[str]) -> list[str]:
    """On a copy, since some commands change the site."""
    with TemporaryDirectory(dir=original.parent) as name:
        out = Path(name)
        folder = shutil.copytree(original, out / "site")
        rows = (f"{number:05},Renamed Example-{number}\n" for number in range(people))
        (out / "renamed.csv").write_text("id,name\n" + "".join(rows))
        places = {"out": shlex.quote(name), "long_ago": (datetime.now(UTC) - SPAN / 2).date()}
        return [cost(folder, command.format(**places), 1 if command in ONCE else RUNS) for command in commands]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, help="a folder in which the two sites are kept for another run")
    parser.add_argument("--build-only", action="store_true")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only the commands that match")
    options = parser.parse_args()
    commands = (
        [] if options.build_only else [command for command in REPEATABLE + ONCE if re.search(options.only, command)]
    )
    columns = []
    with TemporaryDirectory(prefix="persv-benchmark-") as scratch:
        for name, (people, records) in SIZES.items():
            folder = (options.keep or Path(scratch)) / name
            if not folder.exists():
                # A child starts with its parent's peak memory, so this process must stay small.
                with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                    pool.submit(build, folder, people, records).result()
            columns.append(measure(folder, people, commands) if commands else [])
    print("| `persv` |", *(f"{people:,} people, {records:,} records |" for people, records in SIZES.values()))
    print("|---|---|---|")
    for command, *costs in zip(commands, *columns, strict=True):
        print(f"| `{command.format(out='.', long_ago='DATE')}` | {' | '.join(costs)} |")


if __name__ == "__main__":
    main()
