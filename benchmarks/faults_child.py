"""Run a job in a forked process, and bring a fault down on it. The parent has loaded everything, so this is quick."""

import os
import resource
import signal
import subprocess
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from sqlalchemy import Engine, event

from persv.errors import PersvError

FILE_EVENTS = "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chown", "tempfile.mkstemp"
SYSTEM_CALLS = "pwrite64,fsync,fdatasync,ftruncate,rename,unlink,unlinkat,sendto"  # that change a disk or a server


@dataclass
class Outcome:
    acknowledged: bool
    killed: bool
    steps: int  # statements, commits and changes of files
    seconds: float


def run_child(job, step=None, seconds=None, strace=None, file_limit=None):
    """Kill it before that `step`, after those `seconds`, or as strace's options say; or let no file pass a size."""
    (news, to_parent), (start, to_child) = os.pipe(), os.pipe()
    if not (pid := os.fork()):
        os.read(start, 1)
        _child(job, to_parent, step, file_limit)
    tracer = strace and subprocess.Popen(["strace", "-p", str(pid), *strace], stderr=subprocess.PIPE)
    if tracer:
        assert b"attached" in (said := tracer.stderr.readline()), said
    began = time.monotonic()
    os.write(to_child, b"!")
    if seconds is not None:
        time.sleep(seconds)
        os.kill(pid, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    took = time.monotonic() - began
    if tracer:
        tracer.communicate()
    for descriptor in (to_parent, start, to_child):
        os.close(descriptor)
    with os.fdopen(news) as pipe:
        lines = pipe.read().splitlines()
    assert code in (0, -signal.SIGKILL), "\n".join(lines)
    return Outcome("done" in lines, code != 0, 0 if code else int(lines[-1]), took)


def system_calls(job, log):
    """Each that the job makes, as its name and its number among those of that name."""
    run_child(job, strace=["-o", log, "-e", f"trace={SYSTEM_CALLS}"])
    made = Counter(line.partition("(")[0] for line in log.read_text().splitlines() if "(" in line)
    return [(name, number + 1) for name, times in made.items() for number in range(times)]


def kill_at(name, number):
    return ["-o", os.devnull, "-e", f"trace={name}", "-e", f"inject={name}:signal=KILL:when={number}"]


def _child(job, to_parent, fatal_step, file_limit):
    steps, code = count(), 0

    def step(*_):
        if next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        for name in ("before_cursor_execute", "commit"):
            event.listen(Engine, name, step)
        sys.addaudithook(lambda name, _: name in FILE_EVENTS and step())
        if file_limit is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
        with suppress(PersvError):
            job.run(lambda: os.write(to_parent, b"done\n"))
        os.write(to_parent, b"%d\n" % next(steps))
    except BaseException:
        os.write(to_parent, traceback.format_exc().encode()[-30_000:])
        code = 1
    os._exit(code)
