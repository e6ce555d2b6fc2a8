from collections import Counter
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persv.access.challenges import RandomChallenges
from persv.access.dialogue import Dialogue, enrolment, entry
from persv.access.messages import (
    ANSWERS,
    AwaitKey,
    Compare,
    Compared,
    End,
    Ending,
    Enrol,
    HungUp,
    Key,
    Listen,
    Record,
    Say,
    Silence,
    Spoke,
    Unlock,
    Verified,
    Verify,
)
from persv.access.people import Enrolee
from persv.access.phrases import ADVICE, Phrase
from persv.settings import DialogueSettings
from persv.verdict import Channel, Outcome, Reason, Verdict

LIMITS = DialogueSettings()
MATCH = Verified("alice", Verdict(Reason.MATCH))
OTHER_VOICE = Verified("alice", Verdict(Reason.OTHER_VOICE))
ONE_VOICE = Compared(frozenset())


def entering():
    return Dialogue(entry(LIMITS, RandomChallenges(Random(1)), Channel.PHONE))


def enrolling():
    return Dialogue(enrolment(LIMITS, RandomChallenges(Random(1)), Enrolee("alice")))


def converse(dialogue, *events):
    return dialogue.start() + [action for event in events for action in dialogue.handle(event)]


def only(kind, steps):
    return [step for step in steps if isinstance(step, kind)]


def keys(text):
    return [Key(key) for key in text]


def takes(numbers):
    return [Spoke(number) for number in numbers]


class TestEntry:
    def test_a_match_is_recorded_and_then_unlocks(self):
        *_, verify, record, unlock, say, end = converse(entering(), Spoke(0), MATCH)
        assert verify == Verify(0, keypad=None)
        assert record.attempt.admitted
        assert (unlock, say, end) == (Unlock("alice"), Say(Phrase.ADMITTED), End(Ending.ADMITTED))

    def test_three_tries_have_three_challenges_and_three_records(self):
        actions = converse(entering(), *[Spoke(0), OTHER_VOICE] * 3)
        assert len({listen.digits for listen in only(Listen, actions)}) == len(only(Record, actions)) == 3
        assert actions[-1] == End(Ending.REFUSED)

    def test_only_the_last_try_is_called_a_refusal(self):
        said = [say.phrase for say in only(Say, converse(entering(), *[Spoke(0), OTHER_VOICE] * 3)) if not say.digits]
        assert said[1:] == [Phrase.HEAR_MORE, Phrase.HEAR_MORE, Phrase.NOT_ACCEPTED, Phrase.REFUSED]

    @pytest.mark.parametrize(
        "verified",
        [
            Verified(None, Verdict(Reason.OTHER_VOICE)),
            Verified(None, Verdict(Reason.MATCH)),
            Verified("alice", Verdict(Reason.WRONG_WORDS)),
        ],
    )
    def test_every_refusal_sounds_like_a_wrong_voice(self, verified):
        heard, expected = (converse(entering(), *[Spoke(0), each] * 3) for each in (verified, OTHER_VOICE))
        assert only(Say, heard) == only(Say, expected)

    @pytest.mark.parametrize("reason", [reason for reason in Reason if reason.outcome is Outcome.UNUSABLE])
    def test_unusable_speech_gets_advice(self, reason):
        assert Say(ADVICE[reason]) in converse(entering(), Spoke(0, reason), Verified("alice", Verdict(reason)))

    @pytest.mark.parametrize("ending", [Key("#"), Silence()])
    def test_a_keyed_number_replaces_the_name_but_not_the_digits(self, ending):
        actions = converse(entering(), *keys("0042"), ending, Spoke(0), OTHER_VOICE, Spoke(1))
        first, second, third = only(Listen, actions)
        assert (first.named, second.named, third.named) == (True, False, False)
        assert first.digits == second.digits
        assert only(Verify, actions) == [Verify(0, "0042"), Verify(1, "0042")]

    def test_a_mistyped_number_can_be_cancelled_and_keyed_again(self):
        assert converse(entering(), *keys("99*"), Spoke(0))[-1] == Verify(0, None)
        assert converse(entering(), *keys("99*42#"), Spoke(0))[-1] == Verify(0, "42")
        assert converse(entering(), *keys("99#42#"), Spoke(0))[-1] == Verify(0, "42")

    def test_star_repeats_the_same_digits_a_few_times(self):
        actions = converse(entering(), *keys("****"))
        assert list(Counter(only(Listen, actions)).values()) == [1 + LIMITS.repeats]
        assert actions[-1] == End(Ending.TIMED_OUT)

    def test_the_second_silence_ends_the_visit(self):
        actions = converse(entering(), Silence(), Silence())
        assert Say(Phrase.NOT_HEARD) in actions
        assert actions[-1] == End(Ending.TIMED_OUT)

    def test_a_verdict_out_of_turn_does_nothing(self):
        assert converse(entering(), MATCH) == converse(entering())


class TestEnrolment:
    def test_ten_good_items_in_one_voice_enrol(self):
        actions = converse(enrolling(), Key("1"), *takes(range(10)), ONE_VOICE)
        assert only(Enrol, actions) == [Enrol(Enrolee("alice"), tuple(range(10)))]
        assert Counter("".join(listen.digits for listen in only(Listen, actions))) == dict.fromkeys("0123456789", 5)

    def test_nothing_is_listened_to_without_consent(self):
        actions = converse(enrolling(), Key("7"), Spoke(0), Key("2"))
        assert not only(Listen, actions)
        assert actions[-1] == End(Ending.DECLINED)

    def test_bad_and_odd_takes_are_replaced(self):
        first = [Spoke(0, Reason.NOISY), Spoke(1, Reason.WRONG_WORDS), *takes(range(2, 12))]
        actions = converse(enrolling(), Key("1"), *first, Compared(frozenset({4})), Spoke(12), ONE_VOICE)
        assert {Say(Phrase.TOO_NOISY), Say(Phrase.WRONG_DIGITS), Say(Phrase.OTHER_VOICE)} <= set(actions)
        assert only(Enrol, actions)[0].takes == (2, 3, 5, 6, 7, 8, 9, 10, 11, 12)

    def test_too_many_bad_takes_give_up(self):
        actions = converse(enrolling(), Key("1"), *[Spoke(0, Reason.SILENT)] * (LIMITS.retakes + 1))
        assert actions[-1] == End(Ending.NOT_ENROLLED)


def wander(dialogue, random):
    """Every action and event of a visit in which anything may happen, likely things most often."""
    steps, numbers = dialogue.start(), count()
    while not isinstance(steps[-1], End):
        question = steps[-1]
        candidates = [
            Spoke(next(numbers), random.choice([None] * 30 + list(Reason)[2:])),
            Key(random.choice("111234*#")),
            Silence(),
            Verified(random.choice(["alice", None]), Verdict(random.choice(list(Reason)))),
            Compared(frozenset(random.sample(getattr(question, "takes", (0, 1)), random.randrange(3)))),
            HungUp(),
        ]
        [event] = random.choices(candidates, weights=[60, 20, 5, 30, 30, 0.5])
        actions = dialogue.handle(event)
        assert bool(actions) == isinstance(event, (HungUp, *ANSWERS[type(question)]))
        steps += [event, *actions] if actions else []
    assert [dialogue.handle(event) for event in (Spoke(0), MATCH, HungUp())] == [[], [], []]
    return steps


@given(st.lists(st.integers(), min_size=10, max_size=10))
def test_no_events_unlock_without_a_fresh_challenge_a_match_and_a_record(seeds):
    for seed in seeds:
        steps = wander(entering(), Random(seed))
        assert len(only(Verified, steps)) == len(only(Record, steps)) <= LIMITS.tries
        assert len(only(Unlock, steps)) == (steps[-1] == End(Ending.ADMITTED))
        for unlock in only(Unlock, steps):
            listen, spoke, verify, verified, record = steps[steps.index(unlock) - 5 : steps.index(unlock)]
            assert (verify.take, verified) == (spoke.take, MATCH)
            assert [each.attempt.digits for each in only(Record, steps)].count(listen.digits) == 1
            assert (record.attempt.digits, record.attempt.admitted) == (listen.digits, True)


@given(st.lists(st.integers(), min_size=10, max_size=10))
def test_no_events_enrol_without_consent_and_ten_good_takes_of_one_voice(seeds):
    for seed in seeds:
        steps = wander(enrolling(), Random(seed))
        assert not only(Unlock, steps)
        assert len(only(Enrol, steps)) == (steps[-1] == End(Ending.ENROLLED))
        for enrol in only(Enrol, steps):
            assert steps[steps.index(Say(Phrase.ENROLMENT_STARTS)) - 2 :][:2] == [AwaitKey(), Key("1")]
            assert steps[steps.index(enrol) - 2 :][:2] == [Compare(enrol.takes), ONE_VOICE]
            assert len(set(enrol.takes)) == 10
            assert all(Spoke(take) in steps for take in enrol.takes)


@pytest.mark.parametrize("pattern", ["1", "*", "#", "1*", "1#"])
@pytest.mark.parametrize("dialogue", [entering, enrolling])
def test_keys_alone_cannot_hold_the_line(dialogue, pattern):
    assert converse(dialogue(), *keys(pattern * 100))[-1] == End(Ending.TIMED_OUT)
