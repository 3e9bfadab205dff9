"""Marks that the instructor typed into grades.xlsx or grades.csv, which the next run takes."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.grading.course import write_whole
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.hand_marks import Column, set_marks, with_points
from checker.grading.marking.digests import content_digest, file_digest
from checker.grading.reports.lines import Line, number
from checker.grading.reports.sheets import HIDDEN, csv_bytes, grade_rows, read_back, xlsx_bytes
from checker.i18n import tr

XLSX, CSV = "grades.xlsx", "grades.csv"
# Each row carries its own figures as we wrote them. So a copy that lay open in Excel while a run
# replaced the file still shows what was typed into it, and undoes no newer mark.
AS_WRITTEN = f"{HIDDEN}as_written"
OURS = ".written"  # the digests of the files, so that untouched ones need not be read
POINTS = "points_"

Cells = dict[str, str]


def write_grade_sheets(folder: Path, lines: Sequence[Line]) -> None:
    headings, *rows = grade_rows(lines)
    files = {CSV: csv_bytes([headings, *rows])}
    there = [file_digest(folder / file) for file in (CSV, XLSX)]
    if there == _ours(folder) and there[0] == content_digest(files[CSV]):
        return
    figures = [place for place, heading in enumerate(headings) if _is_figure(str(heading))]
    copied = [[*row, json.dumps({headings[at]: row[at] for at in figures})] for row in rows]
    files[XLSX] = xlsx_bytes([[*headings, AS_WRITTEN], *copied])
    # The files that are there now count as ours too, in case the run is killed between the two.
    digests = list(map(content_digest, files.values()))
    write_whole(folder / OURS, " ".join(digests + there).encode())
    for file, content in files.items():
        write_whole(folder / file, content)
    write_whole(folder / OURS, " ".join(digests).encode())


def _ours(folder: Path) -> list[str]:
    return (folder / OURS).read_text("ascii").split() if (folder / OURS).is_file() else []


def take_filled_in(book: Book, name: str) -> None:
    """All of them; or else none, and a ValueError that stops the run before it overwrites them."""
    folder = book.course.reports(name)
    there = [file for file in (XLSX, CSV) if (folder / file).is_file()]
    edited = [file for file in there if file_digest(folder / file) not in _ours(folder)]
    if not edited:
        return
    sheets = {file: read_back(folder / file) for file in there}
    written = {row.get("gradebook_id", ""): row for row in sheets.get(CSV, ())}
    for row in sheets.get(XLSX, ()):
        if row.get(AS_WRITTEN):
            figures = json.loads(row[AS_WRITTEN]).items()
            written[row.get("gradebook_id", "")] = {key: number(value) for key, value in figures}
    for file in edited:
        try:
            if edits := list(_edits(sheets[file], written)):
                with book.changing(name):
                    for edit in edits:
                        _take(book, name, file, *edit)
        except ValueError as error:
            raise ValueError(
                tr(
                    "{path} was filled in by hand, and no mark was taken from it. {fault} Mend "
                    "the file or delete it, and grade again.",
                    path=folder / file,
                    fault=error,
                )
            ) from error


def _edits(rows: list[Cells], written: dict[str, Cells]) -> Iterator[tuple[str, str, str, str]]:
    """The student, the question, what we wrote and what is there now."""
    for row in rows:
        student, shown = row.get("gradebook_id", ""), row.get("student_id", "")
        before = written.get(student, {})
        changed = [
            key for key in filter(_is_figure, row) if _differs(row[key], before.get(key, ""))
        ]
        if changed and not (student and before):
            raise ValueError(tr("There is no submission for the row of {id}.", id=shown))
        if changed == ["score"]:
            raise ValueError(
                tr("The score of {id} is a sum: type into the points_ columns instead.", id=shown)
            )
        for key in changed:
            if key != "score":
                yield student, key.removeprefix(POINTS), before.get(key, ""), row[key]


def _take(
    book: Book, name: str, file: str, student: str, question: str, old: str, new: str
) -> None:
    column = Column(book, name, question)
    slot = column.slot(student)
    present = number(slot.points)
    if not _differs(new, present):
        return
    try:
        points = column.read_points(new)
    except ValueError as error:
        raise ValueError(f"{student}, {error}") from error
    if _differs(old, present) and present:
        raise ValueError(
            tr(
                "It gives {id} {typed} for {question}, but that mark has since become {present}.",
                id=student,
                typed=new or "–",
                question=question,
                present=present,
            )
        )
    manual = None if points is None else points - slot.extra_credit
    set_marks(book, name, student, {question: with_points(slot.mark, manual)}, author=file)


def _is_figure(heading: str) -> bool:
    return heading == "score" or heading.startswith(POINTS)


def _differs(one: str, other: str) -> bool:
    try:
        return abs(float(one.replace(",", ".")) - float(other)) > 1e-4 or one.lower() == "nan"
    except ValueError:
        return one.strip() != other.strip()
