"""Operators, and their signing in."""

from persv import clock
from persv.access.lockouts import Scope
from persv.access.people import checked_id
from persv.access.records import Entry, Topic
from persv.errors import PersvError
from persv.office.desk import Desk, existing, spelled
from persv.site import Site

PASSWORD_LENGTHS = range(8, 257)


class OperatorDesk(Desk):
    def add(self, name: str, password: str) -> None:
        name, hashed = checked_id(name, "an operator's name"), self._hashed(password)
        with self._store.transaction():
            if taken := spelled(name, self._store.operators.names()):
                raise PersvError(f"there is already an operator called {taken}")
            self._store.operators.set(name, hashed)
            self._record(Topic.OPERATOR, f"{name} added")

    def set_password(self, name: str, password: str) -> None:
        """It also ends a lockout."""
        hashed = self._hashed(password)
        with self._store.transaction():
            name = existing(name, self._store.operators.names(), "operator")
            self._store.operators.set(name, hashed)
            self._store.lockouts.clear(name, Scope.CONSOLE)
            self._record(Topic.OPERATOR, f"password of {name} changed")

    def remove(self, name: str) -> None:
        with self._store.transaction():
            names = self._store.operators.names()
            name = existing(name, names, "operator")
            if len(names) == 1:  # or whoever next opened the console could make themselves one
                raise PersvError(f"{name} is the only operator; add another first")
            self._store.operators.remove(name)
            self._store.lockouts.clear(name, Scope.CONSOLE)
            self._record(Topic.OPERATOR, f"{name} removed")

    def _hashed(self, password: str) -> str:
        if len(password) not in PASSWORD_LENGTHS:
            raise PersvError(f"a password is {PASSWORD_LENGTHS[0]} to {PASSWORD_LENGTHS[-1]} characters long")
        return self._store.operators.hash(password)


def sign_in(site: Site, name: str, password: str) -> str:
    """The operator's name as it is stored. A name that is nobody's is not recorded: it may be a mistyped password."""
    store = site.store
    known = spelled(name, store.operators.names())
    strikes = store.lockouts.count(Scope.CONSOLE, known, site.backoff, clock.now()) if known else None
    right = store.operators.has_password(known or "", password) and strikes is not None
    with store.transaction():
        if known and right:
            store.lockouts.clear(known, Scope.CONSOLE)
        if strikes:
            store.audit.append(Entry(Topic.SIGN_IN, known, detail="signed in" if right else "wrong password"))
            if strikes.locked_until and not right:
                store.audit.append(Entry(Topic.LOCKOUT, known, detail=f"{strikes.failures} wrong passwords"))
    if not (known and right):
        raise PersvError("wrong name or password, or too many tries: after several, wait a while")
    return known
