import base64
import ctypes
import hashlib
import os
import signal
import socket
import struct
import threading
import time
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from broker import free_port
from certificates import make_certificate
from persv.doors import wired
from persv.doors.outputs.http import HttpOutput
from persv.errors import PersvError
from persv.network import Unconfirmed
from persv.settings.doors import DoorSettings
from relays import HttpRelay, holder_of
from waiting import wait_until

OK = (200, {}, b"")
ATTACH_FILTER, DETACH_FILTER = 26, 27
DROP_LONG_PACKETS = [(0x80, 0, 0, 0), (0x25, 0, 1, 600), (6, 0, 0, 0), (6, 0, 0, 0xFFFF)]  # in BPF: over 600 bytes


def paths(relay):
    return [request.path for request in relay.requests]


def timed(relay, **changes):
    return relay.settings(unlock_url=f"{relay.url}/on?timer={{seconds}}", lock_url=None, **changes)


def test_a_relay_with_a_timer_is_sent_the_time_that_is_left(http, connect):
    door = connect(timed(http))
    door.unlock(600)
    door.unlock(5)
    os.kill(holder_of(timed(http)), signal.SIGTERM)
    first, second = (int(path.removeprefix("/on?timer=")) for path in paths(http))
    assert first == 600 >= second > 500


def test_a_body_headers_and_a_password_are_sent_but_never_to_a_proxy(http, connect, monkeypatch):
    with HttpRelay() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        wiring = {"method": "POST", "unlock_body": '{"for": {seconds}}', "headers": {"X-Key": "k"}}
        connect(timed(http, username="admin", password="s3cret", **wiring)).unlock(0.1)
    [request] = http.requests
    assert (request.command, request.body, proxy.requests) == ("POST", b'{"for": 1}', [])
    assert (request.headers["X-Key"], request.headers["Content-Type"]) == ("k", "application/json")
    assert base64.b64decode(request.headers["Authorization"].removeprefix("Basic ")) == b"admin:s3cret"


def test_a_digest_challenge_is_met_without_sending_the_password(http, connect):
    def digest(*parts):
        return hashlib.sha256(":".join(parts).encode()).hexdigest()

    def answer(request):
        said = parse_keqv_list(parse_http_list(request.headers.get("Authorization", "").removeprefix("Digest ")))
        own, asked = digest("admin", "relay", "s3cret"), digest("GET", request.path)
        if said and said["response"] == digest(own, "n", said["nc"], said["cnonce"], "auth", asked):
            return OK
        return 401, {"WWW-Authenticate": 'Digest qop="auth", realm="relay", nonce="n", algorithm=SHA-256'}, b""

    http.answer = answer
    connect(timed(http, auth="digest", username="admin", password="s3cret")).unlock(0.1)
    assert not any("s3cret" in str(request.headers) for request in http.requests)
    with pytest.raises(PersvError, match="401 Unauthorized; check username"):
        connect(timed(http, auth="digest", username="admin", password="other", name="yard")).unlock(0.1)


def test_a_failed_unlock_is_sent_once_and_locked_if_it_may_have_worked(http, connect):
    door = connect(http.settings(unlock_url=f"{http.url}/on?key=s3cret", confirmation='"ison":true'))
    for answer, message, in_doubt in [
        ((404, {}, b"s3cret"), "404 Not Found", False),
        ((500, {}, b""), "500 Internal Server Error", True),
        ((302, {"Location": f"{http.url}/on?again"}, b""), "follows no redirect", True),
        ((200, {}, b'{"ison":false}'), "lacks the confirmation", True),
        ((200, {}, b" " * 1_000_000 + b'"ison":true'), "lacks the confirmation", True),
        (None, "no answer", True),
    ]:
        http.requests.clear()
        http.answer = lambda request, answer=answer: OK if request.path == "/off" else answer
        with pytest.raises(PersvError, match=f"the door main did not unlock: .*{message}") as failure:
            door.unlock(600)
        assert "s3cret" not in str(failure.value)
        wait_until(lambda in_doubt=in_doubt: paths(http) == ["/on?key=s3cret", *["/off"] * in_doubt])
    http.answer = lambda request: (200, {}, b'{"ison":true}')
    door.unlock(0.01)
    wait_until(lambda: paths(http).count("/off") == 2)


def test_a_relay_that_stalls_finds_no_unlock_when_it_wakes(http, connect, monkeypatch):
    door = connect(timed(http))
    http.stall()
    with monkeypatch.context() as patch:
        patch.setattr(wired, "CONFIRM_SECONDS", 0.3)
        with pytest.raises(PersvError, match="did not unlock"):
            door.unlock(7)
    http.wake()
    door.unlock(0.1)
    assert paths(http) == ["/on?timer=1"]


def test_an_unlock_that_the_network_loses_is_not_delivered_when_it_mends(monkeypatch):
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in DROP_LONG_PACKETS))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setsockopt(socket.SOL_SOCKET, ATTACH_FILTER, struct.pack("HL", 4, ctypes.addressof(program)))
        url = f"http://127.0.0.1:{server.getsockname()[1]}/on?{'x' * 900}{{seconds}}"
        output = HttpOutput(DoorSettings(kind="http", unlock_url=url))
        monkeypatch.setattr(output, "check", lambda deadline: None)  # the network fails just after it
        with pytest.raises(Unconfirmed):
            output.unlock(5, time.monotonic() + 1)
        with server.accept()[0] as connection:
            connection.setsockopt(socket.SOL_SOCKET, DETACH_FILTER, 0)
            with pytest.raises(ConnectionResetError):
                connection.recv(100)


def test_a_relay_that_takes_the_unlock_and_never_answers_is_locked(http, connect, monkeypatch):
    done = threading.Event()
    http.answer = lambda request: OK if request.path == "/off" or done.wait() else None
    door = connect(http.settings())
    door.check()
    monkeypatch.setattr(wired, "CONFIRM_SECONDS", 1)
    with pytest.raises(PersvError, match="no answer"):
        door.unlock(600)
    wait_until(lambda: paths(http) == ["/on", "/off"])
    done.set()


def test_a_lock_is_tried_until_it_works(http, connect, faults):
    http.answer = lambda request: (503, {}, b"") if paths(http) == ["/on", "/off"] else OK
    door = connect(http.settings())
    door.unlock(0.01)
    wait_until(lambda: paths(http) == ["/on", "/off", "/off"])
    [fault] = wait_until(lambda: faults)
    assert "may still be unlocked" in fault


def test_a_relay_that_is_off_is_named(http, connect):
    with pytest.raises(PersvError, match=r"not ready: cannot reach the relay at 127.0.0.1:\d+: connection refused"):
        connect(http.settings(unlock_url=f"http://127.0.0.1:{free_port()}/on")).check()


def test_the_certificate_is_verified(tmp_path, connect):
    certificate, key = make_certificate(tmp_path)
    with HttpRelay((certificate, key)) as relay:
        with pytest.raises(PersvError, match="certificate is not trusted"):
            connect(timed(relay)).unlock(7)
        connect(timed(relay, ca_file=certificate)).unlock(0.1)
    assert paths(relay) == ["/on?timer=1"]
