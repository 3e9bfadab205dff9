"""grades.csv and grades.xlsx, in which nothing that a student wrote can act as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from checker.grading.lms.outgoing import Verbatim
from checker.grading.reports.lines import Line, number
from checker.readers import read_rows

Value = str | float | None
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
HARMLESS = re.compile(r"[+-]?[\d.,]*")  # a signed number, or Moodle's "-" for no date
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
HIDDEN = "workbook:"


def grade_rows(lines: Sequence[Line]) -> Iterator[list[Value]]:
    questions = list(dict.fromkeys(q.id for line in lines for q in line.result.questions))
    yield [
        *("student_id", "score", "max_score", "status", "reason", "name", "awaits_manual_mark"),
        *("late", "late_penalty", "typed_id", "gradebook_id"),
        *(f"points_{question}" for question in questions),
    ]
    for line in lines:
        result = line.result
        points = {question.id: question.points for question in result.questions}
        yield [
            *(line.student_id, result.score, result.max_score, line.status),
            *(" ".join(line.reasons), line.name, "yes" if result.awaits_manual_mark else ""),
            *("yes" if line.is_late else "", result.late_penalty or None, result.typed_id),
            result.student_id if result.submitted else "",
            *map(points.get, questions),
        ]


def csv_bytes(rows: Iterable[Sequence[Value]], delimiter: str = ",") -> bytes:
    """With a BOM, without which Japanese Excel reads the file as CP932."""
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows([map(_csv_cell, row) for row in rows])
    return text.getvalue().encode("utf-8-sig")


def _csv_cell(value: Value) -> str:
    if not isinstance(value, str):
        return number(value)
    text = UNWRITABLE.sub("\ufffd", value)
    is_safe = not FORMULA.match(text) or HARMLESS.fullmatch(text) or isinstance(value, Verbatim)
    return text if is_safe else f"'{text}"


def xlsx_bytes(rows: Iterable[Sequence[Value]], title: str = "grades") -> bytes:
    """Here text can be stored as text, so that 007 and =A1 both show as they were written.

    A column whose heading starts with HIDDEN is ours, to be read when the sheet comes back.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    wrapped = Alignment(wrap_text=True, vertical="top")

    def cell(value: Value) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, UNWRITABLE.sub("\ufffd", value))
        text.data_type, text.number_format = "s", "@"
        if " " in value or not value.isascii():
            text.alignment = wrapped
        return text

    rows = list(rows)
    for place, (heading, *values) in enumerate(zip(*rows, strict=True), 1):
        longest = max((len(value) for value in values if isinstance(value, str)), default=0)
        column = sheet.column_dimensions[get_column_letter(place)]
        column.width = max(14, min(len(str(heading)) + 2, 28), min(longest + 2, 70))
        column.hidden = str(heading).startswith(HIDDEN)
    for row in rows:
        sheet.append([cell(value) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def read_back(path: Path) -> list[dict[str, str]]:
    """A sheet of ours as someone saved it: each row by its headings."""
    headings, *rows = read_rows(path) or [[]]
    return [dict(zip_longest(headings, row, fillvalue="")) for row in rows if any(row)]
