from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from persv.audio import RATE
from persv.audio.augment import Conditions
from persv.audio.files import read_audio
from persv.engine import fingerprints
from persv.engine.fingerprints import BINS, FRAMES, LOWEST_BIN, WINDOW, Trace, at_same_speed
from persv.engine.segmenter import Word
from persv.engine.speech import Speech
from persv.engine.speeds import at_any_speed
from persv.verdict import Channel, Outcome
from speech import Speaker, join
from visits import CALLS

STRINGS = ["04719", "58263"]

either_search = pytest.mark.parametrize("search", [at_same_speed, at_any_speed])


@pytest.fixture(scope="module")
def trace(engine):
    return lambda samples, digits: Trace.of(engine.read(samples, digits).speech)


@pytest.fixture(scope="module")
def george(shared_speech):
    """Twenty strings by the corpus's steadiest speaker, with no take in two of them."""
    speaker = Speaker(shared_speech, "fsdd-george")
    return [(speaker.say(digits), digits) for digits in STRINGS * 10]


@pytest.fixture(scope="module")
def memory(george, trace):
    return [trace(*said).fingerprint() for said in george]


@pytest.fixture(scope="module")
def conditions(shared_speech, george):
    noises, rooms = (
        [soundfile.read(file)[0] for file in sorted((shared_speech / kind / "test").glob("*.flac"))[:2]]
        for kind in ("noise", "rooms")
    )
    return Conditions([george[0][0][::-1]], noises, rooms, np.random.default_rng(0))


def words_of(engine, samples, digits):
    spans = [(word.digit, *word.seconds) for word in engine.read(samples, digits).speech.words]
    return {digit: samples[int(start * RATE) : int(end * RATE)] for digit, start, end in spans}


@either_search
def test_a_take_is_known_only_if_it_was_heard(george, memory, trace, search):
    for place, said in enumerate(george):
        assert trace(*said).is_among(memory, search)
        assert not trace(*said).is_among(memory[:place] + memory[place + 1 :], search)


@settings(max_examples=25)
@given(delay=st.integers(0, 400), gain=st.floats(0.02, 3), inverted=st.booleans())
def test_level_delay_and_polarity_do_not_hide_a_recording(george, memory, trace, delay, gain, inverted):
    samples, digits = george[0]
    assert trace(np.r_[np.zeros(delay), samples] * gain * (-1) ** inverted, digits).is_among(memory)


@pytest.mark.parametrize("channel", ["quiet", "door", "phone"])
def test_digits_from_five_takes_are_known_through_another_channel(engine, george, memory, trace, conditions, channel):
    rng = np.random.default_rng(1)
    for first in range(6):
        words = [[*words_of(engine, *george[first + place]).items()][place] for place in range(5)]
        spliced = getattr(conditions, channel)(rng)(join([word for _, word in words], pause=0.137), rng)
        assert trace(spliced, "".join(digit for digit, _ in words)).is_among(memory)


@settings(max_examples=25)
@given(speed=st.floats(0.88, 1.12), place=st.integers(0, 19))
def test_a_change_of_speed_does_not_hide_a_recording(george, memory, trace, speed, place):
    samples, digits = george[place]
    played = trace(soxr.resample(samples, RATE * speed, RATE), digits)
    assert played.is_among(memory, at_any_speed)
    assert not played.is_among(memory[:place] + memory[place + 1 :], at_any_speed)


@pytest.mark.parametrize("channel", ["quiet", "door", "phone"])
def test_each_digit_may_have_a_speed_of_its_own(engine, george, memory, trace, conditions, channel):
    rng = np.random.default_rng(2)
    words = words_of(engine, *george[0])
    spliced = join([soxr.resample(word, RATE * rng.uniform(0.94, 1.06), RATE) for word in words.values()])
    assert trace(getattr(conditions, channel)(rng)(spliced, rng), "".join(words)).is_among(memory, at_any_speed)


@either_search
def test_nothing_is_known_to_an_empty_memory(george, trace, search):
    assert not trace(*george[0]).is_among([], search)


def test_three_old_digits_are_not_hidden_by_two_new_ones(engine, george, memory, trace):
    old, new = words_of(engine, *george[0]), words_of(engine, *george[2])
    mixed = join([old["0"], new["4"], old["7"], new["1"], old["9"]])
    assert trace(mixed, "04719").is_among(memory[:2] + memory[3:])


@either_search
def test_copies_of_one_recording_do_not_hide_each_other(george, memory, trace, search):
    assert trace(*george[0]).is_among([memory[0]] * 50, search)


BACKGROUNDS = {
    "tone": lambda seconds: 0.03 * np.sin(2 * np.pi * 1000 * seconds),
    "mains buzz": lambda seconds: 0.1 * (50 * seconds % 1 - 0.5),
    "machine": lambda seconds: 0.01 * sum(np.sin(2 * np.pi * 117.3 * k * seconds + k * k) for k in range(1, 28)),
}


@pytest.mark.parametrize("gated", [False, True], ids=["throughout", "with digital silence between the words"])
@pytest.mark.parametrize("background", BACKGROUNDS)
def test_the_same_background_in_two_takes_is_no_replay(engine, george, background, gated):
    traces = []
    for samples, digits in george[:12]:
        speech = engine.read(samples, digits).speech
        audible = np.resize(np.repeat(speech.spoken, RATE // 100), len(samples)) if gated else 1
        noisy = (samples + BACKGROUNDS[background](np.arange(len(samples)) / RATE)) * audible
        traces.append(Trace.of(replace(speech, samples=noisy)))
    kept = [each.fingerprint() for each in traces]
    for place, each in enumerate(traces):
        assert not each.is_among(kept[:place] + kept[place + 1 :])
        assert not each.is_among(kept[:place] + kept[place + 1 :], at_any_speed)
        assert each.is_among(kept)


@either_search
def test_digital_silence_is_no_replay(search):
    words = [Word(digit, 10 * place, 10 * place + 10) for place, digit in enumerate("04719")]
    silence = Trace.of(Speech(np.zeros(0), words, np.zeros(0), np.zeros(RATE)))
    assert np.isfinite(silence.familiarity([silence.fingerprint()], search))
    assert not silence.is_among([silence.fingerprint()], search)


@either_search
def test_the_demo_voice_says_each_string_afresh(trace, search):
    traces = [trace(read_audio(file), file.stem[-5:]) for file in sorted(CALLS.glob("recordings/alex-*.wav"))]
    assert len(traces) == 11
    for each in traces:
        assert not each.is_among((other.fingerprint() for other in traces if other is not each), search)


def test_fingerprints_of_another_format_are_passed_over(george, memory, trace):
    unreadable = [b"", b"\x02" + memory[0][1:], memory[0][:-1]]
    assert not trace(*george[0]).is_among(unreadable)
    assert trace(*george[0]).is_among([*unreadable, fingerprints.joined(memory)])


def test_a_fingerprint_holds_nothing_of_the_level(engine, george):
    speech = engine.read(*george[0]).speech
    assert Trace.of(replace(speech, samples=speech.samples / 64)).fingerprint() == Trace.of(speech).fingerprint()


def test_sound_made_from_a_fingerprint_has_neither_the_digits_nor_the_voice(engine, george, memory, voiceprints):
    heard = []
    for (_, digits), fingerprint in zip(george, memory, strict=True):
        words = [as_sound(record[1:]) for record in np.frombuffer(fingerprint[1:], np.uint8).reshape(5, -1)]
        verdict = engine.verify(voiceprints["george"], engine.read(join(words), digits), Channel.DOOR)
        assert verdict.outcome is not Outcome.ACCEPT
        assert verdict.score is None or verdict.score < 0
        for digit, word in zip(digits, words, strict=True):
            heard.append([each.digit for each in engine.transcribe(join([word]))] == [digit])
    assert np.mean(heard) < 0.2


def as_sound(packed):
    """The stored phases, under a spectrum that falls as that of speech does."""
    quarters = (packed[:, None] >> np.arange(0, 8, 2) & 3).reshape(BINS, FRAMES)
    bins = 2 * (LOWEST_BIN + np.arange(BINS))
    spectra = np.zeros((FRAMES, WINDOW // 2 + 1), complex)
    spectra[:, bins] = 1j**quarters.T / bins
    sound = np.zeros((FRAMES + 1) * WINDOW // 2)
    for place, frame in enumerate(np.fft.irfft(spectra) * np.hanning(WINDOW)):
        sound[place * WINDOW // 2 :][:WINDOW] += frame
    return sound
