"""The parts of nbgrader's gradebook that grading uses, and our own table of records.

They are described here because importing any part of nbgrader takes longer than marking a class.
A test compares them with nbgrader's own.
"""

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Engine,
    Float,
    ForeignKey,
    Interval,
    MetaData,
    String,
    Table,
    Text,
    create_engine,
)
from traitlets.config import Config

NBGRADERS = MetaData()


def _table(name: str, *columns: Column, **references: str) -> Table:
    links = (Column(key, String, ForeignKey(f"{table}.id")) for key, table in references.items())
    return Table(name, NBGRADERS, Column("id", String, primary_key=True), *columns, *links)


ASSIGNMENTS = _table("assignment", Column("name", String), Column("duedate", DateTime))
SOURCES = _table("notebook", Column("name", String), assignment_id="assignment")
CELLS = _table("base_cell", Column("name", String), Column("type", String), notebook_id="notebook")
GRADE_CELLS = _table("grade_cells", Column("max_score", Float))
TASK_CELLS = _table("task_cells", Column("max_score", Float))
STUDENTS = _table("student", Column("first_name", String), Column("last_name", String))
SUBMISSIONS = _table(
    "submitted_assignment",
    Column("timestamp", DateTime),
    Column("extension", Interval),
    assignment_id="assignment",
    student_id="student",
)
NOTEBOOKS = _table(
    "submitted_notebook",
    Column("flagged", Boolean, default=False),
    Column("late_submission_penalty", Float),
    assignment_id="submitted_assignment",
    notebook_id="notebook",
)
GRADES = _table(
    "grade",
    *(Column(name, Float) for name in ("auto_score", "manual_score", "extra_credit")),
    Column("needs_manual_grade", Boolean, default=True),
    notebook_id="submitted_notebook",
    cell_id="base_cell",
)
COMMENTS = _table(
    "comment", Column("manual_comment", Text), notebook_id="submitted_notebook", cell_id="base_cell"
)

# Beside nbgrader's tables, so that a record and its marks are saved together or not at all.
RECORDS = Table(
    "workbook_record",
    MetaData(),
    Column("notebook_id", String(32), primary_key=True),
    Column("record", Text, nullable=False),
)


def gradebook_engine(config: Config) -> Engine:
    directory = config.CourseDirectory
    return create_engine(directory.get("db_url") or f"sqlite:///{directory.root}/gradebook.db")
