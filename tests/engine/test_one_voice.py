from itertools import permutations

import numpy as np
import pytest


@pytest.fixture
def mixed(enrolments):
    """Enrolments in which someone else spoke the takes at `places`."""

    def of(places):
        pairs = list(permutations(enrolments.values(), 2))[::3]
        return [[(other if place in places else own)[place] for place in range(10)] for own, other in pairs]

    return of


def test_one_voice_has_no_odd_takes(engine, enrolments):
    assert sum(len(engine.odd_takes(readings)) for readings in enrolments.values()) <= 1


def test_one_take_by_someone_else_is_picked_out(engine, mixed):
    assert np.mean([engine.odd_takes(readings) == [3] for readings in mixed({3})]) >= 0.8


@pytest.mark.parametrize("half", [{5, 6, 7, 8, 9}, {0, 2, 4, 6, 8}], ids=["taking over", "taking turns"])
def test_half_an_enrolment_by_someone_else_is_noticed(engine, mixed, half):
    found = [set(engine.odd_takes(readings)) for readings in mixed(half)]
    assert np.mean([odd >= half or odd >= set(range(10)) - half for odd in found]) >= 0.8


def test_takes_with_no_speech_are_passed_over_and_the_rest_keep_their_places(engine, enrolments):
    silent = engine.read(np.zeros(16000), "12345")
    assert engine.odd_takes([silent, *enrolments["theo"], enrolments["george"][0]]) == [11]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_takes_to_compare_are_not_odd(engine, enrolments, count):
    assert engine.odd_takes(enrolments["theo"][:count]) == []
