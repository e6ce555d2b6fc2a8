from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from persv.engine import Engine
from persv.verdict import Channel, Outcome


def test_a_members_take_scores_as_it_would_if_he_were_a_stranger(engine, enrolments, voiceprints):
    stranger, *others = voiceprints
    cohort, without_him = (engine.cohort([voiceprints[p] for p in people]) for people in (voiceprints, others))
    as_stranger = [
        [engine.subsystem_scores(voiceprints[claim], take, without_him) for claim in others]
        for take in enrolments[stranger]
    ]
    for probe in cohort.scores[cohort.speakers == 0, 1:]:
        nearest = min(as_stranger, key=lambda scores, probe=probe: np.abs(scores - probe).sum())
        assert_allclose(probe, nearest, atol=1e-5)


@pytest.mark.parametrize("channel", Channel)
def test_no_cohort_lowers_the_shipped_threshold(engine, voiceprints, attempts, channel):
    def threshold(members):
        return engine.verify(voiceprints["theo"], attempts["theo"][0], channel, engine.cohort(members)).threshold

    sites = [*combinations(voiceprints.values(), 2), list(voiceprints.values())]
    assert min(map(threshold, sites)) >= engine.calibration(channel).threshold()


def test_a_site_of_people_who_sound_alike_raises_its_threshold(engine, enrolments, attempts):
    twins = [engine.enrol(enrolments["theo"][:5]), engine.enrol(enrolments["theo"][5:])]
    alone, among = (engine.verify(twins[0], attempts["theo"][0], Channel.DOOR, c) for c in (None, engine.cohort(twins)))
    assert among.threshold > alone.threshold


def test_a_cohort_admits_its_people_and_refuses_them_as_each_other(engine, voiceprints, attempts):
    cohort = engine.cohort(list(voiceprints.values()))

    def accepted(pairs):
        verdicts = [engine.verify(voiceprints[a], said, Channel.DOOR, cohort) for a, b in pairs for said in attempts[b]]
        return np.mean([verdict.outcome is Outcome.ACCEPT for verdict in verdicts])

    assert accepted(zip(voiceprints, voiceprints, strict=True)) >= 0.9
    assert accepted(permutations(voiceprints, 2)) <= 0.01


def test_the_cohort_of_a_large_site_stops_growing(engine, voiceprints):
    site = [replace(own, token=f"{own.token}{copy}") for copy in range(200) for own in voiceprints.values()]
    assert engine.cohort(site).scores.shape == engine.cohort(site[:600]).scores.shape


def test_one_person_or_the_papers_system_has_no_cohort(engine, enrolments, voiceprints):
    per = Engine(engine.bundle, "per-gmm")
    assert engine.cohort([voiceprints["theo"]]) is None
    assert per.cohort([per.enrol(enrolments["theo"]), per.enrol(enrolments["lucas"])]) is None
