"""A relay of each kind. `settings` wires a door to it, and `changes` has the time and new state of each switch."""

import secrets
import socket
import ssl
import struct
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path

from persv.doors.requests import address_of, encode, new_socket
from persv.settings.doors import DoorSettings


class Relay:
    def settings(self, **changes):
        return DoorSettings(**{name: value for name, value in (self.wiring | changes).items() if value is not None})

    @property
    def changes(self):
        return [next(run) for _, run in groupby([(0, False), *self.commands], key=lambda each: each[1])][1:]

    @property
    def states(self):
        return [state for _, state in self.changes]


class GpioRelay(Relay):
    def __init__(self, folder, monkeypatch, active_high=True):
        self.wiring = {"kind": "gpio", "gpio": 17, "active_high": active_high}
        self._record = folder / "pin"
        self._record.touch()
        board = f"board{secrets.token_hex(8)}"  # of its own, so that no other test shares its holder
        (package := folder / "board-1.dist-info").mkdir()
        (package / "METADATA").write_text("Name: board\nVersion: 1\n")
        (package / "entry_points.txt").write_text(f"[gpiozero_pin_factories]\n{board} = recorded_pins:factory\n")
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("GPIOZERO_PIN_FACTORY", board)
        monkeypatch.setenv("PIN_RECORD", str(self._record))

    @property
    def commands(self):
        lines = map(str.split, self._record.read_text().splitlines())
        return [(float(at), int(level) == self.wiring["active_high"]) for at, level in lines]


class MqttRelay(Relay):
    """It has no timer, and reports its state."""

    def __init__(self, broker, session=""):
        self.wiring = {"kind": "mqtt", "broker": broker.url, "topic": "relay/set"}
        self.wiring |= {"unlock_message": "ON", "lock_message": "OFF"}
        self.watcher = broker.watch("relay/set", session, lambda client, text: client.publish("relay/state", text))

    @property
    def commands(self):
        return [(at, text != "OFF") for at, _, text in self.watcher.heard]


class HttpRelay(Relay):
    """`answer` is given each request's handler, and returns a status, headers and a body, or None to hang up."""

    def __init__(self, certificate=None):
        self.requests = []
        self.answer = lambda request: (200, {}, b"")
        relay = self

        class Handler(BaseHTTPRequestHandler):
            def handle_command(self):
                self.at, self.body = time.monotonic(), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                relay.requests.append(self)
                if answer := relay.answer(self):
                    status, headers, body = answer
                    self.send_response(status)
                    for header in (headers | {"Content-Length": len(body)}).items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(body)

            do_GET = do_POST = handle_command

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # persv resets its connections
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(*certificate)
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self._server.server_port}"
        self.wiring = {"kind": "http", "unlock_url": f"{self.url}/on", "lock_url": f"{self.url}/off"}

    def __enter__(self):
        self.wake()
        return self

    def __exit__(self, *_):
        self.stall()
        self._server.server_close()

    def stall(self):
        """The kernel goes on accepting connections, and keeps what they send."""
        self._server.shutdown()

    def wake(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    @property
    def commands(self):
        return [(request.at, request.path.startswith("/on")) for request in self.requests]


def holder_of(settings):
    """The id of the process that holds this door, which the kernel sends along with its answer."""
    with new_socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        probe.connect(address_of(settings))
        probe.send(encode(settings))
        _, [(_, _, credentials)], *_ = probe.recvmsg(100, socket.CMSG_SPACE(12))
    process, _, _ = struct.unpack("iII", credentials)
    assert process > 1
    return process


def is_held(settings):
    return address_of(settings)[1:] in Path("/proc/net/unix").read_text()
