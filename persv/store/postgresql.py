"""A site's database on a PostgreSQL server, which several machines can share."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL, Connection, Table, create_engine, exc, make_url

from persv.errors import PersvError
from persv.store.backends import Backend, StoreDamaged, StoreUnavailable, one_line

WRITERS_LOCK = 0x7065727376  # "persv"
CONNECT_SECONDS = 5
IDLE_SECONDS, LONG_IDLE_SECONDS = 10, 600  # after which the server ends a writer that has frozen
_DAMAGE = "42P01", "42703", "XX001", "XX002"  # no such table or column; corrupt data or index


class PostgreSQL(Backend):
    def __init__(self, url: str) -> None:
        super().__init__()
        address = parse_url(url).set(drivername="postgresql+psycopg")
        host = address.host or address.query.get("host", "this machine")
        self.name = f"{address.database} on {host}{f':{address.port}' if address.port else ''}"
        options = {
            "client_encoding": "utf8",
            # Without these, a server that vanished would hang a door.
            "connect_timeout": CONNECT_SECONDS,
            "tcp_user_timeout": 1000 * self.patience,
            "keepalives_idle": self.patience,
        }
        try:
            self.engine = create_engine(address, connect_args=options, pool_pre_ping=True, **self._pool)
        except ImportError as error:
            raise PersvError('PostgreSQL needs an extra: run `pip install ".[postgres]"` in persv\'s folder') from error
        except exc.ArgumentError:
            raise _malformed() from None

    @contextmanager
    def transaction(self, writes: bool, long: bool) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if writes:
                connection.exec_driver_sql(
                    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"  # so that it sees what the writer before it did
                    f"SET LOCAL lock_timeout = '{self.patience}s';"
                    f"SET LOCAL idle_in_transaction_session_timeout = '{LONG_IDLE_SECONDS if long else IDLE_SECONDS}s';"
                    f"SELECT pg_advisory_xact_lock({WRITERS_LOCK})"
                )
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection

    def explain(self, error: exc.DBAPIError) -> PersvError:
        if getattr(error.orig, "sqlstate", None) in _DAMAGE:
            return StoreDamaged(self.name, str(error.orig).partition("\n")[0])
        passing = isinstance(error, exc.OperationalError) or error.connection_invalidated
        return (StoreUnavailable if passing else PersvError)(
            f"cannot use the database {self.name}: {one_line(error.orig)}"
        )

    def settle(self) -> None:
        pass

    def scrub(self) -> bool:
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM people, enrolments, recordings, heard, credentials")
        return True

    def damage(self, connection: Connection) -> None:
        return None

    def last_id(self, connection: Connection, table: Table) -> int:
        last, used = connection.exec_driver_sql(f"SELECT last_value, is_called FROM {table.name}_id_seq").one()
        return int(last if used else last - 1)

    def set_last_id(self, connection: Connection, table: Table, number: int) -> None:
        # Unlike setval, this is undone with its transaction.
        connection.exec_driver_sql(f"ALTER SEQUENCE {table.name}_id_seq RESTART WITH {number + 1}")


def parse_url(url: str) -> URL:
    """No message repeats the URL, which may hold a password."""
    try:
        address = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise _malformed() from None
    # After a second @, the end of the password would be taken for the host, and shown as such.
    if address.drivername not in ("postgresql", "postgres") or not address.database or url.count("@") > 1:
        raise _malformed()
    return address


def lacks_password(url: str) -> bool:
    """Whether the server asks for one that neither the URL nor ~/.pgpass gives."""
    engine = PostgreSQL(url).engine
    try:
        engine.connect().close()
    except exc.DBAPIError as error:
        attempt = getattr(error.orig, "pgconn", None)
        return bool(attempt and attempt.needs_password)
    finally:
        engine.dispose()
    return False


def _malformed() -> PersvError:
    return PersvError("the database's URL must look like postgresql://USER@HOST/NAME, with %40 for any other @")
