"""A mosquitto broker of the tests' own, on loopback, and clients that watch it."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from needs import need
from waiting import PATIENCE_SECONDS, wait_until

MOSQUITTO = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Broker:
    """`with Broker(tmp_path) as broker`. `config` holds more lines for mosquitto.conf."""

    def __init__(self, folder, config=""):
        need(MOSQUITTO, "the package mosquitto")
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._config = folder / "mosquitto.conf"
        self._config.write_text(
            f"user {getpass.getuser()}\npersistence true\npersistence_location {folder}/\nlog_dest none\n"
            f"allow_anonymous true\nlistener {self.port} 127.0.0.1\n{config}\n"
        )
        self._clients = ExitStack()

    def __enter__(self):
        self._start()
        return self

    def __exit__(self, *_):
        self._clients.close()
        self._stop()

    @contextmanager
    def down(self):
        """Lasting sessions survive it."""
        self._stop()
        try:
            yield
        finally:
            self._start()

    @contextmanager
    def stalled(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def watch(self, topic, session="", on_message=None):
        """With a `session`, the broker keeps messages for it while it is away."""
        watcher = Watcher(self.port, topic, session, on_message)
        self._clients.callback(watcher.leave)
        return watcher

    def _start(self):
        self._process = subprocess.Popen([MOSQUITTO, "-c", self._config])
        wait_until(self._listens)

    def _listens(self):
        assert self._process.poll() is None, "mosquitto did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _stop(self):
        self._process.terminate()
        self._process.wait()


class Watcher:
    """An MQTT 3.1.1 client, as most relays are. It reconnects by itself."""

    def __init__(self, port, topic, session, on_message):
        self.heard = []  # of time, topic and text
        self.client = client = Client(CallbackAPIVersion.VERSION2, session, clean_session=not session)
        subscribed = threading.Event()

        def hear(_client, _data, message):
            self.heard.append((time.monotonic(), message.topic, message.payload.decode()))
            if on_message:
                on_message(client, message.payload.decode())

        client.on_connect = lambda *_: client.subscribe(topic, qos=1)
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = hear
        client.reconnect_delay_set(0.1, 0.1)
        client.connect("127.0.0.1", port)
        client.loop_start()
        assert subscribed.wait(PATIENCE_SECONDS)

    @property
    def texts(self):
        return [text for _, _, text in self.heard]

    def leave(self):
        self.client.disconnect()
        self.client.loop_stop()
