from collections import Counter
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persv.access.challenges import RandomChallenges
from persv.access.credentials import Kind
from persv.access.dialogue import Dialogue
from persv.access.enrolment import enrolment, enrolment_line
from persv.access.entrance import Entrance
from persv.access.entry import entry
from persv.access.messages import (
    ANSWERS,
    AwaitKey,
    CheckCode,
    CodeChecked,
    Compare,
    Compared,
    Decide,
    Decided,
    End,
    Ending,
    Enrol,
    HungUp,
    Key,
    Listen,
    Say,
    Silence,
    Spoke,
    Unlock,
    Verified,
    Verify,
)
from persv.access.people import Enrolee
from persv.access.phrases import ADVICE, Phrase
from persv.access.refusals import Refusal
from persv.settings import DialogueSettings
from persv.verdict import Channel, Outcome, Reason, Verdict

LIMITS = DialogueSettings()
MATCH = Verified("alice", Verdict(Reason.MATCH))
OTHER_VOICE = Verified("alice", Verdict(Reason.OTHER_VOICE))
YES, NO = Decided(True, ""), Decided(False, "")
WITH_PIN = Entrance(remote=True, pin=True)
KIOSK = Entrance()
ONE_VOICE = Compared(frozenset())


def entering(entrance=KIOSK):
    return Dialogue(entry(LIMITS, RandomChallenges(Random(1)), Channel.PHONE, entrance))


def enrolling():
    return Dialogue(enrolment(LIMITS, RandomChallenges(Random(1)), Enrolee("alice")))


def on_the_enrolment_line():
    return Dialogue(enrolment_line(LIMITS, RandomChallenges(Random(1))))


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
        *_, verify, record, unlock, say, end = converse(entering(), Spoke(0), MATCH, YES)
        assert verify == Verify(0, keypad=None)
        assert record.attempt.recognised
        assert (unlock, say, end) == (Unlock("alice"), Say(Phrase.ADMITTED), End(Ending.ADMITTED))

    def test_three_tries_have_three_challenges_and_three_records(self):
        actions = converse(entering(), *[Spoke(0), OTHER_VOICE, NO] * 3)
        assert len({listen.digits for listen in only(Listen, actions)}) == len(only(Decide, actions)) == 3
        assert actions[-1] == End(Ending.REFUSED)

    def test_only_the_last_try_is_called_a_refusal(self):
        said = [
            say.phrase for say in only(Say, converse(entering(), *[Spoke(0), OTHER_VOICE, NO] * 3)) if not say.digits
        ]
        assert said[1:] == [Phrase.HEAR_MORE, Phrase.HEAR_MORE, Phrase.NOT_ACCEPTED, Phrase.REFUSED]

    @pytest.mark.parametrize(
        "verified",
        [
            Verified(None, Verdict(Reason.OTHER_VOICE)),
            Verified(None, Verdict(Reason.MATCH)),
            Verified("alice", Verdict(Reason.WRONG_WORDS)),
            Verified("alice", Verdict(Reason.HEARD_BEFORE)),
            Verified("alice", Verdict(Reason.OTHER_VOICE), Refusal.LOCKED_OUT),
            MATCH,  # and a rule forbids
        ],
    )
    @pytest.mark.parametrize("entrance", [KIOSK, WITH_PIN])
    def test_every_refusal_sounds_like_a_wrong_voice(self, verified, entrance):
        pin = keys("8231#" * entrance.pin)
        heard, expected = (
            converse(entering(entrance), *[Spoke(0), each, *pin, NO] * 3) for each in (verified, OTHER_VOICE)
        )
        assert heard[-1] == End(Ending.REFUSED)
        assert only(Say, heard) == only(Say, expected)

    @pytest.mark.parametrize("reason", [reason for reason in Reason if reason.outcome is Outcome.UNUSABLE])
    def test_unusable_speech_gets_advice(self, reason):
        assert Say(ADVICE[reason]) in converse(entering(), Spoke(0, reason), Verified("alice", Verdict(reason)), NO)

    @pytest.mark.parametrize("ending", [Key("#"), Silence()])
    def test_a_keyed_number_replaces_the_name_but_not_the_digits(self, ending):
        actions = converse(entering(), *keys("0042"), ending, Spoke(0), OTHER_VOICE, NO, Spoke(1))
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

    def test_a_pin_goes_to_the_decision_and_is_never_shown(self):
        actions = converse(entering(WITH_PIN), Spoke(0), MATCH, *keys("77*8231#"))
        assert actions[-1].attempt.pin == "8231"
        assert actions.index(Say(Phrase.KEY_PIN)) == actions.index(Verify(0, None)) - 1
        assert actions.count(Say(Phrase.KEY_PIN)) == 2  # again after the star
        assert "8231" not in repr(actions)
        assert only(AwaitKey, actions)[-1].keyed == "••••"

    @pytest.mark.parametrize("leaving", [[HungUp()], [Key("8"), HungUp()], [Silence(), Silence()]])
    def test_leaving_at_the_pin_is_still_recorded(self, leaving):
        actions = converse(entering(WITH_PIN), Spoke(0), MATCH, *leaving, YES)
        assert [decide.attempt.pin for decide in only(Decide, actions)] == [""]
        assert actions[-1] in (End(Ending.HUNG_UP), End(Ending.TIMED_OUT))
        assert not only(Unlock, actions)

    @pytest.mark.parametrize("keyed", ["#42#90817263#", "42##90817263#", "#*#42#90817263#"])
    def test_hash_leads_to_a_code_in_place_of_the_voice(self, keyed):
        actions = converse(entering(), *keys(keyed), CodeChecked("alice", Kind.PASS), YES)
        assert [(check.keypad, check.code) for check in only(CheckCode, actions)] == [("42", "90817263")]
        assert Unlock("alice") in actions

    def test_a_caller_cannot_use_the_duress_pin_as_a_code_or_enrol_at_a_door(self):
        assert converse(entering(WITH_PIN), *keys("#42#1#"))[-1].kinds == {Kind.PASS}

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

    @pytest.mark.parametrize("at_kiosk", [True, False])
    def test_a_code_enrols_its_own_holder(self, at_kiosk):
        dialogue = entering() if at_kiosk else on_the_enrolment_line()
        code = [*keys("#" * at_kiosk + "42#555#"), CodeChecked("bob", Kind.ENROLMENT)]
        actions = converse(dialogue, *code, Key("1"), *takes(range(10)), ONE_VOICE)
        assert [enrol.enrolee for enrol in only(Enrol, actions)] == [Enrolee("bob", replace=True, code="555")]

    def test_too_many_bad_takes_give_up(self):
        actions = converse(enrolling(), Key("1"), *[Spoke(0, Reason.SILENT)] * (LIMITS.retakes + 1))
        assert actions[-1] == End(Ending.NOT_ENROLLED)


BARS = [None, None, None, Refusal.LOCKED_OUT]


def wander(dialogue, random):
    """Every action and event of a visit in which anything may happen, likely things most often."""
    steps, numbers = dialogue.start(), count()
    while not isinstance(steps[-1], End):
        question = steps[-1]
        candidates = [
            Spoke(next(numbers), random.choice([None] * 30 + list(Reason)[2:])),
            Key(random.choice("111234*##")),
            Silence(),
            Verified(
                random.choice(["alice", None]),
                Verdict(random.choice([*Reason, *[Reason.MATCH] * 4])),
                random.choice(BARS),
            ),
            Compared(frozenset(random.sample(getattr(question, "takes", (0, 1)), random.randrange(3)))),
            CodeChecked(random.choice(["alice", None]), random.choice([*Kind, None]), random.choice(BARS)),
            random.choice([YES, NO]),
            HungUp(),
        ]
        [event] = random.choices(candidates, weights=[60, 20, 5, 30, 30, 30, 30, 0.5])
        actions = dialogue.handle(event)
        assert bool(actions) == isinstance(event, (HungUp, *ANSWERS[type(question)]))
        steps += [event, *actions] if actions else []
    assert [dialogue.handle(event) for event in (Spoke(0), MATCH, HungUp())] == [[], [], []]
    return steps


@pytest.mark.parametrize("entrance", [KIOSK, WITH_PIN])
@given(st.lists(st.integers(), min_size=10, max_size=10))
def test_no_events_unlock_without_a_fresh_prompt_a_passed_check_a_rule_and_a_record(entrance, seeds):
    for seed in seeds:
        steps = wander(entering(entrance), Random(seed))
        assert len(only(Verified, steps)) <= len(only(Decide, steps)) <= LIMITS.tries
        assert len(only(Unlock, steps)) == (steps[-1] == End(Ending.ADMITTED))
        for unlock in only(Unlock, steps):
            before = steps[: steps.index(unlock)]
            decide, decided = before[-2:]
            assert decided == YES
            check = only(Verified | CodeChecked, before)[-1]
            assert (check.person_id, check.refusal) == (unlock.person_id, None)
            if isinstance(check, CodeChecked):
                assert bool(decide.attempt.pin) == entrance.pin
                assert check.kind in (Kind.PASS, Kind.DURESS)
                continue
            listen, spoke, verify = (only(kind, before)[-1] for kind in (Listen, Spoke, Verify))
            assert (verify.take, check, decide.attempt.digits) == (spoke.take, MATCH, listen.digits)
            assert bool(decide.attempt.pin) == (entrance.pin and spoke.problem not in ADVICE)
            assert [each.attempt.digits for each in only(Decide, steps)].count(listen.digits) == 1


@given(st.lists(st.integers(), min_size=10, max_size=10))
def test_the_enrolment_line_opens_nothing_and_enrols_nobody_without_their_code(seeds):
    for seed in seeds:
        steps = wander(on_the_enrolment_line(), Random(seed))
        assert not only(Unlock, steps)
        for enrol in only(Enrol, steps):
            assert only(CodeChecked, steps)[-1] == CodeChecked(enrol.enrolee.person_id, Kind.ENROLMENT)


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
@pytest.mark.parametrize("dialogue", [entering, enrolling, on_the_enrolment_line])
def test_keys_alone_cannot_hold_the_line(dialogue, pattern):
    wrong = [CodeChecked(None, None), NO]
    events = [event for key in keys(pattern * 300) for event in (key, *wrong)]
    assert isinstance(converse(dialogue(), *events)[-1], End)
