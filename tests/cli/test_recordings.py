"""Recordings as they really come, through the commands that read them; and `verify --explain`."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from mishaps import MISHAPS
from persv.audio import RATE
from persv.formats.tables import read_table, write_table
from speech import Speaker, save

ENROLMENT = ["01234", "56789", "97531", "86420", "30517", "92648", "48193"]
PROMPT = "58203"


@pytest.fixture
def voice(shared_speech):
    return Speaker(shared_speech, "fsdd-jackson")


@pytest.fixture
def enrol(site, persv, tmp_path):
    def enrol(files):
        rows = [(file.name, "alice", digits) for file, digits in zip(files, ENROLMENT, strict=False)]
        write_table(tmp_path / "enrol.tsv", ["file", "speaker", "text"], rows)
        persv("people", "add", "alice", "--name", "Alice")
        return persv("enrol", "alice", "--from", tmp_path / "enrol.tsv", "--consent", "form 12", "--replace")

    return enrol


@pytest.fixture
def enrolled(enrol, voice, tmp_path):
    assert enrol([save(tmp_path / f"{digits}.wav", voice.say(digits)) for digits in ENROLMENT]).exit_code == 0


@pytest.fixture
def explain(enrolled, persv, tmp_path):
    def explain(samples, *options):
        return persv("verify", "alice", save(tmp_path / "try.wav", samples), "--prompt", PROMPT, "--explain", *options)

    return explain


def test_no_mishap_changes_a_decision(enrolled, voice, shared_speech, persv, tmp_path):
    rng, trials = np.random.default_rng(0), []
    for label, speaker in (("target", voice), ("impostor", Speaker(shared_speech, "fsdd-george"))):
        samples = speaker.say(PROMPT)
        for number, mishap in enumerate(MISHAPS.values()):
            trials.append(("alice", mishap(tmp_path / f"Zoë's {label} {number}", samples, rng).name, PROMPT, label))
    write_table(tmp_path / "trials.tsv", ["claim", "file", "prompt", "label"], trials)
    persv("evaluate", tmp_path, "--scores", tmp_path / "scores.tsv")
    decisions = [row["decision"] for row in read_table(tmp_path / "scores.tsv", ["decision"])]
    assert decisions == ["accept"] * len(MISHAPS) + ["reject"] * len(MISHAPS)


def test_an_enrolment_from_awkward_files_uses_them_all(enrol, voice, persv, tmp_path):
    rng, awkward = np.random.default_rng(0), list(MISHAPS.values())[::-3]
    files = [mishap(tmp_path / f"é {d}", voice.say(d), rng) for mishap, d in zip(awkward, ENROLMENT, strict=False)]
    assert f"from {len(ENROLMENT)} recordings" in enrol(files).stdout
    assert persv("verify", "alice", save(tmp_path / "try.wav", voice.say(PROMPT)), "--prompt", PROMPT).exit_code == 0


def test_every_command_names_what_is_wrong_with_a_file(enrolled, enrol, voice, persv, tmp_path):
    whole = save(tmp_path / "whole.wav", voice.say(PROMPT)).read_bytes()
    faults = {
        "is empty": lambda path: path.touch(),
        "is cut off": lambda path: path.write_bytes(whole[:-2000]),  # every digit is still there
        "in another format": lambda path: path.write_text("<html>Not found</html>"),
        "not numbers": lambda path: soundfile.write(path, np.r_[voice.say(PROMPT), np.nan], RATE, "FLOAT"),
        "lasts 61 s": lambda path: save(path, np.resize(voice.say(PROMPT), 61 * RATE)),
        "is a pipe": os.mkfifo,
        "is a folder": os.mkdir,
    }
    for number, (cause, make) in enumerate(faults.items()):
        make(file := tmp_path / f"bad-{number}.wav")
        write_table(tmp_path / "trials.tsv", ["claim", "file", "prompt"], [("alice", file.name, PROMPT)])
        verified, transcribed = persv("verify", "alice", file, "--prompt", PROMPT), persv("transcribe", file)
        for result in (verified, transcribed, enrol([file]), persv("evaluate", tmp_path)):
            assert (result.exit_code, result.stdout) == (2, "")
            assert cause in result.stderr


def test_a_fault_found_while_resampling_leaves_one_line(enrolled, site, tmp_path):
    soundfile.write(tmp_path / "nan.wav", np.r_[np.zeros(40_000), np.nan], 16_000, "FLOAT")
    command = ["-m", "persv", "--site", tmp_path / "site", "verify", "alice", tmp_path / "nan.wav", "--prompt", PROMPT]
    [line] = subprocess.run([sys.executable, *command], capture_output=True, text=True).stderr.splitlines()
    assert "not numbers" in line


def test_explaining_adds_to_the_verdict_and_changes_none_of_it(explain, voice, persv, tmp_path):
    samples = voice.say(PROMPT)
    text, found = explain(samples).stdout, json.loads(explain(samples, "--json").stdout)
    plainly = "verify", "alice", tmp_path / "try.wav", "--prompt", PROMPT
    assert text.startswith(persv(*plainly).stdout)
    assert json.loads(persv(*plainly, "--json").stdout).items() < found.items()
    assert [check["passed"] for check in found["checks"]] == [True, True, True]
    assert "".join(word["digit"] for word in found["words"]) == found["heard"] == PROMPT
    assert all(f"{word['start']:.2f}-{word['end']:.2f}  {word['score']:5.2f}" in text for word in found["words"])


def test_an_explanation_points_at_the_digit_that_is_missing(explain, voice):
    result = explain(voice.say("5803"), "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["heard"]) == (1, "5803")
    assert found["checks"][-1] == {"check": "digits", "passed": False, "why": "not found: 2 (word 3)"}


def test_an_explanation_points_at_the_word_in_another_voice(explain, voice, shared_speech):
    samples = np.r_[voice.say("582"), Speaker(shared_speech, "fsdd-nicolas").say("0"), voice.say("3")]
    assert np.argmin([word["score"] for word in json.loads(explain(samples, "--json").stdout)["words"]]) == 3


def test_another_voice_and_silence_are_explained(explain, shared_speech):
    stranger = json.loads(explain(Speaker(shared_speech, "fsdd-george").say(PROMPT), "--json").stdout)
    assert [check["passed"] for check in stranger["checks"]] == [True, False, None]
    silence = explain(np.zeros(RATE))
    assert silence.exit_code == 3
    assert "Speech failed no speech" in " ".join(silence.stdout.split())
