"""Encryption of what is stored about a voice: AES-256-GCM under the site's key."""

import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from persv.errors import PersvError

KEY_BYTES = 32
NONCE_BYTES = 12
FORMAT = b"\x01"  # leads every sealed value, so that a later release can tell its own from these


class Vault:
    """A value is bound to its kind and its owner, so one that is copied to another person's row does not open."""

    def __init__(self, key: bytes) -> None:
        self._cipher = AESGCM(key)

    def seal(self, data: bytes, kind: str, person_id: str) -> bytes:
        nonce = secrets.token_bytes(NONCE_BYTES)
        return FORMAT + nonce + self._cipher.encrypt(nonce, data, _label(kind, person_id))

    def open(self, sealed: bytes, kind: str, person_id: str) -> bytes:
        body = sealed.removeprefix(FORMAT)
        try:
            return self._cipher.decrypt(body[:NONCE_BYTES], body[NONCE_BYTES:], _label(kind, person_id))
        except (InvalidTag, ValueError) as error:
            raise PersvError(
                f"cannot decrypt the {kind} of {person_id}: the key is another site's, or the database was altered"
            ) from error


def _label(kind: str, person_id: str) -> bytes:
    return f"{kind}:{person_id}".encode()
