"""Moving a site to another database.

1. With the old database locked, every row is copied and read back, in a transaction on the new one.
2. The old one is marked as moved, and from then on refuses every process. Only then does the new one commit.
3. The old one is emptied, and config.yaml is pointed at the new one.

Cut short in step 1, it has changed nothing. Later, the site stays shut until the same command finishes the job. So
there is never a moment at which both databases can be written, or at which an erasure could miss a copy.
"""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from sqlalchemy import delete, select

from persv.access.records import Entry, Topic
from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.formats.whole_files import write_whole
from persv.keeping.config_text import with_setting
from persv.keeping.rows import TABLES, Batch, Tally, count_rows, read_all, replace_all
from persv.lab.progress import Track, silently
from persv.settings import SQLITE, Settings
from persv.site import CONFIG, folder_errors, read_key
from persv.store import Store, schema
from persv.store.database import MOVED_TO
from persv.store.staging import Staging, remove_database
from persv.store.store import DATABASE

# In the table `state`. The first two hold the same token, and so tell the copy that this move made from any other.
LEFT, ARRIVED, EMPTIED = "move-left", "move-arrived", "move-emptied"
VOICES_AT_ONCE = 100  # deleted in one transaction, since SQLite's log must hold all that one overwrites


class Step(Enum):
    MOVED = auto()
    FINISHED = auto()  # a move that was cut short, or that another machine made
    GIVEN_UP = auto()
    NOT_NEEDED = auto()


@dataclass(frozen=True)
class Moved:
    step: Step
    database: str
    counts: dict[str, int]
    abandoned: str | None = None  # where an earlier move was going, and may have left a copy


def move(folder: Path, url: str | None, operator: str, track: Track = silently) -> Moved:
    """To PostgreSQL at `url`, or else to the folder's SQLite file."""
    key, staging = read_key(folder), Staging(folder)
    with folder_errors(f"cannot move the site in {folder}"), staging.alone(), ExitStack() as stack:
        old_url = read_document(folder / CONFIG, Settings).database_url
        source = stack.enter_context(closing(Store(folder, key, old_url, opened=False)))
        target = stack.enter_context(closing(Store(folder, key, url, opened=False)))
        name = target.database.backend.name
        going_to = source.state.get(MOVED_TO) if "state" in source.database.table_names() else None
        if going_to is None:
            Store(folder, key, old_url).close()  # upgrades and checks it. Once opened, `source` would obey the mark.
            staging.resolve(source)
        if source.database.backend.name == name:
            return _stay(source, going_to, operator)
        config = with_setting((folder / CONFIG).read_bytes(), "database", url or SQLITE)
        exists = url is not None or (folder / DATABASE).exists()
        arrived = going_to is not None and exists and _has_arrived(source, target)
        if not arrived:
            _check_can_copy(source, going_to, name)
            if exists:
                _check_empty(target)
            if url:
                _copy(source, target, name, operator, track)
            else:
                target.close()
                _copy_to_file(source, staging, key, name, operator, track)
        target.open()
        _empty(source)
        write_whole(folder / CONFIG, config)
        if old_url is None:
            source.close()
            remove_database(folder)
        return Moved(Step.FINISHED if arrived else Step.MOVED, name, count_rows(target.database))


def _stay(source: Store, going_to: str | None, operator: str) -> Moved:
    name = source.database.backend.name
    if going_to is None:
        return Moved(Step.NOT_NEEDED, name, count_rows(source.database))
    with source.transaction():
        _check_can_copy(source, going_to, going_to)
        _unmark(source)
        source.ping()
        source.audit.append(Entry(Topic.MOVED, operator, detail=f"the move to {going_to} was given up"))
    return Moved(Step.GIVEN_UP, name, count_rows(source.database), abandoned=going_to)


def _has_arrived(source: Store, target: Store) -> bool:
    return "state" in target.database.table_names() and target.state.get(ARRIVED) == source.state.get(LEFT)


def _check_can_copy(source: Store, going_to: str | None, name: str) -> None:
    if source.state.get(EMPTIED) or going_to not in (None, name):
        raise PersvError(f"the site is moving, or has moved, to the database {going_to}; give that address to finish")


def _check_empty(target: Store) -> None:
    """The tables of a site that has left, or was never used, count as nothing."""
    database = target.database
    if not (names := database.table_names()):
        return
    if names == {"alembic_version", *(table.name for table in TABLES)} and database.revision() == schema.REVISION:
        counts = count_rows(database)
        if not (counts["people"] or counts["audit"]):
            return
    raise PersvError(f"the database {database.backend.name} is not empty; a site can only move into an empty one")


def _copy(source: Store, target: Store, name: str, operator: str, track: Track) -> None:
    with target.database.transaction(writes=True, long=True) as new:
        _check_empty(target)
        target.database.upgrade()
        with source.database.transaction(writes=True, long=True) as old:
            _check_can_copy(source, source.state.get(MOVED_TO), name)  # another machine may have begun meanwhile
            _unmark(source)
            source.ping()
            source.audit.append(Entry(Topic.MOVED, operator, detail=f"from {source.database.backend.name} to {name}"))
            sent, found = Tally(), Tally()
            replace_all(target.database, _tallied(read_all(source.database, track, "Copying"), sent))
            for batch in read_all(target.database, track, "Checking the copy"):
                found.add(batch)
            if found != sent:
                raise PersvError(f"the database {name} did not give back what was put in it, so nothing was moved")
            last_id = source.database.backend.last_id(old, schema.enrolments)
            target.database.backend.set_last_id(new, schema.enrolments, last_id)
            target.state.set(ARRIVED, token := secrets.token_hex(16))
            source.state.set(LEFT, token)
            source.state.set(MOVED_TO, name)


def _copy_to_file(source: Store, staging: Staging, key: bytes, name: str, operator: str, track: Track) -> None:
    """By way of the staging folder, which is cleared away if the copy is cut short."""
    try:
        staging.begin()
        staging.add(DATABASE, b"")
        with closing(Store(staging.folder, key, opened=False)) as draft:
            _copy(source, draft, name, operator, track)
        staging.commit()
    finally:
        staging.discard()


def _tallied(batches: Iterator[Batch], tally: Tally) -> Iterator[Batch]:
    for batch in batches:
        tally.add(batch)
        yield batch


def _unmark(source: Store) -> None:
    for name in (MOVED_TO, LEFT):
        source.state.set(name, None)


def _empty(source: Store) -> None:
    """All but the marks that send every process away."""
    database, enrolments = source.database, schema.enrolments
    source.state.set(EMPTIED, "yes")
    some = delete(enrolments).where(enrolments.c.id.in_(select(enrolments.c.id).limit(VOICES_AT_ONCE)))
    deleted = True
    while deleted:
        with database.transaction(writes=True) as connection:
            deleted = connection.execute(some).rowcount > 0
    with database.transaction(writes=True) as connection:
        for table in reversed(TABLES):
            if table is not schema.state:
                connection.execute(delete(table))
    database.scrub()
