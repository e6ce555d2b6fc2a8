import numpy as np
import pytest

from persv.audio import RATE
from persv.audio.endpointing import MAX_QUICK_ASKS, MAX_SECONDS, Endpointer
from persv.audio.files import read_audio
from speech import Speaker

WAIT, PAUSE = 4, 2


def listen(stream, is_complete=lambda audio: False, chunk=160):
    """The utterance, and how many seconds of the stream it took to find."""
    endpointer = Endpointer(WAIT, PAUSE, is_complete)
    for start in range(0, len(stream), chunk):
        if endpointer.feed(stream[start : start + chunk].astype(np.float32)):
            return endpointer.utterance(), (start + chunk) / RATE
    pytest.fail("listening never ended")


def hiss(seconds, level=3e-4):
    return np.random.default_rng(0).normal(0, level, int(seconds * RATE))


def seconds(samples):
    return len(samples) / RATE


@pytest.fixture
def speaker(shared_speech):
    return Speaker(shared_speech, "fsdd-jackson")


@pytest.mark.parametrize(
    "stream",
    [np.zeros(9 * RATE), hiss(9), hiss(9, 0.1), 0.3 * np.sin(np.arange(9 * RATE) * 2 * np.pi * 440 / RATE)],
    ids=["muted", "quiet room", "loud fan", "tone"],
)
def test_steady_sound_is_not_speech(stream):
    utterance, waited = listen(stream)
    assert utterance is None
    assert waited == pytest.approx(WAIT, abs=0.2)


@pytest.mark.parametrize("lead", [0, 2])
@pytest.mark.parametrize("noise", ["boiler", "running-tap", "rain"])
def test_speech_is_cut_out_of_steady_noise(shared_speech, speaker, noise, lead):
    [file] = shared_speech.glob(f"noise/*/{noise}.flac")
    speech = speaker.say("04719")
    stream = np.concatenate([hiss(lead), speech, hiss(8)])
    noise = np.resize(read_audio(file, max_seconds=600), len(stream))
    utterance, waited = listen(stream + noise * 0.05 / noise.std() / 10 ** (12 / 20))
    assert seconds(utterance) == pytest.approx(seconds(speech), abs=0.5)
    assert waited < lead + seconds(speech) + PAUSE


def test_a_pause_after_the_name_is_waited_out_but_a_complete_answer_is_not(speaker):
    speech = np.concatenate([speaker.say("77"), hiss(0.8), speaker.say("04719")])
    asked = []

    def is_complete(audio):
        asked.append(audio)
        return seconds(audio) > seconds(speech) - 0.5

    utterance, waited = listen(np.concatenate([speech, hiss(5)]), is_complete)
    assert any(seconds(audio) < 2.5 for audio in asked)
    assert np.array_equal(utterance, asked[-1])
    assert waited < seconds(speech) + 0.4


def test_a_knock_does_not_use_up_the_turn(speaker):
    speech = speaker.say("04719")
    _, waited = listen(np.concatenate([hiss(0.3), hiss(0.1, 0.1), hiss(2.8), speech, hiss(5)]))
    assert waited > 3 + seconds(speech)


def test_endless_talk_is_cut_off(speaker):
    utterance, _ = listen(speaker.say("0123456789" * 5))
    assert seconds(utterance) == pytest.approx(MAX_SECONDS, abs=1)


def test_many_short_pauses_cost_few_readings(speaker):
    asked = []
    listen(speaker.say("0123456789" * 5, pause=0.25), asked.append)
    assert len(asked) == MAX_QUICK_ASKS


def test_the_size_of_chunks_makes_no_difference(speaker):
    stream = np.concatenate([hiss(1), speaker.say("04719"), hiss(5)])
    assert np.array_equal(listen(stream, chunk=77)[0], listen(stream, chunk=4096)[0])
