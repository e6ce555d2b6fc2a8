"""Text that people typed: small files, digit strings, and words that are safe to show in a terminal."""

import re
import unicodedata
from pathlib import Path

from persv.errors import PersvError

_DIGITS = re.compile(r"[0-9]+")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)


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
        in_excel = "" if path.suffix == ".yaml" else ', which Excel calls "CSV UTF-8"'
        raise PersvError(f"{path} is not UTF-8 text; save it again as UTF-8{in_excel}") from error


def parse_digits(text: str, what: str) -> str:
    """The digits of `text`, which may have spaces between them. `what` names it in the error."""
    digits = "".join(text.split())
    if not _DIGITS.fullmatch(digits):
        raise PersvError(f"{what} must be digits, such as 04719, not {text!r}")
    return digits


def printable(text: str) -> str:
    """`text` with its control characters spelled out, so that it cannot steer a terminal. Line breaks stay."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).replace("\n", "\\n")


def folded(text: str) -> str:
    """Without accents or letter case, for comparing what people type."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(char for char in letters if not unicodedata.combining(char))


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
