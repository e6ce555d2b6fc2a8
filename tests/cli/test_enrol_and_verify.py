import json

import numpy as np
import pytest

from calls import enrolment_answers
from persv.formats.tables import write_table
from speech import Speaker, save
from sql import attempts


@pytest.fixture
def alice(shared_speech, site, persv):
    persv("people", "add", "alice", "--name", "Alice")
    return Speaker(shared_speech, "fsdd-jackson")


@pytest.fixture
def stranger(shared_speech):
    return Speaker(shared_speech, "fsdd-george")


@pytest.fixture
def takes(alice):
    return enrolment_answers(alice, name=(), spare=0)


@pytest.fixture
def enrol(persv, tmp_path):
    def enrol(takes, *options):
        rows = [(save(tmp_path / f"{n}.wav", audio).name, "alice", digits) for n, (audio, digits) in enumerate(takes)]
        write_table(tmp_path / "enrol.tsv", ["file", "speaker", "text"], [*rows, ("elsewhere.wav", "bob", "1")])
        return persv("enrol", "alice", "--from", tmp_path / "enrol.tsv", *options)

    return enrol


@pytest.fixture
def verify(persv, tmp_path):
    def verify(samples, prompt="58203"):
        result = persv("verify", "alice", save(tmp_path / "try.wav", samples), "--prompt", prompt, "--json")
        return result.exit_code, json.loads(result.stdout)["reason"]

    return verify


def test_verify_tells_the_outcomes_apart_and_records_nothing(site, alice, stranger, takes, enrol, verify):
    assert enrol(takes, "--consent", "form 12").exit_code == 0
    assert verify(alice.say("58203"), "5 8 2 0 3") == (0, "match")
    assert verify(stranger.say("58203")) == (1, "other-voice")
    assert verify(alice.say("96471")) == (1, "wrong-words")
    assert verify(np.zeros(16000)) == (3, "silent")
    assert attempts(site) == []
    assert site.store.enrolments.of("alice").consent == "form 12"


def test_a_bad_call_to_verify_exits_2(persv, takes, enrol, tmp_path):
    def error(person="alice", file="0.wav", prompt="123"):
        result = persv("verify", person, tmp_path / file, "--prompt", prompt)
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr

    assert "alice is not enrolled" in error()
    enrol(takes, "--consent", "form")
    assert "nobody has the ID bob" in error(person="bob")
    assert "cannot read" in error(file="enrol.tsv")
    assert "--prompt must be digits" in error(prompt="one")


def test_a_change_of_system_rebuilds_the_voiceprint(site, alice, stranger, takes, enrol, verify):
    enrol(takes, "--consent", "form")
    before = site.store.enrolments.of("alice").prints
    (site.folder / "config.yaml").write_text("engine: {system: per-gmm}")
    assert verify(alice.say("58203")) == (0, "match")
    assert verify(stranger.say("58203")) == (1, "other-voice")
    assert site.store.enrolments.of("alice").prints.engine_version != before.engine_version


def test_recordings_need_a_note_of_consent(site, takes, enrol):
    assert "--from needs --consent" in enrol(takes, "--consent", " ").stderr
    assert not site.store.people.get("alice").enrolled


def test_a_bad_row_is_left_out_and_named(takes, enrol):
    result = enrol([(np.zeros(16000), "12345"), *takes], "--consent", "form")
    assert result.exit_code == 0
    assert "Left out enrol.tsv line 2: no speech" in result.stderr


def test_missing_digits_are_pointed_out(alice, enrol):
    result = enrol([(alice.say(digits), digits) for digits in ("01234", "56701", "76543")], "--consent", "form")
    assert result.exit_code == 0
    assert "No recording holds 8, 9" in result.stderr


def test_mostly_bad_rows_or_a_second_voice_store_nothing(site, stranger, takes, enrol):
    silent = enrol([(np.zeros(16000), "12345")] * 2 + takes[:1], "--consent", "form")
    mixed = enrol([*takes, (stranger.say("58203"), "58203")], "--consent", "form")
    assert (silent.exit_code, mixed.exit_code) == (2, 2)
    assert "most recordings of alice cannot be used" in silent.stderr
    assert "someone other than alice, so nothing was stored: enrol.tsv line 12" in mixed.stderr
    assert not site.store.people.get("alice").enrolled
