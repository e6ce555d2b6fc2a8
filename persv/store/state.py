"""Single values of the whole site, by name."""

from sqlalchemy import bindparam, select

from persv.store.database import Database
from persv.store.schema import state

_GET = select(state.c.value).where(state.c.name == bindparam("key"))


class State:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> str | None:
        with self._database.transaction() as connection:
            return connection.scalar(_GET, {"key": name})

    def set(self, name: str, value: str | None) -> None:
        if value is None:
            self._database.remove(state, name=name)
        else:
            self._database.put(state, {"name": name}, value=value)
