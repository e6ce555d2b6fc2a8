import io
import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import soundfile
from scipy import stats

from persv.engine import likeness
from persv.engine.likeness import Likeness, Pair, Survey, rate_interval
from persv.ui.accuracy import conclusion
from persv.verdict import Channel
from persv.voices import Voices
from persv.voices.accuracy import assess_site
from sql import sql


def test_members_score_as_in_the_cohort_that_sets_the_threshold(site):
    voices = Voices(site)
    members, own = voices.cohort.members(), voices.cohort.current()
    judge = Likeness(voices.engine, members, Channel.PHONE)
    expected = voices.engine.calibration(Channel.PHONE).fuse(own.scores[own.speakers == 1, 2])
    assert judge.scores(members[1], members[2]) == pytest.approx(expected, abs=1e-3)


def test_people_outside_the_cohort_score_as_at_the_door(site):
    voices = Voices(site)
    *members, speaker, claimed = voices.cohort.members()
    recording = site.store.enrolments.recordings(site.store.enrolments.of("lucas"))[0]
    reading = voices.engine.read(soundfile.read(io.BytesIO(recording.audio))[0], recording.digits)
    speaker = replace(voices.engine.enrol([reading]), token=speaker.token)
    at_door = voices.engine.verify(claimed, reading, Channel.DOOR, voices.engine.cohort(members))
    assert Likeness(voices.engine, members, Channel.DOOR).scores(speaker, claimed) == pytest.approx(
        [at_door.score], abs=1e-3
    )


def test_a_small_site_is_told_that_little_is_known(site, persv):
    report = json.loads(persv("accuracy", "--json", "--channel", "phone").stdout)
    assert (report["channel"], report["people"], report["pairs"], len(report["alike"])) == ("phone", 4, 6, 6)
    assert report["interval"][0] <= report["rate"] < 0.4 < report["interval"][1]
    assert report["threshold"] >= report["bundle_threshold"]
    assert "With 4 people, little is known" in persv("accuracy").stdout


def test_one_voice_under_two_ids_heads_the_list_and_shuts_nobody_out(persv, enrol_copy):
    before = json.loads(persv("accuracy", "--json").stdout)
    enrol_copy("lucas", "twin")
    report = json.loads(persv("accuracy", "--json").stdout)
    assert report["alike"][0]["people"] == ["lucas", "twin"]
    assert report["alike"][0]["score"] > report["threshold"] == pytest.approx(before["threshold"], abs=2)
    assert "may get in as each other" in persv("accuracy").stdout


def test_a_raised_threshold_is_reported(site, persv, enrol_copy):
    enrol_copy("lucas", "twin")
    for person in ("george", "jackson", "nicolas"):
        persv("people", "remove", person)
    assert json.loads(persv("accuracy", "--json").stdout)["raised"]
    assert "raised from the bundle's" in persv("accuracy").stdout


@pytest.mark.parametrize("person", ["jackson", "george", "lucas", "nicolas"])
def test_a_large_site_finds_alike_people_across_groups_and_blocks(site, enrol_copy, monkeypatch, person):
    for name, value in {"GROUP_BUDGET": 1, "MIN_GROUP": 2, "SKETCH_BLOCK": 2, "SHORTLIST": 1}.items():
        monkeypatch.setattr(likeness, name, value)
    enrol_copy(person, "twin")
    survey = assess_site(site, Channel.DOOR).survey
    assert (survey.people, survey.pairs, survey.alike[0].people) == (5, 2, (person, "twin"))
    assert survey.trials == 2 * survey.alike[0].trials  # a pair that was sought out does not count toward the rate


def test_trials_over_the_threshold_are_counted(site, enrol_copy):
    enrol_copy("lucas", "twin")
    survey = assess_site(site, Channel.DOOR).survey
    assert survey.alike[0].accepted == survey.alike[0].trials > 0
    assert survey.accepted == sum(pair.accepted for pair in survey.alike)
    assert survey.interval[0] < survey.rate == survey.accepted / survey.trials < survey.interval[1]


def test_a_damaged_enrolment_is_named_and_left_out(site, caplog):
    sql(site, "UPDATE enrolments SET voiceprint = x'00' WHERE person_id = 'george'")
    assert assess_site(site, Channel.DOOR).survey.people == 3
    assert "george is left out: cannot decrypt" in caplog.text


def test_a_site_that_cannot_be_measured_is_told_why(site, persv):
    for person in ("george", "lucas"):
        site.store.erasures.erase(person, whole=True)
    assert json.loads(persv("accuracy", "--json").stdout)["pairs"] == 1
    (site.folder / "config.yaml").write_text("engine: {system: per-gmm}")
    assert "use the default system" in persv("accuracy").stderr
    site.store.erasures.erase("nicolas", whole=True)
    result = persv("accuracy")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "it takes two enrolled people" in result.stderr


def everyone_meets(people, accepted):
    return [Pair((str(a), str(b)), 0.0, accepted(a, b), 4) for a, b in combinations(range(people), 2)]


def test_with_no_errors_a_pair_counts_as_one_trial():
    exact = stats.binomtest(0, 45).proportion_ci()
    assert rate_interval(everyone_meets(10, lambda a, b: 0)) == pytest.approx((exact.low, exact.high))


def test_errors_that_gather_on_one_person_widen_the_interval():
    spread = rate_interval(everyone_meets(20, lambda a, b: 4 * (a % 2 == 0 and b == a + 1)))
    gathered = rate_interval(everyone_meets(20, lambda a, b: 4 * (a == 0 and b <= 10)))
    assert gathered[0] < spread[0] < 10 / 190 < spread[1] < gathered[1]


@pytest.mark.parametrize("people", [8, 30])
def test_the_interval_covers_the_true_rate_though_trials_depend_on_each_other(people):
    """Scores have unit variance: a part for each person, a part for the pair, and noise."""
    rng, rate, covered = np.random.default_rng(0), 0.02, []
    for _ in range(200):
        own = rng.normal(0, 0.15**0.5, people)
        scores = (own[:, None] + own + rng.normal(0, 0.4**0.5, (people, people)))[..., None]
        accepted = (scores + rng.normal(0, 0.3**0.5, (people, people, 4)) > stats.norm.isf(rate)).sum(axis=2)
        low, high = rate_interval(everyone_meets(people, accepted.item))
        covered.append(low <= rate <= high)
    assert np.mean(covered) >= 0.93


@pytest.mark.parametrize(
    ("interval", "words"),
    [
        ((0.0, 0.00037), "meets the target"),
        ((0.0001, 0.002), "cannot tell"),
        ((0.0, 0.0796), "could be as high as 8%"),
        ((0.001, 0.3), "misses the target"),
    ],
)
def test_the_conclusion_rests_on_the_interval_and_not_the_rate(interval, words):
    survey = Survey(50, 1225, 4900, 1, 0.0002, interval, 0.0006, 4.0, 4.0, [], [])
    assert words in conclusion(survey)
