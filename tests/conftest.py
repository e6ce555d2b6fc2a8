from pathlib import Path

import pytest
from hypothesis import settings

from needs import need

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_speech():
    """The folder of public speech that lies beside the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "speech"
    need((folder / "clips.tsv").exists(), f"the speech corpus in {folder}")
    return folder
