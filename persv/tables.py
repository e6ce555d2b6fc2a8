"""Tables with a header, read as people and spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from persv.errors import PersvError
from persv.text import parse_digits, read_text

MAX_BYTES = 50_000_000
MAX_LINES_ABOVE_HEADER = 20
DELIMITERS = "\t,;"


@dataclass(frozen=True, slots=True)
class Row:
    table: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    @property
    def where(self) -> str:
        return f"{self.table.name} line {self.line}"

    def path(self, column: str) -> Path:
        """The file that a cell names, relative to the table. Windows separators are understood."""
        if not self[column] or "\0" in self[column]:
            raise PersvError(f"{self.where}: {column} must name a file, not {self[column]!r}")
        return self.table.parent / self[column].replace("\\", "/")

    def digits(self, column: str) -> str:
        return parse_digits(self[column], f"{self.where}: {column}")


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows that are not empty, with the named columns as stripped text. An absent optional column reads as ""."""
    stream = io.StringIO(read_text(path, MAX_BYTES), newline="")
    header_line, delimiter, header = _find_header(path, stream, required)
    wanted = [*required, *optional]
    for column in wanted:
        if header.count(column) > 1:
            raise PersvError(f"{path.name} line {header_line}: there are two columns called {column}")
    places = {column: header.index(column) for column in wanted if column in header}
    blank = dict.fromkeys(wanted, "")
    reader = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=True)
    rows = []
    try:
        for record in reader:
            if not "".join(record).strip():
                continue
            cells = blank | {column: record[place].strip() for column, place in places.items() if place < len(record)}
            rows.append(Row(path, header_line + reader.line_num, cells))
            if "".join(record[len(header) :]).strip():
                raise PersvError(f"{rows[-1].where} has {len(record)} cells, but the header has {len(header)}")
    except csv.Error as error:
        raise PersvError(f"{path.name} line {header_line + reader.line_num}: {error}; check its quotes") from error
    return rows


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a tab-separated table. None becomes an empty cell."""
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(columns)
            writer.writerows(rows)
    except OSError as error:
        raise PersvError(f"cannot write {path}: {error.strerror}") from error


def _find_header(path: Path, stream: io.StringIO, required: Sequence[str]) -> tuple[int, str, list[str]]:
    """Read up to the first line that names every required column: its number, its delimiter and its names."""
    missing = list(required)
    for number in range(1, MAX_LINES_ABOVE_HEADER + 2):
        line = stream.readline(csv.field_size_limit())
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            missing = min(missing, [column for column in required if column not in names], key=len)
            if not missing:
                return number, delimiter, names
    raise PersvError(
        f"{path} has no column called {' or '.join(missing)}; it needs a header with {', '.join(required)}, "
        "separated by tabs, commas or semicolons"
    )
