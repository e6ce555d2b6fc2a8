"""Lists of audit records."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from persv.access.records import Record
from persv.store import AuditFilter
from persv.ui.console import records
from persv.ui.console.listing import Column, Listing
from persv.ui.console.session import Session

BATCH = 200  # records


class RecordList(Listing[Record]):
    def __init__(self, session: Session, title: str, empty: str, of_one_person: bool = False) -> None:
        columns: list[Column[Record]] = [
            Column("When", lambda record: session.when(record.at), 12, fits=True),
            Column("What", records.outcome, 15, fits=True),
            *([] if of_one_person else [Column("Who", lambda record: records.who(session, record), 14, share=1)]),
            Column("Door", records.place, 12, fits=True),
            Column("Detail", records.why, 8, share=4),
            Column("Score / needed", records.score, 14, needs=100),
        ]
        super().__init__(title, columns, attrgetter("id"), empty)

    @property
    def near_end(self) -> bool:
        return self.scroll_offset.y + 3 * self.size.height >= len(self.items)

    def show_latest(self, items: Sequence[Record]) -> None:
        """A list that has been left at its top keeps to the newest record."""
        self.show(items, from_top=self.cursor == 0 and not self.scroll_y)


class Trail:
    """The newest records that a filter lets through. Each is read once, and older ones only as they are needed."""

    def __init__(self, session: Session, wanted: AuditFilter) -> None:
        self.wanted = wanted
        self._session = session
        self._records: list[Record] = []
        self._read_up_to: int | None = None
        self.complete = False

    def read(self, older: bool) -> list[Record]:
        latest, last = self._session.store.audit.latest, self._session.seen.last_record
        if last != self._read_up_to:
            after = self._read_up_to if self._read_up_to and self._read_up_to < last else None
            news = latest(replace(self.wanted, after_id=after, before_id=last + 1), BATCH)
            if after is None or len(news) == BATCH:  # there may be a gap between these and the rest
                self._records, self.complete = news, len(news) < BATCH
            elif news:
                self._records = news + self._records
            self._read_up_to = last
        if older and not self.complete:
            more = latest(replace(self.wanted, before_id=self._records[-1].id), BATCH)
            self._records, self.complete = self._records + more, len(more) < BATCH
        return self._records
