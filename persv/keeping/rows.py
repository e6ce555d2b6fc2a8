"""A site's tables as batches of rows, which come from and go into either kind of database in bounded memory."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

import msgpack
from sqlalchemy import ColumnElement, Connection, LargeBinary, Table, bindparam, delete, func, insert, select, update

from persv.lab.progress import Track, silently
from persv.store import schema
from persv.store.backends import StoreDamaged
from persv.store.database import Database

# Each table follows those that it refers to. A restore must see the first three to know what else to leave out.
TABLES = list(dict.fromkeys([schema.audit, schema.erasures, schema.people, *schema.metadata.sorted_tables]))
ROWS, ROWS_WITH_AUDIO = 2000, 20  # to a batch
_DATE = 1  # its code in MessagePack

Row = dict[str, Any]


class Batch(NamedTuple):
    table: Table
    rows: list[Row]


@dataclass
class Tally:
    """Equal for the same rows, in whatever order a database gives them."""

    counts: dict[str, int] = field(default_factory=lambda: {table.name: 0 for table in TABLES})
    digest: int = 0

    def add(self, batch: Batch) -> None:
        self.counts[batch.table.name] += len(batch.rows)
        for row in batch.rows:
            self.digest += int.from_bytes(hashlib.sha256(pack([batch.table.name, *row.values()])).digest())


def count_rows(database: Database) -> dict[str, int]:
    with database.transaction() as connection:
        return {
            table.name: connection.execute(select(func.count()).select_from(table)).scalar_one() for table in TABLES
        }


def read_all(database: Database, track: Track = silently, title: str = "") -> Iterator[Batch]:
    """Inside a transaction, which makes them all of one moment."""
    counts = count_rows(database)
    steps = iter(track(range(sum(math.ceil(counts[table.name] / _batch_size(table)) for table in TABLES)), title))
    for table in TABLES:
        for batch in read_table(database, table):
            next(steps, None)
            yield batch
    next(steps, None)


def read_table(database: Database, table: Table, *conditions: ColumnElement[bool]) -> Iterator[Batch]:
    query = select(table).where(*conditions).order_by(*table.primary_key)
    names = table.columns.keys()
    with (
        database.transaction() as connection,
        readable(database),
        connection.execute(query, execution_options={"yield_per": _batch_size(table)}) as result,
    ):
        for rows in result.partitions():
            yield Batch(table, [dict(zip(names, row, strict=True)) for row in rows])


@contextmanager
def readable(database: Database) -> Iterator[None]:
    """SQLite lets a column hold anything, such as a time that is no time."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise StoreDamaged(database.backend.name, "a value in it cannot be read") from error


def replace_all(database: Database, batches: Iterable[Batch], but: Table | None = None) -> None:
    with database.transaction(writes=True) as connection:
        for table in reversed(TABLES):
            if table is not but:
                connection.execute(delete(table))
        for table, rows in batches:
            if rows and table is not but:
                connection.execute(insert(table), rows)
        highest = connection.scalar(select(func.max(schema.heard.c.id)))
        database.backend.set_last_id(connection, schema.heard, highest or 0)


def update_people(connection: Connection, person_ids: Iterable[str], values: Row) -> None:
    if chosen := [{"who": person_id} for person_id in person_ids]:
        connection.execute(update(schema.people).where(schema.people.c.id == bindparam("who")).values(values), chosen)


def pack(value: object) -> bytes:
    return msgpack.packb(value, datetime=True, default=_pack_date)


def unpacker(**options: object) -> Any:
    return msgpack.Unpacker(timestamp=3, ext_hook=lambda _, text: date.fromisoformat(text.decode()), **options)


def _pack_date(day: date) -> object:
    return msgpack.ExtType(_DATE, day.isoformat().encode())


def _batch_size(table: Table) -> int:
    return ROWS_WITH_AUDIO if any(isinstance(column.type, LargeBinary) for column in table.columns) else ROWS
