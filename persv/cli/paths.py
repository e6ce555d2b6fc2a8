"""Arguments that name files and folders."""

import os
from pathlib import Path

import click

from persv.errors import PersvError

FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False, exists=True)


def check_writable(path: Path) -> None:
    """Before the work, so that none is lost to a mistyped folder."""
    if not os.access(path.parent, os.W_OK):
        raise PersvError(f"cannot write {path}: its folder is missing or read-only")
