"""Tables with a header, read as people and spreadsheets save them."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from unicodedata import normalize

from persv.errors import PersvError
from persv.formats.text import folded, parse_digits, read_text

MAX_BYTES = 50_000_000
MAX_LINES_ABOVE_HEADER = 20
DELIMITERS = "\t,;"

# Where a spreadsheet could see a formula begin. One that expects another delimiter starts a cell after that, too.
_CELL_START, _FORMULA = r"(?:^|(?<=[;\t\r\n]))", r"(?=['\s\"]*[-=+@])"
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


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
        name = self[column].replace("\\", "/")
        if name.isascii():
            return self.table.parent / name
        # A Mac stores a letter and its accent apart, in the name of a file or in a table.
        paths = [self.table.parent / each for each in (name, normalize("NFC", name), normalize("NFD", name))]
        return next(filter(os.path.exists, paths), paths[0])

    def digits(self, column: str) -> str:
        return parse_digits(self[column], f"{self.where}: {column}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Adds the table's line to an error."""
        try:
            yield
        except PersvError as error:
            raise PersvError(f"{self.where}: {error}") from error


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]  # with cells for those of the wanted columns that the table has
    other_columns: list[str]
    problems: dict[int, str]  # of the lines that could not be made into rows


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows that are not empty, with the named columns as stripped text. An absent optional column reads as ""."""
    sheet = read_sheet(path, required, {column: column for column in (*required, *optional)})
    for line, problem in sheet.problems.items():
        raise PersvError(f"{path.name} line {line} {problem}")
    for row in sheet.rows:
        row.cells.update({column: "" for column in optional if column not in row.cells})
    return sheet.rows


def read_sheet(path: Path, required: Sequence[str], spellings: Mapping[str, str], max_rows: int | None = None) -> Sheet:
    """`spellings` gives the wanted column for each heading, as `heading` leaves it."""
    stream = io.StringIO(read_text(path, MAX_BYTES), newline="")
    header_line, delimiter, header = _find_header(path, stream, required, spellings)
    places: dict[str, int] = {}
    for place, title in enumerate(header):
        if (column := spellings.get(heading(title))) and places.setdefault(column, place) != place:
            both = f"{header[places[column]]!r} and {title!r}"
            raise PersvError(f"{path.name} line {header_line}: there are two columns called {column}: {both}")
    sheet = Sheet([], [title for title in header if title and heading(title) not in spellings], {})
    reader = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        for record in reader:
            line = header_line + reader.line_num
            if "".join(record[len(header) :]).strip():
                sheet.problems[line] = f"has {len(record)} cells, but the header has {len(header)}"
            elif "".join(record).strip():
                cells = {name: record[place].strip() if place < len(record) else "" for name, place in places.items()}
                sheet.rows.append(Row(path, line, cells))
            if max_rows and len(sheet.rows) + len(sheet.problems) > max_rows:
                raise PersvError(f"{path} has too many rows; the limit is {max_rows:,}")
    except csv.Error as error:
        raise PersvError(f"{path.name} line {header_line + reader.line_num}: {error}; check its quotes") from error
    return sheet


def heading(title: str) -> str:
    """The same for "Staff no.", "staff_no" and "STAFF NO"."""
    return re.sub(r"[\W_]", "", folded(title))


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a tab-separated table. None becomes an empty cell."""
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(columns)
            writer.writerows(rows)
    except OSError as error:
        raise PersvError(f"cannot write {path}: {error.strerror}") from error


def write_spreadsheet(file: IO[str], columns: Sequence[str], rows: Iterable[Iterable[object]]) -> int:
    """CSV in which no text can run as a formula. Gives the number of rows."""
    file.write("\N{BYTE ORDER MARK}")  # or Excel takes UTF-8 for something else
    writer, count = csv.writer(file), 0
    writer.writerow(columns)
    for row in rows:
        writer.writerow([_guarded(cell) if isinstance(cell, str) else cell for cell in row])
        count += 1
    return count


def _guarded(cell: str) -> str:
    plain = cell[:1].isalnum() and ";" not in cell and cell.isprintable()  # most are, and this is quicker
    return cell if plain else _UNGUARDED.sub("'", cell)


def unguarded(cell: str) -> str:
    """The text that `write_spreadsheet` was given."""
    return _GUARDED.sub("", cell) if "'" in cell else cell


def _find_header(
    path: Path, stream: io.StringIO, required: Sequence[str], spellings: Mapping[str, str]
) -> tuple[int, str, list[str]]:
    """Read up to the first line that names every required column: its number, its delimiter and its titles."""
    missing = list(required)
    for number in range(1, MAX_LINES_ABOVE_HEADER + 2):
        line = stream.readline(csv.field_size_limit())
        readings = []
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            found = {spellings.get(heading(cell)) for cell in cells} - {None}
            missing = min(missing, [column for column in required if column not in found], key=len)
            if found.issuperset(required):
                readings.append((len(found), len(cells), delimiter, [cell.strip() for cell in cells]))
        if readings:
            return number, *max(readings)[2:]
    raise PersvError(
        f"{path} has no column called {' or '.join(missing)}; it needs a header with {', '.join(required)}, "
        "separated by tabs, commas or semicolons"
    )
