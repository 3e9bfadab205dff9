"""The cells of a CSV, TSV or xlsx file, as text."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from checker.i18n import tr
from checker.readers.numerals import StoredNumber

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
# What spreadsheets save in, by chardet's names: Colab's chardet 5 takes no list of candidates.
ENCODINGS = {"CP932": "cp932", "SHIFT_JIS": "cp932", "EUC-JP": "euc-jp", "UTF-16": "utf-16"}
ENCODINGS |= {"Windows-1252": "cp1252", "ISO-8859-1": "cp1252", "GB2312": "gbk", "GB18030": "gbk"}
LEAD = {"cp1252": 2, "gbk": 5}  # A few kanji pass for accents, or for Chinese.
NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[\x82\x83]")  # chardet 5 calls these Western
DELIMITERS = "\t;,|"  # A tie goes to the earlier one: a comma is likelier to be part of a cell.
XLSX = b"PK\x03\x04"
NOT_TEXT = (b"%PDF", b"\xd0\xcf\x11\xe0")  # the second is xls, or xlsx with a password

FilePath = str | Path


class Sheet(NamedTuple):
    rows: Iterator[list[str]]
    delimiter: str | None = None  # None for xlsx
    path: FilePath = ""  # this and the rest let pandas read a text file again
    encoding: str = ""
    height: int = 0


def read_rows(
    path: FilePath, sheet: str | int | None = None, encoding: str | None = None
) -> list[list[str]]:
    """Every row of a CSV, TSV or xlsx file, as text, with nothing trimmed or converted.

    Rows may differ in length, and an empty one is kept, so `rows[i]` is a spreadsheet's row i + 1.
    A merged xlsx cell is repeated over its range. `sheet` is a name or a position from 0; it is
    needed only when several visible sheets have content.
    """
    return list(open_sheet(path, sheet, encoding).rows)


def open_sheet(path: FilePath, sheet: str | int | None, encoding: str | None = None) -> Sheet:
    content, name = _content(path), Path(path).name
    if content.startswith(XLSX):
        return Sheet(_xlsx_rows(content, sheet, name))
    text = _decode(content, encoding := encoding or _encoding(content), name)
    text = re.sub(r'\A\ufeff?("?sep=."?(\r\n?|\n))?', "", text)  # Excel hides its "sep=;" line
    marks = " " if re.match(r'"[^"]*" "', text) else DELIMITERS  # as R's write.table has it
    delimiter = max(marks, key=lambda each: _regular_rows(text[:100_000], each))
    height = text.count("\n") + (not text.endswith("\n"))
    return Sheet(_text_rows(text, delimiter, name), delimiter, path, encoding, height)


def sheet_names(path: FilePath) -> list[str]:
    """The visible sheets of an xlsx file; a text file has none."""
    if not (content := _content(path)).startswith(XLSX):
        return []
    with _xlsx_reader(content, Path(path).name) as reader:
        return [page.title for page in reader.wb.worksheets if page.sheet_state == "visible"]


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(tr("The sheet has more than the limit of {n:,} cells.", n=MAX_CELLS))


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(tr("The file holds more than the limit of {mb} MB.", mb=limit // 10**6))


def _within_limit(rows: Iterable[list[str]]) -> Iterator[list[str]]:
    width = 1
    for height, row in enumerate(rows, 1):
        width = max(width, len(row))
        check_cells(height * width)
        yield row


def _content(path: FilePath) -> bytes:
    if not (file := Path(path).expanduser()).is_file():
        raise ValueError(tr("There is no file at {path}.", path=file.absolute()))
    _check_size(file.stat().st_size, MAX_FILE_BYTES)
    return file.read_bytes()


def _unreadable(name: str) -> ValueError:
    message = tr("{name} cannot be read. Save it as CSV, or as xlsx with no password.", name=name)
    return ValueError(message)


def _decode(content: bytes, encoding: str, name: str) -> str:
    if content.startswith(NOT_TEXT) or (b"\0" in content and "16" not in encoding):
        raise _unreadable(name)
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError):
        message = tr(
            "The encoding of {name} is unclear, or is not the one given. Save it as CSV UTF-8, or "
            'pass encoding="cp932" (Shift_JIS), encoding="cp1252" (Western), encoding="euc-jp", '
            'encoding="gbk" or the like.',
            name=name,
        )
        raise ValueError(message) from None


def _encoding(content: bytes) -> str:
    """UTF-8, or chardet's choice: "" if that is not far enough ahead of the next."""
    if content.isascii() or content.decode(errors="ignore").encode() == content:
        return "utf-8"
    import chardet

    start = max(0, len(content) - len(content.lstrip(bytes(range(128)))) - 100)
    guesses = chardet.detect_all(content[start : start + 50_000], ignore_threshold=True)
    odds = {ENCODINGS.get(str(each["encoding"]), ""): each["confidence"] for each in guesses[::-1]}
    odds = {"cp932": 0.0} | odds | {"": 0.0005}  # the order settles ties
    best, second = sorted(odds, key=lambda name: -odds[name])[:2]
    is_clear = odds[best] >= LEAD.get(best, 0) * odds[second]
    return best if is_clear and not (best == "cp1252" and NOT_WESTERN.search(content)) else ""


def _regular_rows(sample: str, delimiter: str) -> int:
    """How many rows this delimiter splits into the same number of cells."""
    lines = re.sub(r'"[^"]*"', "", sample).splitlines()[:200]
    widths = Counter(line.count(delimiter) for line in lines if delimiter in line)
    return max(widths.values(), default=0)


def _text_rows(text: str, delimiter: str, name: str) -> Iterator[list[str]]:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    try:
        yield from _within_limit(reader)
    except csv.Error as error:
        line = reader.line_num
        fault = tr("A quotation mark is misplaced, or a cell too long, by line {n}.", n=line)
        raise ValueError(f"{name}: {fault}") from error


@contextmanager
def _xlsx_reader(content: bytes, name: str) -> Iterator[Any]:
    from openpyxl.reader.excel import ExcelReader

    try:
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        _check_size(sum(part.file_size for part in reader.archive.infolist()), MAX_UNPACKED_BYTES)
        # openpyxl warns of styles and extensions that have no bearing on the cells.
        with warnings.catch_warnings(action="ignore"):
            reader.read()
            yield reader
    except ValueError:
        raise
    except Exception as error:  # A damaged archive fails in many ways.
        raise _unreadable(name) from error


def _xlsx_rows(content: bytes, sheet: str | int | None, name: str) -> Iterator[list[str]]:
    from openpyxl.utils import range_boundaries

    with _xlsx_reader(content, name) as reader:
        page = _choose_sheet(reader.wb.worksheets, sheet)
        rows = list(_within_limit(_page_rows(page)))
        # Only openpyxl's other mode lists the merges, and it builds their cells with no limit.
        parts = {each.name: link.target for each, link in reader.parser.find_sheets()}
        xml = reader.archive.read(parts[page.title])
    while rows and not rows[-1]:
        rows.pop()
    width, filled = max(map(len, rows), default=0), 0
    rows = [row + [""] * (width - len(row)) for row in rows]
    for merged in re.findall(rb"mergeCell\s+ref=.([A-Z]+\d+:[A-Z]+\d+)", xml):
        left, top, right, bottom = range_boundaries(merged.decode())
        for row in rows[top - 1 : bottom]:
            row[left - 1 : right] = rows[top - 1][left - 1 : left] * len(row[left - 1 : right])
            check_cells(filled := filled + min(right - left + 1, width))
    return iter(rows)


def _choose_sheet(pages: list[Any], sheet: str | int | None) -> Any:
    if sheet is None:
        visible = [page for page in pages if page.sheet_state == "visible"]
        found = [page for page in visible if any(_within_limit(_page_rows(page)))] or pages[:1]
    else:
        found = [page for i, page in enumerate(pages) if sheet in (i, page.title)]
    if len(found) != 1:
        names = ", ".join(repr(page.title) for page in found or pages)
        raise ValueError(tr("Say which sheet to read with sheet=, one of {names}.", names=names))
    return found[0]


def _page_rows(page: Any) -> Iterator[list[str]]:
    page.reset_dimensions()  # The size that a sheet declares can be too small.
    for cells in page.iter_rows():
        row = [_text(cell.value, cell.number_format or "") for cell in cells]
        while row and not row[-1]:
            row.pop()
        yield row


def _text(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = str(value) if isinstance(value, int) else f"{value:.15g}"
        # A format such as 00000 is how a spreadsheet shows a number with leading zeros.
        padded = re.fullmatch("0+", number_format) and digits.isdigit()
        return StoredNumber(digits.zfill(len(number_format)) if padded else digits)
    return value if isinstance(value, str) else str(value or "").removesuffix(" 00:00:00")
