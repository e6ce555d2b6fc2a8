"""The parts of the store. Each of their methods is one transaction, or joins the one that is open."""

from contextlib import AbstractContextManager
from pathlib import Path

from persv.errors import PersvError
from persv.store.audit import Audit
from persv.store.credentials import Credentials
from persv.store.database import Database
from persv.store.enrolments import Enrolments
from persv.store.erasures import Erasures
from persv.store.heard import HeardTable
from persv.store.lockouts import Lockouts
from persv.store.operators import Operators
from persv.store.people import People
from persv.store.rules import RuleBook
from persv.store.state import State
from persv.store.vault import Vault

DATABASE = "site.db"
# These two lie outside the database, so that they outlast its being put back to an older copy.
ANCHOR = "audit.anchor"
ERASURES = "erasures.log"


class Store:
    """Threads may share one."""

    def __init__(self, folder: Path, key: bytes, url: str | None = None, opened: bool = True) -> None:
        """In PostgreSQL at `url`, or else in the folder's SQLite file. Until it is opened, nothing is checked."""
        self.vault = Vault(key)
        self.database = Database(url or folder / DATABASE, self.vault)
        self.state = State(self.database)
        self.people = People(self.database)
        self.erasures = Erasures(self.database, self.vault, folder / ERASURES)
        self.enrolments = Enrolments(self.database, self.vault, self.people, self.erasures)
        self.heard = HeardTable(self.database, self.vault)
        self.rules = RuleBook(self.database, self.state)
        self.credentials = Credentials(self.database, self.vault)
        self.lockouts = Lockouts(self.database)
        self.operators = Operators(self.database, self.vault)
        self.audit = Audit(self.database, self.vault, self.state, folder / ANCHOR)
        if opened:
            self.open()

    def open(self, create: bool = False) -> None:
        """Only with `create` does an empty database become a site. Otherwise it would hide that one was lost."""
        try:
            self.database.open(create)
        except PersvError:
            self.close()
            raise

    def transaction(self, writes: bool = True) -> AbstractContextManager[object]:
        """All that is done inside it happens together or not at all, and no other writer comes between."""
        return self.database.transaction(writes)

    def ping(self) -> None:
        """Raises PersvError if the database cannot be read, or no longer holds the site."""
        self.database.check()

    def close(self) -> None:
        self.database.close()
