"""The backup file: one line of plain text, then MessagePack values, encrypted as one stream.

The values are a manifest, then batches of rows, then pieces of the site's own files. Stored backups depend on this.
"""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag

from persv.errors import PersvError
from persv.keeping.rows import Batch, pack, unpacker
from persv.lab.progress import Track, silently
from persv.store import schema
from persv.store.vault import Vault

MAGIC = b"persv backup "
FORMAT = 1
PIECE_BYTES = 2**20
MAX_HEADER_BYTES = 200
_HEADER = re.compile(rb"(%s(\d+) (\w+)) ([0-9a-f]{8})\n" % MAGIC)  # its format, whose key, and a checksum of those


@dataclass(frozen=True)
class Manifest:
    revision: str  # of the tables
    made_at: datetime
    shared: bool  # whether it came from PostgreSQL
    counts: dict[str, int]  # of each table's rows
    head: str | None  # of the audit trail, sealed
    last_record: str  # as a Link
    elsewhere: dict[str, tuple[str, str]]  # by setting: a path outside the site, and its name among the pieces


class Piece(NamedTuple):
    name: str  # of a file, within the site's folder
    content: bytes


def write_archive(file: IO[bytes], vault: Vault, manifest: Manifest, parts: Iterable[Batch | Piece]) -> None:
    line = b"%s%d %s" % (MAGIC, FORMAT, vault.key_check.encode())
    header = b"%s %08x\n" % (line, zlib.crc32(line))
    cipher = Cobblestone256Encryptor(vault.backup_key, header)
    file.write(header)
    for value in chain([asdict(manifest)], map(_as_value, parts)):
        file.write(cipher.update(pack(value)))
    file.write(cipher.finalize())


class Archive:
    """Whatever it gives is as it was written. That none is missing is known only at the end."""

    def __init__(self, file: IO[bytes], path: Path, vault: Vault) -> None:
        self._file, self._path, self._vault = file, path, vault
        file.seek(0)
        self._header = file.readline(MAX_HEADER_BYTES)
        self._check_header()
        first = next(self._values(silently, ""))
        if first["revision"] != schema.REVISION:
            raise self._newer()
        self.manifest = Manifest(**first)

    def parts(self, track: Track = silently, title: str = "") -> Iterator[Batch | Piece]:
        values = self._values(track, title)
        next(values)
        for kind, name, content in values:
            if kind == "file":
                yield Piece(name, content)
            else:
                columns, *rows = content
                yield Batch(schema.metadata.tables[name], [dict(zip(columns, row, strict=True)) for row in rows])

    def verify(self, track: Track) -> None:
        counts = dict.fromkeys(self.manifest.counts, 0)
        for part in self.parts(track, "Checking the backup"):
            if isinstance(part, Batch):
                counts[part.table.name] += len(part.rows)
        if counts != self.manifest.counts:
            raise self._damaged()

    def _values(self, track: Track, title: str) -> Iterator[Any]:
        cipher, values = Cobblestone256Decryptor(self._vault.backup_key, self._header), unpacker(max_buffer_size=0)
        descriptor = self._file.fileno()
        try:
            for offset in track(range(len(self._header), os.fstat(descriptor).st_size, PIECE_BYTES), title):
                values.feed(cipher.update(os.pread(descriptor, PIECE_BYTES, offset)))
                yield from values
            values.feed(cipher.finalize())
            yield from values
        except InvalidTag:
            raise self._damaged() from None
        except OSError as error:
            raise PersvError(f"cannot read {self._path}: {error.strerror}") from error

    def _check_header(self) -> None:
        if not self._header.startswith(MAGIC):
            raise PersvError(f"{self._path} is {'not a persv backup' if self._header else 'empty'}")
        found = _HEADER.fullmatch(self._header)
        if not found or zlib.crc32(found[1]) != int(found[4], 16):
            raise self._damaged()
        if int(found[2]) != FORMAT:
            raise self._newer()
        if found[3].decode() != self._vault.key_check:
            raise PersvError(f"{self._path} is the backup of another site; give that site's key with --key FILE")

    def _damaged(self) -> PersvError:
        return PersvError(f"{self._path} is damaged or cut off; use another copy or an earlier backup")

    def _newer(self) -> PersvError:
        return PersvError(f"{self._path} was made by a newer persv; upgrade persv to restore it")


def _as_value(part: Batch | Piece) -> list[object]:
    if isinstance(part, Piece):
        return ["file", *part]
    return ["rows", part.table.name, [list(part.rows[0]), *(list(row.values()) for row in part.rows)]]
