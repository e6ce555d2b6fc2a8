"""Things that happen to a site while another process is opening its door as fast as it can."""

import os
import signal
import time
from contextlib import suppress

from faults_jobs import empty_database, persv

from persv.access.records import Topic
from persv.errors import PersvError
from persv.office import Office
from persv.site import DATABASE, Site
from persv.store.audit_check import check_trail
from sql import records

PATIENCE_SECONDS = 60


def back_up(job, server):
    assert persv(job.folder, "backup", job.place / "another")


def restore(job, server):
    assert persv(job.folder, "restore", job.place / "backup", "--yes")


def move_and_return(job, server):
    if not job.shared:
        empty_database(job.url)
    for place in ["sqlite", job.url] if job.shared else [job.url, "sqlite"]:
        assert persv(job.folder, "move", place)


def lose_for_a_while(job, server):
    """The server crashes, or the file is taken out of the folder."""
    server.stop() if job.shared else (job.folder / DATABASE).rename(job.place / "aside")
    time.sleep(0.05)
    server.start() if job.shared else (job.place / "aside").rename(job.folder / DATABASE)


EVENTS = back_up, restore, move_and_return, lose_for_a_while


def survive(event, job, server, random):
    """Every opening has its record, and the process carries on by itself afterwards."""
    openings = job.place / "openings"
    openings.touch()
    if not (pid := os.fork()):
        try:
            _open_for_ever(job.folder, openings)
        finally:
            os._exit(1)
    try:
        _await_an_opening(openings)
        time.sleep(random.uniform(0, 0.02))
        event(job, server)
        _await_an_opening(openings)
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    with Site(job.folder) as site:
        recorded = {record.operator for record in records(site, Topic.UNLOCKED)}
        assert recorded >= set(openings.read_text().split()), "the door opened, and has no record of it"
        assert (check_trail(site.store).problems, site.store.database.damage()) == ([], None)


def _open_for_ever(folder, openings):
    with Site(folder) as site, openings.open("a", buffering=1) as file:
        for number in range(10**9):
            with suppress(PersvError):
                Office(site, str(number)).doors.unlock("main")
                print(number, file=file)
            time.sleep(0.002)


def _await_an_opening(openings):
    size, deadline = openings.stat().st_size, time.monotonic() + PATIENCE_SECONDS
    while openings.stat().st_size == size:
        assert time.monotonic() < deadline, "the process did not recover"
        time.sleep(0.005)
