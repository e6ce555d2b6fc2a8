"""Restoring a backup.

A sound database is rewritten in one transaction, so that processes which have it open see the old site or the new.
An SQLite file that is damaged or gone is built anew beside it, and takes its place in one step.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from persv.access.records import Entry, Topic
from persv.errors import PersvError
from persv.formats.whole_files import write_whole
from persv.keeping.archive import Archive, Manifest, Piece
from persv.keeping.config_text import database_url
from persv.keeping.own_files import EARLIER, stage_files
from persv.keeping.present import Condition, Present
from persv.keeping.restrictions import Carried, Restrictions
from persv.keeping.rows import TABLES, Batch, replace_all, update_people
from persv.keeping.sieve import Sieve
from persv.keeping.trail import Trail
from persv.lab.progress import Track, silently
from persv.site import CONFIG, KEY, folder_errors, read_key_file
from persv.store import Store, schema
from persv.store.audit_check import check_trail
from persv.store.erasures import NO_VOICE, read_log
from persv.store.retention import TIDIED_AT
from persv.store.sqlite import SQLite
from persv.store.staging import Staging
from persv.store.store import DATABASE, ERASURES
from persv.store.vault import Vault

Confirm = Callable[[Manifest, Condition], None]  # raises, to stop the restore


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    database: str
    shared: bool  # whether that is PostgreSQL
    trail: str  # what became of it
    up_to_date: bool  # whether all that has happened since the backup was known
    erasures_known: bool
    removed: list[str]  # IDs, left out
    voiceless: list[str]
    carried: Carried
    replaced_files: list[str]


def restore(
    folder: Path, path: Path, operator: str, confirm: Confirm, key_file: Path | None = None, track: Track = silently
) -> Restored:
    """Into the database that the folder's own settings name. The backup's could be one that is still in use."""
    with ExitStack() as stack, folder_errors(f"cannot restore {path} into {folder}"):
        if not path.is_file():
            raise PersvError(f"cannot read {path}: there is no such file")
        if not (key_file or (folder / KEY).exists()):
            raise PersvError(f"a backup needs its site's key: copy {KEY} into {folder}, or give it with --key FILE")
        key = read_key_file(key_file or folder / KEY)
        archive = Archive(stack.enter_context(path.open("rb")), path, Vault(key))
        archive.verify(track)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context((staging := Staging(folder)).alone())
        url = database_url(folder / CONFIG)
        with closing(Present(folder, key, url)) as present:
            present.examine()
        if present.condition is not Condition.ABSENT or (folder / CONFIG).exists():
            confirm(archive.manifest, present.condition)
        return _Restore(folder, key, url, archive, staging, track).run(present.condition, operator)


class _Restore:
    def __init__(
        self, folder: Path, key: bytes, url: str | None, archive: Archive, staging: Staging, track: Track
    ) -> None:
        self._folder, self._key, self._url = folder, key, url
        self._archive, self._staging, self._track = archive, staging, track
        self._files: dict[str, bytearray] = defaultdict(bytearray)
        self._trail_is_intact = False

    def run(self, condition: Condition, operator: str) -> Restored:
        in_place = self._url is not None or condition is Condition.SOUND
        with closing(Present(self._folder, self._key, self._url, condition)) as present:
            if condition is Condition.SOUND:
                self._staging.resolve(present.store)
                self._trail_is_intact = not check_trail(present.store).problems
            self._staging.begin()
            self._put_key()
            return self._in_place(present, operator) if in_place else self._anew(present, operator)

    def _in_place(self, present: Present, operator: str) -> Restored:
        with closing(Store(self._folder, self._key, self._url, opened=False)) as store:
            try:
                with store.database.transaction(writes=True, long=True):
                    restored = self._fill(store, present, operator, rebuild=present.condition is not Condition.SOUND)
                    self._staging.bind_to(store)
            finally:
                with suppress(PersvError):  # if the database cannot say whether it committed, the next to open it asks
                    self._staging.resolve(store)
                store.database.scrub()
        return restored

    def _anew(self, present: Present, operator: str) -> Restored:
        with ExitStack() as stack:
            stack.callback(self._staging.discard)
            if present.condition is Condition.DAMAGED:
                stack.enter_context(SQLite(self._folder / DATABASE).holding_writers())
            self._staging.add(DATABASE, b"")
            with closing(Store(self._staging.folder, self._key, opened=False)) as store:
                with store.database.transaction(writes=True):
                    restored = self._fill(store, present, operator, rebuild=True)
                store.open()
            self._staging.commit()
        return restored

    def _fill(self, store: Store, present: Present, operator: str, rebuild: bool) -> Restored:
        """While no other process can write, so that nothing happens between reading the present and replacing it."""
        manifest = self._archive.manifest
        if not rebuild:
            store.ping()
        with TemporaryFile(dir=self._staging.folder) as spool:
            trail = Trail(present, self._archive, spool)
            restrictions = Restrictions(present, trail)
            stored = present.read(present.store.erasures.stored)
            known = read_log(self._folder / ERASURES) | (stored or set())
            sieve = Sieve(store.erasures, known, trail.pruned.id)
            if rebuild:
                _make_tables(store, drop=self._url is not None and present.condition is not Condition.ABSENT)
            # To write a long trail again would keep the doors shut for longer.
            untouched = schema.audit if self._trail_is_intact and trail.holds_the_backups else None
            replace_all(store.database, self._batches(sieve, trail), but=untouched)
        with store.database.transaction(writes=True) as connection:
            store.database.backend.set_last_id(connection, schema.enrolments, sieve.last_enrolment_id)
            update_people(connection, sieve.voiceless, NO_VOICE)
        store.erasures.adopt(known)
        store.state.set(TIDIED_AT, None)  # by the backup's dates, a voice in daily use may look overdue
        carried = restrictions.apply(store)
        trail.write_head(store)
        detail = f"the backup of {manifest.made_at:%Y-%m-%d %H:%M:%S} UTC; {trail.outcome}"
        store.audit.append(Entry(Topic.RESTORE, operator, detail=detail))
        files = {name: bytes(content) for name, content in self._files.items()}
        return Restored(
            manifest,
            database=present.store.database.backend.name,
            shared=self._url is not None,
            trail=trail.outcome,
            up_to_date=trail.kept,
            erasures_known=(self._folder / ERASURES).exists() or (trail.kept and stored is not None),
            removed=sorted(sieve.removed),
            voiceless=sorted(sieve.voiceless),
            carried=carried,
            replaced_files=stage_files(self._staging, self._folder, files, manifest.elsewhere, self._url),
        )

    def _batches(self, sieve: Sieve, trail: Trail) -> Iterator[Batch]:
        for part in self._archive.parts(self._track, "Restoring"):
            if isinstance(part, Piece):
                self._files[part.name] += part.content
            else:
                yield sieve.sift(part)
        yield from trail.later_records()

    def _put_key(self) -> None:
        """Another key is set aside, never destroyed: some backup may need it."""
        path = self._folder / KEY
        earlier = path.read_bytes() if path.exists() else b""
        if earlier and earlier != self._key:
            write_whole(self._folder / f"{KEY}{EARLIER}", earlier)
        if earlier != self._key:
            write_whole(path, self._key)
        path.chmod(0o600)


def _make_tables(store: Store, drop: bool) -> None:
    if drop:
        with store.database.transaction(writes=True) as connection:
            names = ", ".join(["alembic_version", *(table.name for table in TABLES)])
            connection.exec_driver_sql(f"DROP TABLE IF EXISTS {names} CASCADE")
    store.database.upgrade()
