"""Coughs, knocks and "um"s around the digits, in the voices of six men."""

import numpy as np
import pytest

import mishaps
from persv.verdict import Channel, Outcome

SOUNDS = {
    "a cough": mishaps.coughing(0),
    "a loud cough": mishaps.coughing(20),
    "a knock": mishaps.knocking,
    "a knock afterwards": lambda samples, rng: mishaps.knocking(samples[::-1], rng)[::-1],
}


@pytest.fixture
def said(recordings):
    return [(person, prompt, own[prompt]) for person, own in recordings.items() for prompt in list(own)[:3]]


@pytest.fixture
def accepts(engine, voiceprints):
    return lambda claim, reading: engine.verify(voiceprints[claim], reading, Channel.DOOR).outcome is Outcome.ACCEPT


@pytest.mark.parametrize("sound", SOUNDS.values(), ids=SOUNDS)
def test_a_stray_sound_keeps_nobody_out_and_lets_nobody_in(engine, voiceprints, said, accepts, sound):
    rng, changed = np.random.default_rng(0), 0
    for person, prompt, samples in said:
        disturbed = sound(samples, rng)
        clean, reading = engine.read(samples, prompt), engine.read(disturbed, prompt)
        changed += sum(accepts(claim, reading) != accepts(claim, clean) for claim in voiceprints)
        assert not accepts(person, engine.read(disturbed, prompt[2:] + prompt[:2]))
    assert changed <= 1


def test_an_um_keeps_nobody_out(engine, said, returning, accepts):
    rng, changed = np.random.default_rng(0), 0
    for person, prompt, samples in said:
        one = returning(person).word("one")
        reading = engine.read(mishaps.after(mishaps.um(0.05 * one / one.std()), samples, rng), prompt)
        changed += accepts(person, reading) != accepts(person, engine.read(samples, prompt))
    assert changed <= 1


@pytest.mark.parametrize("name", ["a cough", "a loud cough", "a knock"])
def test_a_sound_before_the_digits_is_seldom_taken_for_one(engine, said, name):
    rng, sound = np.random.default_rng(0), SOUNDS[name]
    right = [(engine.transcript(s).digits == p, engine.transcript(sound(s, rng)).digits == p) for _, p, s in said]
    clean, disturbed = np.sum(right, axis=0)
    assert disturbed >= clean - 3


def test_a_loud_digit_is_not_taken_for_a_cough(engine, recordings):
    for own in recordings.values():
        samples = own["04719"].copy()
        start, end = (int(8000 * second) for second in engine.read(samples, "04719").speech.words[1].seconds)
        samples[start:end] *= 4
        assert not engine.read(samples, "04719").burst
