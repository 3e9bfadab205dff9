"""The cells of a CSV, TSV or xlsx file, as text."""

import csv
import datetime
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from checker.i18n import tr

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"
# The guesses that count, each with the encoding that spreadsheets save it in. On a short file
# chardet's others are mostly wrong, and Colab's chardet 5 takes no list of candidates.
ENCODINGS = {
    **dict.fromkeys(["cp932", "shift_jis", "shift_jis_2004"], "cp932"),
    **dict.fromkeys(["windows_1252", "iso_8859_1"], "cp1252"),
    **dict.fromkeys(["euc_jp", "euc_jis_2004"], "euc_jp"),
    **dict.fromkeys(["gb2312", "gb18030"], "gb18030"),
    "utf_16": "utf_16",
}
# Below this chardet has recognised nothing, as with half-width kana, which it calls Western.
LEAST_CONFIDENCE = 0.001
# A tie goes to the earlier one: a comma is the likeliest to be part of a cell.
DELIMITERS = "\t;,|"
XLSX = b"PK\x03\x04"

FilePath = str | PathLike[str]


class StoredNumber(str):
    """The text of a cell that xlsx stores as a number, so its "." is surely a decimal point."""


class Sheet(NamedTuple):
    rows: list[list[str]]
    delimiter: str | None  # None for xlsx


class TextFile(NamedTuple):
    """A CSV or TSV file that has not yet been split into cells."""

    name: str
    text: str
    delimiter: str

    def rows(self, limit: int | None = None) -> list[list[str]]:
        lines = (line[0] for line in re.finditer(r"[^\r\n]*(\r\n?|\n)|[^\r\n]+", self.text))
        reader = csv.reader(lines, delimiter=self.delimiter, strict=True)
        try:
            return _collect(islice(reader, limit))
        except csv.Error as error:
            raise ValueError(
                tr(
                    "{name} has a misplaced quotation mark or an overlong cell at or before line "
                    "{line}.",
                    name=self.name,
                    line=reader.line_num,
                )
            ) from error


def read_rows(
    path: FilePath, sheet: str | int | None = None, encoding: str | None = None
) -> list[list[str]]:
    """Every row of a CSV, TSV or xlsx file, as text, with nothing trimmed or converted.

    Rows may differ in length, and an empty one is kept, so `rows[i]` is a spreadsheet's row i + 1.
    A merged xlsx cell is repeated over its range. `sheet` is a name or a position from 0; it is
    needed only when several visible sheets have content.
    """
    return read_sheet(path, sheet, encoding).rows


def read_sheet(
    path: FilePath, sheet: str | int | None = None, encoding: str | None = None
) -> Sheet:
    """The rows of `read_rows`, with the delimiter that the file uses."""
    source = open_sheet(path, sheet, encoding)
    return source if isinstance(source, Sheet) else Sheet(source.rows(), source.delimiter)


def sheet_names(path: FilePath) -> list[str]:
    """The visible sheets of an xlsx file; a text file has none."""
    file = Path(path).expanduser()
    if not (content := _content(file)).startswith(XLSX):
        return []
    with _xlsx_reader(content, file.name) as reader:
        return [page.title for page in reader.wb.worksheets if page.sheet_state == "visible"]


def _content(file: Path) -> bytes:
    if not file.is_file():
        raise ValueError(tr("There is no file at {path}.", path=file.absolute()))
    _check_size(file.stat().st_size, MAX_FILE_BYTES)
    return file.read_bytes()


def open_sheet(path: FilePath, sheet: str | int | None, encoding: str | None) -> Sheet | TextFile:
    file = Path(path).expanduser()
    if (content := _content(file)).startswith(XLSX):
        return Sheet(_xlsx_rows(content, sheet, file.name), None)
    text = _decode(content, encoding, file.name)
    if declared := re.match(r'"?sep=(.)"?[\r\n]\n?', text):
        return TextFile(file.name, text[declared.end() :], declared[1])
    delimiter = max(DELIMITERS, key=lambda each: _regular_rows(text[:100_000], each))
    return TextFile(file.name, text, delimiter)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(tr("The file holds more than the limit of {mb} MB.", mb=limit // 10**6))


def check_cells(cells: int) -> None:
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
        check_cells(len(kept) * width)
    return kept


def _decode(content: bytes, encoding: str | None, name: str) -> str:
    if content.startswith((OLD_OR_LOCKED_EXCEL, b"%PDF")):
        raise _unreadable(name)
    try:
        try:
            text = content.decode(encoding or "utf-8")
        except UnicodeError:
            text = content.decode(encoding or _likeliest_encoding(content))
    except (UnicodeError, LookupError):
        if b"\0" in content and encoding is None:
            raise _unreadable(name) from None
        raise ValueError(
            tr(
                "The encoding of {name} is unclear, or is not the one given. Save it as CSV UTF-8, "
                'or pass encoding="cp932" (Shift_JIS), "cp1252" (Western), "euc-jp", "gbk" or the '
                "like.",
                name=name,
            )
        ) from None
    if "\0" in text:
        raise _unreadable(name)
    return text.removeprefix("\ufeff")


def _likeliest_encoding(content: bytes) -> str:
    """Raises LookupError if there is none, or if another is nearly as likely."""
    import chardet

    # From the first line that is not ASCII: chardet 5 is slow on a whole large file.
    first = len(content) - len(content.lstrip(bytes(range(128))))
    start = content.rfind(b"\n", 0, first) + 1
    guesses = chardet.detect_all(content[start : start + 50_000], ignore_threshold=True)
    guesses = [guess for guess in guesses if guess["confidence"] >= LEAST_CONFIDENCE]
    scores: dict[str, float] = {}
    for guess in guesses:
        if found := ENCODINGS.get(str(guess["encoding"]).lower().replace("-", "_")):
            scores.setdefault(found, guess["confidence"])
    best, *rivals = sorted(scores, key=lambda each: (-scores[each], each != "cp932")) or [""]
    if not best or (rivals and best != "cp932" and 3 * scores[rivals[0]] > scores[best]):
        raise LookupError
    return best


def _regular_rows(sample: str, delimiter: str) -> int:
    """How many rows this delimiter splits into the same number of cells."""
    unquoted = re.sub(r'"[^"]*"', "", sample)
    widths = Counter(line.count(delimiter) for line in islice(unquoted.splitlines(), 200))
    del widths[0]
    return max(widths.values(), default=0)


@contextmanager
def _xlsx_reader(content: bytes, name: str) -> Iterator[Any]:
    from openpyxl.reader.excel import ExcelReader

    try:
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        _check_size(sum(part.file_size for part in reader.archive.infolist()), MAX_UNPACKED_BYTES)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that have no bearing on the cells.
            warnings.simplefilter("ignore")
            reader.read()
            yield reader
    except ValueError:
        raise
    except Exception as error:  # A damaged archive fails in many ways.
        raise _unreadable(name) from error


def _xlsx_rows(content: bytes, sheet: str | int | None, name: str) -> list[list[str]]:
    with _xlsx_reader(content, name) as reader:
        page = _choose_sheet(reader.wb.worksheets, sheet)
        rows = _collect(_sheet_rows(page))
        # Only openpyxl's other mode lists the merges, and it builds their cells with no limit.
        parts = {each.name: link.target for each, link in reader.parser.find_sheets()}
        _repeat_merged(reader.archive.read(parts[page.title]), rows)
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


def _sheet_rows(page: Any) -> Iterator[list[str]]:
    # The size that a sheet declares can be too small, which would drop cells.
    page.reset_dimensions()
    for number, cells in enumerate(page.iter_rows()):
        check_cells(number)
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


def _repeat_merged(xml: bytes, rows: list[list[str]]) -> None:
    from openpyxl.utils import range_boundaries

    ranges = re.findall(rb"mergeCell\s+ref=.([A-Z]+\d+:[A-Z]+\d+)", xml)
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
        check_cells(filled)
