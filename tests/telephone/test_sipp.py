"""sipp, another SIP implementation, plays the PBX."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from callers.caller import converse
from callers.sip import udp_socket
from needs import need


def spare_port():
    with udp_socket("127.0.0.1") as spare:
        return spare.getsockname()[1]


@pytest.fixture
def sipp(tmp_path):
    need(shutil.which("sipp"), "sipp (apt install sip-tester)")
    started = []

    def start(port, *arguments):
        local = ["-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-p", port, "-cp", spare_port()]
        command = map(str, ["sipp", *local, "-m", 1, "-nostdin", "-trace_msg", "-message_file", "messages", *arguments])
        started.append(subprocess.Popen(list(command), cwd=tmp_path, stdout=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def register(telephony, sipp, password):
    port = spare_port()
    registrar = sipp(port, "-sf", Path(__file__).with_name("registrar.xml"))
    extension = {"server": f"127.0.0.1:{port}", "user": "200", "password": password}
    settings = {"registrations": [extension], "numbers": {"200": "yard"}}
    telephony.open(other_doors=[{"name": "yard"}], telephone=settings)
    server = telephony.serve("sip")
    registrar.wait(60)
    return server


def test_it_registers_with_a_digest_and_answers_calls_to_its_contact(telephony, sipp, tmp_path):
    server = register(telephony, sipp, "open sesame")
    server.wait_for("registered")
    assert server.get("/health")[0] == 200
    user, port = re.search(r"Contact: <sip:(.*?)@127.0.0.1:(\d+)", (tmp_path / "messages").read_text()).groups()
    assert int(port) == server.address("sip")[1]
    converse(telephony.caller(telephony.dial(server, "sip", user), leaves_after="welcome"))
    server.wait_for("call answered", door="yard")


def test_a_wrong_password_shows_in_the_log_and_the_health_check_but_is_not_quoted(telephony, sipp):
    server = register(telephony, sipp, "barley")
    assert "403" in server.wait_for("not registered")[0]["error"]
    status, health = server.get("/health")
    assert status == 503
    assert "is not registered" in health
    assert "barley" not in health + "".join(server.output)


def test_a_plain_call_over_tcp(telephony, sipp):
    telephony.open()
    server = telephony.serve("sip")
    call = sipp(
        spare_port(), "-sn", "uac", "-t", "t1", "-max_socket", 10, "-d", 1000, "{}:{}".format(*server.address("sip"))
    )
    assert call.wait(60) == 0
    server.wait_for("call ended", ending="hung up")
