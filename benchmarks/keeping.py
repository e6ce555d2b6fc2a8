"""Time backup, restore and move on the sites of large_site.py, with filler as large as real voices.

It needs Linux and PostgreSQL, and for the large site 20 GB of disk.

    python benchmarks/keeping.py [small-site | large-site] [--keep FOLDER]
"""

import argparse
import os
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from large_site import SIZES, build, cost

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from postgres import postgres_server

TAKES, TAKE_BYTES = 10, 42_000


def add_audio(folder: Path) -> None:
    from sqlalchemy import insert

    from persv.site import Site
    from persv.store.schema import recordings

    with Site(folder) as site:
        enrolments = list(site.store.enrolments.after(0, 10**6))
        for start in range(0, len(enrolments), 100):
            rows = [
                {"enrolment_id": enrolment, "position": take, "digits": "04719", "audio": os.urandom(TAKE_BYTES)}
                for enrolment in enrolments[start : start + 100]
                for take in range(TAKES)
            ]
            with site.store.database.transaction(writes=True) as connection:
                connection.execute(insert(recordings), rows)


def longest_unlock(folder: Path, until: Path) -> float:
    """In seconds, with one every half second until that file exists."""
    from persv.office import Office
    from persv.site import Site

    longest = 0.0
    with Site(folder) as site:
        while not until.exists():
            start = time.perf_counter()
            Office(site, "benchmark").doors.unlock("main")
            longest = max(longest, time.perf_counter() - start)
            time.sleep(0.5)
    return longest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", nargs="?", choices=SIZES, default="small-site")
    parser.add_argument("--keep", type=Path, help="where large_site.py has kept its sites")
    options = parser.parse_args()
    # A child starts with its parent's peak memory, so this process must stay small.
    with TemporaryDirectory() as name, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        site, new, backup = (Path(name, part) for part in ("site", "new", "backup"))
        if options.keep:
            shutil.copytree(options.keep / options.size, site)
        else:
            pool.submit(build, site, *SIZES[options.size]).result()
        pool.submit(add_audio, site).result()
        waiting = pool.submit(longest_unlock, site, backup)
        print("backup:", cost(site, f"backup {backup}", 1), flush=True)
        print(f"{backup.stat().st_size / 1e6:,.0f} MB; the slowest unlock meanwhile took {waiting.result():.2f} s")
        print("restore on a new machine:", cost(new, f"restore {backup} --key {site}/site.key", 1), flush=True)
        shutil.rmtree(new)
        print("restore in place:", cost(site, f"restore {backup} --yes", 1), flush=True)
        backup.unlink()
        with postgres_server() as server:
            print("move:", cost(site, f"move {server.new_database()}", 1))


if __name__ == "__main__":
    main()
