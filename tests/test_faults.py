"""A seeded handful of what benchmarks/faults.py does by the hundred. It forks, so it runs in a process of its own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[1] / "benchmarks" / "faults.py"


@pytest.mark.parametrize(
    ("options", "least"),
    [
        (
            "--databases SQLite --faults step full-disk running rot",
            {"step": 11, "full-disk": 3, "running": 4, "rot": 20},
        ),
        ("--databases PostgreSQL --faults step --only Restore Move", {"step": 2}),
    ],
    ids=["sqlite", "postgresql"],
)
@pytest.mark.usefixtures("postgres")  # to skip without it
def test_a_site_survives_kills_and_a_full_disk(options, least):
    result = subprocess.run([sys.executable, BENCHMARK, "--each=1", *options.split()], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    struck = dict(re.findall(r"(\S+) (\d+)", result.stdout.splitlines()[-2]))
    assert all(int(struck[fault]) >= count for fault, count in least.items()), struck
