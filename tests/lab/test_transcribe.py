import json

import numpy as np
import pytest

from persv.audio import RATE
from persv.audio.files import read_audio
from speech import Speaker, save


@pytest.fixture
def spoken(shared_speech, tmp_path):
    return save(tmp_path / "spoken.wav", Speaker(shared_speech, "fsdd-theo").say("04719"))


def test_each_file_has_a_line_and_silence_has_no_digits(persv, spoken, tmp_path):
    silent = save(tmp_path / "silent.wav", np.zeros(RATE))
    result = persv("transcribe", spoken, silent)
    assert (result.exit_code, result.stdout) == (0, f"{spoken}\t04719\n{silent}\t\n")
    assert result.stderr.startswith(f"{silent}: no speech")


def test_json_has_word_boundaries_in_seconds(persv, spoken):
    (transcript,) = json.loads(persv("transcribe", "--json", spoken).stdout)
    assert (transcript["file"], transcript["digits"]) == (str(spoken), "04719")
    assert [word["digit"] for word in transcript["words"]] == list("04719")
    edges = [edge for word in transcript["words"] for edge in (word["start"], word["end"])]
    assert edges == sorted(edges)
    assert len(read_audio(spoken)) / RATE - edges[-1] == pytest.approx(0.4, abs=0.15)  # the silence after the last


def test_an_unreadable_file_is_reported_and_the_rest_are_done(persv, spoken, tmp_path):
    result = persv("transcribe", tmp_path / "gone.wav", spoken)
    assert (result.exit_code, result.stdout) == (2, f"{spoken}\t04719\n")
    assert "gone.wav: No such file" in result.stderr
