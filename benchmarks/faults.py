"""Kill persv at random points, fill its disk, and take its database away, then check that the site is whole.

It needs Linux and PostgreSQL, and strace for the kills at system calls. It exits 1 if any check fails.

    python benchmarks/faults.py [--each 6] [--seed 7] [--only Restore] [--faults step timer ...] [--disk FOLDER]

`--disk` is a file system of about 50 MB that may be filled, such as a tmpfs. Without it, files are limited in size.
"""

import argparse
import logging
import os
import shutil
import sys
import traceback
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a process with threads cannot safely fork
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from faults_child import kill_at, run_child, system_calls
from faults_jobs import JOBS, Job, make_template
from faults_rot import PAGE, restore_over_rot
from faults_running import EVENTS, survive

from postgres import postgres_server

FAULTS = "step", "system-call", "timer", "full-disk", "running", "rot"
TRIES_FOR_EACH, ROTS_FOR_EACH = 3, 20
ROOM_BYTES = 2_500_000  # enough for any job


class Bench:
    def __init__(self, scratch, disk, server):
        self.scratch, self.disk, self.server, self.url = scratch, disk, server, server.new_database()
        self.place = (disk or scratch) / "persv-trial"
        self.tried, self.failures = defaultdict(Counter), 0
        make_template(scratch / "template")

    def fresh(self, kind, database):
        shutil.rmtree(self.place, ignore_errors=True)
        shutil.copytree(self.scratch / "template", self.place)
        job = kind(self.place, self.url, database == "PostgreSQL")
        job.prepare()
        return job

    def interrupt(self, kind, database, faults, each, random):
        job = self.fresh(kind, database)
        before = job.state()
        job = self.fresh(kind, database)
        job.run(lambda: None)  # here, so that all that it imports is loaded for the children
        after = job.state()
        whole = run_child(self.fresh(kind, database))
        assert whole.acknowledged
        calls = system_calls(self.fresh(kind, database), self.scratch / "calls") if "system-call" in faults else []
        for fault in faults:
            struck, enough = 0, ROOM_BYTES
            for _ in range(TRIES_FOR_EACH * each):  # a fault that comes too late is checked, but not counted
                room = random.randint(0, enough)
                job, options = self.fresh(kind, database), self._choose(fault, whole, calls, room, random)
                with self.counting(f"{kind.__name__}, {database}, {options}"):
                    with self._filled(options.pop("room", None)):
                        outcome = run_child(job, **options)
                    job.check(job.state(), before, after, outcome.acknowledged)
                    if outcome.killed or not outcome.acknowledged:
                        struck += 1
                    else:
                        enough = room if fault == "full-disk" else enough
                if struck == each or enough < PAGE:
                    break
            self.tried[kind.__name__][fault] += struck
        print(f"{kind.__name__} on {database} is done: {dict(self.tried[kind.__name__])}", file=sys.stderr)

    def disturb(self, event, database, each, random):
        for _ in range(each):
            with self.counting(f"{event.__name__}, {database}"):
                survive(event, self.fresh(Job, database), self.server, random)
                self.tried[event.__name__]["running"] += 1

    def rot(self, times, seed):
        for number in range(times):
            with self.counting(f"rot, number {number}"):
                restore_over_rot(self.fresh(Job, "SQLite"), Random(f"{seed} {number}"))
                self.tried[restore_over_rot.__name__]["rot"] += 1

    @contextmanager
    def counting(self, trial):
        try:
            yield
        except Exception:
            self.failures += 1
            print(f"FAILED: {trial}\n{traceback.format_exc()}", flush=True)

    def _choose(self, fault, whole, calls, room, random):
        if fault == "step":
            return {"step": random.randrange(whole.steps)}
        if fault == "timer":
            return {"seconds": random.uniform(0, whole.seconds)}
        if fault == "system-call":  # the name first, since the rare calls are the ones that commit
            name = random.choice(sorted({name for name, _ in calls}))
            return {"strace": kill_at(*random.choice([call for call in calls if call[0] == name]))}
        return {"room" if self.disk else "file_limit": room}

    @contextmanager
    def _filled(self, room):
        ballast = self.place / "ballast"
        if room is not None:
            with ballast.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(self.place).free - room)
        yield
        ballast.unlink(missing_ok=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--each", type=int, default=6, help="faults of each kind, for each job and database")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--only", nargs="+", help="jobs or events, by name")
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=FAULTS)
    parser.add_argument("--databases", nargs="+", choices=Job.databases, default=Job.databases)
    parser.add_argument("--disk", type=Path)
    options = parser.parse_args()
    if options.disk and shutil.disk_usage(options.disk).total > 10**9:
        parser.error("--disk will be filled, so it must be a small file system of its own")
    logging.disable(logging.WARNING)
    faults = [fault for fault in options.faults if fault not in ("running", "rot")]
    with TemporaryDirectory() as scratch, postgres_server() as server:
        bench = Bench(Path(scratch), options.disk, server)
        for subject, database in product([*JOBS, *EVENTS], options.databases):
            if options.only and subject.__name__ not in options.only:
                continue
            random = Random(f"{options.seed} {subject.__name__} {database}")
            if subject in JOBS and faults and database in subject.databases:
                bench.interrupt(subject, database, faults, options.each, random)
            elif subject in EVENTS and "running" in options.faults:
                bench.disturb(subject, database, options.each, random)
        if "rot" in options.faults:
            bench.rot(ROTS_FOR_EACH * options.each, options.seed)
        shutil.rmtree(bench.place, ignore_errors=True)
    for name, counts in [*bench.tried.items(), ("All", sum(bench.tried.values(), Counter()))]:
        print(f"{name:20}", *(f"{fault} {counts[fault]:<5}" for fault in options.faults))
    print(f"Failed checks: {bench.failures}")
    return bench.failures > 0


if __name__ == "__main__":
    sys.exit(main())
