"""Has Linux drop packets from strangers before a socket sees them, and so before any native code parses them."""

import ctypes
import os
import socket
import struct
from collections.abc import Sequence

from persv.settings.telephone import Network

# Classic BPF, from linux/filter.h. A jump is a count of instructions to skip.
SO_ATTACH_FILTER = 26
LOAD_WORD, LOAD_HALF, LOAD_BYTE, AND, JUMP_IF_EQUAL, RETURN = 0x20, 0x28, 0x30, 0x54, 0x15, 0x06
IP_HEADER = -0x100000 % 2**32  # offset 0 is the UDP or TCP header
SOURCE_OFFSETS = {4: 12, 6: 8}
Instruction = tuple[int, int, int, int]  # code, jump if true, jump if false, constant
KEEP: Instruction = (RETURN, 0, 0, 0xFFFFFFFF)
DROP: Instruction = (RETURN, 0, 0, 0)


def admit_only(descriptor: int, peers: Sequence[Network], source_port: int | None = None) -> None:
    program = [] if source_port is None else [(LOAD_HALF, 0, 0, 0), (JUMP_IF_EQUAL, 1, 0, source_port), DROP]
    for peer in peers:
        program += _keep_from(peer)
    program.append(DROP)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in program))
    with socket.socket(fileno=os.dup(descriptor)) as same:
        same.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, struct.pack("HP", len(program), ctypes.addressof(code)))


def _keep_from(peer: Network) -> list[Instruction]:
    comparisons = [(LOAD_BYTE, IP_HEADER, 0xF0, peer.version << 4)]
    words = zip(*(struct.iter_unpack(">I", each.packed) for each in (peer.netmask, peer.network_address)), strict=True)
    for index, ((mask,), (wanted,)) in enumerate(words):
        comparisons.append((LOAD_WORD, IP_HEADER + SOURCE_OFFSETS[peer.version] + 4 * index, mask, wanted))
    program = [KEEP]
    for load, offset, mask, wanted in reversed(comparisons):
        program = [(load, 0, 0, offset), (AND, 0, 0, mask), (JUMP_IF_EQUAL, 0, len(program), wanted), *program]
    return program
