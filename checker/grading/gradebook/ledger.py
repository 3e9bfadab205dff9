"""Marks in nbgrader's gradebook.db. What the instructor entered there is read, never changed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import SimpleNamespace

from sqlalchemy import Engine, false, func, inspect, select

from checker.grading.gradebook.last_run import Record
from checker.grading.gradebook.rows import Rows
from checker.grading.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADE_CELLS,
    GRADES,
    NOTEBOOKS,
    RECORDS,
    SOURCES,
    STUDENTS,
    SUBMISSIONS,
    TASK_CELLS,
)
from checker.grading.results import Reason, Result
from checker.i18n import tr


class Ledger:
    """One assignment's part of the gradebook."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        query = (
            select(CELLS, SOURCES.c.assignment_id)
            .add_columns(
                func.coalesce(GRADE_CELLS.c.max_score, TASK_CELLS.c.max_score).label("max")
            )
            .select_from(CELLS.join(SOURCES).join(ASSIGNMENTS))
            .outerjoin(GRADE_CELLS, GRADE_CELLS.c.id == CELLS.c.id)
            .outerjoin(TASK_CELLS, TASK_CELLS.c.id == CELLS.c.id)
            .where(ASSIGNMENTS.c.name == name, SOURCES.c.name == name)
        )
        with engine.begin() as db:
            cells = db.execute(query).all() if inspect(db).has_table(CELLS.name) else []
            if cells:  # An empty database is left for nbgrader to set up.
                RECORDS.create(db, checkfirst=True)
        self.max_points = {cell.name: cell.max for cell in cells if cell.max is not None}
        self._grade_cells = {cell.id: cell.name for cell in cells if cell.max is not None}
        self._comment_cells = {cell.id: cell.name for cell in cells if cell.type != "GradeCell"}
        self._notebook_id = cells[0].notebook_id if cells else ""
        self._assignment_id = cells[0].assignment_id if cells else ""

    def records(self) -> dict[str, Record]:
        """By gradebook id."""
        query = (
            select(SUBMISSIONS.c.student_id, RECORDS.c.record)
            .join(NOTEBOOKS, NOTEBOOKS.c.assignment_id == SUBMISSIONS.c.id)
            .join(RECORDS, RECORDS.c.notebook_id == NOTEBOOKS.c.id)
            .where(NOTEBOOKS.c.notebook_id == self._notebook_id)
        )
        with self._engine.connect() as db:
            records = ((key, Record.from_json(stored)) for key, stored in db.execute(query))
            return {student_id: record for student_id, record in records if record}

    @contextmanager
    def entries(self, names: Mapping[str, str]) -> Iterator[dict[str, "Entry"]]:
        """These students' rows, made if need be. All changes are saved at once, on leaving."""
        with self._engine.begin() as db:
            # A write comes first, so that no mark is entered by hand between our reads and writes.
            db.execute(RECORDS.delete().where(false()))
            known = set(db.scalars(select(STUDENTS.c.id).where(STUDENTS.c.id.in_(names))))
            if new := [{"id": k, "last_name": names[k] or None} for k in names if k not in known]:
                db.execute(STUDENTS.insert(), new)
            students = Rows(db, STUDENTS, id=names)
            submissions = Rows(
                db, SUBMISSIONS, student_id=names, assignment_id=[self._assignment_id]
            )
            ids = {key: submissions(key, self._assignment_id).id for key in names}
            notebooks = Rows(
                db, NOTEBOOKS, assignment_id=ids.values(), notebook_id=[self._notebook_id]
            )
            books = {key: notebooks(ids[key], self._notebook_id) for key in names}
            book_ids = [each.id for each in books.values()]
            grades = Rows(db, GRADES, notebook_id=book_ids, cell_id=self._grade_cells)
            comments = Rows(db, COMMENTS, notebook_id=book_ids, cell_id=self._comment_cells)
            entries = {
                key: Entry(
                    names[key] or _full_name(students(key)),
                    book,
                    {name: grades(book.id, cell) for cell, name in self._grade_cells.items()},
                    {name: comments(book.id, cell) for cell, name in self._comment_cells.items()},
                )
                for key, book in books.items()
            }
            yield entries
            grades.save()
            records = {e.notebook.id: e.record.to_json() for e in entries.values() if e.record}
            if records:
                db.execute(RECORDS.delete().where(RECORDS.c.notebook_id.in_(records)))
                stored = [{"notebook_id": key, "record": each} for key, each in records.items()]
                db.execute(RECORDS.insert(), stored)


def _full_name(student: SimpleNamespace) -> str:
    return " ".join(filter(None, [student.first_name, student.last_name]))


@dataclass
class Entry:
    """One student's rows in nbgrader's tables."""

    name: str
    notebook: SimpleNamespace
    grades: dict[str, SimpleNamespace]  # by question
    comments: dict[str, SimpleNamespace]
    record: Record | None = None  # a new one, to be saved

    def enter_marks(self, judged: Result, changed: set[str]) -> None:
        """`changed` names the questions that have a new answer: their manual marks are in doubt."""
        for question in judged.questions:
            grade = self.grades[question.id]
            grade.auto_score = question.auto_points
            if grade.manual_score is None:
                grade.needs_manual_grade = question.auto_points is None
            elif question.id in changed:
                grade.needs_manual_grade = True  # until it is marked again or resolved

    def result(self, judged: Result) -> Result:
        """`judged`, with all that the instructor has added."""
        comments = {name: row.manual_comment or "" for name, row in self.comments.items()}
        questions = tuple(
            replace(
                question,
                manual_points=self.grades[question.id].manual_score,
                extra_credit=self.grades[question.id].extra_credit or 0,
                comment=comments.pop(question.id, "") or comments.pop(f"answer_{question.id}", ""),
            )
            for question in judged.questions
        )
        waiting = tuple(q.id for q in questions if not q.by_hand and q.points is None)
        # What we could not mark stays in review until the instructor has marked it by hand.
        reasons = () if not waiting and not judged.is_marked else judged.reasons
        if waiting and any(q.manual_points is not None for q in questions if not q.by_hand):
            said = tr(
                "You have begun to mark it by hand. It has no score until you mark {questions}.",
                questions=", ".join(waiting),
            )
            reasons += (Reason("partly_marked", said, waiting),)
        doubtful = [
            name
            for name, grade in self.grades.items()
            if grade.manual_score is not None and grade.needs_manual_grade
        ]
        if doubtful:
            said = tr(
                "The answer changed after you marked it by hand ({questions}). Your mark is kept: "
                "confirm or change it in `workbook desk`.",
                questions=", ".join(doubtful),
            )
            reasons += (Reason("changed_after_marking", said, tuple(doubtful)),)
        return replace(
            judged,
            name=self.name,
            questions=() if waiting else questions,
            reasons=reasons,
            notes=(*judged.notes, *filter(None, comments.values())),
            late_penalty=self.notebook.late_submission_penalty or 0,
        )
