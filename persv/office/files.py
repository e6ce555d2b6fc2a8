"""Files that leave a site. Each is private to its owner, and appears whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from persv.errors import PersvError
from persv.formats.whole_files import whole_file
from persv.site import CONFIG, KEY, Site
from persv.store.store import ANCHOR, DATABASE, ERASURES

SITE_FILES = CONFIG, KEY, DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", ANCHOR, ERASURES
EXPORT_SUFFIXES = ".csv", ".json", ".zip"  # which nothing else in a site's folder has


@contextmanager
def private_file(site: Site, path: Path) -> Iterator[io.BufferedRandom]:
    try:
        target = Path(os.path.realpath(path))
        in_site = target.is_relative_to(site.folder.resolve()) and target.suffix.lower() not in EXPORT_SUFFIXES
        if in_site or {path.name.lower(), target.name.lower()} & set(SITE_FILES):
            raise PersvError(f"{path} could be one of a site's own files; choose another name or folder")
        if path.exists() and not path.is_file():
            raise PersvError(f"cannot write {path}: it is a folder or a device, not a file")
        with whole_file(path) as file:
            yield file
    except OSError as error:
        raise PersvError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def text_file(site: Site, path: Path | None) -> Iterator[IO[str]]:
    """With no path, standard output."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as in a file
        yield sys.stdout
        sys.stdout.flush()
        return
    with private_file(site, path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        yield text
        text.detach()
