"""The connection to SQLite: its transactions, its errors, and keeping its tables up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError, OperationalError

from persv.errors import PersvError
from persv.store.schema import REVISION

BUSY_SECONDS = 15


class StoreUnavailable(PersvError):
    """The database is locked, full or out of reach. That says nothing against the data in it."""


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._engine = create_engine(URL.create("sqlite", database=str(path)), connect_args={"timeout": BUSY_SECONDS})
        event.listen(self._engine, "connect", _configure)
        if self._revision() != REVISION:
            from persv.store.migrations import upgrade

            with self.transaction(writes=True) as connection:
                upgrade(connection)

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                # A writer locks at once: SQLite would fail, not wait, if a reader later found another writer ahead.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield connection
        except DBAPIError as error:
            kind = StoreUnavailable if isinstance(error, OperationalError) else PersvError
            raise kind(f"cannot use the database {self._path}: {error.orig}") from error

    def close(self) -> None:
        self._engine.dispose()

    def _revision(self) -> str | None:
        with self.transaction() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.scalar(text("SELECT version_num FROM alembic_version"))


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # left to itself, sqlite3 begins no transaction for reads or migrations
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # overwrite what is deleted
