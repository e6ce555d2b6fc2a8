"""Real speakers through the whole product, in played calls."""

import pytest

from calls import answer, enrolment_answers, write_call
from speech import Speaker
from sql import attempts

STRINGS = ["58203", "71946", "30865"]


@pytest.fixture
def alice(shared_speech, site, persv):
    persv("people", "add", "alice", "--name", "Alice", "--keypad", "1001")
    return Speaker(shared_speech, "fsdd-jackson")


@pytest.fixture
def stranger(shared_speech):
    return Speaker(shared_speech, "fsdd-george")


@pytest.fixture
def call(persv, tmp_path):
    return lambda *steps, options=(), **settings: persv("call", write_call(tmp_path, *steps, **settings), *options)


@pytest.fixture
def enrolled(alice, call):
    result = call("1", *enrolment_answers(alice), enrol="alice")
    assert result.exit_code == 0, result.output


def heard(result):
    return [line for line in result.stdout.splitlines() if line.startswith(" persv")]


def test_a_speaker_enrols_and_is_admitted_but_a_stranger_and_a_replay_are_not(site, alice, stranger, call, enrolled):
    own = [answer(alice, digits) for digits in STRINGS]
    admitted = call(*own)
    assert admitted.exit_code == 0, admitted.output
    assert "opens for alice (simulated)" in admitted.stdout

    for steps in (
        [answer(stranger, digits) for digits in STRINGS],
        ["1001#", *(answer(stranger, digits, name=()) for digits in STRINGS)],
        [(own[0][0], digits) for digits in ("96471", "20785", "41639")],
    ):
        refused = call(*steps)
        assert (refused.exit_code, refused.stdout.split()[-1]) == (1, "refused"), refused.output
        assert "opens" not in refused.stdout

    recorded = attempts(site)
    assert [attempt["admitted"] for attempt in recorded[-10:]] == [True] + [False] * 9
    assert all(attempt["played"] and attempt["channel"] == "phone" for attempt in recorded)
    assert site.store.enrolments.of("alice").consent == "Pressed 1 to agree, in a played call"


def test_an_unknown_number_hears_what_a_wrong_voice_hears(stranger, call, enrolled):
    answers = [answer(stranger, digits, name=()) for digits in STRINGS]
    assert heard(call("999#", *answers)) == heard(call("1001#", *answers))


def test_someone_enrolled_without_a_name_keys_their_number(site, alice, call):
    assert call("1", *enrolment_answers(alice, name=()), enrol="alice", spoken_name=False).exit_code == 0
    assert call(*(answer(alice, digits) for digits in STRINGS)).exit_code == 1
    assert call(None, "*", "1001#", *(answer(alice, digits, name=()) for digits in STRINGS)).exit_code == 0


def test_an_enrolment_is_only_replaced_when_the_operator_says_so(site, stranger, call, enrolled):
    before, steps = site.store.enrolments.of("alice"), ["1", *enrolment_answers(stranger)]
    refused = call(*steps, enrol="alice")
    assert (refused.exit_code, site.store.enrolments.of("alice")) == (2, before)
    assert "--replace" in refused.stderr

    hung_up = call(*steps[:10], enrol="alice", options=["--replace"])
    assert (hung_up.exit_code, site.store.enrolments.of("alice")) == (1, before)

    assert call(*steps, enrol="alice", options=["--replace"]).exit_code == 0
    assert site.store.enrolments.of("alice").prints != before.prints


def test_a_bad_take_and_a_take_by_someone_else_are_asked_for_again(site, alice, stranger, call):
    own = enrolment_answers(alice, spare=5)
    result = call("1", (own[0][0], "96471"), *own[:9], answer(stranger, own[9][1]), *own[9:], enrol="alice")
    assert result.exit_code == 0, result.output
    assert "did not sound like the right digits" in result.stdout
    assert "sounded like another person" in result.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "steps is missing"),
        ("steps:\n- play: nowhere.wav", "nowhere.wav: No such file"),
        ("steps:\n- keys: 1\n- paly: a.wav", "steps.2.paly is not a known setting"),
        ("steps:\n- keys: #", "in quotes"),
        ("steps:\n- keys: alice#", "keys 0-9, * and #"),
        ("steps:\n- {play: a.wav, keys: 1}", "a step is one of"),
        ("steps:\n- {play: a.wav, digits: four}", "steps.1.digits: must be up to 20 digits"),
        ("enrol: nobody\nsteps: []", "nobody has the ID nobody"),
        ("steps:\n" + "- keys: 1\n" * 201, "at most 200"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_script_is_refused_before_the_call_begins(site, persv, tmp_path, text, message):
    (tmp_path / "call.yaml").write_text(text)
    result = persv("call", tmp_path / "call.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
