"""Debian's baresip as the telephone: a SIP client that is not ours. It plays files, and records what it hears."""

import json
import socket
import subprocess
import time
from itertools import count

import numpy as np
import soundfile

WAV_HEADER_BYTES = 44
TRAILING_SECONDS = 120  # since the end of a file ends the call
CONFIG = """
module_path /usr/lib/baresip/modules
net_interface 127.0.0.1
sip_listen 127.0.0.1:0
audio_source aufile,{silence}
audio_player aubridge,nowhere
audio_alert aubridge,nowhere
snd_path {folder}
ctrl_tcp_listen 127.0.0.1:{port}
module g711.so
module aufile.so
module aubridge.so
module sndfile.so
module_tmp account.so
module_app menu.so
module_app ctrl_tcp.so
"""


class Softphone:
    def __init__(self, address, number, folder, codec="PCMA"):
        self.over = False
        self._folder, self._takes = folder, count()
        self._recording, self._odd_byte = None, b""
        folder.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        silence = self._file(np.zeros(0, "<i2"))
        (folder / "config").write_text(CONFIG.format(silence=silence, folder=folder, port=port))
        (folder / "accounts").write_text(f"<sip:caller@127.0.0.1>;regint=0;audio_codecs={codec}\n")
        with (folder / "log").open("w") as log:
            command = ["baresip", "-4", "-f", folder]
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder)
        self._control = self._connect(port)
        self._command("dial", "sip:{}@{}:{}".format(number, *address))

    def poll(self, now):
        if not self._recording and (files := list(self._folder.glob("*-dec.wav"))):
            self._recording = files[0].open("rb")
            self._recording.seek(WAV_HEADER_BYTES)
        heard = self._odd_byte + (self._recording.read() if self._recording else b"")
        heard, self._odd_byte = heard[: len(heard) // 2 * 2], heard[len(heard) // 2 * 2 :]
        try:
            if b"CALL_CLOSED" in self._control.recv(65536, socket.MSG_DONTWAIT):
                self.hang_up()
        except BlockingIOError:
            pass
        return heard

    def speak(self, samples):
        self._command("ausrc", f"aufile,{self._file(samples).name}")

    def press(self, key):
        self._command("sndcode", key)

    def hang_up(self):
        self.over = True
        self._process.terminate()
        self._process.wait()
        self._control.close()
        if self._recording:
            self._recording.close()

    def _file(self, samples):
        path = self._folder / f"{next(self._takes)}.wav"
        soundfile.write(path, np.pad(samples, (0, TRAILING_SECONDS * 8000)), 8000, "PCM_16")
        return path

    def _connect(self, port):
        while self._process.poll() is None:
            try:
                return socket.create_connection(("127.0.0.1", port))
            except ConnectionRefusedError:
                time.sleep(0.05)
        raise AssertionError((self._folder / "log").read_text())

    def _command(self, name, parameters):
        text = json.dumps({"command": name, "params": parameters})
        self._control.sendall(f"{len(text)}:{text},".encode())
