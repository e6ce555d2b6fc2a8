"""Looking people up. Nothing here changes anything."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from persv import clock
from persv.access.credentials import Kind
from persv.access.lockouts import PERSONAL_SCOPES, Strikes, scopes_of
from persv.access.people import Person
from persv.access.records import Record, Topic
from persv.access.refusals import Refusal
from persv.access.rules import standing
from persv.formats.text import folded
from persv.office.desk import existing
from persv.site import Site
from persv.store import AuditFilter
from persv.store.people import History

ACTIVE = "active"


@dataclass(frozen=True)
class Held:
    """A credential, without its hash."""

    kind: Kind
    issued_at: datetime
    expires_at: datetime | None


@dataclass(frozen=True)
class Summary:
    person: Person
    state: str
    history: History
    credentials: list[Held]
    failures: list[Strikes]  # at the door and by phone, where there are any
    attempts: list[Record]  # newest first

    def as_json(self) -> dict[str, object]:
        parts = {
            "credentials": [vars(each) for each in self.credentials],
            "failures": [vars(each) for each in self.failures],
            "attempts": [each.as_json() for each in self.attempts],
        }
        return vars(self.person) | {"state": self.state} | vars(self.history) | parts


class Directory:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._store = site.store

    def search(
        self, text: str = "", group: str | None = None, state: str | None = None, enrolled: bool | None = None
    ) -> list[Person]:
        group = None if group is None else existing(group, self._store.rules.groups(), "group")
        now = clock.now()
        return [
            person
            for person in matching(self._store.people.all(), text)
            if (not group or group in person.groups)
            and enrolled in (None, person.enrolled)
            and (not state or state == state_of(person, now))
        ]

    def summary(self, person_id: str, attempts: int = 10) -> Summary:
        store = self._store
        with store.transaction(writes=False):
            person, history = store.people.get(person_id), store.people.history(person_id)
            held = [Held(each.kind, each.issued_at, each.expires_at) for each in store.credentials.of(person_id)]
            strikes = [store.lockouts.of(scope, person_id) for scope in PERSONAL_SCOPES]
            latest = store.audit.latest(AuditFilter([Topic.ATTEMPT], person_id), attempts)
        own = [record for record in latest if record.at >= history.added_at]  # not an earlier holder's of the ID
        return Summary(person, state_of(person), history, held, [each for each in strikes if each.failures], own)

    def lockouts(self, with_failures: bool = False) -> list[Strikes]:
        """Of people, doors and operators, latest first. `with_failures` adds those who need not wait now."""
        now = clock.now()
        return [each for each in self._store.lockouts.all() if each.locked(now) or (with_failures and each.failures)]

    def obstacles(
        self, person_id: str, door: str | None, at: datetime | None = None, by_phone: bool = False
    ) -> list[Refusal]:
        """All that would keep them out, then or now, though their voice matched. Lockouts are as they stand."""
        settings, store = self._site.settings, self._store
        entrance = settings.door_called(door)
        with store.transaction(writes=False):
            person, trusted = store.people.get(person_id), at or store.audit.trusted_now()
            found = [
                store.rules.current().refusal(person, entrance.name, trusted and trusted.astimezone(settings.zone))
            ]
            moment = at or clock.now()
            expiries = {each.kind: each.expires_at for each in store.credentials.of(person_id)}
            valid = {kind for kind, end in expiries.items() if end is None or (trusted and trusted < end)}
            own, pause = scopes_of(by_phone)
            pin = settings.telephone.pin if by_phone else entrance.pin
            if store.lockouts.of(own, person_id).locked(moment):
                found.append(Refusal.LOCKED_OUT)
            if Kind.PASS not in valid and not person.enrolled:
                found.append(Refusal.NOT_ENROLLED)
            if Kind.PASS not in valid and not pin and store.lockouts.of(pause, entrance.name).locked(moment):
                found.append(Refusal.DOOR_PAUSED)
            if pin and Kind.PIN not in valid:
                found.append(Refusal.EXPIRED_CODE if Kind.PIN in expiries else Refusal.NO_PIN)
        return [refusal for refusal in found if refusal]


def state_of(person: Person, now: datetime | None = None) -> str:
    """Active, suspended, expired or not-started."""
    return str(standing(person, now or clock.now()) or ACTIVE)


def matching(people: Iterable[Person], text: str) -> list[Person]:
    """Those with every word of the text in their ID, keypad number or name, whatever the accents and capitals."""
    words = folded(text).split()
    if not words:
        return list(people)
    described = ((person, folded(f"{person.id} {person.keypad} {person.name}")) for person in people)
    return [person for person, description in described if all(word in description for word in words)]
