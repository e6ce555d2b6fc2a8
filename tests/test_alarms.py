from persv.access.records import ALARMS, Entry, Record, Topic
from persv.access.refusals import Refusal
from persv.office import Office
from persv.office.alarms import MOST_OF_A_KIND
from persv.verdict import Reason
from persv.wording.advice import advise


def test_no_flood_of_lockouts_hides_duress(either_site):
    duress, *_, newest = either_site.store.audit.append_all([Entry(Topic.DURESS), *[Entry(Topic.LOCKOUT)] * 300])
    pending = Office(either_site, "tester").alarms.pending()
    assert pending[:2] == [duress, newest]
    assert len(pending) == 1 + MOST_OF_A_KIND


def test_only_alarms_that_have_been_raised_can_be_acknowledged_and_none_comes_back(site, office):
    first = site.store.audit.append(Entry(Topic.DOOR_FAILED))
    office.alarms.acknowledge(10**9)
    later = site.store.audit.append(Entry(Topic.DURESS))
    office.alarms.acknowledge(first.id - 1)
    assert office.alarms.pending() == [later]
    assert [each.operator for each in site.store.audit.latest() if each.kind == Topic.ACKNOWLEDGED] == ["tester"]


def test_every_refusal_and_alarm_comes_with_advice(time):
    def advice(kind, reason=None):
        return advise(Record(kind, person_id="alice", reason=reason, score=0, threshold=4, id=1, at=time.now, seal=""))

    assert {reason for reason in (*Reason, *Refusal) if not advice(Topic.ATTEMPT, reason)} == {"match", "removed"}
    assert all(map(advice, ALARMS))
