from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from needs import need
from persv.cli import main
from persv.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
def persv(tmp_path):
    """Runs the command, in this process, on the folder of the `site` fixture."""

    def run(*arguments):
        return CliRunner().invoke(main, ["--site", *map(str, [tmp_path / "site", *arguments])], catch_exceptions=False)

    return run
