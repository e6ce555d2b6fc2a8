"""The seals of the audit trail. Each covers its record and the seal before it, and needs the site's key to make.

Stored trails depend on every byte that is sealed here.
"""

import hmac
import json
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from persv.access.records import Entry, Record, Topic
from persv.store.vault import Vault

_WORDS = attrgetter("kind", "operator", "person_id", "door", "detail", "channel", "digits", "reason")
_FLAGS = attrgetter("admitted", "played", "keyed")


@dataclass(frozen=True, order=True)
class Link:
    """A place in the trail."""

    id: int = 0
    seal: str = ""

    def __str__(self) -> str:
        return f"{self.id}:{self.seal}"

    @classmethod
    def parse(cls, text: str) -> "Link":
        number, seal = text.strip().split(":")
        return cls(int(number), seal)


@dataclass(frozen=True)
class Head:
    """Where the trail begins and ends. Without it, records could be cut off either end unnoticed."""

    pruned: Link = Link()  # the last record that retention has deleted
    last: Link = Link()
    latest_time: float = 0  # that any record has shown, which tells when the clock has gone back


class Chain:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def extend(self, head: Head, entry: Entry, at: datetime) -> tuple[Record, Head]:
        number = head.last.id + 1
        record = Record(**vars(entry), id=number, at=at, seal=self.seal(head.last.seal, number, at, entry))
        return record, Head(head.pruned, Link(number, record.seal), max(head.latest_time, at.timestamp()))

    def seal(self, previous: str, number: int, at: datetime, entry: Entry) -> str:
        # Adding zero makes a float of an integer, and drops the sign of zero, as a database may.
        scores = [None if value is None else value + 0.0 for value in (entry.score, entry.threshold)]
        when = at.isoformat(timespec="microseconds")
        return self._vault.mac("record", json.dumps([previous, number, when, _WORDS(entry), _FLAGS(entry), scores]))

    def follows(self, previous: Link, record: Record) -> bool:
        return record.seal == self.seal(previous.seal, record.id, record.at, record)

    def resumes(self, previous: Link, record: Record) -> bool:
        """Only a restore may skip numbers, and its seal still proves which record came before it."""
        return record.kind == Topic.RESTORE and record.id > previous.id + 1 and self.follows(previous, record)

    def write_head(self, head: Head) -> str:
        text = f"{head.pruned} {head.last} {head.latest_time}"
        return f"{text} {self._vault.mac('head', text)}"

    def read_head(self, stored: str | None) -> Head | None:
        """None if it is missing, or not of this site's making."""
        text, _, seal = str(stored).rpartition(" ")
        if not hmac.compare_digest(seal.encode(), self._vault.mac("head", text).encode()):
            return None
        pruned, last, latest_time = text.split()
        return Head(Link.parse(pruned), Link.parse(last), float(latest_time))
