"""Just enough of a SIP telephone to make hundreds of calls from one thread, over a network as bad as is wanted."""

import io
import re
import secrets
import socket
import struct
from collections import deque
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
import soundfile

from callers.handset import SILENCE, Handset

PAYLOAD_TYPES = {"ULAW": 0, "ALAW": 8}
EVENT_TYPE = 101
KEY_FRAMES = 4  # and then three packets that end it


@dataclass
class Network:
    """From the caller to the server. Jitter of more than 20 ms puts packets out of order."""

    loss: float = 0
    jitter: float = 0
    seed: int = 0


@cache
def g711(law):
    """Tables from libsndfile: a code for each 16-bit sample, and a sample for each code."""
    raw = {"format": "RAW", "subtype": law, "samplerate": 8000}
    coded = io.BytesIO()
    soundfile.write(coded, np.arange(65536).astype(np.int16), **raw)
    samples, _ = soundfile.read(io.BytesIO(bytes(range(256))), dtype="int16", channels=1, **raw)
    return np.frombuffer(coded.getvalue(), np.uint8), samples


def udp_socket(host):
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    made.bind((host, 0))
    made.setblocking(False)
    return made


def datagrams(receiver):
    try:
        while True:
            yield receiver.recv(4096)
    except OSError:
        return


def header(text, name):
    return re.search(rf"^{name}: *(.*?)\r$", text, re.MULTILINE)[1]


def reply(request, status, more=""):
    copied = re.findall(r"^(?:Via|From|To|Call-ID|CSeq):.*\n", request, re.MULTILINE)
    return f"SIP/2.0 {status}\r\n{''.join(copied)}{more}Content-Length: 0\r\n\r\n".encode()


class SipPhone(Handset):
    """`keys_by` is "rtp" for RFC 4733, or "info". With `suppress_silence` it sends no packets while it is quiet."""

    def __init__(
        self,
        address,
        number="100",
        source="127.0.0.1",
        law="ULAW",
        keys_by="rtp",
        network=None,
        echo=None,
        suppress_silence=False,
        caller_id="caller",
    ):
        super().__init__(echo)
        self.status = None  # of the final response to the INVITE
        self.media_address = None
        self._address, self._law, self._keys_by, self._suppress_silence = address, law, keys_by, suppress_silence
        self._network = network or Network()
        self._random = Random(self._network.seed)
        self._sip, self.media = udp_socket(source), udp_socket(source)
        self._here = "{}:{}".format(*self._sip.getsockname())
        self._uri = "sip:{}@{}:{}".format(number, *address)
        self._to, self._from = f"<{self._uri}>", f"<sip:{caller_id}@{self._here}>;tag={secrets.token_hex(4)}"
        self._call_id, self._requests = secrets.token_hex(8), 0
        self._sequence, self._timestamp, self._source_id = 1000, 8000, secrets.randbits(32)
        self._key_packets, self._in_flight = deque(), []
        self._branch = self._request("INVITE", "application/sdp", self._offer())

    def poll(self, now):
        for datagram in datagrams(self._sip):
            if self._call_id.encode() in datagram:  # or it is for an earlier call on this port
                self._on_sip(datagram.decode())
        if self.over or not self.media_address:
            return b""
        kind, (encode, decode) = PAYLOAD_TYPES[self._law], g711(self._law)
        codes = b"".join([packet[12:] for packet in datagrams(self.media) if packet[1] & 127 == kind])
        heard = decode.take(np.frombuffer(codes, np.uint8)).tobytes()
        for frame in self._frames_due(now, heard):
            if self._key_packets:
                self._send_rtp(now, *self._key_packets.popleft())
            elif frame != SILENCE or not self._suppress_silence:
                payload = encode.take(np.frombuffer(frame, "<u2")).tobytes()
                self._send_rtp(now, kind, self._timestamp, payload)
            self._timestamp += 160
        self._in_flight.sort()
        while self._in_flight and self._in_flight[0][0] <= now:
            self.media.sendto(self._in_flight.pop(0)[1], self.media_address)
        return heard

    def press(self, key):
        if self._keys_by == "info":
            self._request("INFO", "application/dtmf-relay", f"Signal={key}\r\nDuration=100\r\n")
            return
        for index in range(KEY_FRAMES + 3):
            marker, end = 128 * (index == 0), 128 * (index >= KEY_FRAMES)
            payload = struct.pack(">BBH", "0123456789*#".index(key), end | 10, 160 * min(index + 1, KEY_FRAMES))
            self._key_packets.append((marker | EVENT_TYPE, self._timestamp, payload))

    def hang_up(self):
        if self.media_address and not self.ended_by_server and not self.over:
            self._request("BYE")
        self.over = True
        self._sip.close()
        self.media.close()

    def _offer(self):
        host, port = self.media.getsockname()
        lines = ["v=0", f"o=- 1 1 IN IP4 {host}", "s=-", f"c=IN IP4 {host}", "t=0 0"]
        lines += [f"m=audio {port} RTP/AVP {PAYLOAD_TYPES[self._law]} {EVENT_TYPE}", f"a=rtcp:{port}"]
        lines += [f"a=rtpmap:{EVENT_TYPE} telephone-event/8000", f"a=fmtp:{EVENT_TYPE} 0-15", "a=ptime:20", ""]
        return "\r\n".join(lines)

    def _request(self, method, content_type=None, body="", branch=None):
        self._requests += method != "ACK"
        branch = branch or secrets.token_hex(6)
        lines = [f"{method} {self._uri} SIP/2.0", f"Via: SIP/2.0/UDP {self._here};branch=z9hG4bK{branch}"]
        lines += [f"From: {self._from}", f"To: {self._to}", f"Call-ID: {self._call_id}", "Max-Forwards: 70"]
        lines += [f"CSeq: {1 if method == 'ACK' else self._requests} {method}", f"Contact: <sip:{self._here}>"]
        lines += [f"Content-Type: {content_type}"] if body else []
        self._sip.sendto("\r\n".join([*lines, f"Content-Length: {len(body)}", "", body]).encode(), self._address)
        return branch

    def _on_sip(self, text):
        if text.startswith("BYE"):
            self._sip.sendto(reply(text, "200 OK"), self._address)
            self.ended_by_server = True
            self.hang_up()
            return
        assert text.startswith("SIP/2.0"), f"a request that a simple device would not expect: {text}"
        if header(text, "CSeq").endswith("INVITE") and (status := int(text.split()[1])) >= 200:
            self.status, self._to = status, header(text, "To")
            self._request("ACK", branch=None if status == 200 else self._branch)
            if status == 200:
                self.media_address = (re.search(r"c=IN IP4 (\S+)", text)[1], int(re.search(r"m=audio (\d+)", text)[1]))
            else:
                self.ended_by_server = True
                self.hang_up()

    def _send_rtp(self, now, kind, timestamp, payload):
        self._sequence += 1
        if self._random.random() >= self._network.loss:
            packet = struct.pack(">BBHII", 0x80, kind, self._sequence % 65536, timestamp, self._source_id) + payload
            self._in_flight.append((now + self._random.uniform(0, self._network.jitter), packet))
