"""Alarms wait, for every operator of the site, until one of them acknowledges them."""

from persv.access.records import ALARMS, Record, Topic
from persv.office.desk import Desk
from persv.store import AuditFilter

ACKNOWLEDGED = "alarms-acknowledged"  # the ID of the last record that is
MOST_OF_A_KIND = 100  # so that no flood of one kind can hide another


class AlarmDesk(Desk):
    def pending(self) -> list[Record]:
        """Duress first, and otherwise newest first."""
        with self._store.transaction(writes=False):
            after, latest = self._acknowledged(), self._store.audit.latest
            found = [each for kind in ALARMS for each in latest(AuditFilter([kind], after_id=after), MOST_OF_A_KIND)]
        return sorted(found, key=lambda alarm: (alarm.kind != Topic.DURESS, -alarm.id))

    def acknowledge(self, up_to_id: int) -> None:
        """Give the highest ID that the operator has seen, so that an alarm raised meanwhile still waits."""
        with self._store.transaction():
            if (up_to_id := min(up_to_id, self._store.audit.last_id())) > self._acknowledged():
                self._store.state.set(ACKNOWLEDGED, str(up_to_id))
                self._record(Topic.ACKNOWLEDGED, f"alarms up to record {up_to_id}")

    def _acknowledged(self) -> int:
        return int(self._store.state.get(ACKNOWLEDGED) or 0)
