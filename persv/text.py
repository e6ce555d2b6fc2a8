"""Text that people typed: small files, digit strings, and words that are safe to show in a terminal."""

import re
from pathlib import Path

from persv.errors import PersvError

_DIGITS = re.compile(r"[0-9]+")


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise PersvError(f"{path} is too large; the limit is {max_bytes // 1000:,} KB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise PersvError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PersvError(f"{path} is not UTF-8 text; save it again as UTF-8") from error


def parse_digits(text: str, what: str) -> str:
    """The digits of `text`, which may have spaces between them. `what` names it in the error."""
    digits = "".join(text.split())
    if not _DIGITS.fullmatch(digits):
        raise PersvError(f"{what} must be digits, such as 04719, not {text!r}")
    return digits


def printable(text: str) -> str:
    """`text` with its control characters spelled out, so that it cannot steer a terminal. Line breaks stay."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)
