import io
import os
import tracemalloc
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from persv.audio import RATE
from persv.audio.files import read_audio
from persv.errors import PersvError

FORMATS = [
    *(("WAV", subtype) for subtype in ("PCM_16", "PCM_24", "FLOAT", "ULAW", "GSM610")),
    *(("RF64", "PCM_16"), ("AIFF", "PCM_16"), ("FLAC", "PCM_16"), ("MP3", "MPEG_LAYER_III"), ("OGG", "OPUS")),
]


@cache
def sample(format, subtype):
    """The bytes of three seconds of noise."""
    file = io.BytesIO()
    soundfile.write(file, np.random.default_rng(0).normal(0, 0.1, 3 * RATE), RATE, subtype, format=format)
    return file.getvalue()


def without_length(flac):
    """As an encoder that writes to a pipe leaves it."""
    return flac[:22] + bytes(4) + flac[26:]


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


def test_a_dead_channel_that_hums_louder_than_the_speech_is_passed_over(tmp_path):
    speech = tone(RATE) * (np.arange(RATE) > RATE // 2) / 10
    soundfile.write(tmp_path / "a.wav", np.column_stack([tone(RATE, hertz=50), speech]), RATE)
    assert_allclose(read_audio(tmp_path / "a.wav"), speech, atol=1e-4)


def test_an_offset_leaves_no_click_at_the_ends(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.full(48000, 0.3), 48000)
    assert np.ptp(read_audio(tmp_path / "a.wav")) < 1e-6


@pytest.mark.parametrize(("format", "subtype"), FORMATS)
@pytest.mark.parametrize("kept", [0.5, 0.85])
def test_a_recording_that_was_cut_off_is_refused(tmp_path, format, subtype, kept):
    whole = sample(format, subtype)
    (tmp_path / "a").write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(PersvError, match="is cut off"):
        read_audio(tmp_path / "a")


@pytest.mark.parametrize(("format", "subtype"), FORMATS)
def test_reading_in_blocks_gives_what_reading_at_once_does(tmp_path, format, subtype):
    (tmp_path / "a").write_bytes(sample(format, subtype))
    assert_allclose(read_audio(tmp_path / "a"), soundfile.read(tmp_path / "a")[0], atol=1e-6)


@pytest.mark.parametrize("stated", [0xFFFFFFFF, 0x7FFFF000, 6 * RATE + 44], ids=["ffmpeg", "sox", "with its header"])
def test_a_wav_whose_writer_did_not_know_its_length_is_read_whole(tmp_path, stated):
    whole = sample("WAV", "PCM_16")
    (tmp_path / "a").write_bytes(whole[:40] + stated.to_bytes(4, "little") + whole[44:])
    assert len(read_audio(tmp_path / "a")) == 3 * RATE


def test_a_flac_that_does_not_state_its_length_is_read_whole(tmp_path):
    (tmp_path / "a").write_bytes(without_length(sample("FLAC", "PCM_16")))
    assert len(read_audio(tmp_path / "a")) == 3 * RATE


def test_an_mp3_that_would_be_read_in_part_is_refused(tmp_path):
    loud_then_silent = np.r_[np.random.default_rng(0).normal(0, 0.2, RATE), np.zeros(9 * RATE)]
    soundfile.write(tmp_path / "a.mp3", loud_then_silent, RATE)
    whole = (tmp_path / "a.mp3").read_bytes()
    (tmp_path / "a.mp3").write_bytes(whole[whole.index(whole[:2], 4) :])  # less the frame that states the length
    with pytest.raises(PersvError, match="misstates its length"):
        read_audio(tmp_path / "a.mp3")


@pytest.mark.parametrize("stated", [True, False])
def test_a_small_file_that_unpacks_to_a_vast_one_is_refused_in_little_memory(tmp_path, stated):
    with soundfile.SoundFile(tmp_path / "a.flac", "w", 192_000, 2) as file:
        for _ in range(62):
            file.write(np.zeros((192_000, 2), np.int16))
    if not stated:
        (tmp_path / "a.flac").write_bytes(without_length((tmp_path / "a.flac").read_bytes()))
    tracemalloc.start()
    try:
        with pytest.raises(PersvError, match="the limit is 60 s"):
            read_audio(tmp_path / "a.flac")
        assert tracemalloc.get_traced_memory()[1] < 20e6  # of the 95 MB that it holds
    finally:
        tracemalloc.stop()


def test_a_file_of_hours_is_refused_unread(tmp_path):
    (tmp_path / "a.wav").write_bytes(sample("WAV", "PCM_16"))
    os.truncate(tmp_path / "a.wav", 2_000_000_000)
    with pytest.raises(PersvError, match="too long, at 2,000 MB"):
        read_audio(tmp_path / "a.wav")


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    kind=st.sampled_from(FORMATS),
    damage=st.lists(st.tuples(st.integers(0, 100) | st.integers(0, 50_000), st.binary(max_size=4)), max_size=4),
    length=st.none() | st.integers(0, 50_000),
)
@pytest.mark.filterwarnings("error")
def test_any_damage_gives_samples_or_a_message(tmp_path, kind, damage, length):
    content = bytearray(sample(*kind))
    for place, junk in damage:
        content[place % len(content) : place % len(content) + len(junk)] = junk
    (tmp_path / "a").write_bytes(content[:length])
    with suppress(PersvError):
        samples = read_audio(tmp_path / "a")
        assert (samples.dtype, samples.ndim) == (np.float32, 1)
        assert 0 < len(samples) <= 60 * RATE
        assert np.isfinite(samples).all()


def test_no_file_is_left_open(tmp_path):
    (tmp_path / "a").write_bytes(b"a shopping list\n" * 20)
    before = len(list(Path("/dev/fd").iterdir()))
    for _ in range(50):
        with pytest.raises(PersvError):
            read_audio(tmp_path / "a")
    assert len(list(Path("/dev/fd").iterdir())) < before + 50


@pytest.mark.parametrize(
    ("samples", "rate", "complaint"),
    [
        (np.zeros(0), 8000, "holds no audio"),
        (np.array([0, np.nan]), 8000, "not numbers"),
        (np.array([0, np.inf]), 16000, "not numbers"),
        (np.array([0, 3e38]), 16000, "out of all range"),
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
@pytest.mark.parametrize("content", [b"\0\0\0\x1cftypM4A " * 9, b"RIFF\0\0\0\0WAVE", b"a shopping list\n" * 20])
def test_a_file_that_is_not_audio_is_explained(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PersvError, match=f"cannot read .*{name} as WAV"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [(str, "No such file"), (Path.mkdir, "is a folder"), (os.mkfifo, "is a pipe"), (Path.touch, "is empty")],
)
def test_a_path_that_holds_no_recording_is_explained(tmp_path, make, complaint):
    make(tmp_path / "a.wav")
    with pytest.raises(PersvError, match=complaint):
        read_audio(tmp_path / "a.wav")
