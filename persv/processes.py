"""Helper processes, for work that must outlive persv or that could hang it."""

import os
import subprocess
import sys


def start_helper(arguments: list[str], channel: int, detached: bool = False) -> subprocess.Popen[bytes]:
    """Another Python, which imports what this one does. The descriptor `channel` becomes its standard input."""
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=channel,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=detached,  # out of reach of Ctrl+C, and of a terminal that closes
    )
