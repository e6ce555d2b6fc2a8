import socket
import struct
from contextlib import closing, suppress
from random import Random

from callers.asterisk import greeting, message
from callers.caller import converse
from callers.sip import udp_socket

LINES = ("sip", "audiosocket")
STRANGER = "127.0.0.9"


def test_broken_peers_harm_no_other_call(telephony):
    telephony.open(lockout={"failures": 100}, access={"refuse_heard_audio": False})
    alice = telephony.add("alice", "jackson")
    server = telephony.serve(*LINES)
    good = [telephony.caller(telephony.dial(server, line), alice) for line in LINES]
    random = Random(0)
    streams = [
        b"",
        b"GET / HTTP/1.1\r\n\r\n",
        greeting()[:7],
        greeting(),
        greeting() + b"\x10\xff\xfe",
        greeting() + random.randbytes(999),
        greeting() + message(0x10, b"\xff" * 160) * 60,
        greeting() + message(0x03, b"5") * 999,
    ]
    broken = [socket.create_connection(server.address()) for _ in streams]
    for connection, stream in zip(broken, streams, strict=True):
        connection.sendall(stream)
    flooder = socket.create_connection(server.address())
    flooder.sendall(greeting())
    flooder.setblocking(False)
    mangled = udp_socket("127.0.0.1")
    invite = b"INVITE sip:1@127.0.0.1 SIP/2.0\r\nVia: SIP/2.0/UDP 127.0.0.1:%d\r\n" % mangled.getsockname()[1]
    invite += b"CSeq: 1 INVITE\r\nContent-Length: 99999\r\n\r\nv="

    def misbehave():
        with suppress(OSError):
            flooder.send(message(0x10) * 3000)
        mangled.sendto(invite[: random.randrange(len(invite))] + random.randbytes(9), server.address("sip"))

    converse(*good, until=misbehave)
    assert [call.heard[-1] for call in good] == ["admitted"] * 2
    for connection in (*broken, flooder, mangled):
        connection.close()
    reasons = {each["reason"] for each in server.wait_for("call ended", 8)}
    assert {"malformed message", "audio is G.711; use the codec slin", "too many keys"} <= reasons
    assert server.metric("persv_calls_refused_total", reason="no UUID first") == 3
    assert not server.logged("line lost")
    assert all(line.startswith("{") for line in server.output), server.output


def test_only_named_peers_get_through_and_only_the_callers_own_rtp(telephony):
    telephony.open(dialogue={"wait_seconds": 2})
    server = telephony.serve(*LINES)
    strangers = [telephony.caller(telephony.dial(server, line, source=STRANGER)) for line in LINES]
    silent = telephony.caller(telephony.dial(server, "sip"), leaves_after="not-heard")
    other_port, other_host = udp_socket("127.0.0.1"), socket.socket(type=socket.SOCK_DGRAM)
    other_host.bind((STRANGER, silent.phone.media.getsockname()[1]))
    sent = 0

    def press_keys_from_elsewhere():
        nonlocal sent
        if silent.phone.media_address:
            sent += 1
            packet = struct.pack(
                ">BBHIIBBH", 0x80, 101, sent, 160 * sent, 7, sent // 10 % 10, 128 * (sent % 10 > 5), 160
            )
            for sender in (other_port, other_host):
                sender.sendto(packet, silent.phone.media_address)
        return silent.phone.over

    with closing(other_port), closing(other_host):
        converse(*strangers, silent, until=press_keys_from_elsewhere)
    assert silent.heard == ["welcome", "say-name-and-digits", "not-heard"]
    assert [call.heard for call in strangers] == [[], []]
    assert strangers[0].phone.status is None
    assert server.logged("call refused", peer=STRANGER, reason="not a named peer")
    assert len(server.logged("call answered")) == 1


def test_calls_are_limited_in_number_and_length(telephony):
    telephony.open(telephone={"max_calls": 2, "call_seconds": 4})
    server = telephony.serve(*LINES)
    first = [telephony.caller(telephony.dial(server, line)) for line in LINES]
    server.wait_for("call answered", 2)
    extra = [telephony.caller(telephony.dial(server, line)) for line in LINES]
    converse(*first, *extra)
    assert [(call.heard, call.phone.ended_by_server) for call in extra] == [([], True)] * 2
    assert extra[0].phone.status == 486
    assert all(call.phone.ended_by_server for call in first)
    server.wait_for("call ended", 2, reason="too long")
    later = telephony.caller(telephony.dial(server, "sip"), leaves_after="welcome")
    converse(later)
    assert later.heard == ["welcome"]
