"""A share of the marking as a spreadsheet, which a teaching assistant fills in and hands back."""

import json
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checker.grading.gradebook.book import Book, Conflict
from checker.grading.gradebook.hand_marks import Mark, judged_work, set_marks, with_points
from checker.grading.gradebook.rubrics import Rubric
from checker.grading.gradebook.standing import Row
from checker.grading.reports.sheets import HIDDEN, Value, read_back, xlsx_bytes
from checker.i18n import spellings, tr, translatable

ORIGIN = f"{HIDDEN}origin"
POINTS, COMMENT = translatable("Points, if not the sum"), translatable("Comment")
YES, NO = (
    {"1", "x", "y", "yes", "✓", "✔", "○", "〇", "◯", "true"},
    {"0", "n", "no", "-", "×", "false"},
)


@dataclass
class Taken:
    marks: int = 0
    refused: list[str] = field(default_factory=list)  # for each row, why


def share_sheet(
    rubric: Rubric,
    rows: Sequence[Row],
    right_results: Mapping[str, Mapping[str, str]],
    hide_names: bool,
) -> bytes:
    return xlsx_bytes(_rows(rubric, rows, right_results, hide_names), "marking")


def _rows(
    rubric: Rubric,
    rows: Sequence[Row],
    right_results: Mapping[str, Mapping[str, str]],
    hide_names: bool,
) -> Iterator[list[Value]]:
    column = rubric.column
    items = [
        f"[{number}] {item.text} ({item.points:+g}) " + tr("1 = yes, 0 = no")
        for number, item in enumerate(rubric.items, 1)
    ]
    right = tr("Right results for this student's data")
    yield [tr("Student"), tr("Answer"), right, *items, tr(POINTS), tr(COMMENT), ORIGIN]
    for number, row in enumerate(rows, 1):
        student = row.gradebook_id
        questions = judged_work(column.book, column.name, student).questions
        origin = [column.name, column.question, student, column.version(student)]
        yield [
            f"#{number}" if hide_names else f"{row.student_id} {row.name}".strip(),
            next(question.answer for question in questions if question.id == column.question),
            "\n".join(f"{key} = {value}" for key, value in right_results[student].items()),
            *[None] * (len(items) + 1),
            column.slot(student).mark.remark,
            json.dumps([*origin, [item.id for item in rubric.items]]),
        ]


def take_share(book: Book, rubric: Rubric, path: Path) -> Taken:
    """Each row that is filled in, unless its mark has changed since the sheet was made."""
    column, rows, taken = rubric.column, read_back(path), Taken()
    if not any(row.get(ORIGIN) for row in rows):
        raise ValueError(tr("{file} is not a sheet that the desk gave out.", file=path.name))
    with book.changing(column.name):
        for number, row in enumerate(rows, 2):
            if not row.get(ORIGIN):
                continue
            name, question, student, version, item_ids = json.loads(row[ORIGIN])
            if (name, question) != (column.name, column.question):
                raise ValueError(
                    tr(
                        "{file} is for {question} of {name}.",
                        file=path.name,
                        question=question,
                        name=name,
                    )
                )
            try:
                mark = _mark(rubric, row, item_ids)
                if mark and mark != column.slot(student).mark:
                    set_marks(
                        book, name, student, {question: mark}, {question: version}, author=path.name
                    )
                    rubric.keep()
                    taken.marks += 1
            except ValueError as error:
                fault = str(error)
                if isinstance(error, Conflict):
                    fault = tr(
                        "Its mark, its answer or the rubric has changed since the sheet was made."
                    )
                label = next(iter(row.values()))
                taken.refused.append(
                    tr("Row {row} ({student}): {fault}", row=number, student=label, fault=fault)
                )
    return taken


def _mark(rubric: Rubric, row: Mapping[str, str], item_ids: Sequence[str]) -> Mark | None:
    """None for a row that nobody filled in."""

    def under(heading: str) -> str:
        return next((row[each] for each in spellings(heading) if each in row), "")

    boxes = {}
    for number, item_id in enumerate(item_ids, 1):
        cells = (cell for heading, cell in row.items() if heading.startswith(f"[{number}]"))
        boxes[item_id] = unicodedata.normalize("NFKC", next(cells, "")).strip().casefold()
    if odd := [box for box in boxes.values() if box and box not in YES | NO]:
        raise ValueError(tr("An item takes 1 or 0, not {typed!r}.", typed=odd[0][:30]))
    points = rubric.column.read_points(under(POINTS))
    if not any(boxes.values()):
        if points is None and under(COMMENT):
            raise ValueError(tr("It has a comment but no mark."))
        return None if points is None else with_points(Mark(), points, under(COMMENT))
    mark = rubric.mark((item for item, box in boxes.items() if box in YES), under(COMMENT))
    return mark if points is None else with_points(mark, points)
