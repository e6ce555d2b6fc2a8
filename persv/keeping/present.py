"""The site that a restore is about to replace, which may be sound, damaged, gone or someone else's."""

import re
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Table, select

from persv.errors import PersvError
from persv.keeping.rows import TABLES, Row, read_table, readable
from persv.store import Store, schema
from persv.store.backends import StoreDamaged
from persv.store.chain import Link
from persv.store.database import KEY_CHECK
from persv.store.store import DATABASE

T = TypeVar("T")


class Condition(Enum):
    SOUND = auto()
    DAMAGED = auto()
    ABSENT = auto()
    UNUSED = auto()  # made with another key, as by `persv init` on a new machine, and with nobody in it


class Present:
    """It has connections of its own, so that a read which fails spoils no transaction of the restore."""

    def __init__(self, folder: Path, key: bytes, url: str | None, condition: Condition = Condition.ABSENT) -> None:
        self.store = Store(folder, key, url, opened=False)
        self.condition = condition
        self._shared = url is not None
        self._exists = self._shared or (folder / DATABASE).exists()

    def examine(self) -> None:
        """Raises PersvError if it is out of reach, or must not be replaced."""
        try:
            with readable(self.store.database):
                self.condition = self._condition() if self._exists else Condition.ABSENT
        except StoreDamaged:
            self.condition = Condition.DAMAGED

    def read(self, reading: Callable[[], T]) -> T | None:
        """None if that part of it cannot be read."""
        if self.condition in (Condition.SOUND, Condition.DAMAGED):
            with suppress(StoreDamaged), readable(self.store.database):
                return reading()
        return None

    def rows(self, table: Table) -> list[Row] | None:
        return self.read(lambda: [row for batch in read_table(self.store.database, table) for row in batch.rows])

    def close(self) -> None:
        self.store.close()

    def _condition(self) -> Condition:
        database = self.store.database
        familiar = database.table_names() & {table.name for table in TABLES}
        if not familiar:
            return Condition.ABSENT
        # Any program may have a table called `people`, and a mistyped URL must not drop it.
        if self._shared and len(familiar) < len(TABLES) / 2 and not self._has_our_key():
            raise PersvError(f"the database {database.backend.name} holds tables that are not persv's")
        if not re.fullmatch(r"\d{4}", revision := str(database.revision())):
            return Condition.DAMAGED
        if revision != schema.REVISION:
            database.upgrade()
        if not self._has_our_key():
            return self._of_another_key()
        database.check()
        with database.transaction() as connection:
            for table in TABLES:
                connection.execute(select(table).limit(1)).all()
        return Condition.DAMAGED if database.damage() else Condition.SOUND

    def _has_our_key(self) -> bool:
        with suppress(StoreDamaged):
            return self.store.state.get(KEY_CHECK) == self.store.vault.key_check
        return False

    def _sealed_with_our_key(self) -> bool:
        audit = self.store.audit
        links = pairwise(audit.latest(limit=10))
        return bool(audit.head()) or any(audit.chain.follows(Link(old.id, old.seal), new) for new, old in links)

    def _of_another_key(self) -> Condition:
        if self.store.state.get(KEY_CHECK) is None or self._sealed_with_our_key():  # so the note of the key is spoilt
            return Condition.DAMAGED
        if self.store.people.all():
            raise PersvError(
                f"the database {self.store.database.backend.name} is another site's, and has people in it; "
                "restore into a new folder, with --site"
            )
        return Condition.UNUSED
