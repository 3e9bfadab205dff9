"""Marks in nbgrader's gradebook.db. What the instructor entered there is read, never changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import Column, MetaData, String, Table, Text, create_engine, inspect, select, text
from traitlets.config import Config

from checker.grading.gradebook.book import TABLES
from checker.grading.gradebook.last_run import Record
from checker.grading.results import Reason, Result
from checker.i18n import tr

# Beside nbgrader's tables, so that a record and its marks are saved together or not at all.
RECORDS = Table(
    "workbook_record",
    MetaData(),
    Column("notebook_id", String(32), primary_key=True),
    Column("record", Text, nullable=False),
)


def open_gradebook(config: Config) -> api.Gradebook:
    directory = CourseDirectory(config=config)
    engine = create_engine(directory.db_url)
    with engine.begin() as connection:
        # nbgrader stamps a new database by running `alembic`, which need not be on the PATH.
        if not inspect(connection).get_table_names():
            head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32))"))
            connection.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})
        RECORDS.create(connection, checkfirst=True)
        TABLES.create_all(connection)
    engine.dispose()
    return api.Gradebook(directory.db_url, directory.course_id)


def recorded_notebook(gradebook: api.Gradebook, name: str) -> api.Notebook | None:
    try:
        return gradebook.find_notebook(name, name)
    except api.MissingEntry:
        return None


class Ledger:
    """One assignment's part of the gradebook.

    It uses nbgrader's tables directly, because each of nbgrader's own methods commits.
    """

    def __init__(self, gradebook: api.Gradebook, name: str, config: Config) -> None:
        self.db = gradebook.db()
        notebook = recorded_notebook(gradebook, name)
        graded = [*notebook.grade_cells, *notebook.task_cells] if notebook else []
        commented = [*notebook.solution_cells, *notebook.task_cells] if notebook else []
        self.max_points = {cell.name: cell.max_score for cell in graded}
        self.grade_cells = {cell.id: cell.name for cell in graded}
        self.comment_cells = {cell.id: cell.name for cell in commented}
        self.notebook_id = notebook and notebook.id
        self.assignment_id = notebook and notebook.assignment_id

    def record(self, student_id: str) -> Record | None:
        stored = self.db.scalar(
            select(RECORDS.c.record)
            .join(api.SubmittedNotebook, api.SubmittedNotebook.id == RECORDS.c.notebook_id)
            .join(api.SubmittedAssignment)
            .where(api.SubmittedNotebook.notebook_id == self.notebook_id)
            .where(api.SubmittedAssignment.assignment_id == self.assignment_id)
            .where(api.SubmittedAssignment.student_id == student_id)
        )
        return None if stored is None else Record.from_json(stored)

    @contextmanager
    def entry(self, student_id: str, name: str) -> Iterator["Entry"]:
        """A student's rows, made if need be. All changes to them are saved at once, on leaving."""
        try:
            yield Entry(self, student_id, name)
            self.db.commit()
        finally:
            self.db.rollback()


class Entry:
    def __init__(self, ledger: Ledger, student_id: str, name: str) -> None:
        self._ledger, db = ledger, ledger.db
        # Plain columns: a whole Student would add up their scores over the entire gradebook.
        names = select(api.Student.first_name, api.Student.last_name).filter_by(id=student_id)
        known = db.execute(names).first()
        if known is None:
            db.add(api.Student(id=student_id, last_name=name or None))
        self._name = name or " ".join(filter(None, known or ()))
        self._submission = self._row(
            api.SubmittedAssignment, assignment_id=ledger.assignment_id, student_id=student_id
        )
        self._notebook = self._row(
            api.SubmittedNotebook, notebook_id=ledger.notebook_id, assignment_id=self._submission.id
        )
        self._grades = self._cell_rows(api.Grade, ledger.grade_cells)
        self._comments = self._cell_rows(api.Comment, ledger.comment_cells)

    def _row(self, table: type, **keys: object) -> api.Base:
        row = self._ledger.db.scalar(select(table).filter_by(**keys))
        if row is None:
            self._ledger.db.add(row := table(id=api.new_uuid(), **keys))
            self._ledger.db.flush()
        return row

    def _cell_rows(self, table: api.Base, cells: dict[str, str]) -> dict[str, api.Base]:
        db, notebook_id = self._ledger.db, self._notebook.id
        # Naming the cells lets the database use its index; without, a class takes quadratic time.
        query = select(table).where(table.notebook_id == notebook_id, table.cell_id.in_(cells))
        rows = {row.cell_id: row for row in db.scalars(query)}
        for cell_id in cells.keys() - rows.keys():
            rows[cell_id] = table(id=api.new_uuid(), cell_id=cell_id, notebook_id=notebook_id)
            db.add(rows[cell_id])
        return {name: rows[cell_id] for cell_id, name in cells.items()}

    def enter_marks(self, judged: Result, changed: set[str]) -> None:
        """`changed` names the questions that have a new answer: their manual marks are in doubt."""
        for question in judged.questions:
            grade = self._grades[question.id]
            grade.auto_score = question.auto_points
            if grade.manual_score is None:
                grade.needs_manual_grade = question.auto_points is None
            elif question.id in changed:
                grade.needs_manual_grade = True  # until it is marked again or resolved

    def result(self, judged: Result) -> Result:
        """`judged`, with all that the instructor has added."""
        comments = {name: row.manual_comment or "" for name, row in self._comments.items()}
        questions = tuple(
            replace(
                question,
                manual_points=self._grades[question.id].manual_score,
                extra_credit=self._grades[question.id].extra_credit or 0,
                comment=comments.pop(question.id, "") or comments.pop(f"answer_{question.id}", ""),
            )
            for question in judged.questions
        )
        marked = all(question.points is not None for question in questions if not question.by_hand)
        # What we could not mark stays in review until the instructor has marked it by hand.
        reasons = () if marked and not judged.was_judged else judged.reasons
        doubtful = [
            name
            for name, grade in self._grades.items()
            if grade.manual_score is not None and grade.needs_manual_grade
        ]
        if doubtful:
            said = tr(
                "The answer changed after you marked it by hand ({questions}). Your mark is kept: "
                "change it or press Resolve in the formgrader.",
                questions=", ".join(doubtful),
            )
            reasons += (Reason("changed_after_marking", said, tuple(doubtful)),)
        return replace(
            judged,
            name=self._name,
            questions=questions if marked else (),
            reasons=reasons,
            notes=(*judged.notes, *filter(None, comments.values())),
            late_penalty=self._notebook.late_submission_penalty or 0,
        )

    def remember(self, record: Record) -> None:
        db, notebook_id = self._ledger.db, self._notebook.id
        db.execute(RECORDS.delete().filter_by(notebook_id=notebook_id))
        db.execute(RECORDS.insert(), {"notebook_id": notebook_id, "record": record.to_json()})
