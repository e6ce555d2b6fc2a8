"""Private files that appear whole or not at all, even if the power fails."""

import fcntl
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp

DRAFT_PREFIX, DRAFT_SUFFIX = ".persv-", ".part"


@contextmanager
def whole_file(path: Path) -> Iterator[io.BufferedRandom]:
    """A draft, which takes the place of `path` if the block ends well."""
    path = Path(os.path.realpath(path))
    _remove_abandoned_drafts(path.parent)
    descriptor, draft = mkstemp(DRAFT_SUFFIX, DRAFT_PREFIX, path.parent)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            with suppress(OSError):  # some network drives have no locks
                fcntl.flock(file, fcntl.LOCK_EX)
            yield file
            file.flush()
            os.fsync(descriptor)
            Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def write_whole(path: Path, content: bytes) -> None:
    """One of a site's own files."""
    with whole_file(path) as file:
        file.write(content)
    give_to_owner(path, path.parent)


def give_to_owner(path: Path, folder: Path) -> None:
    """A private file that was made with sudo would shut out the user who runs the site."""
    if os.geteuid() == 0:
        with suppress(PermissionError):  # as on a file system with no owners
            os.chown(path, (status := folder.stat()).st_uid, status.st_gid)


def sync_folder(folder: Path) -> None:
    """Makes a renaming last, where the file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed. An empty one may be new, and not yet locked."""
    for draft in folder.glob(f"{DRAFT_PREFIX}*{DRAFT_SUFFIX}"):
        with suppress(OSError):
            if draft.stat().st_size:
                with draft.open("r+b") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    draft.unlink()
