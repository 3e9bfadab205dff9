"""The instructor's own tables in gradebook.db, and changing them one writer at a time.

They stand beside nbgrader's, so that a mark and its line in the log are saved together or not at
all, and one file is the whole backup.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    CursorResult,
    DateTime,
    Float,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    text,
)
from traitlets.config import Config

from checker.grading.course import Course
from checker.grading.gradebook.tables import gradebook_engine

TABLES = MetaData()


def _keys(*names: str) -> list[Column]:
    return [Column(name, String(255), primary_key=True) for name in names]


REVISIONS = Table(
    "workbook_revision", TABLES, *_keys("assignment"), Column("revision", Integer, nullable=False)
)
CLASS_LISTS = Table("workbook_class_list", TABLES, *_keys("assignment"), Column("content", JSON))
DECISIONS = Table(
    "workbook_decision", TABLES, *_keys("assignment", "kind", "subject"), Column("value", JSON)
)
# How a manual mark came about. The mark and the comment themselves are in nbgrader's tables.
MARKS = Table(
    "workbook_mark",
    TABLES,
    *_keys("assignment", "question", "student"),
    Column("points", Float),
    Column("ticks", Text),
    Column("checklist", Text),
)
LOG = Table(
    "workbook_log",
    TABLES,
    Column("id", Integer, primary_key=True),
    Column("time", DateTime),
    Column("author", Text),
    Column("assignment", String(255)),
    Column("revision", Integer),
    Column("action", String(32), index=True),
    Column("subject", String(255), index=True),
    Column("before", JSON),
    Column("after", JSON),
    Column("reason", Text),
    Column("undone", Boolean, default=False),
)


class Conflict(ValueError):
    """What was to be changed is no longer what the instructor saw."""


class Book:
    def __init__(self, course: Course, config: Config) -> None:
        self.course = course
        self._engine = gradebook_engine(config)
        TABLES.create_all(self._engine)
        self.db = self._engine.connect()
        self.changed: set[str] = set()  # assignments, for whoever keeps copies of them
        self._is_changing = False

    def __enter__(self) -> "Book":
        return self

    def __exit__(self, *error: object) -> None:
        self.db.close()
        self._engine.dispose()

    def sql(self, statement: str, /, **values: Any) -> CursorResult:
        return self.db.execute(text(statement), values)

    def revision(self, name: str) -> int:
        """How often the assignment has been changed by hand."""
        query = "SELECT revision FROM workbook_revision WHERE assignment = :name"
        return self.sql(query, name=name).scalar() or 0

    @contextmanager
    def changing(self, name: str, counts: bool = True) -> Iterator[None]:
        """One transaction. It writes first, so nobody else can between its reads and its writes.

        A change that `counts` puts the assignment's feedback and reports out of date.
        """
        if self._is_changing:
            yield
            return
        self._is_changing = True
        try:
            step = REVISIONS.update().values(revision=REVISIONS.c.revision + int(counts))
            if not self.db.execute(step.filter_by(assignment=name)).rowcount:
                self.db.execute(REVISIONS.insert().values(assignment=name, revision=int(counts)))
            yield
            self.db.commit()
        finally:
            self.db.rollback()
            self._is_changing = False
            self.changed.add(name)

    def put(self, table: Table, keys: dict[str, str], values: dict[str, Any] | None) -> None:
        """Replace a row, or with None remove it."""
        self.db.execute(table.delete().filter_by(**keys))
        if values is not None:
            self.db.execute(table.insert(), keys | values)
