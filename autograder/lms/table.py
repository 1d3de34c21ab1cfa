"""An LMS's CSV file, also after a spreadsheet has saved it, and the form in which the LMS takes it back."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice

from autograder.errors import UsageError
from autograder.policy.scaling import rescale
from autograder.results import Result

MAX_MB = 50
_LINES_ABOVE_HEADER = 20
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[.,]\d{3})+(?=[.,]))(?:([.,])(\d+))?", re.ASCII)


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: list[Row]

    def column(self, *titles: str) -> int | None:
        """Where one of these titles stands. It gets its exact spelling back, which the LMS insists on."""
        spelling = {folded(title): title for title in titles}
        found = [index for index, title in enumerate(self.header) if folded(title) in spelling]
        if len(found) > 1:
            raise self.error(f'the column "{self.header[found[0]]}" is there twice. Delete the copy')
        if not found:
            return None
        self.header[found[0]] = spelling[folded(self.header[found[0]])]
        return found[0]

    def required(self, title: str) -> int:
        if (index := self.column(title)) is None:
            raise self.error(f'the column "{title}" is missing. Download the file again')
        return index

    def error(self, problem: str, row: Row | None = None) -> UsageError:
        return UsageError(f"{self.name}{f', line {row.line}' if row else ''}: {problem}.")

    def by_id(self, rows: Iterable[Row], column: int, pattern: str = r"(\d+)") -> dict[str, Row]:
        found: dict[str, Row] = {}
        for row in rows:
            cell = row.cells[column] = row.cells[column].strip()
            if not (match := re.fullmatch(pattern, cell, re.ASCII)):
                raise self.error(
                    f'{cell!r} is not a valid "{self.header[column]}". Delete the row if you added it; if a'
                    " spreadsheet has changed it, download the file again",
                    row,
                )
            if (first := found.setdefault(match[1], row)) is not row:
                raise self.error(f"{cell!r} is also in line {first.line}. Delete one of the two rows", row)
        return found

    def maximum(self, row: Row, column: int, mark: str = "") -> Decimal:
        value = read_number(row.cells[column], mark)
        if not value:
            raise self.error(
                f"the maximum is {row.cells[column]!r}, and grades need a number above 0 such as 100.00."
                " Set the assignment's points in the LMS and download the file again",
                row,
            )
        return value

    def to_csv(self) -> bytes:
        """Without a byte order mark, which Canvas and ILIAS's plugin would read as part of the first title."""
        return write_csv([self.header, *(row.cells for row in self.rows)], "utf-8")


def read_table(name: str, content: bytes, is_header: Callable[[set[str]], bool], expected: str) -> Table:
    """`is_header` gets a line's `folded` cells. Empty rows and columns, and lines above it, are dropped."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f'{name} is a workbook or a zip. Give {expected}, or save it as "CSV UTF-8".')
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f'{name} is not UTF-8 text. Save it as "CSV UTF-8", or download it again.') from None
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text, newline="").readlines()
    for start, line in enumerate(islice(lines, _LINES_ABOVE_HEADER)):
        for separator in ",;\t":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if is_header(set(map(folded, cells))):
                return _tidied(name, _rows(name, lines, start, separator))
    first = next((line.strip() for line in lines if line.strip()), "")
    if re.match(r'"[^"]*[,;][^"]*[,;]', first):
        raise UsageError(f"{name}: a spreadsheet has put each row into one cell. Download the file again.")
    raise UsageError(
        f"{name} is not {expected}. " + (f"It starts with {first[:80]!r}." if first else "It is empty.")
    )


def _rows(name: str, lines: list[str], start: int, separator: str) -> list[Row]:
    is_padded = f"{separator} " in lines[start] and not re.search(rf"{separator}\S", lines[start].strip())
    reader = csv.reader(lines[start:], delimiter=separator, strict=True, skipinitialspace=is_padded)
    rows, line = [], start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(Row(line, cells))
            line = start + reader.line_num + 1
    except csv.Error:
        raise UsageError(f"{name}, line {line}: a quotation mark is out of place or never closed.") from None
    return rows


def _tidied(name: str, rows: list[Row]) -> Table:
    header = rows[0].cells
    titled = [index for index, title in enumerate(header) if title.strip()]
    table = Table(name, [header[index].strip() for index in titled], [])
    for row in rows[1:]:
        cells = row.cells + [""] * (len(header) - len(row.cells))
        kept = [cells[index] for index in titled]
        if sum(bool(cell.strip()) for cell in cells) > sum(bool(cell.strip()) for cell in kept):
            raise table.error(
                "there is a cell without a column title. Delete it, or download the file again", row
            )
        table.rows.append(Row(row.line, kept))
    return table


def write_csv(rows: Iterable[Sequence[str]], encoding: str = "utf-8-sig") -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(encoding)


def read_number(cell: str, mark: str = "") -> Decimal | None:
    """1.000 and 1,000 have two readings, and give None unless their `mark` is the expected one."""
    match = _NUMBER.fullmatch(cell.strip())
    if match and len(match[3] or "") == 3 and match[2] != mark:
        return None
    return Decimal(f"{re.sub('[.,]', '', match[1])}.{match[3] or 0}") if match else None


def decimal_mark(cells: Iterable[str], default: str) -> str:
    """That of the first number with one."""
    matches = (_NUMBER.fullmatch(cell.strip()) for cell in cells)
    return next((match[2] for match in matches if match and match[2]), default)


def scaled(result: Result, maximum: Decimal, mark: str) -> str:
    # An LMS skips a grade above its maximum, where rounding could take it.
    grade = min(rescale(result, maximum).quantize(Decimal("0.01"), ROUND_HALF_UP), maximum + Decimal("0.00"))
    return f"{grade:f}".replace(".", mark)
