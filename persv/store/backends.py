"""What differs between SQLite and PostgreSQL."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, exc, make_url

from persv.errors import PersvError

BUSY_SECONDS = 15
CONNECTIONS = 8  # of one process
WRITERS_LOCK = 0x7065727376  # "persv"


class SQLite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.engine = create_engine(
            # Opened so, a file that has gone is an error. Otherwise SQLite would make a new and empty one.
            URL.create("sqlite", database=path.absolute().as_uri(), query={"mode": "rw", "uri": "true"}),
            connect_args={"timeout": BUSY_SECONDS},
            **_pool(),
        )
        event.listen(self.engine, "connect", self._configure)

    def begin(self, connection: Connection, writes: bool) -> None:
        # A writer locks at once: SQLite would fail, not wait, if a reader later found another writer ahead.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    def scrub(self) -> bool:
        with self.engine.connect() as connection:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    @staticmethod
    def _configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # left to itself, sqlite3 begins no transaction for reads or migrations
        connection.execute("PRAGMA journal_mode = WAL")  # a backup or a long list must not hold a door up
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # overwrite what is deleted


class PostgreSQL:
    def __init__(self, url: str) -> None:
        try:
            address = make_url(url).set(drivername="postgresql+psycopg")
            # Without these, a server that vanished would hang a door, and a client that froze would hang every other.
            patience = {"connect_timeout": 5, "tcp_user_timeout": 1000 * BUSY_SECONDS, "keepalives_idle": BUSY_SECONDS}
            self.engine = create_engine(address, connect_args=patience, pool_pre_ping=True, **_pool())
        except (exc.ArgumentError, ValueError):
            raise PersvError("the database's URL must look like postgresql://USER:PASSWORD@HOST/NAME") from None
        except ImportError as error:
            raise PersvError('PostgreSQL needs an extra: run `pip install ".[postgres]"` in persv\'s folder') from error
        self.name = f"{address.database} on {address.host or address.query.get('host', 'this machine')}"

    def begin(self, connection: Connection, writes: bool) -> None:
        if not writes:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            return
        connection.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"  # so that it sees what the writer before it did
            f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s';"
            f"SET LOCAL idle_in_transaction_session_timeout = '{BUSY_SECONDS - 5}s';"
            f"SELECT pg_advisory_xact_lock({WRITERS_LOCK})"
        )

    def scrub(self) -> bool:
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM people, enrolments, recordings, heard, credentials")
        return True


def _pool() -> dict[str, Any]:
    return {"pool_size": CONNECTIONS, "max_overflow": 0, "pool_timeout": BUSY_SECONDS, "pool_use_lifo": True}
