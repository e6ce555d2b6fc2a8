from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from persv.engine import Engine, Voiceprint
from persv.engine.recipes import RECIPES
from persv.errors import PersvError
from persv.verdict import Channel, Outcome, Reason, Verdict


def accepted(engine, trials, channel=Channel.DOOR):
    return np.mean([engine.verify(*trial, channel).outcome is Outcome.ACCEPT for trial in trials])


@pytest.fixture(scope="module")
def replays(engine, recordings):
    """Each person's recordings, played in answer to another of the prompts."""
    return {
        person: [engine.read(said[old], new) for old, new in zip(said, np.roll(list(said), 1).tolist(), strict=True)]
        for person, said in recordings.items()
    }


@pytest.mark.parametrize("system", RECIPES)
def test_every_system_admits_the_speaker_and_refuses_strangers_and_replays(
    engine, enrolments, attempts, replays, system
):
    engine = Engine(engine.bundle, system)
    prints = {person: engine.enrol(readings) for person, readings in enrolments.items()}
    assert accepted(engine, [(prints[person], own) for person in prints for own in attempts[person]]) >= 0.8
    strangers = [(prints[a], other) for a, b in permutations(prints, 2) for other in attempts[b]]
    # The paper's thresholds do not hold their target on voices and channels unlike those that set them.
    assert accepted(engine, strangers) <= (0.06 if RECIPES[system].paper else 0.02)
    assert accepted(engine, [(prints[person], old) for person in prints for old in replays[person]]) == 0


@pytest.mark.parametrize("system", RECIPES)
def test_digits_that_an_enrolment_lacks_do_not_admit_strangers(engine, returning, voiceprints, system):
    engine, speakers = Engine(engine.bundle, system), {person: returning(person) for person in voiceprints}
    low_digits = ["01234", "43210", "20413"]
    prints = {p: engine.enrol([engine.read(speakers[p].say(d), d) for d in low_digits]) for p in speakers}
    high_digits = {person: engine.read(speakers[person].say("56789"), "56789") for person in speakers}
    assert accepted(engine, [(prints[a], high_digits[b]) for a, b in permutations(prints, 2)]) <= 0.04


@pytest.mark.parametrize("system", ["default", "per"])
def test_a_stored_voiceprint_gives_the_same_verdict(engine, enrolments, attempts, system):
    engine = Engine(engine.bundle, system)
    voiceprint, attempt = engine.enrol(enrolments["theo"]), attempts["theo"][0]
    stored = Voiceprint.from_bytes(voiceprint.to_bytes())
    assert engine.verify(stored, attempt, Channel.PHONE) == engine.verify(voiceprint, attempt, Channel.PHONE)


def test_a_voiceprint_is_under_200_kb_even_once_refreshed(engine, voiceprints, enrolments):
    assert len(engine.refresh(voiceprints["theo"], enrolments["theo"][0], Channel.DOOR).to_bytes()) < 200_000


def test_a_voiceprint_of_another_bundle_or_system_is_refused(engine, voiceprints, attempts, tmp_path):
    replace(engine.bundle, per_hmm=replace(engine.bundle.per_hmm, word_cap=9.0)).save(tmp_path / "other.npz")
    for other in (Engine(tmp_path / "other.npz"), Engine(system="gmm")):
        with pytest.raises(PersvError, match="another bundle or system"):
            other.verify(voiceprints["theo"], attempts["theo"][0], Channel.DOOR)


def test_retries_join_their_evidence(engine, voiceprints, attempts):
    def threshold(*earlier):
        return engine.verify(voiceprints["theo"], attempts["theo"][0], Channel.DOOR, earlier=earlier).threshold

    close_call, clear_miss = (Verdict(Reason.OTHER_VOICE, threshold() - short) for short in (0.01, 100))
    assert threshold(None) > threshold()
    assert threshold(close_call) < threshold()  # two strings that each fall just short pass together
    assert threshold(clear_miss) == threshold(None)  # and a bad one does not spoil the next


@pytest.mark.parametrize("reason", [Reason.WRONG_WORDS, Reason.CLIPPED])
def test_a_replay_of_the_right_voice_lends_nothing_to_a_strangers_retry(engine, voiceprints, attempts, reason):
    after_replay, after_nothing = (
        engine.verify(voiceprints["theo"], attempts["lucas"][0], Channel.DOOR, earlier=[earlier])
        for earlier in (Verdict(reason, score=1000.0), None)
    )
    assert after_replay == after_nothing
    assert after_replay.outcome is Outcome.REJECT


@pytest.mark.parametrize("prompt", ["", "12a45", "١٢٣", "1" * 1000])
def test_a_prompt_must_be_a_few_digits(engine, prompt):
    with pytest.raises(PersvError, match="prompt must be"):
        engine.read(np.zeros(8000), prompt)


def test_audio_must_be_one_channel(engine):
    with pytest.raises(PersvError, match="one channel"):
        engine.read(np.zeros((8000, 2)), "12345")


def test_silence_cannot_be_enrolled(engine):
    with pytest.raises(PersvError, match="none of the enrolment recordings"):
        engine.enrol([engine.read(np.zeros(16000), "12345")])
