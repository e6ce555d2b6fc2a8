import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from unittest import mock

import numpy as np
import pytest

from persv.access.messages import Say
from persv.access.phrases import Phrase
from persv.audio import RATE
from persv.errors import PersvError
from persv.lines import devices
from persv.lines.devices import Loudspeaker, Microphone
from persv.lines.microphone import MicrophoneLine
from persv.prompts import Prompts
from persv.settings import KioskSettings
from persv.shipped import PROMPTS
from sound_server import sound_server

TONE = (0.25 * np.sin(2 * np.pi * 700 * np.arange(RATE) / RATE)).astype(np.float32)
# PulseAudio itself would convert any rate. The devices' processes run this as they start.
REFUSE_8_KHZ = """
import sounddevice

def refuse(**settings):
    raise sounddevice.PortAudioError("Invalid sample rate")

sounddevice.check_input_settings = sounddevice.check_output_settings = refuse
"""


@pytest.fixture
def room():
    with sound_server() as room, mock.patch.dict(os.environ, room.environment):
        yield room


@pytest.fixture
def microphone(room):
    with closing(Microphone("default")) as microphone:
        yield microphone


@pytest.fixture
def speaker(room):
    with closing(Loudspeaker("default")) as speaker:
        yield speaker


def assert_a_tone_gets_through(speaker, microphone):
    with closing(microphone.chunks()) as chunks, ThreadPoolExecutor() as pool:
        heard = [next(chunks)]
        playing = pool.submit(speaker.play, TONE, lambda: False)
        while not playing.done():
            heard.append(next(chunks))
        playing.result()
        heard = np.concatenate([*heard, *islice(chunks, 5)])
    assert np.abs(np.fft.rfft(heard)).argmax() * RATE / len(heard) == pytest.approx(700, abs=10)
    assert np.sort(np.abs(heard))[-RATE // 10] == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize("device", ["takes 8 kHz", "refuses 8 kHz"])
def test_a_tone_keeps_its_pitch_and_level(device, speaker, microphone, tmp_path, monkeypatch):
    if device == "refuses 8 kHz":
        (tmp_path / "sitecustomize.py").write_text(REFUSE_8_KHZ)
        monkeypatch.syspath_prepend(tmp_path)
    assert_a_tone_gets_through(speaker, microphone)


def test_a_device_that_is_missing_at_first_is_found_once_it_is_plugged_in(room, speaker, microphone):
    with room.unplugged():
        with pytest.raises(PersvError, match=r"cannot use the microphone \(default\).*plugged in"):
            microphone.check()
        with pytest.raises(PersvError, match=r"cannot use the speaker \(default\).*kiosk\.speaker"):
            speaker.check()
    assert_a_tone_gets_through(speaker, microphone)


def test_unplugging_between_visits_is_noticed(room, microphone):
    microphone.check()
    with room.unplugged(), pytest.raises(PersvError, match="cannot use the microphone"):
        microphone.check()
    microphone.check()


@pytest.mark.parametrize("fault", ["unplugged", "stalled"])
def test_a_microphone_that_fails_while_listening_says_so_and_recovers(fault, room, microphone, monkeypatch):
    chunks = microphone.chunks()
    next(chunks)
    with monkeypatch.context() as patch, getattr(room, fault)():
        patch.setattr(devices, "STALL_SECONDS", 0.5)
        with pytest.raises(PersvError, match="cannot use the microphone"):
            list(chunks)
    assert len(next(microphone.chunks()))


def test_a_visit_goes_on_without_the_speaker_until_it_is_back(room):
    keyboard = mock.Mock(**{"peek.return_value": None})
    with closing(MicrophoneLine(KioskSettings(), Prompts(PROMPTS), keyboard, print)) as line:
        with room.unplugged():
            line.say(Say(Phrase.ADMITTED))
        assert "cannot use the speaker" in line.speaker_fault
        line.check()
        assert not line.speaker_fault
