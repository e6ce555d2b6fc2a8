"""Making a backup."""

import os
from itertools import chain
from pathlib import Path

from persv import clock
from persv.access.records import Entry, Topic
from persv.errors import PersvError
from persv.formats.text import counted
from persv.formats.whole_files import whole_file
from persv.keeping.archive import MAGIC, Archive, Manifest, Piece, write_archive
from persv.keeping.own_files import OwnFiles
from persv.keeping.rows import Batch, count_rows, read_all
from persv.lab.progress import Track, silently
from persv.office.files import SITE_FILES
from persv.site import Site, folder_errors
from persv.store import Store, schema
from persv.store.audit import HEAD
from persv.store.chain import Link


def back_up(site: Site, path: Path, operator: str, track: Track = silently) -> Manifest:
    store = site.store
    with folder_errors(f"cannot back up to {path}"):
        _check_target(path)
        files = OwnFiles(site)
        with whole_file(path) as file:
            with store.transaction(writes=False):
                store.ping()
                manifest = _manifest(site, files)
                parts = chain[Batch | Piece](read_all(store.database, track, "Backing up"), files.pieces())
                write_archive(file, store.vault, manifest, parts)
            file.flush()
            Archive(file, path, store.vault).verify(track)
    try:
        store.audit.append(Entry(Topic.BACKUP, operator, detail=f"{describe(manifest.counts)}, to {path.absolute()}"))
        store.erasures.finish()  # whatever was erased meanwhile has been kept for this reader
    except PersvError as error:
        raise PersvError(f"the backup in {path} is whole, but the site could not record it: {error}") from error
    return manifest


def describe(counts: dict[str, int]) -> str:
    people, voices = counted(counts["people"], "person", "people"), counted(counts["enrolments"], "voice")
    return f"{people}, {voices} and {counted(counts['audit'], 'audit record')}"


def _manifest(site: Site, files: OwnFiles) -> Manifest:
    store = site.store
    return Manifest(
        schema.REVISION,
        clock.now(),
        shared=site.settings.database_url is not None,
        counts=count_rows(store.database),
        head=store.state.get(HEAD),
        last_record=str(_last_record(store)),
        elsewhere=files.elsewhere,
    )


def _last_record(store: Store) -> Link:
    if head := store.audit.head():
        return head.last
    return next((Link(record.id, record.seal) for record in store.audit.latest(limit=1)), Link())


def _check_target(path: Path) -> None:
    """A slip of the hand must not replace the key, or any other file that is not a backup."""
    if {path.name.lower(), Path(os.path.realpath(path)).name.lower()} & set(SITE_FILES):
        raise PersvError(f"{path} could be one of a site's own files; choose another name")
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if MAGIC.startswith(file.read(len(MAGIC))):
                return
    raise PersvError(f"{path} exists, and is not a backup; choose another name")
