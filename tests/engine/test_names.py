"""Pairs of Arabic words stand in for names. The digits after them are another speaker's, and English."""

import numpy as np
import pytest

from persv.engine import Directory, NamePrint
from persv.errors import PersvError
from persv.verdict import Reason
from speech import Speaker, clips

NAMES = [
    ("open", "left"),
    ("open", "right"),
    ("close", "left"),
    ("record", "next"),
    ("cancel", "send"),
    ("rotate", "up"),
    ("options", "move"),
    ("previous", "stop"),
]


@pytest.fixture(scope="module")
def saying(shared_speech, engine):
    speakers = sorted({clip.speaker for clip in clips(shared_speech, "arabic")})[: len(NAMES)]
    voices, digits = [Speaker(shared_speech, name) for name in speakers], Speaker(shared_speech, "fsdd-theo")

    def read(voice, name):
        return engine.read(digits.say("04719", [voices[voice].word(word) for word in name]), "04719", named=True)

    return read


@pytest.fixture(scope="module")
def directory(engine, saying):
    prints = {name: engine.name_print([saying(voice, name) for _ in range(6)]) for voice, name in enumerate(NAMES)}
    return Directory.of({" ".join(name): NamePrint.from_bytes(each.to_bytes()) for name, each in prints.items()})


def test_people_are_found_by_their_names_though_some_share_a_word(directory, saying):
    right = [
        directory.find(saying(voice, name)) == " ".join(name) for voice, name in enumerate(NAMES) for _ in range(4)
    ]
    assert np.mean(right) >= 0.9


def test_a_name_that_nobody_enrolled_is_further_from_everyones_than_the_speakers_own(directory, saying):
    """It may still be taken as a claim, which the voice then decides."""
    for voice, own in enumerate(NAMES):
        known, unknown = (directory.distances(saying(voice, name)) for name in (own, ("backward", "digit")))
        assert min(known.values()) < min(unknown.values())


def test_an_empty_directory_finds_nobody(saying):
    assert Directory.of({}).find(saying(0, NAMES[0])) is None


def test_digits_alone_have_no_name(engine, directory, saying):
    nameless = saying(0, ())
    assert nameless.problem is Reason.NO_NAME
    assert directory.find(nameless) is None
    with pytest.raises(PersvError, match="holds a name"):
        engine.name_print([nameless])
