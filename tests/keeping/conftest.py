import pytest
from click.testing import CliRunner

from kept import furnish
from persv.cli import main


@pytest.fixture
def run():
    """Runs the command, in this process, on any folder."""

    def run(folder, *arguments, code=0, **options):
        arguments = ["--site", *map(str, [folder, *arguments])]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
        assert result.exit_code == code, result.output
        return result.output

    return run


@pytest.fixture
def office(site):
    return furnish(site)


@pytest.fixture
def backup(site, office, run, tmp_path):
    run(site.folder, "backup", tmp_path / "site.backup")
    return tmp_path / "site.backup"
