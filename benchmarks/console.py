"""Time the console in a real pseudo-terminal, on a site of 10,000 people and a million audit records.

Each figure runs from a key press until its result is on the screen of a terminal emulator, whose own time it includes.
The CPU time is the console's alone. The site is that of large_site.py. It needs Linux, and 1 GB of disk.

    python benchmarks/console.py [--site FOLDER] [--size 120x40] [--runs 5]
"""

import argparse
import os
import shutil
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from large_site import SIZES, build

from persv.access.records import Entry, Topic
from persv.office import Office
from persv.site import Site

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from terminal import Terminal

IDLE_SECONDS = 10
ENTER, TAB, ESCAPE, END = "\r", "\t", "\x1b", "\x1b[F"
PASSWORD = "made up for this"
LONG_AGO = (datetime.now(UTC) - timedelta(days=400)).date()

# What is timed (None: nothing), the keys, and the words that show the result (after a minus: by going).
TOUR = [
    (None, f"manager{TAB}{PASSWORD}", "•" * len(PASSWORD)),
    ("Sign in, to Live", ENTER, "voice matched"),
    ("Why, for an attempt", ENTER, "Open the person"),
    (None, ESCAPE, "-Open the person"),
    ("Alarms", "!", "Acknowledge all"),
    (None, ESCAPE, "-Acknowledge all"),
    ("People", "2", "10,000 people"),
    ("People: to the last", END, "Zoë Example-9999"),
    (None, "/", "To the list"),
    ("People: a letter of a search", "z", "1,000 of 10,000"),
    (None, f"oe 9999{ENTER}", "1 of 10,000"),
    ("A person's card", ENTER, "Right now"),
    ("A form", "e", "further notice"),
    (None, ESCAPE, "-further notice"),
    (None, "s", "Suspend Zoë"),
    ("Suspend, until it shows", TAB + ENTER, "s Reinstate"),
    (None, "s", "Reinstate Zoë"),
    (None, TAB + ENTER, "s Suspend"),
    (None, ESCAPE, "-Export data"),
    ("Rules", "3", "Mon-Fri"),
    ("Doors", "4", "Unlocks for"),
    ("Lockouts", "5", "Nobody is locked out"),
    ("Audit", "6", "200 records"),
    ("Audit: further back", END, "400 records"),
    (None, "f", "Filter the audit"),
    (None, f"{TAB}00042", "00042"),
    ("Audit: one person", ENTER, "Chloé Example-42 "),
    (None, ESCAPE, "-Audit trail:"),
    (None, "f", "Filter the audit"),
    (None, f"{TAB * 5}{LONG_AGO}", str(LONG_AGO)),
    (
        "Audit: until 400 days ago",
        ENTER,
        f"▌{LONG_AGO}",
    ),
    (None, ESCAPE, "-Audit trail:"),
    (None, "f", "Filter the audit"),
    (None, f"{TAB * 3}nobody{TAB}2000-01-01", "2000-01-01"),
    ("Audit: a filter that nothing matches", ENTER, "No record matches"),
    ("Accuracy, before measuring", "7", "Press m"),
    ("Operators", "8", "(you)"),
    (None, "\x0f", "Sign in to persv"),
]


def await_words(terminal: Terminal, words: str) -> None:
    terminal.wait_until(lambda: (words.removeprefix("-") in terminal.text) != words.startswith("-"))


def tour(folder: Path, rounds: int, columns: int, lines: int) -> None:
    start = time.perf_counter()
    with Terminal(["--site", folder, "admin"], dict(os.environ), columns, lines) as terminal:
        terminal.wait_for("Sign in to persv")
        [console] = psutil.Process().children()

        def clocks() -> tuple[float, float]:
            return time.perf_counter(), sum(console.cpu_times()[:2])

        costs = defaultdict(list, {"Start, to the sign-in": [(clocks()[0] - start, clocks()[1])]})
        for _ in range(rounds):
            for name, keys, words in TOUR:
                assert not (name and words in terminal.text), f"{words!r} is on the screen before {name}"
                before = clocks()
                terminal.press(keys)
                await_words(terminal, words)
                costs[name].append([after - earlier for after, earlier in zip(clocks(), before, strict=True)])
                time.sleep(0.2)  # so that what one step leaves behind is not charged to the next
        for _, keys, words in TOUR[:2]:
            terminal.press(keys)
            await_words(terminal, words)
        wall, cpu = clocks()
        terminal.wait_until(lambda: time.perf_counter() > wall + IDLE_SECONDS)
        idle, memory = (clocks()[1] - cpu) / IDLE_SECONDS, console.memory_info().rss / 2**20
    print(f"| At {columns}x{lines} | Median | Slowest | Median CPU |\n|---|---|---|---|")
    for name, runs in costs.items():
        if name:
            walls, cpus = zip(*runs, strict=True)
            print(f"| {name} | {median(walls):.2f} s | {max(walls):.2f} s | {median(cpus):.2f} s |")
    print(f"\nLeft on Live, it takes {idle:.1%} of a core and {memory:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--site", type=Path, help="a large site that large_site.py has kept, to copy")
    parser.add_argument("--size", default="120x40")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with TemporaryDirectory(prefix="persv-benchmark-") as scratch:
        folder = Path(scratch) / "site"
        if options.site:
            shutil.copytree(options.site, folder)
        else:
            build(folder, *SIZES["large-site"])
        with Site(folder) as site:
            Office(site, "benchmark").operators.add("manager", PASSWORD)
            site.store.audit.append(Entry(Topic.ATTEMPT, None, "00042", "main", admitted=True, reason="match"))
        tour(folder, options.runs, *map(int, options.size.split("x")))


if __name__ == "__main__":
    main()
