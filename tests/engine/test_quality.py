import numpy as np
import pytest
import soundfile
import soxr
from scipy import signal

from persv.audio import RATE
from persv.audio.files import read_audio
from persv.verdict import Channel, Outcome, Reason

pytestmark = pytest.mark.filterwarnings("error")

PROMPT = "04719"
SECONDS = np.arange(3 * RATE) / RATE
HISS = np.random.default_rng(0).normal(size=len(SECONDS))
NO_SPEECH = {
    "empty": (np.zeros(0), Reason.SILENT),
    "one sample": (np.ones(1), Reason.SILENT),
    "zeros": (0 * HISS, Reason.SILENT),
    "a stuck level": (0 * HISS + 0.4, Reason.SILENT),
    "a quiet room": (3e-4 * HISS, Reason.SILENT),
    "not numbers": (HISS * np.nan, Reason.SILENT),
    "infinite": (HISS * np.inf, Reason.SILENT),
    "hiss": (0.1 * HISS, Reason.NOISY),
    "vast": (1e30 * HISS, Reason.NOISY),
    "rumble": (signal.lfilter([0.02], [1, -0.98], HISS), Reason.NOISY),
    "a tone": (0.3 * np.sin(2 * np.pi * 425 * SECONDS), Reason.NOISY),
    "a buzz": (0.3 * signal.sawtooth(2 * np.pi * 100 * SECONDS), Reason.NOISY),
}
HARMLESS = {
    "quiet": lambda samples: samples / 30,
    "loud": lambda samples: samples / np.abs(samples).max(),
    "in 16-bit units": lambda samples: samples * 32768,
    "inverted": lambda samples: -samples,
    "offset": lambda samples: samples + 0.3,
    "after a wait": lambda samples: np.r_[np.tile(3e-4 * HISS, 5), samples],
    "in digital silence": lambda samples: np.pad(samples, 5 * RATE),
    "after a click": lambda samples: np.r_[np.zeros(800), np.full(8, 0.9), np.zeros(800), samples],
}


@pytest.fixture
def verdicts(engine, voiceprints, recordings):
    """Of each person, whose recording is first put through `change`."""

    def of(change):
        readings = {person: engine.read(change(said[PROMPT]), PROMPT) for person, said in recordings.items()}
        return [engine.verify(voiceprints[person], readings[person], Channel.DOOR) for person in readings]

    return of


def assert_alike(verdicts, clean):
    assert [verdict.reason for verdict in verdicts] == [verdict.reason for verdict in clean]
    assert [verdict.score for verdict in verdicts] == pytest.approx([verdict.score for verdict in clean], rel=0.2)


@pytest.mark.parametrize(("samples", "reason"), NO_SPEECH.values(), ids=NO_SPEECH)
def test_sound_with_no_speech_is_unusable_and_has_no_digits(engine, voiceprints, samples, reason):
    assert engine.verify(voiceprints["theo"], engine.read(samples, PROMPT), Channel.DOOR).reason is reason
    assert engine.transcribe(samples) == []


def test_a_busy_tone_is_unusable(engine, voiceprints):
    beeps = 0.3 * np.sin(2 * np.pi * 425 * SECONDS) * (SECONDS % 0.6 < 0.3) + 3e-4 * HISS
    assert engine.verify(voiceprints["theo"], engine.read(beeps, PROMPT), Channel.DOOR).outcome is Outcome.UNUSABLE


def test_clipped_speech_is_unusable(verdicts):
    assert {verdict.reason for verdict in verdicts(lambda samples: np.clip(40 * samples, -1, 1))} == {Reason.CLIPPED}


def test_drowned_speech_is_unusable(verdicts):
    found = verdicts(lambda samples: samples + 0.25 * np.resize(HISS, len(samples)))
    assert {verdict.reason for verdict in found} == {Reason.NOISY}


def test_a_recording_that_stops_after_a_word_is_too_short(verdicts):
    assert {verdict.reason for verdict in verdicts(lambda samples: samples[: int(0.7 * RATE)])} == {Reason.TOO_SHORT}


def test_one_digit_is_too_little_even_where_it_is_the_whole_prompt(engine, voiceprints, returning):
    reading = engine.read(returning("jackson").say("7"), "7")
    assert engine.verify(voiceprints["jackson"], reading, Channel.DOOR).reason is Reason.TOO_SHORT


@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_change_gives_the_clean_verdict(verdicts, change):
    assert_alike(verdicts(change), verdicts(np.asarray))


@pytest.mark.parametrize(
    ("name", "rate", "subtype"), [("a.wav", 8000, "ALAW"), ("a.flac", 44100, "PCM_24"), ("a.ogg", 48000, "OPUS")]
)
def test_another_rate_or_format_gives_the_clean_verdict(verdicts, tmp_path, name, rate, subtype):
    def through_a_file(samples):
        soundfile.write(tmp_path / name, soxr.resample(samples, RATE, rate), rate, subtype)
        return read_audio(tmp_path / name)

    assert_alike(verdicts(through_a_file), verdicts(np.asarray))
