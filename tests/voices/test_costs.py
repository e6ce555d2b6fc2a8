"""What a stricter or looser setting would cost, as `persv accuracy` tells it."""

import json
from dataclasses import replace

import pytest

from persv.access.records import Entry, Topic
from persv.site import Site
from persv.verdict import Channel, Reason
from persv.voices import Voices, costs

ENTRY = Entry(Topic.ATTEMPT, person_id="lucas", door="main", channel="door", admitted=True, reason=Reason.MATCH)
MISS = replace(ENTRY, admitted=False, reason=Reason.OTHER_VOICE)


@pytest.fixture
def attempt(site, time):
    def attempt(entry, score, seconds_later=600, **details):
        time.advance(seconds=seconds_later)
        site.store.audit.append(replace(entry, score=score, **details))

    return attempt


def settings(persv):
    return {each["false_accept_rate"]: each for each in json.loads(persv("accuracy", "--json").stdout)["settings"]}


def test_each_row_is_what_the_site_gets_with_that_setting(site, persv, enrol_copy):
    enrol_copy("lucas", "twin")
    table = settings(persv)
    thresholds = [row["threshold"] for row in table.values()]
    assert thresholds == sorted(set(thresholds))
    for rate in ("0.01", "0.00001"):
        (site.folder / "config.yaml").write_text(f"engine: {{false_accept_rate: {rate}}}")
        report = json.loads(persv("accuracy", "--json").stdout)
        assert report["target"] == pytest.approx(0.6 * float(rate))
        for key in ("false_accept_rate", "threshold", "accepted", "rate", "interval"):
            assert report[key] == table[float(rate)][key]


def test_a_setting_of_the_sites_own_has_a_row_and_is_the_doors_threshold(site, persv):
    (site.folder / "config.yaml").write_text("engine: {false_accept_rate: 0.00005}")
    [row] = [line for line in persv("accuracy").stdout.splitlines() if line.endswith("in use")]
    with Site(site.folder) as strict:
        voices = Voices(strict)
        calibration = voices.engine.calibration(Channel.DOOR)
        at_door = calibration.threshold(voices.cohort.current().impostors(calibration))
    assert row.split()[:2] == ["0.00005", f"{at_door:.2f}"]


def test_entries_just_over_the_threshold_are_the_cost_of_a_stricter_one(site, persv, attempt):
    table = settings(persv)
    with site.store.transaction():
        for score in [table[0.0003]["threshold"] - 0.01] * 2 + [table[0.0001]["threshold"] - 0.01] * 3 + [99] * 95:
            attempt(ENTRY, score)
    refused = {rate: row["entries_refused"] for rate, row in settings(persv).items()}
    assert refused[0.0003] == {"count": 2, "of": 100, "share": 0.02}
    assert refused[0.0001] == {"count": 5, "of": 100, "share": 0.05}
    assert refused[0.001] is refused[0.01] is None
    assert "refuses 5% of 100 entries" in persv("accuracy").stdout


def test_too_few_are_counted_but_give_no_share(persv, attempt):
    assert "no entries to judge by" in persv("accuracy").stdout
    attempt(MISS, settings(persv)[0.003]["threshold"] - 0.01)
    attempt(ENTRY, 99, seconds_later=10)
    table = settings(persv)
    assert table[0.01]["near_misses_passed"] == {"count": 1, "of": 1, "share": None}
    assert table[0.003]["near_misses_passed"]["count"] == 0
    assert "too few near misses to tell (1 of 1)" in persv("accuracy").stdout


def test_only_recent_real_voices_on_the_channel_count(site, attempt, time):
    attempt(ENTRY, 1)
    time.advance(days=91)
    attempt(ENTRY, 2, played=True)
    attempt(ENTRY, 3, channel="phone")
    attempt(ENTRY, None, reason="pass")
    attempt(MISS, 4, reason="suspended")
    attempt(ENTRY, 5)
    assert [[each.score for each in tries] for tries in costs.recent_entries(site, Channel.DOOR)] == [[5]]


def test_a_miss_is_near_only_in_the_visit_of_its_owners_entry(site, attempt):
    attempt(MISS, 1)  # long before
    attempt(MISS, 2)
    attempt(MISS, 3, seconds_later=5, person_id="george")
    attempt(MISS, 4, seconds_later=5, door="yard")
    attempt(ENTRY, 5, seconds_later=5)
    for score in (6, 7, 8):  # a visit that used up its tries
        attempt(MISS, score, seconds_later=5)
    attempt(ENTRY, 9, seconds_later=5)
    assert [[each.score for each in tries] for tries in costs.recent_entries(site, Channel.DOOR)] == [[2, 5], [9]]


def test_a_retry_is_judged_with_the_tries_that_the_engine_would_join(site, attempt):
    attempt(MISS, 3)
    attempt(MISS, 9, seconds_later=5, reason=Reason.WRONG_WORDS)
    attempt(ENTRY, 5, seconds_later=5)
    entries = costs.recent_entries(site, Channel.DOOR)
    assert costs.refused(entries, lambda retry, joined: 4 if (retry, joined) == (True, [3]) else 6).count == 0
    assert costs.spared(entries, lambda retry, joined: 6 if retry else 2) == costs.Share(1, 1, None)
