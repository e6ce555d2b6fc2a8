"""Erase what a site has kept for as long as its settings allow."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from persv import clock
from persv.access.records import Entry, Topic
from persv.settings import RetentionSettings
from persv.store.audit_filter import AuditFilter
from persv.store.store import Store

TIDIED_AT = "tidied-at"
MAX_UNATTENDED_GAP = timedelta(days=60)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Overdue:
    voices: dict[str, str]  # whose, and why
    records: int

    def __bool__(self) -> bool:
        return bool(self.voices or self.records)


def overdue(store: Store, limits: RetentionSettings) -> Overdue:
    now = clock.now()
    voices: dict[str, str] = {}
    if days := limits.unused_voice_days:
        voices |= dict.fromkeys(_unused_since(store, now - timedelta(days)), f"unused for {days} days")
    if days := limits.expired_voice_days:
        voices |= dict.fromkeys(store.enrolments.expired_before(now - timedelta(days)), f"expired for {days} days")
    return Overdue(voices, store.audit.older_than(now - timedelta(limits.audit_days)) if limits.audit_days else 0)


def tidy(store: Store, limits: RetentionSettings, operator: str | None = None) -> Overdue:
    with store.transaction():
        due = overdue(store, limits)
        for person_id, why in due.voices.items():
            store.erasures.erase(person_id, whole=False)
            store.audit.append(Entry(Topic.RETENTION, operator, person_id, detail=f"voice erased: {why}"))
        if due.records:
            store.audit.append(Entry(Topic.RETENTION, operator, detail=f"deleting the {due.records} oldest records"))
        store.state.set(TIDIED_AT, clock.now().isoformat())
    store.audit.prune(due.records)
    store.erasures.finish()
    return due


def tidy_unattended(store: Store, limits: RetentionSettings) -> None:
    """A clock that has jumped by years would erase everything, so after a long gap an operator must look first."""
    store.erasures.finish()
    tidied_at = store.state.get(TIDIED_AT)
    steady = tidied_at and abs(clock.now() - datetime.fromisoformat(tidied_at)) < MAX_UNATTENDED_GAP
    if not overdue(store, limits):
        if not tidied_at or store.audit.trusted_now():
            store.state.set(TIDIED_AT, clock.now().isoformat())
    elif steady:
        tidy(store, limits)
    else:
        log.warning("some data is past its retention limit; check the clock, then run `persv tidy`")


def _unused_since(store: Store, moment: datetime) -> list[str]:
    """Not a voice that was enrolled while the clock was behind: in the trail, its record follows a later one."""
    unused = store.enrolments.unused_since(moment)
    first_recent = next(store.audit.scan(AuditFilter(since=moment)), None) if unused else None
    if first_recent is None:
        return unused
    lately = {record.person_id for record in store.audit.scan(AuditFilter([Topic.ENROLLED], after_id=first_recent.id))}
    return [person_id for person_id in unused if person_id not in lately]
