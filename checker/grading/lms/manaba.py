"""manaba: `NUMBER@USER/file` or `NUMBER@USER@file`, and its own sheet, reportlist.xlsx."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import partial

from checker.grading.lms.outgoing import Errand, Output, Packed
from checker.grading.lms.plain import folder_key
from checker.grading.lms.system import Download, Lms, Origin, Parts
from checker.grading.lms.table import STAFF, Member, Table
from checker.i18n import tr, translatable

FILE = re.compile(r"(?P<label>[^@]*)@(?P<user>[^@]+)@(?P<file>.+)")
FOLDER = re.compile(r"(?P<label>[^@]*)@(?P<user>[^@]+)")
SHEET = "manaba.xlsx"
STEPS = (
    translatable("Open the report's submissions in manaba and go to its grade registration."),
    translatable("Upload manaba.xlsx. It is manaba's own sheet, with 合計点 and 講評 filled in."),
    translatable("To change marks later, grade again and upload the new manaba.xlsx."),
)


class Manaba(Lms):
    name, title = "manaba", "manaba"
    number_fields = ("label", "user")  # A site may put the user ID first.
    dates_its_zips = True
    enclosed_sheet = "reportlist.xlsx"

    def origin(self, parts: Parts) -> Origin | None:
        if not (found := (FOLDER if parts[1:] else FILE).fullmatch(parts[0])):
            return None
        label, user = found["label"], found["user"]
        sender = {"system": self.name, "user": user} | ({"label": label} if label else {})
        file = parts[1:] or (found["file"],)
        key = folder_key(parts[0]) if _may_be_address(parts) else f"{self.name}:{label}:{user}"
        return Origin(key, sender, "", file, length=found.end("user"))

    def made(self, download: Download) -> bool:
        return any(
            path == (self.enclosed_sheet,) or (self.origin(path) and not _may_be_address(path))
            for path in download.paths
        )

    def wrote(self, table: Table) -> bool:
        return all(_column(table, word) for word in ("ユーザid", "合計点", "講評"))

    def members(self, table: Table) -> Iterator[Member]:
        role, users, numbers, names, mail = (
            _column(table, word) for word in ("ロール", "ユーザid", "学籍番号", "氏名", "メール")
        )
        for row in table.body():
            if table.rows[row][0].strip() == "#end":
                return
            user, number = table.text(row, users), table.text(row, numbers)
            if user and not STAFF.search(table.text(row, role)):
                logins = tuple(filter(None, (user, table.text(row, mail))))
                yield Member(number or user, table.text(row, names), logins, user, row)

    def timing(self, table: Table, member: Member) -> dict[str, str]:
        time = table.text(member.row, _column(table, "提出日時"))
        return {"handed_in": time} if re.search(r"\d", time) else {}

    def hand_back(self, errand: Errand) -> Iterator[Output]:
        if (table := errand.table) is None:
            errand.notes.append(
                tr("Give manaba's reportlist.xlsx as the worksheet to get it back.")
            )
            return
        [total], [remarks] = _column(table, "合計点"), _column(table, "講評")
        cells: list[tuple[int, int, float | str]] = []
        entries = errand.entries()
        for member, mark in entries:
            theirs = table.rows[member.row][remarks]
            cells.append((member.row, total, mark.out_of(mark.result.max_score)))
            cells.append((member.row, remarks, errand.comment(member, mark.comment, theirs)))
        errand.note_entered(SHEET, len(entries), errand.maximum)
        yield Packed(SHEET, STEPS, (table.content, cells), partial(_filled, table, cells))


def _may_be_address(parts: Parts) -> bool:
    """A folder s01@ken.sato is manaba's only in the company of others that are."""
    return bool(parts[1:]) and "." in parts[0].partition("@")[2]


def _column(table: Table, word: str) -> list[int]:
    """manaba adds words to its headings."""
    return [column for column, heading in enumerate(table.headings) if word in heading][:1]


def _filled(table: Table, cells: Sequence[tuple[int, int, float | str]]) -> bytes:
    from openpyxl import Workbook, load_workbook

    if table.page:
        page = (book := load_workbook(io.BytesIO(table.content)))[table.page]
    else:  # It was saved again as CSV.
        page = (book := Workbook()).active
        rows = enumerate(table.rows)
        cells = [*((r, c, text) for r, row in rows for c, text in enumerate(row) if text), *cells]
    for row, column, value in cells:
        cell = page.cell(row + 1, column + 1, value)
        if isinstance(value, str):
            cell.data_type = "s"  # never a formula
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
