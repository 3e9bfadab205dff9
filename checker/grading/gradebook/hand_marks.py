"""Marks and comments given by hand, kept where the formgrader keeps its own."""

import hashlib
import json
import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import text

from checker.grading.gradebook.book import MARKS, Book, Conflict
from checker.grading.gradebook.last_run import Record
from checker.grading.gradebook.log import note
from checker.grading.results import Result
from checker.i18n import tr

MAX_COMMENT = 10_000

_CELLS = """
    SELECT cell.name, cell.id, cell.type, notebook.id, notebook.assignment_id,
        coalesce(grade_cells.max_score, task_cells.max_score)
    FROM assignment
    JOIN notebook ON notebook.assignment_id = assignment.id
    JOIN base_cell cell ON cell.notebook_id = notebook.id
    LEFT JOIN grade_cells ON grade_cells.id = cell.id
    LEFT JOIN task_cells ON task_cells.id = cell.id
    WHERE assignment.name = :name AND cell.name IN (:question, :answer)
"""
_MARKS = """
    SELECT handed.student_id, grade.id, comment.id, grade.auto_score, grade.extra_credit,
        grade.needs_manual_grade, grade.manual_score, comment.manual_comment,
        own.points, own.ticks, own.checklist
    FROM submitted_assignment handed
    JOIN submitted_notebook work ON work.assignment_id = handed.id AND work.notebook_id = :notebook
    JOIN grade ON grade.notebook_id = work.id AND grade.cell_id = :graded
    LEFT JOIN comment ON comment.notebook_id = work.id AND comment.cell_id = :commented
    LEFT JOIN workbook_mark own
        ON own.assignment = :name AND own.question = :question AND own.student = handed.student_id
    WHERE handed.assignment_id = :assignment
"""
_RECORD = """
    SELECT record FROM assignment
    JOIN notebook ON notebook.assignment_id = assignment.id
    JOIN submitted_assignment handed ON handed.assignment_id = assignment.id
    JOIN submitted_notebook work
        ON work.assignment_id = handed.id AND work.notebook_id = notebook.id
    JOIN workbook_record ON workbook_record.notebook_id = work.id
    WHERE assignment.name = :name AND handed.student_id = :student
"""


@dataclass(frozen=True)
class Mark:
    points: float | None = None  # None leaves the automatic mark in force
    remark: str = ""
    ticks: tuple[str, ...] | None = None  # the rubric items that the points came from, if they did
    checklist: str = ""  # those items in words, with which the student's comment begins

    @property
    def comment(self) -> str:
        return "\n".join(filter(None, [self.checklist, self.remark]))

    def stored(self) -> list[Any]:
        return [
            self.points,
            self.remark,
            None if self.ticks is None else list(self.ticks),
            self.checklist,
        ]

    @classmethod
    def restored(cls, stored: Sequence[Any]) -> "Mark":
        points, remark, ticks, checklist = stored
        return cls(points, remark, None if ticks is None else tuple(ticks), checklist)


class Slot(NamedTuple):
    """One student's place for one question's mark."""

    grade_id: str
    comment_id: str | None
    auto_points: float | None
    extra_credit: float
    is_pending: bool  # it has no mark, or the answer changed after it got one
    mark: Mark
    logged_points: float | None  # differs from the mark's if the formgrader changed it

    @property
    def points(self) -> float | None:
        points = self.auto_points if self.mark.points is None else self.mark.points
        return None if points is None else points + self.extra_credit


class Column:
    """One question's marks."""

    def __init__(self, book: Book, name: str, question: str) -> None:
        self.book, self.name, self.question = book, name, question
        cells = book.sql(_CELLS, name=name, question=question, answer=f"answer_{question}").all()
        graded = [cell for cell in cells if cell[0] == question and cell[-1] is not None]
        if not graded:
            raise ValueError(tr("{name} has no question {question}.", name=name, question=question))
        _, cell_id, _, notebook, assignment, self.max_points = graded[0]
        commented = sorted((c[0] != question, c[1]) for c in cells if c[2] != "GradeCell")
        self._keys = {"name": name, "question": question, "graded": cell_id, "notebook": notebook}
        self._keys |= {"assignment": assignment, "commented": commented[0][1] if commented else ""}

    def slots(self) -> dict[str, Slot]:
        return {row[0]: _slot(*row[1:]) for row in self.book.sql(_MARKS, **self._keys).all()}

    def slot(self, student: str) -> Slot:
        query = _MARKS + " AND handed.student_id = :student"
        if (row := self.book.sql(query, student=student, **self._keys).first()) is None:
            raise ValueError(tr("{name} has no work by {id}.", name=self.name, id=student))
        return _slot(*row[1:])

    def version(self, student: str) -> str:
        """Changes with the mark and the answer. Whoever saves must show that they saw it."""
        questions = judged_work(self.book, self.name, student).questions
        answer = [question.answer for question in questions if question.id == self.question]
        facts = ascii((self.slot(student).mark, answer))
        return hashlib.sha256(facts.encode()).hexdigest()[:12]

    def read_points(self, typed: object) -> float | None:
        """What was typed into a box or a cell; None if it is blank."""
        shown = "" if typed is None else unicodedata.normalize("NFKC", str(typed)).strip()
        if not shown:
            return None
        try:
            points = float(shown.replace(",", "."))
        except ValueError:
            points = math.nan
        if not 0 <= points <= self.max_points:
            raise ValueError(
                tr(
                    "{question}: {typed!r} is not a mark from 0 to {maximum:g}.",
                    question=self.question,
                    typed=shown[:30],
                    maximum=self.max_points,
                )
            )
        return points

    def put(self, student: str, mark: Mark) -> None:
        slot = self.slot(student)
        is_pending = mark.points is None and slot.auto_points is None
        self.write([(student, slot._replace(is_pending=is_pending), mark)])

    def write(self, marks: Sequence[tuple[str, Slot, Mark]]) -> None:
        """For each student, their present slot and their new mark."""
        if any(len(mark.remark) > MAX_COMMENT for *_, mark in marks):
            raise ValueError(tr("A comment may have {limit} characters.", limit=MAX_COMMENT))
        rows = [
            {"assignment": self.name, "question": self.question, "student": student}
            | {"grade": slot.grade_id, "comment": slot.comment_id, "text": mark.comment or None}
            | {"points": mark.points, "ticks": json.dumps(mark.ticks), "checklist": mark.checklist}
            | {"pending": slot.is_pending}
            for student, slot, mark in marks
        ]
        for statement in (
            text(
                "UPDATE grade SET manual_score = :points, needs_manual_grade = :pending "
                "WHERE id = :grade"
            ),
            text("UPDATE comment SET manual_comment = :text WHERE id = :comment"),
            text(
                "DELETE FROM workbook_mark "
                "WHERE assignment = :assignment AND question = :question AND student = :student"
            ),
            MARKS.insert(),
        ):
            if rows:
                self.book.db.execute(statement, rows)


def _slot(
    grade_id: str,
    comment_id: str | None,
    auto_points: float | None,
    extra_credit: float | None,
    flagged: bool,
    points: float | None,
    comment: str | None,
    logged: float | None,
    ticks: str | None,
    checklist: str | None,
) -> Slot:
    remark = (comment or "").removeprefix(checklist or "").strip()
    # Points that were changed in the formgrader no longer come from the rubric.
    items = json.loads(ticks) if ticks and logged == points else None
    mark = (
        Mark(points, remark) if items is None else Mark(points, remark, (*items,), checklist or "")
    )
    is_pending = auto_points is None if points is None else bool(flagged)
    return Slot(grade_id, comment_id, auto_points, extra_credit or 0, is_pending, mark, logged)


def judged_work(book: Book, name: str, student: str) -> Result:
    """The answers and verdicts as the last run found them, without anything done by hand."""
    stored = book.sql(_RECORD, name=name, student=student).scalar()
    if not (record := stored and Record.from_json(stored)):
        raise ValueError(tr("{name} has no work by {id}.", name=name, id=student))
    return record.judged


def set_marks(
    book: Book,
    name: str,
    student: str,
    marks: Mapping[str, Mark],
    seen: Mapping[str, str] | None = None,
    reason: str = "",
    author: str = "",
    action: str = "mark",
) -> int | None:
    """All or none. `seen` has the version of each that the marker had before them.

    Returns the change's number, or None if all was so already.
    """
    with book.changing(name):
        before = {}
        for question, mark in marks.items():
            column = Column(book, name, question)
            if seen is not None and seen.get(question) != column.version(student):
                raise Conflict(
                    tr(
                        "Not saved: the mark or the answer of {question} was changed elsewhere "
                        "after you opened it. Look at it again.",
                        question=question,
                    )
                )
            slot = column.slot(student)
            if mark != slot.mark or (slot.is_pending and mark.points is not None):
                before[question] = slot.mark.stored()
                column.put(student, mark)
        if not before:
            return None
        after = {question: marks[question].stored() for question in before}
        return note(book, name, action, student, before, after, reason, author)


def with_points(mark: Mark, points: float | None, remark: str | None = None) -> Mark:
    """Other points than the rubric's part the mark from the rubric."""
    kept = mark if points == mark.points else Mark(points, mark.remark)
    return kept if remark is None else replace(kept, remark=remark.replace("\r\n", "\n").strip())


def log_outside_marks(book: Book, name: str, results: Sequence[Result]) -> None:
    """The formgrader keeps no log, so what it changed is logged when we first see it."""
    with book.changing(name, counts=False):
        query = "SELECT DISTINCT question FROM workbook_mark WHERE assignment = :name"
        questions = set(book.sql(query, name=name).scalars())
        questions |= {
            q.id for each in results for q in each.questions if q.manual_points is not None
        }
        for question in sorted(questions):
            column = Column(book, name, question)
            slots = column.slots().items()
            moved = [(who, s, s.mark) for who, s in slots if s.logged_points != s.mark.points]
            column.write(moved)
            for student, slot, mark in moved:
                before = {question: Mark(slot.logged_points, mark.remark).stored()}
                after = {question: mark.stored()}
                note(book, name, "mark", student, before, after, author="nbgrader")
