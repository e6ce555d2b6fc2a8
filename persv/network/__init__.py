"""What doors and events share in talking to a peer: deadlines, TLS, and sockets that send nothing late."""

import socket
import ssl
import struct
import time
from pathlib import Path

from persv.errors import PersvError

# Closing resets the connection. Otherwise the kernel would go on resending, and deliver when the network came back.
DROP_UNSENT = (socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
SEND_UNSENT = (socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 0, 0))


class Unconfirmed(PersvError):
    """A command may have been carried out, although no word of that came."""


def seconds_until(deadline: float) -> float:
    """Above zero even when it has passed, as a socket's time-out must be. Deadlines are in `time.monotonic()`."""
    return max(deadline - time.monotonic(), 0.001)


def verifying_tls(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise PersvError(f"cannot read a PEM certificate from ca_file, {ca_file}: {error.strerror}") from error


def why_unreachable(error: BaseException) -> str:
    """The cause and its fix. It never quotes a library's own error, which may hold an address with a secret in it."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, OSError):
        cause = cause.__cause__ or cause.__context__
    match cause:
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({cause.verify_message}); check ca_file, the name and the clock"
        case ssl.SSLError():
            return "TLS failed; check that it speaks TLS on that port"
        case socket.gaierror():
            return "that name is not known; check its spelling, or give an IP address"
        case OSError(strerror=str(reason)):
            return f"{reason.lower()}; check the address, and that it is running"
    return "no answer; check its power and the network"
