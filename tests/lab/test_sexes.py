from pathlib import Path

import numpy as np
from scipy import signal

from persv.audio import RATE
from persv.lab.corpus import Recording, by_speaker
from persv.lab.sexes import sexes
from speech import clips


def humming(hertz, sex=""):
    return Recording(Path(), f"{hertz} Hz", sex, ("1",), signal.sawtooth(2 * np.pi * hertz * np.arange(RATE) / RATE))


def test_unlabelled_speakers_are_parted_by_pitch_and_a_label_overrules_it():
    found = sexes([humming(100), humming(130), humming(220), humming(110, "female")])
    assert list(found.values()) == ["male", "male", "female", "female"]


def test_speakers_of_one_sex_are_parted_into_lower_and_higher_voices():
    found = sexes([humming(hertz, "male") for hertz in (140, 90, 125, 100)])
    assert found == {"90 Hz": "male", "100 Hz": "male", "125 Hz": "female", "140 Hz": "female"}


def test_pitch_agrees_with_the_labels_of_real_speakers(shared_speech):
    speakers = by_speaker(clips(shared_speech, "an4", "train"))
    found = sexes([Recording(c.file, c.speaker, "", (), c.samples) for own in speakers.values() for c in own[:5]])
    assert np.mean([found[speaker][0] == own[0].sex for speaker, own in speakers.items()]) >= 0.9
