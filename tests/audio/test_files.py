import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose

from persv.audio import RATE
from persv.audio.files import read_audio
from persv.errors import PersvError


def tone(rate, hertz=440):
    return 0.3 * np.sin(2 * np.pi * hertz * np.arange(rate) / rate)


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8000, "PCM_16"),
        ("a.wav", 8000, "ULAW"),
        ("a.wav", 11025, "PCM_U8"),
        ("a.wav", 44100, "PCM_24"),
        ("a.wav", 96000, "FLOAT"),
        ("a.flac", 16000, "PCM_16"),
        ("a.ogg", 48000, "OPUS"),
        ("a.mp3", 44100, "MPEG_LAYER_III"),
    ],
)
def test_any_format_and_rate_gives_the_same_samples(tmp_path, name, rate, subtype):
    soundfile.write(tmp_path / name, tone(rate), rate, subtype)
    samples = read_audio(tmp_path / name)
    assert (samples.dtype, samples.shape) == (np.float32, (RATE,))
    assert_allclose(samples[400:-400], tone(RATE)[400:-400], atol=0.03)


def test_sound_above_the_band_is_removed_and_not_folded_into_it(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(16000, hertz=5000), 16000)
    assert read_audio(tmp_path / "a.wav")[400:-400].std() < 1e-3


@pytest.mark.parametrize("gain", [0, -0.9], ids=["dead", "inverted"])
def test_a_faulty_second_channel_does_no_harm(tmp_path, gain):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(RATE), [gain, 1]), RATE)
    assert_allclose(read_audio(tmp_path / "a.wav"), tone(RATE), atol=1e-4)


@pytest.mark.parametrize("name", ["a", "a.mp3", "a.raw"])
def test_the_content_tells_the_format_and_the_name_does_not(tmp_path, name):
    soundfile.write(tmp_path / name, tone(RATE), RATE, format="WAV")
    assert_allclose(read_audio(tmp_path / name), tone(RATE), atol=1e-4)


def test_a_recording_that_was_cut_off_gives_what_is_there(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(RATE), RATE)
    (tmp_path / "a.wav").write_bytes((tmp_path / "a.wav").read_bytes()[:-RATE])
    assert_allclose(read_audio(tmp_path / "a.wav"), tone(RATE)[: RATE // 2], atol=1e-4)


@pytest.mark.parametrize(
    ("samples", "rate", "complaint"),
    [
        (np.zeros(0), 8000, "holds no audio"),
        (np.array([0, np.nan]), 8000, "not numbers"),
        (np.array([0, np.inf]), 16000, "not numbers"),
        (np.zeros(100), 4000, "sampled at 4000 Hz"),
        (np.zeros(100), 384_000, "sampled at 384000 Hz"),
        (np.zeros((100, 9)), 8000, "9 channels"),
        (np.zeros(61 * 8000), 8000, "lasts 61 s"),
    ],
)
def test_audio_outside_the_limits_is_explained(tmp_path, samples, rate, complaint):
    soundfile.write(tmp_path / "a.wav", samples, rate, "FLOAT")
    with pytest.raises(PersvError, match=complaint):
        read_audio(tmp_path / "a.wav")


@pytest.mark.parametrize("name", ["a.wav", "a.raw"])
@pytest.mark.parametrize("content", [b"", b"RIFF\0\0\0\0WAVE", b"a shopping list\n" * 20])
def test_a_file_that_is_not_audio_is_explained(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PersvError, match=f"cannot read .*{name} as WAV"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize(("name", "complaint"), [("gone.wav", "No such file"), (".", "Is a directory")])
def test_a_path_that_is_not_a_file_is_explained(tmp_path, name, complaint):
    with pytest.raises(PersvError, match=complaint):
        read_audio(tmp_path / name)
