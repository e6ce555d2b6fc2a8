"""What the console knows of its site between one look and the next."""

from dataclasses import dataclass, field

from persv.access.people import Person
from persv.access.records import Record, Topic
from persv.access.rules import Group
from persv.formats.text import folded
from persv.office import Office, shell_operator
from persv.office.doors import DoorState
from persv.site import Site
from persv.store import AuditFilter
from persv.store.people import FEW

CHANGES_TO_PEOPLE = Topic.PERSON, Topic.ENROLLED, Topic.RETENTION, Topic.RESTORE


@dataclass(frozen=True)
class Snapshot:
    last_record: int = 0
    operators: list[str] = field(default_factory=list)
    lockdown: bool = False
    groups: dict[str, Group] = field(default_factory=dict)
    doors: list[DoorState] = field(default_factory=list)
    alarms: list[Record] = field(default_factory=list)  # that nobody has acknowledged
    people: dict[str, Person] = field(default_factory=dict)  # by ID, in the order of their names


class Watch:
    """Every change, by any process, leaves an audit record. So the trail tells what needs to be read again."""

    def __init__(self, site: Site) -> None:
        self._store = site.store
        self._office = Office(site, shell_operator())  # only to read
        self.fault = ""  # why the latest look failed
        self.seen = Snapshot()
        self.seen = self.look()

    def look(self) -> Snapshot:
        store, seen = self._store, self.seen
        with store.transaction(writes=False):
            last = store.audit.last_id()
            alarms = seen.alarms if last == seen.last_record else self._office.alarms.pending()
            people = seen.people if last == seen.last_record and seen.people else self._people(last)
            groups, doors = store.rules.groups(), self._office.doors.states()
            return Snapshot(last, store.operators.names(), store.rules.lockdown(), groups, doors, alarms, people)

    def _people(self, last_record: int) -> dict[str, Person]:
        """The very same dictionary, if nobody has changed."""
        store, known = self._store, self.seen.people
        changes = store.audit.latest(AuditFilter(CHANGES_TO_PEOPLE, after_id=self.seen.last_record), FEW)
        changed = {record.person_id or "" for record in changes}
        if not known or len(changes) == FEW or "" in changed or last_record < self.seen.last_record:
            everyone = store.people.all()
        elif changed:
            everyone = [person for person in known.values() if person.id not in changed]
            everyone += filter(None, map(store.people.find, changed))
        else:
            return known
        return {person.id: person for person in sorted(everyone, key=lambda each: (folded(each.name), each.id))}
