"""Stands in for Asterisk's AudioSocket application."""

import socket
import uuid
from contextlib import suppress

from callers.handset import Handset


def message(kind, payload=b""):
    return bytes([kind]) + len(payload).to_bytes(2) + payload


def greeting(number=None):
    """As the dial plan in docs/telephone.md makes it."""
    call = uuid.UUID(f"d1a1ed00-0000-0000-0000-{('f' * 12 + number)[-12:]}") if number else uuid.uuid4()
    return message(0x01, call.bytes)


class AudioSocketPhone(Handset):
    def __init__(self, address, number=None, source="127.0.0.1", echo=None):
        super().__init__(echo)
        self.socket = socket.create_connection(address, source_address=(source, 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setblocking(False)
        self._stream = b""
        self._send(greeting(number))

    def poll(self, now):
        heard, closed = b"", False
        try:
            closed = not (piece := self.socket.recv(65536))
            self._stream += piece
        except OSError as error:
            closed = not isinstance(error, BlockingIOError)
        while len(self._stream) >= (end := 3 + int.from_bytes(self._stream[1:3])):
            if self._stream[0] == 0x00:
                self.ended_by_server = True
            else:
                assert self._stream[:3] == b"\x10\x01\x40", "Asterisk takes only audio, and plays it 20 ms at a time"
                heard += self._stream[3:end]
            self._stream = self._stream[end:]
        for frame in self._frames_due(now, heard):
            self._send(b"\x10\x01\x40" + frame)
        if closed or self.ended_by_server:
            self.hang_up()
        return heard

    def press(self, key):
        self._send(message(0x03, key.encode()))

    def hang_up(self):
        self.over = True
        self.socket.close()

    def _send(self, data):
        with suppress(OSError):
            self.socket.sendall(data)
