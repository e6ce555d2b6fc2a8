from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from persv.access.records import Entry, Topic
from persv.site import Site
from persv.store import AuditFilter, audit
from persv.store.audit_check import check_trail
from persv.store.store import ANCHOR
from sql import sql


@pytest.fixture
def trail(site, time, monkeypatch):
    """Ten attempts an hour apart, read three at a time. Every third is admitted."""
    monkeypatch.setattr(audit, "BATCH", 3)
    for number in range(1, 11):
        time.advance(hours=1)
        who = "alice" if number % 2 else "bob"
        site.store.audit.append(Entry(Topic.ATTEMPT, None, who, "main", admitted=number % 3 == 0, score=-number / 3))
    return site.store.audit


def problems(site, expected=None):
    return check_trail(site.store, expected).problems


def test_an_untouched_trail_passes_whatever_its_values(site, trail):
    for score in (-0.0, 3, 1e-300, 0.1 + 0.2):
        trail.append(Entry(Topic.RULES, "Åsa", detail="tab\t nul\0 \udc80 ☃", score=score))
    findings = check_trail(site.store)
    assert (findings.records, findings.last.id, findings.problems) == (14, 14, [])


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("UPDATE audit SET admitted = TRUE WHERE id = 4", "record 4 was changed"),
        ("UPDATE audit SET person_id = 'carol' WHERE id = 10", "record 10 was changed"),
        ("UPDATE audit SET at = '2020-01-01 00:00:00.000000' WHERE id = 1", "record 1 was changed"),
        ("DELETE FROM audit WHERE id = 5", "record 5 was removed"),
        ("DELETE FROM audit WHERE id < 4", "records 1 to 3 were removed"),
        ("DELETE FROM audit WHERE id > 8", "records 9 to 10 were cut off the end"),
        ("DELETE FROM audit", "records 1 to 10 were cut off the end"),
        ("DELETE FROM state WHERE name = 'audit-head'", "missing or altered"),
        ("UPDATE state SET value = replace(value, ' 10:', ' 8:')", "missing or altered"),
        (
            "INSERT INTO audit (id, at, kind, seal, admitted, played, keyed) "
            "SELECT 11, at, kind, seal, admitted, played, keyed FROM audit WHERE id = 9",
            "record 11 was added",
        ),
    ],
)
def test_tampering_shows_and_later_records_do_not_hide_it(site, trail, tampering, problem):
    sql(site, tampering)
    [found] = problems(site)
    assert problem in found
    trail.append(Entry(Topic.RULES))
    assert problems(site)


def test_a_database_put_back_to_an_earlier_state_shows(site, trail):
    [(head,)] = sql(site, "SELECT value FROM state WHERE name = 'audit-head'")
    trail.append(Entry(Topic.RULES))
    kept_elsewhere = check_trail(site.store).last
    sql(site, "DELETE FROM audit WHERE id = 11")
    sql(site, f"UPDATE state SET value = '{head}' WHERE name = 'audit-head'")
    assert problems(site) == ["record 11 was cut off the end"]

    anchor = (site.folder / ANCHOR).read_text()
    (site.folder / ANCHOR).unlink()
    assert (problems(site), problems(site, kept_elsewhere)) == ([], ["record 11 was cut off the end"])

    (site.folder / ANCHOR).write_text(anchor)
    trail.append(Entry(Topic.RULES))
    assert problems(site) == ["record 11 was removed"]


def test_pruning_passes_the_check_but_does_not_cover_for_a_deletion(site, trail, time):
    assert trail.older_than(time.now - timedelta(hours=5)) == 4
    trail.prune(4)
    assert ([record.id for record in trail.scan()], problems(site)) == ([5, 6, 7, 8, 9, 10], [])
    sql(site, "DELETE FROM audit WHERE id = 5")
    trail.prune(2)
    assert problems(site) == ["record 5 was removed"]


def test_filters(trail, time):
    def ids(**wanted):
        oldest_first = [record.id for record in trail.scan(AuditFilter(**wanted))]
        assert [record.id for record in trail.latest(AuditFilter(**wanted))] == oldest_first[::-1]
        return oldest_first

    trail.append(Entry(Topic.RULES, "olga"))
    assert ids(person_id="alice", admitted=True) == [3, 9]
    assert ids(admitted=False, after_id=6) == [7, 8, 10]
    assert ids(since=time.now - timedelta(hours=3), until=time.now) == [7, 8, 9]
    assert ids(kinds=[Topic.RULES]) == ids(operator="olga") == [11]
    assert ids(door="yard") == ids(since=time.now + timedelta(hours=1)) == []


def test_racing_writers_make_one_chain(site):
    def write(number):
        with Site(site.folder) as own:
            for _ in range(20):
                own.store.audit.append(Entry(Topic.RULES, str(number)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    findings = check_trail(site.store)
    assert (findings.records, findings.problems) == (80, [])
