"""All that is done with the site's key: AES-256-GCM for voices, HMAC-SHA256 for seals, and scrypt for secrets."""

import hashlib
import hmac
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from persv.errors import PersvError

KEY_BYTES = 32
NONCE_BYTES = 12
FORMAT = b"\x01"  # leads every sealed value, so that a later release can tell its own from these
MAC_BYTES = 16
# No cost would save six digits from someone who has the key, and without the key no guess can be tested. So a code
# costs what a busy line can afford, and a password, which may be used elsewhere too, costs more.
CODE_COST, PASSWORD_COST = 2**11, 2**15
MAX_SCRYPT_BYTES = 2**26


class Vault:
    def __init__(self, key: bytes) -> None:
        self._cipher = AESGCM(key)
        self._mac_key = hmac.digest(key, b"persv mac key", "sha256")
        self.backup_key = hmac.digest(key, b"persv backup key", "sha256")
        self.key_check = self.mac("key check", "")  # tells this key from any other, and gives nothing of it away

    def mismatch(self) -> PersvError:
        return PersvError("the key is another site's; put back the site.key that belongs to this database")

    def seal(self, data: bytes, kind: str, person_id: str) -> bytes:
        """A value is bound to its kind and its owner, so one that is copied to another person's row does not open."""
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

    def opens(self, sealed: bytes, kind: str, person_id: str) -> bool:
        try:
            self.open(sealed, kind, person_id)
        except PersvError:
            return False
        return True

    def mac(self, purpose: str, text: str) -> str:
        return hmac.digest(self._mac_key, _label(purpose, text), "sha256")[:MAC_BYTES].hex()

    def hash(self, secret: str, salt: str, cost: int) -> str:
        keyed = self.mac("secret", secret).encode()
        return hashlib.scrypt(keyed, salt=salt.encode(), n=cost, r=8, p=1, maxmem=MAX_SCRYPT_BYTES, dklen=32).hex()


def _label(kind: str, text: str) -> bytes:
    return f"{kind}:{text}".encode(errors="surrogatepass")
