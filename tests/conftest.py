import os
import signal
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from needs import need
from persv import clock
from persv.cli import BLAS_THREAD_SETTINGS, main
from persv.office import Office
from persv.site import Site
from postgres import postgres_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# For the processes that tests run in and start. Threads would only fight over the cores, and a shell that runs pytest
# in the background would have them all ignore Ctrl+C.
os.environ.update(dict.fromkeys(BLAS_THREAD_SETTINGS, "1"))
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_speech():
    """The folder of public speech that lies beside the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "speech"
    need((folder / "clips.tsv").exists(), f"the speech corpus in {folder}")
    return folder


@pytest.fixture
def site(tmp_path):
    with Site.create(tmp_path / "site") as site:
        yield site


@pytest.fixture
def forgetful_site(tmp_path):
    """For a test that plays one recording more than once."""
    with Site.create(tmp_path / "site") as site:
        (site.folder / "config.yaml").write_text("access: {refuse_heard_audio: false}\n")
    with Site(site.folder) as site:
        yield site


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def either_site(request, tmp_path):
    """The test runs once on each kind of database."""
    database = "sqlite" if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()
    (tmp_path / "site").mkdir(mode=0o700)
    (tmp_path / "site" / "config.yaml").touch(mode=0o600)
    (tmp_path / "site" / "config.yaml").write_text(f"database: {database}\n")
    with Site.create(tmp_path / "site") as site:
        yield site


@pytest.fixture
def office(site):
    return Office(site, "tester")


@pytest.fixture
def time(monkeypatch):
    """Stops persv's clock, on a Monday at noon. Set `time.now`, or call `time.advance(hours=1)`."""

    class Time:
        now = datetime(2030, 1, 7, 12, tzinfo=UTC)

        def advance(self, **span):
            self.now += timedelta(**span)

    stopped = Time()
    monkeypatch.setattr(clock, "now", lambda: stopped.now)
    return stopped


@pytest.fixture
def persv(tmp_path):
    """Runs the command, in this process, on the folder of the `site` fixture."""

    def run(*arguments):
        return CliRunner().invoke(main, ["--site", *map(str, [tmp_path / "site", *arguments])], catch_exceptions=False)

    return run
