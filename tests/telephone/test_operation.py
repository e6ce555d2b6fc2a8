import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from callers.caller import converse
from needs import need
from waiting import wait_until

LINES = ("sip", "audiosocket")
UNITS = Path(__file__).resolve().parents[2] / "systemd"


def test_told_to_stop_it_refuses_new_calls_and_lets_the_others_finish(telephony):
    telephony.open()
    alice = telephony.add("alice", "jackson")
    server = telephony.serve(*LINES)
    assert server.get("/health") == (200, '{"healthy": true, "faults": []}')
    assert server.get("/")[0] == 404
    call = telephony.caller(telephony.dial(server, "sip"), alice)
    converse(call, until=lambda: call.heard)
    assert server.metric("persv_calls_active") == 1

    for process in [psutil.Process(server.process.pid), *psutil.Process(server.process.pid).children()]:
        process.terminate()  # as systemd does
    server.wait_for("stopping")
    status, health = server.get("/health")
    assert (status, json.loads(health)["faults"]) == (503, ["shutting down"])
    late = [telephony.caller(telephony.dial(server, line)) for line in LINES]
    converse(call, *late)
    assert call.heard[-1] == "admitted"
    assert call.phone.ended_by_server
    assert [(each.heard, each.phone.ended_by_server) for each in late] == [([], True)] * 2
    assert server.wait() == 0


def test_it_outlives_a_crash_of_the_sip_stack_and_a_second_signal_hangs_up(telephony):
    telephony.open(dialogue={"wait_seconds": 30, "silences": 5})
    server = telephony.serve(*LINES)
    lost, other = (telephony.caller(telephony.dial(server, line)) for line in LINES)
    converse(lost, other, until=lambda: lost.heard)
    address = server.address("sip")
    os.kill(server.logged("listening", line="sip")[0]["pid"], signal.SIGKILL)
    server.wait_for("call ended", line="sip", ending="hung up")
    server.wait_for("listening", 2, line="sip")
    assert server.address("sip") == address
    again = telephony.caller(telephony.dial(server, "sip"))
    converse(again, other, until=lambda: again.heard)
    assert server.metric("persv_calls_total", line="sip", ending="hung up") == 1
    assert server.metric("persv_calls_active") == 2

    server.process.send_signal(signal.SIGINT)
    server.wait_for("stopping")
    server.process.send_signal(signal.SIGINT)
    converse(again, other)
    assert again.phone.ended_by_server
    assert other.phone.ended_by_server
    assert server.wait() == 0


def test_no_exchange_outlives_a_killed_server(telephony):
    telephony.open()
    server = telephony.serve(*LINES)
    children = psutil.Process(server.process.pid).children()
    server.process.kill()
    wait_until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ("", ["--audiosocket", "0.0.0.0:0"], "name who may connect in telephone.peers"),
        ("", ["--sip", "0.0.0.0:0"], "name who may connect in telephone.peers"),
        ("peers: [192.0.2.1]", ["--sip", "0.0.0.0:0"], "give this machine's address"),
        ("", ["--monitor", "0.0.0.0:0"], "telephone.monitor_peers"),
        ("", ["--sip", "5060"], "must be an IP address and a port"),
        ("audiosocket: none", [], "no line to answer"),
        ("numbers: {100: cellar}", [], "no door called cellar"),
        ("peers: [0.0.0.0/0]", [], "is everyone"),
        ("peers: [pbx.example]", [], "must be an IP address"),
        ("registrations: [{server: 192.0.2.1, user: 1, password: x}]", [], "add 192.0.2.1 to peers"),
        ("numbers: {900: main}", [], "is the enrolment_number"),
    ],
)
def test_unsafe_or_mistaken_settings_stop_it_before_it_listens(site, persv, monkeypatch, settings, options, message):
    monkeypatch.setattr("persv.telephone.server.Server.run", lambda _: pytest.fail("it started"))
    (site.folder / "config.yaml").write_text(f"telephone: {{{settings}}}")
    result = persv("serve", *options)
    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize("line", LINES)
def test_a_port_in_use_is_named(site, line):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        command = [sys.executable, "-m", "persv", "--site", site.folder, "serve", f"--{line}", address]
        result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (2, f"Error: cannot listen on {address}: Address already in use\n")


@pytest.mark.parametrize("unit", ["persv-serve.service", "persv-kiosk@.service"])
def test_systemd_accepts_the_units(unit, tmp_path):
    need(shutil.which("systemd-analyze"), "systemd-analyze (apt install systemd)")
    (tmp_path / unit).write_text((UNITS / unit).read_text().replace("/opt/persv/bin/persv", sys.executable))
    result = subprocess.run(["systemd-analyze", "verify", tmp_path / unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "persv" not in result.stderr
