from datetime import timedelta
from random import Random

from persv.access.records import Entry
from persv.store import AuditFilter, audit_filter


def matches(record, wanted):
    same = ("person_id", "door", "operator", "admitted", "played")
    return (
        all(getattr(wanted, name) in (None, getattr(record, name)) for name in same)
        and record.kind in (wanted.kinds or [record.kind])
        and (wanted.admitted is not False or record.kind == "attempt")
        and (wanted.since is None or record.at >= wanted.since)
        and (wanted.until is None or record.at < wanted.until)
        and record.id > (wanted.after_id or 0)
    )


def test_filters_agree_with_a_plain_search_though_the_clock_goes_back(either_site, time, monkeypatch):
    monkeypatch.setattr(audit_filter, "SHORT_PERIOD", 10)
    random, trail, start, written = Random(1), either_site.store.audit, time.now, []
    kinds = ["attempt", "attempt", "person", "lockout"]
    with either_site.store.transaction():
        for _ in range(60):
            time.advance(hours=random.choice([1, 2, 3, 4, -6]))
            words = [random.choice([None, "a", "b"]) for _ in range(3)]
            flags = {name: random.random() < 0.5 for name in ("admitted", "played")}
            written.append(trail.append(Entry(random.choice(kinds), *words, **flags)))
    for _ in range(150):
        words = [random.choice([None, None, None, "a"]) for _ in range(3)]
        flags = [random.choice([None, None, True, False]) for _ in range(2)]
        period = [random.choice([None, start + timedelta(hours=random.randrange(60))]) for _ in range(2)]
        wanted = AuditFilter(
            random.sample(kinds, random.randrange(3)), *words, *flags, *period, random.choice([None, 9])
        )
        expected = [record for record in written if matches(record, wanted)]
        assert list(trail.scan(wanted)) == expected
        assert trail.latest(wanted, 3) == expected[::-1][:3]
