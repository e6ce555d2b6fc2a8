"""The connection to a site's database: its transactions, its errors, and keeping its tables up to date."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection, Table, delete, exc, insert, inspect, text, update

from persv.errors import PersvError
from persv.store.backends import StoreUnavailable
from persv.store.postgresql import PostgreSQL
from persv.store.schema import REVISION
from persv.store.sqlite import SQLite
from persv.store.vault import Vault

KEY_CHECK, MOVED_TO = "key-check", "moved-to"  # in the table `state`
_IDENTITY = (
    f"SELECT name, value FROM state WHERE name IN ('{KEY_CHECK}', '{MOVED_TO}')"
    " UNION ALL SELECT 'revision', version_num FROM alembic_version"
)

log = logging.getLogger(__name__)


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
        self._vault = vault
        self._local = threading.local()
        self._turn = threading.Lock()  # hands over at once, where SQLite's own lock would sleep and look again
        self._opened = False

    def open(self, create: bool = False) -> None:
        """Bring the tables up to date. From now on, each write first checks that they still hold this site."""
        revision = self.revision()
        if revision is None and not create:
            raise PersvError(
                f"the database {self.backend.name} holds no site; run `persv restore`, or `persv init` to start afresh"
            )
        if revision != REVISION:
            self.upgrade()
        self.check()
        with self._errors():
            self.backend.settle()
        self._opened = True

    def check(self) -> None:
        """Raises PersvError if the site has moved away, or the database is not the one that was opened."""
        with self.transaction() as connection:
            found: dict[str, str] = dict(connection.exec_driver_sql(_IDENTITY).all())
        if found.get(KEY_CHECK) != self._vault.key_check:
            raise self._vault.mismatch()
        if found.get("revision") != REVISION:
            raise StoreUnavailable(f"a newer persv has upgraded the database {self.backend.name}; start that one")
        if destination := found.get(MOVED_TO):
            raise StoreUnavailable(
                f"the site is moving, or has moved, to the database {destination}; start this again, "
                "or if that does not help, finish with `persv move` and that address"
            )

    def revision(self) -> str | None:
        if "alembic_version" not in self.table_names():
            return None
        with self.transaction() as connection:
            return connection.scalar(text("SELECT version_num FROM alembic_version"))

    def table_names(self) -> set[str]:
        with self.transaction() as connection:
            return set(inspect(connection).get_table_names())

    def upgrade(self) -> None:
        from persv.store.migrations import upgrade

        with self.transaction(writes=True, long=True) as connection:
            upgrade(connection, self._vault)

    def damage(self) -> str | None:
        """What is wrong with the database's files, if anything. It may read all of them."""
        with self.transaction() as connection:
            return self.backend.damage(connection)

    @contextmanager
    def transaction(self, writes: bool = False, long: bool = False) -> Iterator[Connection]:
        """One that is opened inside another, on the same thread, is part of it."""
        if outer := getattr(self._local, "transaction", None):
            assert outer.writes or not writes, "a reading transaction cannot start to write"
            with self._errors():  # here, since a transaction on another database may lie between the two
                yield outer.connection
            return
        turn = self._my_turn() if writes else nullcontext()
        with self._errors(), turn, self.backend.transaction(writes, long) as connection:
            current = self._local.transaction = _Transaction(connection, writes)
            try:
                if writes and self._opened:
                    self.check()
                yield connection
            finally:
                self._local.transaction = None
        if current.afterwards:
            with ExitStack() as steps:  # one that fails skips no other
                for step in reversed(current.afterwards):
                    steps.callback(step)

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
        except PersvError as error:
            log.warning("anything erased may still be in the database's log, until `persv tidy` clears it: %s", error)

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def _my_turn(self) -> Iterator[None]:
        if not self._turn.acquire(timeout=self.backend.patience):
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
            raise self.backend.explain(error) from error
