"""What each kind of database must provide, and the ways in which one fails."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import Any

from sqlalchemy import Connection, Engine, QueuePool, Table, exc

from persv.errors import PersvError

BUSY_SECONDS = 15
CONNECTIONS = 8  # of one process


class StoreUnavailable(PersvError):
    """The database is locked, full or out of reach. That says nothing against the data in it."""


class StoreDamaged(PersvError):
    """Waiting will not help."""

    def __init__(self, database: str, cause: object) -> None:
        super().__init__(f"the database {database} is damaged ({one_line(cause)}); run `persv restore`")


class Backend(ABC):
    name: str  # for messages and records, so with no password
    engine: Engine

    def __init__(self) -> None:
        self.patience = BUSY_SECONDS
        self._pool: dict[str, Any] = {
            "poolclass": QueuePool,
            "pool_size": CONNECTIONS,
            "max_overflow": 0,
            "pool_timeout": BUSY_SECONDS,
            "pool_use_lifo": True,
        }

    @abstractmethod
    def transaction(self, writes: bool, long: bool) -> AbstractContextManager[Connection]:
        """A writer waits its turn. A `long` one may pause between statements."""

    @abstractmethod
    def explain(self, error: exc.DBAPIError) -> PersvError: ...

    @abstractmethod
    def settle(self) -> None:
        """Make any lasting settings, now that the database is known to be this site's."""

    @abstractmethod
    def scrub(self) -> bool:
        """Clear deleted rows out of the files. False if a reader still needs them."""

    @abstractmethod
    def damage(self, connection: Connection) -> str | None:
        """What is wrong with the files, if the database can tell. It reads all of them."""

    @abstractmethod
    def last_id(self, connection: Connection, table: Table) -> int:
        """The highest that was ever given out."""

    @abstractmethod
    def set_last_id(self, connection: Connection, table: Table, number: int) -> None: ...


def one_line(cause: object) -> str:
    return " ".join(str(cause).split())
