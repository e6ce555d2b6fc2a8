"""Doors as an operator sees and works them."""

from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta

from persv import clock
from persv.access.lockouts import Scope
from persv.access.records import Entry, Topic
from persv.errors import PersvError
from persv.office.desk import Desk
from persv.settings.doors import DoorSettings
from persv.store import AuditFilter

PAUSES = Scope.DOOR_PAUSE, Scope.PHONE_PAUSE


@dataclass(frozen=True)
class DoorState:
    """As the audit trail tells it, whichever process or machine worked the door. No sensor says whether it is shut."""

    name: str
    kind: str
    unlocked: bool
    opened_at: datetime | None  # when it last was
    fault: str | None  # why the latest unlock failed
    paused_until: datetime | None  # for voices, after many failures


class DoorDesk(Desk):
    def states(self) -> list[DoorState]:
        with self._store.transaction(writes=False):
            return [self._state(door) for door in self._site.settings.doors.values()]

    def unlock(self, name: str, despite_lockdown: bool = False) -> DoorSettings:
        from persv.doors.at_site import open_door

        settings = self._site.settings.door_called(name)
        with closing(open_door(self._site, settings)) as door:
            with self._store.transaction():
                lockdown = self._store.rules.lockdown()
                if lockdown and not despite_lockdown:
                    raise PersvError("the site is in lockdown; lift that first, or add --despite-lockdown")
                detail = f"for {settings.unlock_seconds:g} s{', despite the lockdown' if lockdown else ''}"
                self._store.audit.append(
                    Entry(Topic.UNLOCKED, self._operator, None, settings.name, detail, admitted=True)
                )
            try:
                door.unlock(settings.unlock_seconds)
            except PersvError as error:
                self._record(Topic.DOOR_FAILED, str(error), door=settings.name)
                raise
        return settings

    def release(self, name: str) -> bool:
        """End a pause, and forget the door's failures. False if it had none."""
        name = self._site.settings.door_called(name).name
        with self._store.transaction():
            if released := self._store.lockouts.clear(name, *PAUSES):
                self._record(Topic.RELEASED, "failures forgotten", door=name)
        return released

    def set_lockdown(self, on: bool) -> None:
        with self._store.transaction():
            if on != self._store.rules.lockdown():
                self._store.rules.set_lockdown(on)
                kind, detail = (
                    (Topic.LOCKDOWN, "nobody is admitted") if on else (Topic.LOCKDOWN_LIFTED, "rules apply again")
                )
                self._record(kind, detail)

    def _state(self, door: DoorSettings) -> DoorState:
        now, latest = clock.now(), self._store.audit.latest
        opened = next(iter(latest(AuditFilter(door=door.name, admitted=True, played=False), 1)), None)
        failed = latest(AuditFilter([Topic.DOOR_FAILED], door=door.name, after_id=opened.id), 1) if opened else []
        pauses = [self._store.lockouts.of(scope, door.name) for scope in PAUSES]
        return DoorState(
            door.name,
            door.kind,
            unlocked=bool(
                opened and not failed and timedelta() <= now - opened.at < timedelta(seconds=door.unlock_seconds)
            ),
            opened_at=opened.at if opened else None,
            fault=failed[0].detail if failed else None,
            paused_until=max(
                (each.locked_until for each in pauses if each.locked_until and each.locked(now)), default=None
            ),
        )
