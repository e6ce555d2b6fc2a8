"""A site's database as a file in its folder."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Table, create_engine, exc

from persv.errors import PersvError
from persv.store.backends import Backend, StoreDamaged, StoreUnavailable, one_line

SCRUB_TRIES, SCRUB_PAUSE_SECONDS = 10, 0.15
CHECKPOINT_WAIT_MILLISECONDS = 50  # for readers. Every writer, and so every door, waits meanwhile.
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR
_NO_ROOM = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR

Inodes = list[int | None]


def files_of(database: Path) -> list[Path]:
    """The database, its log, the log's index, and the journal that it has until it has a log."""
    return [database.with_name(database.name + suffix) for suffix in ("", "-wal", "-shm", "-journal")]


class _Connection(sqlite3.Connection):
    inodes: Inodes  # of the files that it has open


class SQLite(Backend):
    """SQLite would go on writing to a file that has been deleted or replaced, so each transaction looks first."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.name = str(path.absolute())
        self._files = files_of(path.resolve())[:3]
        self.engine = create_engine("sqlite://", creator=self._connect, **self._pool)

    @contextmanager
    def transaction(self, writes: bool, long: bool) -> Iterator[Connection]:
        with self._current_connection() as connection:
            # A writer locks at once: SQLite would fail, not wait, if a reader later found another writer ahead.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
            connection.commit()
            if writes and self._outdated(connection):
                raise StoreUnavailable(f"{self.name} was deleted or replaced while it was being written")

    @contextmanager
    def holding_writers(self) -> Iterator[None]:
        """While a damaged file is replaced. If it is too damaged to be locked, nobody can write to it either."""
        with ExitStack() as stack:
            try:
                stack.enter_context(closing(self._connect())).execute("BEGIN IMMEDIATE")
            except sqlite3.Error as error:
                if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
                    raise StoreUnavailable(f"cannot use the database {self.name}: it is locked") from error
            yield

    def explain(self, error: exc.DBAPIError) -> PersvError:
        # An error with no code is Python's own, about text that is not UTF-8.
        unreadable = isinstance(error, exc.OperationalError)
        code = getattr(error.orig, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT if unreadable else 0) & 0xFF
        if code in _DAMAGE:
            return StoreDamaged(self.name, error.orig)
        kind = StoreUnavailable if isinstance(error, exc.OperationalError) else PersvError
        advice = "; check that its disk has room" if code in _NO_ROOM else ""
        return kind(f"cannot use the database {self.name}: {one_line(error.orig)}{advice}")

    def settle(self) -> None:
        """With a log, a backup or a long list holds no door up. If it is busy now, the next process will do it."""
        with self._current_connection() as connection, suppress(exc.OperationalError):
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()

    def scrub(self) -> bool:
        for _ in range(SCRUB_TRIES):
            with self._current_connection() as connection:
                if self._empty_the_log(connection):
                    return True
            time.sleep(SCRUB_PAUSE_SECONDS)
        return False

    def damage(self, connection: Connection) -> str | None:
        found = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()
        return None if found == "ok" else one_line(found)

    def last_id(self, connection: Connection, table: Table) -> int:
        return connection.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (table.name,)).scalar() or 0

    def set_last_id(self, connection: Connection, table: Table, number: int) -> None:
        connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table.name,))
        connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table.name, number))

    def _connect(self) -> _Connection:
        if (inode := self._inodes()[0]) is None:
            raise StoreUnavailable(
                f"{self.name} is missing; run `persv restore` or, if the site has moved to PostgreSQL, start this again"
            )
        connection = sqlite3.connect(
            f"{self._files[0].as_uri()}?mode=rw",  # or SQLite would make an empty file in place of one that has gone
            uri=True,
            timeout=self.patience,
            isolation_level=None,  # left to itself, sqlite3 begins no transaction for reads or migrations
            check_same_thread=False,
            factory=_Connection,
        )
        try:
            # The last overwrites what is deleted. The first reads the database, which opens its log.
            for setting in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                connection.execute(f"PRAGMA {setting}")
        except sqlite3.Error:
            connection.close()
            raise
        except UnicodeDecodeError as error:  # in SQLite's message, which quotes the table that it cannot make out
            connection.close()
            raise sqlite3.OperationalError("malformed database schema") from error
        connection.inodes = [inode, *self._inodes()[1:]]
        return connection

    def _current_connection(self) -> Connection:
        connection = self.engine.connect()
        if not self._outdated(connection):
            return connection
        with connection:
            self._let_go(connection)
            self.engine.dispose()
            connection.invalidate()
        return self.engine.connect()

    def _outdated(self, connection: Connection) -> bool:
        held, there = _held(connection), self._inodes()
        if held[1] is None and held[0] == there[0]:  # it was opened before there was a log, and now shares this one
            held[1:] = there[1:]
        return held != there

    def _let_go(self, connection: Connection) -> None:
        """The log goes into the database that it belongs to. Left beside another, it would corrupt that one."""
        held, there = _held(connection), self._inodes()
        if there[1] not in (None, held[1]):  # another process has already started afresh
            return
        with suppress(exc.DBAPIError):
            self._empty_the_log(connection)
        if held[0] != there[0]:
            for path, ours, found in zip(self._files[1:], held[1:], self._inodes()[1:], strict=True):
                if ours == found:
                    with suppress(OSError):
                        path.unlink()

    def _empty_the_log(self, connection: Connection) -> bool:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {CHECKPOINT_WAIT_MILLISECONDS}")
        try:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * self.patience}")

    def _inodes(self) -> Inodes:
        return [_inode(path) for path in self._files]


def _held(connection: Connection) -> Inodes:
    driver = connection.connection.dbapi_connection
    assert isinstance(driver, _Connection)
    return driver.inodes


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
