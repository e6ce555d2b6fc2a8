"""What baresip knows of a call but its Python binding does not pass on: where it came from, and its media sockets.

These are public functions of the C library inside the binding, whose version is pinned.
"""

import ctypes
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from baresip import _native

from persv.settings.telephone import Network
from persv.telephone.firewall import admit_only
from persv.telephone.leg import LineDown

INACTIVE, SEND_AND_RECEIVE = 0, 3  # enum sdp_dir
SA_BYTES = 256  # more than a struct sa

_library = ctypes.CDLL(_native.__file__)


def caller(call_id: str) -> tuple[str, str]:
    """The address that the INVITE really came from, and the number dialled."""
    with _locked(call_id) as call:
        source, host = ctypes.create_string_buffer(SA_BYTES), ctypes.create_string_buffer(SA_BYTES)
        if _library.call_msg_src(call, source) or _library.sa_ntop(source, host, SA_BYTES):
            raise LineDown("no source address")
        dialled = ctypes.string_at(_follow(call, "call_localuri")).decode(errors="replace")
    user, at, _ = dialled.partition(":")[2].partition("@")
    return host.value.decode(), unquote(user.partition(";")[0]) if at else ""


def admit_media(call_id: str, peers: Sequence[Network]) -> None:
    """baresip takes RTP from anywhere. Take it only from `peers`, and from the port that their SDP names."""
    with _locked(call_id) as call:
        audio, video = _follow(call, "call_audio", "audio_strm"), _follow(call, "call_video", "video_strm")
        port = _library.sdp_media_rport(_follow(audio, "stream_sdpmedia")) & 0xFFFF
        for descriptor in _descriptors(audio, "rtp_sock"):
            admit_only(descriptor, peers, port)
        for descriptor in _descriptors(audio, "rtcp_sock"):
            admit_only(descriptor, peers)
        for descriptor in (*_descriptors(video, "rtp_sock"), *_descriptors(video, "rtcp_sock")):
            admit_only(descriptor, [])
        # Or it follows its answer with a re-INVITE to turn on video, which simple devices take for an error.
        _library.call_set_media_estdir(call, SEND_AND_RECEIVE, INACTIVE)


@contextmanager
def _locked(call_id: str) -> Iterator[ctypes.c_void_p]:
    """The call, with the SIP thread held still. It may have to be waited for."""
    _library.re_thread_enter()
    try:
        if not (call := _follow(ctypes.c_char_p(call_id.encode()), "uag_call_find")):
            raise LineDown("hung up")
        yield call
    finally:
        _library.re_thread_leave()


def _follow(pointer: Any, *getters: str) -> ctypes.c_void_p:
    for name in getters:
        getter = _library[name]
        getter.restype = ctypes.c_void_p
        pointer = ctypes.c_void_p(getter(pointer) if pointer else None)
    return pointer


def _descriptors(stream: ctypes.c_void_p, getter: str) -> set[int]:
    udp = _follow(stream, "stream_rtp_sock", getter)
    return {_library.udp_sock_fd(udp, int(family)) for family in (socket.AF_INET, socket.AF_INET6) if udp} - {-1}
