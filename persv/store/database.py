"""The connection to a site's database: its transactions, its errors, and keeping its tables up to date."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection, Table, delete, exc, insert, inspect, text, update

from persv.errors import PersvError
from persv.store.backends import BUSY_SECONDS, PostgreSQL, SQLite
from persv.store.schema import REVISION
from persv.store.vault import Vault

log = logging.getLogger(__name__)


class StoreUnavailable(PersvError):
    """The database is locked, full or out of reach. That says nothing against the data in it."""


@dataclass
class _Transaction:
    connection: Connection
    writes: bool
    afterwards: list[Callable[[], None]] = field(default_factory=list)


class Database:
    """Writers take turns, across threads, processes and machines, so what one reads holds until it commits."""

    def __init__(self, place: Path | str, vault: Vault) -> None:
        """`place` is an SQLite file or a PostgreSQL URL."""
        self.backend = SQLite(place) if isinstance(place, Path) else PostgreSQL(place)
        self._local = threading.local()
        self._turn = threading.Lock()  # hands over at once, where SQLite's own lock would sleep and look again
        if self._revision() != REVISION:
            from persv.store.migrations import upgrade

            with self.transaction(writes=True) as connection:
                upgrade(connection, vault)

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[Connection]:
        """One that is opened inside another, on the same thread, is part of it."""
        if outer := getattr(self._local, "transaction", None):
            assert outer.writes or not writes, "a reading transaction cannot start to write"
            yield outer.connection
            return
        with self._errors(), self._my_turn() if writes else nullcontext(), self.backend.engine.begin() as connection:
            self.backend.begin(connection, writes)
            current = self._local.transaction = _Transaction(connection, writes)
            try:
                yield connection
            finally:
                self._local.transaction = None
        for step in current.afterwards:
            step()

    def put(self, table: Table, key: Mapping[str, object], **values: object) -> None:
        """Update the row with that key, or else add it."""
        with self.transaction(writes=True) as connection:
            if not connection.execute(update(table).filter_by(**key), values).rowcount:
                connection.execute(insert(table), {**key, **values})

    def remove(self, table: Table, **key: object) -> bool:
        with self.transaction(writes=True) as connection:
            return connection.execute(delete(table).filter_by(**key)).rowcount > 0

    def after_commit(self, step: Callable[[], None]) -> None:
        if step not in self._local.transaction.afterwards:
            self._local.transaction.afterwards.append(step)

    def scrub(self) -> None:
        """Clear what has been deleted out of the database's own files. The deletion itself stands either way."""
        try:
            with self._errors():
                if not self.backend.scrub():
                    raise StoreUnavailable("a long read, such as a backup, is using it")
        except StoreUnavailable as error:
            log.warning("what was erased is still in the database's log, until `persv tidy` clears it: %s", error)

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def _my_turn(self) -> Iterator[None]:
        if not self._turn.acquire(timeout=BUSY_SECONDS):
            raise StoreUnavailable(f"cannot use the database {self.backend.name}: it is locked")
        try:
            yield
        finally:
            self._turn.release()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError as error:
            raise StoreUnavailable(f"cannot use the database {self.backend.name}: it is too busy") from error
        except exc.DBAPIError as error:
            passing = isinstance(error, exc.OperationalError) or error.connection_invalidated
            kind = StoreUnavailable if passing else PersvError
            raise kind(f"cannot use the database {self.backend.name}: {' '.join(str(error.orig).split())}") from error

    def _revision(self) -> str | None:
        with self.transaction() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.scalar(text("SELECT version_num FROM alembic_version"))
