import subprocess
import sys

import numpy as np
import pytest

from persv.audio import RATE
from sound_server import sound_server

# PortAudio reads its environment once, so the recording is made by another process.
RECORD = """
import sys, sounddevice
from persv.lines.devices import Microphone

def refuse(**settings):
    raise sounddevice.PortAudioError("Invalid sample rate")

if sys.argv[1] == "refuses 8 kHz":  # PulseAudio itself would convert any rate
    sounddevice.check_input_settings = refuse
for chunk in Microphone("default").chunks():
    sys.stdout.buffer.write(chunk.tobytes())
    sys.stdout.buffer.flush()
"""


@pytest.mark.parametrize("device", ["takes 8 kHz", "refuses 8 kHz"])
def test_a_tone_keeps_its_pitch_and_level(device):
    command = [sys.executable, "-c", RECORD, device]
    with sound_server() as room, subprocess.Popen(command, env=room.environment, stdout=subprocess.PIPE) as recorder:
        recorder.stdout.read(4)
        room.play(0.25 * np.sin(2 * np.pi * 700 * np.arange(RATE) / RATE))
        recorder.terminate()
        heard = np.frombuffer(recorder.stdout.read(), dtype=np.float32)
    assert np.abs(np.fft.rfft(heard)).argmax() * RATE / len(heard) == pytest.approx(700, abs=5)
    assert np.percentile(np.abs(heard), 95) == pytest.approx(0.25, abs=0.02)
