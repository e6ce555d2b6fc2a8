"""The audit trail across a restore: what the site has recorded since the backup is kept, or is said to be lost."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from sqlalchemy import func, select

from persv.access.records import Record, Topic
from persv.keeping.archive import Archive
from persv.keeping.present import Condition, Present
from persv.keeping.rows import Batch, pack, read_table, unpacker
from persv.store import Store
from persv.store.audit import HEAD
from persv.store.chain import Head, Link
from persv.store.schema import audit

# After a loss, numbers go on from the next round figure that is far enough ahead to pass any that was used, even by
# another machine. So no number ever stands for two records.
SKIP = 1_000_000


class Trail:
    def __init__(self, present: Present, archive: Archive, spool: IO[bytes]) -> None:
        """`spool` holds the later records while the tables are replaced."""
        self._store, self._spool = present.store, spool
        self._backup_head = self._store.audit.chain.read_head(archive.manifest.head)
        self._head = present.read(self._store.audit.head)
        self._last = self._backup_last = Link.parse(archive.manifest.last_record)  # of the trail that will stand
        self._first_lost = self._last.id + 1
        anchor = None if present.condition is Condition.UNUSED else self._store.audit.anchor()
        end = self._head.last.id if self._head else present.read(self._highest_row) or 0
        self._highest = max(end, anchor.id if anchor else 0)  # that is known to have been written
        self.changed: dict[str, set[str | None]] = defaultdict(set)  # since the backup: whom each kind of record names
        self._extends = bool(present.read(self._extends_the_backup))
        self.readable = bool(present.read(lambda: self._read_later(archive, end)))

    @property
    def kept(self) -> bool:
        return self._extends and self.readable and self._highest <= self._last.id

    @property
    def holds_the_backups(self) -> bool:
        """Whether the present trail, if it passes its check, is already the one that should stand."""
        return self.kept and self._head is not None and self._head.pruned == self.pruned

    @property
    def outcome(self) -> str:
        if self.kept:
            return "the audit trail was kept"
        if self._first_lost > self._highest:
            return f"any audit records after {self._last.id} were lost"
        if self._first_lost == self._highest:
            return f"audit record {self._highest} was lost"
        return f"audit records {self._first_lost} to {self._highest} were lost"

    @property
    def pruned(self) -> Link:
        """Records that retention has deleted since the backup do not come back."""
        heads = self._backup_head, self._head if self._extends else None
        return max((head.pruned for head in heads if head), default=Link())

    def later_records(self) -> Iterator[Batch]:
        self._spool.seek(0)
        return (Batch(audit, rows) for rows in unpacker(file_like=self._spool))

    def write_head(self, store: Store) -> None:
        """Ready for the restore's own record. If neither trail had a head, that is left for the check to find."""
        heads = [head for head in (self._backup_head, self._head if self._extends else None) if head]
        if not heads:
            return
        last = max(self._last, self.pruned)
        if not self.kept:
            anchor = self._store.audit.anchor() or Link()
            last = replace(last, id=round(max(last.id, self._highest, anchor.id) / SKIP) * SKIP + SKIP)
        head = Head(self.pruned, last, heads[-1].latest_time)
        store.state.set(HEAD, store.audit.chain.write_head(head))

    def _highest_row(self) -> int:
        with self._store.database.transaction() as connection:
            return connection.scalar(select(func.max(audit.c.id))) or 0

    def _extends_the_backup(self) -> bool:
        last = self._backup_last
        if last.id <= (self._head.pruned.id if self._head else 0):
            return True
        with self._store.database.transaction() as connection:
            rows = connection.execute(select(audit).where(audit.c.id >= last.id).order_by(audit.c.id).limit(2))
            records = [Record(**row) for row in rows.mappings()]
        return any(each.seal == last.seal or self._store.audit.chain.follows(last, each) for each in records)

    def _read_later(self, archive: Archive, end: int) -> bool:
        """Whatever was read before an error is kept."""
        shared = self._backup_last.id if self._extends else self._last_shared(archive)
        for _, rows in read_table(self._store.database, audit, audit.c.id > shared, audit.c.id <= end):
            for row in rows:
                if row["kind"] != Topic.ATTEMPT:
                    self.changed[row["kind"]].add(row["person_id"])
            if self._extends:
                self._spool.write(pack(rows))
                self._last = Link(rows[-1]["id"], rows[-1]["seal"])
                self._first_lost = self._last.id + 1
            else:
                self._first_lost = min(self._first_lost, rows[0]["id"])
        self._last = max(self._last, self.pruned)
        return True

    def _last_shared(self, archive: Archive) -> int:
        """Where the two trails part, or the present one ends."""
        shared = self._backup_head.pruned.id if self._backup_head else 0
        for part in archive.parts():
            if not isinstance(part, Batch) or part.table is not audit:
                break
            seals = {row["id"]: row["seal"] for row in part.rows}
            with self._store.database.transaction() as connection:
                ours = connection.execute(
                    select(audit.c.id, audit.c.seal).where(audit.c.id.between(min(seals), max(seals)))
                )
                shared = max((number for number, seal in ours if seals.get(number) == seal), default=shared)
        return shared
