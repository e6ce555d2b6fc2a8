from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from persv.access.challenges import RandomChallenges


def test_entry_challenges_are_five_different_digits_that_seldom_come_again():
    drawn = [RandomChallenges().for_entry() for _ in range(300)]
    assert all(len(set(digits)) == len(digits) == 5 and digits.isdigit() for digits in drawn)
    assert len(set(drawn)) > 280  # of 30,240 strings, about two pairs are expected to be alike


@given(st.integers(), st.sets(st.integers(0, 9)))
def test_an_enrolment_holds_five_takes_of_every_digit_whichever_items_are_redone(seed, redone):
    challenges, items = RandomChallenges(Random(seed)), []
    while len(items) < 10:
        items.append(challenges.for_enrolment(items))
    items = [item for index, item in enumerate(items) if index not in redone]
    while len(items) < 10:
        items.append(challenges.for_enrolment(items))
    assert Counter("".join(items)) == dict.fromkeys("0123456789", 5)
