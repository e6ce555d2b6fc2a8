import re
from pathlib import Path

import click

from persv.cli import main


def leaves(group, path=()):
    for name, command in group.commands.items():
        yield from leaves(command, (*path, name)) if isinstance(command, click.Group) else [(*path, name)]


def test_every_command_has_help_and_is_in_the_reference(persv):
    page = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    for path in leaves(main):
        assert re.search(f"`{' '.join(path)}[ `]", page), path
        assert persv(*path, "--help").exit_code == 0
        assert re.search(rf"^  {path[-1]}  +\w", persv(*path[:-1], "--help").stdout, re.MULTILINE), path
