"""A PulseAudio server of the tests' own, with one room in it: what is played there, the microphone hears."""

import ctypes.util
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from needs import need
from persv.audio import RATE

SAMPLES = ["--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=200"]
CARD = ["module-null-sink", f"sink_name=room rate={RATE} channels=1 norewinds=1"]


class Room:
    def __init__(self, environment, server):
        self.environment = environment
        self._server = server

    @contextmanager
    def unplugged(self):
        """The microphone and the speaker are gone, as with one USB device that is both."""
        subprocess.run(["pactl", "unload-module", CARD[0]], env=self.environment, check=True)
        try:
            yield
        finally:
            subprocess.run(["pactl", "load-module", *CARD], env=self.environment, check=True, capture_output=True)

    @contextmanager
    def stalled(self):
        self._server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.send_signal(signal.SIGCONT)

    def play(self, samples):
        data = samples.astype("<f4").tobytes()
        subprocess.run(["pacat", *SAMPLES], input=data, env=self.environment, check=True, timeout=60)

    @contextmanager
    def recording(self, path):
        with subprocess.Popen(["parec", *SAMPLES, "--file-format=wav", path], env=self.environment) as recorder:
            try:
                yield
            finally:
                recorder.terminate()


@contextmanager
def sound_server():
    alsa_plugin = any(Path("/usr").glob("lib*/*/alsa-lib/libasound_module_pcm_pulse.so"))
    need(
        shutil.which("pulseaudio") and shutil.which("pacat") and ctypes.util.find_library("portaudio") and alsa_plugin,
        "the packages libportaudio2, libasound2-plugins, pulseaudio and pulseaudio-utils",
    )
    with TemporaryDirectory() as home:  # not pytest's folder, whose path may be too long for a socket
        Path(home, ".asoundrc").write_text("pcm.!default { type pulse }\n")  # never the machine's own sound card
        environment = os.environ | {
            **dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], home),
            "PULSE_SERVER": f"unix:{home}/socket",
            "PULSE_SINK": "room",
            "PULSE_SOURCE": "room.monitor",
        }
        command = [
            *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--log-level=error"),
            *("-L", f"module-native-protocol-unix socket={home}/socket auth-anonymous=1"),
            *("-L", " ".join(CARD)),
        ]
        with subprocess.Popen(command, env=environment) as server:
            try:
                while subprocess.run(["pactl", "info"], env=environment, capture_output=True).returncode:
                    assert server.poll() is None, "PulseAudio did not start"
                    time.sleep(0.05)
                yield Room(environment, server)
            finally:
                server.terminate()
