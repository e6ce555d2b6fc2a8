"""The right voice, saying the wrong thing."""

import numpy as np
import pytest

from persv.verdict import Channel, Outcome, Reason


@pytest.fixture
def verdicts(engine, voiceprints, returning):
    """Of each person, who says `said` in answer to each of the prompts."""

    def of(said, *prompts):
        spoken = {person: returning(person).say(said) for person in voiceprints}
        return [
            engine.verify(voiceprints[person], engine.read(spoken[person], prompt), Channel.DOOR)
            for person in voiceprints
            for prompt in prompts
        ]

    return of


def accepted(verdicts):
    return np.mean([verdict.outcome is Outcome.ACCEPT for verdict in verdicts])


def test_one_wrong_digit_is_refused_and_the_voice_is_still_scored(verdicts):
    found = verdicts("04719", "34719", "08719", "04219", "04769", "04712")
    assert np.mean([verdict.reason is Reason.WRONG_WORDS for verdict in found]) >= 0.9
    assert None not in [verdict.score for verdict in found]


def test_the_right_digits_in_the_wrong_order_are_refused(verdicts):
    assert accepted(verdicts("04719", "40719", "04791", "91740")) <= 0.06


def test_a_string_that_stops_a_digit_short_is_refused(verdicts):
    assert accepted(verdicts("0471", "04719", "04718", "60471")) <= 0.06


def test_a_clip_of_all_ten_digits_answers_no_prompt(verdicts):
    assert accepted(verdicts("0123456789", "01234", "34567", "56789", "02468", "13579", "58263")) == 0


def test_a_clip_that_counts_many_times_over_answers_no_prompt(verdicts):
    assert accepted(verdicts("0123456789" * 5, "97531", "04719")) == 0
