"""The cells of a CSV, TSV or xlsx file, as text."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from checker.i18n import tr

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
# A tie goes to the earlier one: a comma is the likeliest to be part of a cell.
DELIMITERS = "\t;,|"
OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"

FilePath = str | PathLike[str]


class StoredNumber(str):
    """The text of a cell that xlsx stores as a number, so its "." is surely a decimal point."""


class Sheet(NamedTuple):
    rows: list[list[str]]
    delimiter: str | None  # None for xlsx


def read_rows(path: FilePath, sheet: str | int | None = None) -> list[list[str]]:
    """Every row of a CSV, TSV or xlsx file, as text, with nothing trimmed or converted.

    Rows may differ in length, and an empty one is kept, so `rows[i]` is a spreadsheet's row i + 1.
    A merged xlsx cell is repeated over its range. `sheet` is a name or a position from 0; it is
    needed only when several visible sheets have content.
    """
    return read_sheet(path, sheet).rows


def read_sheet(path: FilePath, sheet: str | int | None = None) -> Sheet:
    """The rows of `read_rows`, with the delimiter that the file uses."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise ValueError(tr("There is no file at {path}.", path=file.absolute()))
    _check_size(file.stat().st_size, MAX_FILE_BYTES)
    content = file.read_bytes()
    if content.startswith(b"PK\x03\x04"):
        return Sheet(_xlsx_rows(content, sheet, file.name), None)
    if content.startswith((OLD_OR_LOCKED_EXCEL, b"%PDF")):
        raise _unreadable(file.name)
    return _text_sheet(content, file.name)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(tr("The file holds more than the limit of {mb} MB.", mb=limit // 10**6))


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(tr("The sheet has more than the limit of {n:,} cells.", n=MAX_CELLS))


def _unreadable(name: str) -> ValueError:
    return ValueError(
        tr(
            "{name} cannot be read as CSV, TSV or xlsx. Save it as xlsx without a password, or as "
            "CSV UTF-8.",
            name=name,
        )
    )


def _collect(rows: Iterable[list[str]]) -> list[list[str]]:
    """The rows, while the rectangle round them stays within the limit."""
    kept, width = [], 1
    for row in rows:
        kept.append(row)
        width = max(width, len(row))
        _check_cells(len(kept) * width)
    return kept


def _text_sheet(content: bytes, name: str) -> Sheet:
    from charset_normalizer import from_bytes

    # On short files the library's own ranking takes UTF-8 for CP932, and CP932 for CP1252.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    text = str(match).removeprefix("\ufeff")
    if match is None or "\0" in text:
        raise _unreadable(name)
    if declared := re.match(r'"?sep=(.)"?[\r\n]\n?', text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda each: _regular_rows(text[:100_000], each))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        return Sheet(_collect(reader), delimiter)
    except csv.Error as error:
        raise ValueError(
            tr(
                "{name} has a misplaced quotation mark or an overlong cell at or before line "
                "{line}.",
                name=name,
                line=reader.line_num,
            )
        ) from error


def _regular_rows(sample: str, delimiter: str) -> int:
    """How many rows this delimiter splits into the same number of cells."""
    unquoted = re.sub(r'"[^"]*"', "", sample)
    widths = Counter(line.count(delimiter) for line in islice(unquoted.splitlines(), 200))
    del widths[0]
    return max(widths.values(), default=0)


def _xlsx_rows(content: bytes, sheet: str | int | None, name: str) -> list[list[str]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(sum(part.file_size for part in archive.infolist()), MAX_UNPACKED_BYTES)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that have no bearing on the cells.
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            page = _choose_sheet(book.worksheets, sheet)
            rows = _collect(_sheet_rows(page))
            _repeat_merged(page, rows)
    except ValueError:
        raise
    except Exception as error:  # A damaged archive fails in many ways.
        raise _unreadable(name) from error
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _choose_sheet(pages: list[Any], sheet: str | int | None) -> Any:
    if sheet is None:
        visible = [page for page in pages if page.sheet_state == "visible"]
        found = [page for page in visible if any(_sheet_rows(page))] or pages[:1]
    else:
        found = [page for i, page in enumerate(pages) if sheet in (i, page.title)]
    if len(found) != 1:
        names = ", ".join(repr(page.title) for page in found or pages)
        raise ValueError(tr("Say which sheet to read with sheet=, one of {names}.", names=names))
    return found[0]


def _sheet_rows(page: Any) -> Iterable[list[str]]:
    # The size that a sheet declares can be too small, which would drop cells.
    page.reset_dimensions()
    for number, cells in enumerate(page.iter_rows()):
        _check_cells(number)
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        yield row


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = str(value) if isinstance(value, int) else f"{value:.15g}"
        # A format such as 00000 is how a spreadsheet shows a number with leading zeros.
        padded = re.fullmatch("0+", cell.number_format or "") and digits.isdigit()
        return StoredNumber(digits.zfill(len(cell.number_format)) if padded else digits)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _repeat_merged(page: Any, rows: list[list[str]]) -> None:
    from openpyxl.utils import range_boundaries

    # Only openpyxl's other mode lists the merges, and it builds every merged cell with no limit.
    with page._get_source() as source:
        ranges = re.findall(rb"mergeCell\s+ref=.([A-Z]+\d+:[A-Z]+\d+)", source.read())
    width, filled = max(map(len, rows), default=0), 0
    for merged in ranges:
        left, top, right, bottom = range_boundaries(merged.decode("ascii"))
        if top > len(rows) or left > len(rows[top - 1]):
            continue
        right = min(right, width)
        for row in rows[top - 1 : bottom]:
            row.extend([""] * (right - len(row)))
            row[left - 1 : right] = [rows[top - 1][left - 1]] * (right - left + 1)
            filled += right - left + 1
        _check_cells(filled)
