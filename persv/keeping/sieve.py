"""Takes the people and voices that have been erased out of a backup's rows, before any is written."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from persv.access.lockouts import PERSONAL_SCOPES
from persv.keeping.rows import Batch, Row
from persv.store import schema
from persv.store.erasures import Erasure, Erasures

FRESH_IDS = range(2**32, 2**52)


class Sieve:
    """It must see the tables in their order. It also gives each enrolment an ID that no voice has had.

    A kiosk or server that is running keeps voices by that ID, and a database that is lost cannot say which it gave
    out. So the new ones start at a random place in a range too large for two restores to meet.
    """

    def __init__(self, erasures: Erasures, known: Iterable[Erasure], pruned: int) -> None:
        self._token = erasures.token
        self._pruned = pruned
        self._later: dict[str, set[Erasure]] = defaultdict(set)
        for erasure in known:
            self._later[erasure.token].add(erasure)
        self._voice_erased_at: dict[str, datetime] = {}
        self._new_ids: dict[int, int] = {}
        self.last_enrolment_id = secrets.choice(FRESH_IDS)
        self.removed: set[str] = set()
        self.voiceless: set[str] = set()

    def sift(self, batch: Batch) -> Batch:
        keeps = {
            schema.audit: lambda row: row["id"] > self._pruned,
            schema.erasures: self._erasure,
            schema.people: self._person,
            schema.enrolments: self._enrolment,
            schema.recordings: self._recording,
            schema.heard: lambda row: self._stays(row) and row["person_id"] not in self.voiceless,
            schema.lockouts: lambda row: not (row["scope"] in PERSONAL_SCOPES and row["subject"] in self.removed),
        }.get(batch.table, self._stays)
        return Batch(batch.table, list(filter(keeps, batch.rows)))

    def _erasure(self, row: Row) -> bool:
        """One that the backup holds came before every voice in it, whatever a wrong clock made of their times."""
        self._later[row["token"]].discard(Erasure(**row))
        return True

    def _person(self, row: Row) -> bool:
        erasures = self._later.get(self._token(row["id"], row["added_at"]), set())
        if any(each.whole for each in erasures):
            self.removed.add(row["id"])
        elif erasures:
            self._voice_erased_at[row["id"]] = max(each.at for each in erasures)
        return row["id"] not in self.removed

    def _enrolment(self, row: Row) -> bool:
        erased_at = self._voice_erased_at.get(row["person_id"])
        if erased_at and row["enrolled_at"] <= erased_at:
            self.voiceless.add(row["person_id"])
        elif self._stays(row):
            self.last_enrolment_id += 1
            self._new_ids[row["id"]] = row["id"] = self.last_enrolment_id
            return True
        return False

    def _recording(self, row: Row) -> bool:
        row["enrolment_id"] = self._new_ids.get(row["enrolment_id"])
        return row["enrolment_id"] is not None

    def _stays(self, row: Row) -> bool:
        return row.get("person_id") not in self.removed
