"""Counts of failures."""

from datetime import datetime
from typing import Any

from sqlalchemy import Row, bindparam, select

from persv.access.lockouts import Backoff, Scope, Strikes
from persv.store.database import Database
from persv.store.schema import lockouts

_ONE = select(lockouts).where(lockouts.c.scope == bindparam("scope"), lockouts.c.subject == bindparam("subject"))


class Lockouts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, scope: Scope, subject: str) -> Strikes:
        with self._database.transaction() as connection:
            row = connection.execute(_ONE, {"scope": scope, "subject": subject}).first()
        return _strikes(row) if row else Strikes(scope, subject)

    def all(self) -> list[Strikes]:
        """Latest first."""
        with self._database.transaction() as connection:
            return [_strikes(row) for row in connection.execute(select(lockouts).order_by(lockouts.c.latest_at.desc()))]

    def count(self, scope: Scope, subject: str, backoff: Backoff, now: datetime) -> Strikes | None:
        """Add a failure. None, with nothing added, if the subject is locked out."""
        with self._database.transaction(writes=True):
            if (strikes := self.of(scope, subject)).locked(now):
                return None
            self.save(strikes := backoff.after_failure(strikes, now))
            return strikes

    def save(self, strikes: Strikes) -> None:
        values = dict(vars(strikes))
        self._database.put(lockouts, {name: values.pop(name) for name in ("scope", "subject")}, **values)

    def clear(self, subject: str, *scopes: Scope) -> bool:
        """False if there were no failures to forget."""
        with self._database.transaction(writes=True):
            return sum(self._database.remove(lockouts, scope=scope, subject=subject) for scope in scopes) > 0


def _strikes(row: Row[Any]) -> Strikes:
    return Strikes(Scope(row.scope), row.subject, row.failures, row.latest_at, row.locked_until)
