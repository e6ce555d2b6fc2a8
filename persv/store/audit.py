"""The audit trail: adding to it, reading it, and deleting what has grown too old."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, Executable, delete, func, insert, select

from persv import clock
from persv.access.lockouts import CLOCK_SLACK
from persv.access.records import Entry, Record, Topic
from persv.errors import PersvError
from persv.formats.text import printable
from persv.store.audit_filter import AuditFilter, conditions, unindexed
from persv.store.chain import Chain, Head, Link
from persv.store.database import Database
from persv.store.schema import audit
from persv.store.state import State
from persv.store.vault import Vault

HEAD = "audit-head"
BATCH = 5000  # records to a transaction, so that no reader or writer is held up
ANCHOR_BYTES = 64

log = logging.getLogger(__name__)


class Audit:
    def __init__(self, database: Database, vault: Vault, state: State, anchor: Path) -> None:
        self._database = database
        self._state = state
        self._anchor = anchor
        self.chain = Chain(vault)
        self.listeners: list[Callable[[Record], None]] = []  # told of each record once it is committed

    def append(self, entry: Entry) -> Record:
        """The record is on disk when the outermost transaction ends."""
        return self.append_all([entry])[0]

    def append_all(self, entries: Sequence[Entry]) -> list[Record]:
        if not entries:
            return []
        with self._database.transaction(writes=True) as connection:
            head = self.head() or self._add(connection, self._stand_in_head(connection), [_DAMAGED])[1]
            # A database that was put back to an older copy goes on from the anchor, which leaves a lasting gap.
            if (anchor := self.anchor()) and anchor.id > head.last.id:
                head = replace(head, last=anchor)
            return self._add(connection, head, entries)[0]

    def latest(self, wanted: AuditFilter | None = None, limit: int = 100) -> list[Record]:
        """Newest first."""
        with self._database.transaction() as connection:
            query = select(audit).where(*conditions(connection, wanted or AuditFilter()))
            return _read(connection, query.order_by(audit.c.id.desc()).limit(limit))

    def scan(
        self, wanted: AuditFilter | None = None, advance: Callable[[int], None] = lambda records: None
    ) -> Iterator[Record]:
        """Oldest first, in constant memory."""
        with self._database.transaction() as connection:
            query = select(audit).where(*conditions(connection, wanted or AuditFilter())).order_by(audit.c.id)
        batch = query
        while True:
            with self._database.transaction() as connection:
                records = _read(connection, batch.limit(BATCH))
            yield from records
            advance(len(records))
            if len(records) < BATCH:
                return
            batch = query.where(audit.c.id > records[-1].id)

    def last_id(self) -> int:
        with self._database.transaction() as connection:
            return connection.scalar(_HIGHEST) or 0

    def head(self) -> Head | None:
        return self.chain.read_head(self._state.get(HEAD))

    def anchor(self) -> Link | None:
        """The last record that this machine wrote, as noted outside the database."""
        try:
            return Link.parse(self._anchor.read_text())
        except (OSError, ValueError):
            return None

    def trusted_now(self) -> datetime | None:
        """None if the trail shows that the clock has gone back, as that of a machine with no battery may."""
        now, head = clock.now(), self.head()
        return None if head and now + CLOCK_SLACK < datetime.fromtimestamp(head.latest_time, UTC) else now

    def accept_clock(self) -> None:
        """Take the present time to be right, whatever earlier records show."""
        with self._database.transaction(writes=True):
            if head := self.head():
                self._state.set(HEAD, self.chain.write_head(replace(head, latest_time=clock.now().timestamp())))

    def older_than(self, moment: datetime) -> int:
        """How many records at the start of the trail are."""
        first_recent = select(audit.c.id).where(unindexed(audit.c.at >= moment)).order_by(audit.c.id).limit(1)
        with self._database.transaction() as connection:
            before = [audit.c.id < recent] if (recent := connection.scalar(first_recent)) else []
            return connection.execute(select(func.count()).select_from(audit).where(*before)).scalar_one()

    def prune(self, count: int) -> None:
        """Delete the oldest records."""
        for done in range(0, count, BATCH):
            with self._database.transaction(writes=True) as connection:
                oldest = select(audit).order_by(audit.c.id).limit(min(BATCH, count - done))
                records, head = _read(connection, oldest), self.head()
                if not (records and head):
                    return
                last = head.pruned
                for record in records:
                    # Records that someone else has deleted must not come to look as if retention had.
                    if record.id != last.id + 1 and not self.chain.resumes(last, record):
                        return
                    last = Link(record.id, record.seal)
                connection.execute(delete(audit).where(audit.c.id <= last.id))
                self._state.set(HEAD, self.chain.write_head(replace(head, pruned=last)))

    def _add(self, connection: Connection, head: Head, entries: Sequence[Entry]) -> tuple[list[Record], Head]:
        # Rows past the head were not put there by persv. They are left for the check to find.
        if (highest := connection.scalar(_HIGHEST) or 0) > head.last.id:
            head = replace(head, last=Link(highest, head.last.seal))
        records, now = [], clock.now()
        for entry in entries:
            if entry.detail and not entry.detail.isprintable():
                entry = replace(entry, detail=printable(entry.detail))
            record, head = self.chain.extend(head, entry, now)
            records.append(record)
        connection.execute(_INSERT, [vars(record) for record in records])
        self._state.set(HEAD, self.chain.write_head(head))
        self._database.after_commit(lambda: self._committed(records))
        return records, head

    def _stand_in_head(self, connection: Connection) -> Head:
        last = connection.execute(select(audit.c.id, audit.c.seal).order_by(audit.c.id.desc()).limit(1)).first()
        return Head(last=max(Link(*last) if last else Link(), self.anchor() or Link()))

    def _committed(self, records: Sequence[Record]) -> None:
        try:
            # One small write in place, which a reader or a crash sees whole or not at all.
            with os.fdopen(os.open(self._anchor, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                file.write(str(Link(records[-1].id, records[-1].seal)).ljust(ANCHOR_BYTES))
        except OSError as error:
            log.warning("cannot write %s: %s", self._anchor, error.strerror)
        for listener in self.listeners:
            for record in records:
                listener(record)


_HIGHEST = select(func.max(audit.c.id))
_INSERT = insert(audit)
_DAMAGED = Entry(Topic.TRAIL_DAMAGED, detail="the sealed note of where the trail ends was missing or altered")


def _read(connection: Connection, query: Executable) -> list[Record]:
    names = audit.c.keys()  # zipping takes half the time of SQLAlchemy's own mappings
    try:
        return [Record(**dict(zip(names, row, strict=True))) for row in connection.execute(query).all()]
    except (TypeError, ValueError) as error:
        raise PersvError("an audit record cannot be read; run `persv audit check`") from error
