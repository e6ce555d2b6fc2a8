"""Asterisk's AudioSocket: over TCP, messages of a kind byte, a two-byte length and a payload."""

import asyncio
import os
import re
import socket
import struct
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from persv.errors import PersvError
from persv.settings.telephone import Address, Network, includes
from persv.telephone.exchange import Exchange
from persv.telephone.leg import LineDown
from persv.telephone.messages import BYTES_PER_SECOND, FRAME_BYTES, TurnedAway

HEADER = struct.Struct(">BH")
HANG_UP, UUID, KEY, AUDIO, ERROR = 0x00, 0x01, 0x03, 0x10, 0xFF
AUDIO_AT_OTHER_RATES = range(0x11, 0x19)
FRAME_HEADER = HEADER.pack(AUDIO, FRAME_BYTES)
SILENT_FRAME = FRAME_HEADER + bytes(FRAME_BYTES)

# The protocol has no field for the number dialled, so the dial plan writes it into the UUID.
DIALLED = re.compile(r"d1a1ed00[0-9a-f]{12}f*([0-9]+)")

GREETING_SECONDS = 3
MAX_UNGREETED = 300  # connections from one peer
BYTES_PER_READ = 4096
ALLOWANCE_PER_READ = 2 * len(SILENT_FRAME)  # twice real time: a peer that sends faster is made to wait
MAX_ALLOWANCE = 10 * BYTES_PER_SECOND
G711_FRAME_BYTES, G711_FRAMES = 160, 50


class Parser:
    """Takes the stream in pieces of any size. Whatever breaks the protocol ends the call."""

    def __init__(self) -> None:
        self.number: str | None = None  # None until the UUID has come
        self._unparsed = b""
        self._like_g711 = 0  # frames in a row

    def feed(self, piece: bytes) -> tuple[bytes, str]:
        """The audio and keys of the messages that are now whole."""
        stream, start = self._unparsed + piece, 0
        audio, keys = b"", ""
        while len(stream) - start >= HEADER.size:
            kind, length = HEADER.unpack_from(stream, start)
            self._check(kind, length)
            if (end := start + HEADER.size + length) > len(stream):
                break
            payload, start = stream[end - length : end], end
            if kind == AUDIO:
                self._check_coding(payload)
                audio += payload
            elif kind == KEY:
                keys += chr(payload[0])
            else:
                self.number = dialled[1] if (dialled := DIALLED.fullmatch(payload.hex())) else ""
        self._unparsed = stream[start:]
        return audio, keys

    def _check(self, kind: int, length: int) -> None:
        if self.number is None:
            if (kind, length) != (UUID, 16):
                raise LineDown("no UUID first")
        elif not ((kind == AUDIO and length % 2 == 0) or (kind == KEY and length == 1)):
            if kind in AUDIO_AT_OTHER_RATES:
                raise LineDown("audio is not at 8 kHz; use the codec slin")
            raise LineDown({HANG_UP: "hung up", ERROR: "error in the PBX"}.get(kind, "malformed message"))

    def _check_coding(self, frame: bytes) -> None:
        """Asterisk's channel driver labels G.711 as samples. Its frames are half as long, and lack the zero bytes."""
        self._like_g711 = self._like_g711 + 1 if len(frame) == G711_FRAME_BYTES and frame.count(0) < 2 else 0
        if self._like_g711 == G711_FRAMES:
            raise LineDown("audio is G.711; use the codec slin")


class AudioSocketWire:
    frames_ahead = 0
    connected = True

    def __init__(self, connection: socket.socket, parser: Parser) -> None:
        self._connection = connection
        self._parser = parser
        self._allowance = MAX_ALLOWANCE

    def answer(self) -> None:
        """The dial plan has answered already."""

    def read(self) -> tuple[bytes, str]:
        self._allowance = min(self._allowance + ALLOWANCE_PER_READ, MAX_ALLOWANCE)
        try:
            piece = self._connection.recv(min(self._allowance, BYTES_PER_READ))
        except BlockingIOError:
            return b"", ""
        except OSError:
            piece = b""
        if not piece:
            raise LineDown("hung up")
        self._allowance -= len(piece)
        return self._parser.feed(piece)

    def write(self, frames: bytes) -> None:
        """Silence is sent too, since Asterisk ends a call that is idle for two seconds."""
        starts = range(0, len(frames), FRAME_BYTES)
        messages = b"".join([FRAME_HEADER + frames[start : start + FRAME_BYTES] for start in starts]) or SILENT_FRAME
        try:
            self._connection.sendall(messages)
        except BlockingIOError:
            raise LineDown("the peer does not read") from None
        except OSError:
            raise LineDown("hung up") from None

    def hush(self) -> None:
        """Nothing is written ahead."""

    def close(self) -> None:
        with self._connection, suppress(OSError):
            self._connection.send(HEADER.pack(HANG_UP, 0))
            self._connection.recv(MAX_ALLOWANCE)  # closing on unread audio would reset the connection


@dataclass
class AudioSocketTrunk:
    address: Address
    peers: tuple[Network, ...]
    name: str = "audiosocket"

    async def open(self, exchange: Exchange) -> Address:
        family = socket.AF_INET6 if ":" in self.address.host else socket.AF_INET
        try:
            self._listener = socket.create_server(self.address, family=family, backlog=socket.SOMAXCONN)
        except OSError as error:
            raise PersvError(f"cannot listen on {self.address}: {os.strerror(error.errno or 0)}") from error
        self._listener.setblocking(False)
        self._exchange = exchange
        self._ungreeted: Counter[str] = Counter()
        exchange.start(self._accept())
        return Address(*self._listener.getsockname()[:2])

    async def close(self) -> None:
        """The listener goes with the process."""

    async def _accept(self) -> None:
        while True:
            try:
                connection, (peer, *_) = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:  # out of files, or reset while it waited
                await asyncio.sleep(0.1)
            else:
                self._exchange.start(self._greet(connection, peer))
                await asyncio.sleep(0)  # an accept that need not wait would let a flood hold up the tick

    async def _greet(self, connection: socket.socket, peer: str) -> None:
        self._ungreeted[peer] += 1
        try:
            if not includes(self.peers, peer):
                raise LineDown("not a named peer")
            if self._ungreeted[peer] > MAX_UNGREETED:
                raise LineDown("too many connections")
            parser = await _read_uuid(connection)
            self._exchange.ring(AudioSocketWire(connection, parser), peer, parser.number or "")
        except LineDown as reason:
            connection.close()
            self._exchange.report(TurnedAway(peer, str(reason)))
        finally:
            self._ungreeted -= Counter([peer])


async def _read_uuid(connection: socket.socket) -> Parser:
    parser, missing = Parser(), HEADER.size + 16
    try:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        async with asyncio.timeout(GREETING_SECONDS):
            while missing and (piece := await asyncio.get_running_loop().sock_recv(connection, missing)):
                parser.feed(piece)
                missing -= len(piece)
    except OSError:  # which a time-out is too
        pass
    if missing:
        raise LineDown("no UUID first")
    return parser
