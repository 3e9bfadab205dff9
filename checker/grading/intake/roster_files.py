"""Reading a class list: the instructor's own, or an LMS's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from checker.datasets import canonical_id
from checker.grading.intake.roster import Roster
from checker.grading.lms import SYSTEMS
from checker.grading.lms.table import (
    LOGIN_HEADINGS,
    NUMBER_HEADINGS,
    Member,
    Table,
    plain,
    squeezed,
)
from checker.i18n import tr
from checker.readers.sheets import open_sheet, sheet_names

ID_HEADINGS = (*NUMBER_HEADINGS, "id")
LIKE_AN_ID = re.compile(r"[\w.+-]*\d[\w.-]*")
ROUNDED_BY_EXCEL = re.compile(r"(?i)\d[.,]\d+E\+\d+")
MAX_TITLE_ROWS = 30


def read_roster(path: Path) -> Roster:
    """In an xlsx file, from the one sheet that is a class list."""
    path = Path(path).expanduser()
    found, faults = {}, []
    pages: Sequence[str | None] = sheet_names(path)
    for page in pages or [None]:
        try:
            found[page] = _read_page(path, page)
        except ValueError as fault:
            faults.append(fault)
    if len(found) > 1:
        raise ValueError(
            tr(
                "{file} has a class list on several sheets: {sheets}. Save the one to use as a "
                "file of its own.",
                file=path.name,
                sheets=", ".join(map(str, found)),
            )
        )
    if not found:
        raise faults[0]
    return found.popitem()[1]


def _read_page(path: Path, page: str | None) -> Roster:
    sheet = open_sheet(path, page)
    cells = list(sheet.rows)
    width = max(map(len, cells), default=0)
    rows = [row + [""] * (width - len(row)) for row in cells]
    whole = Table(path.name, path.read_bytes(), rows, sheet.delimiter, header=-1, page=page)
    tables = [replace(whole, header=row) for row in list(whole.body())[:MAX_TITLE_ROWS]]
    # An LMS's list first: a note above its headings may also say "ID".
    for table in tables:
        for system in SYSTEMS.values():
            if system.wrote(table):
                return Roster(_checked(system.members(table), path.name), system, table)
    for table in tables:
        if ids := table.columns(ID_HEADINGS) or table.columns(LOGIN_HEADINGS):
            return Roster(_checked(_headed(table, ids[:1]), path.name))
    return Roster(_checked(_headless(whole), path.name))


def _checked(listed: Iterable[Member], file: str) -> list[Member]:
    members: dict[str, Member] = {}
    for member in listed:
        if ROUNDED_BY_EXCEL.fullmatch(member.id):
            raise ValueError(
                tr(
                    "{file}, row {row}: Excel has rounded the ID to {id}. Format the column as "
                    "text and enter the IDs again.",
                    file=file,
                    row=member.row + 1,
                    id=member.id,
                )
            )
        if not member.id and not member.user:
            raise ValueError(
                tr("{file}, row {row}: the student ID is empty.", file=file, row=member.row + 1)
            )
        first = members.setdefault(member.user or canonical_id(member.id), member)
        if squeezed(first.name) != squeezed(member.name):
            raise ValueError(
                tr(
                    "{file}: rows {first} and {second} give the ID {id} to different students.",
                    file=file,
                    first=first.row + 1,
                    second=member.row + 1,
                    id=member.id or member.user,
                )
            )
    if not members:
        raise ValueError(tr("{file} lists no students.", file=file))
    return list(members.values())


def _headed(table: Table, ids: list[int]) -> Iterator[Member]:
    names = table.name_columns()
    for row in table.body():
        student_id, name = table.text(row, ids), table.text(row, names)
        if not _is_remark(student_id, name) and not table.is_staff(row):
            yield Member(student_id, name, table.logins(row), row=row)


def _headless(table: Table) -> Iterator[Member]:
    """The columns are told by what they hold."""
    numbers = list(table.body())
    columns = list(zip(*(map(plain, table.rows[row]) for row in numbers), strict=True))
    students = len(set(zip(*columns, strict=True)))
    numeric = [cells for cells in columns if all(map(LIKE_AN_ID.fullmatch, cells))]
    possible = [cells for cells in numeric if len(set(cells)) == students] or numeric
    running = tuple(map(str, range(1, len(numbers) + 1)))
    possible = [cells for cells in possible if cells != running] or possible[:1]
    if not possible:
        raise ValueError(
            tr(
                '{file} has no column of student IDs. Head it "student_id" or "学籍番号".',
                file=table.file,
            )
        )
    ids, *others = possible
    if longer := [cells for cells in others if len(cells[0]) >= len(ids[0])]:
        raise ValueError(
            tr(
                "{file} has no headings, and the student ID could be {first} or {second}. Head its "
                'column "student_id" or "学籍番号".',
                file=table.file,
                first=ids[0],
                second=longer[0][0],
            )
        )
    texts = [cells for cells in columns if any(cells) and cells not in numeric]
    names = next((cells for cells in texts if "@" not in "".join(cells)), [""] * len(numbers))
    for place, row in enumerate(numbers):
        logins = tuple(cells[place] for cells in texts if "@" in cells[place])
        yield Member(ids[place], names[place], logins, row=row)


def _is_remark(student_id: str, name: str) -> bool:
    """A total, a note under the table, or the headings again."""
    text = student_id or name
    if squeezed(text) in (*ID_HEADINGS, "", "total", "合計", "計") or text.startswith(
        ("#", "※", "*")
    ):
        return True
    return not name and bool(re.search(r"[\s:：。]", student_id))
