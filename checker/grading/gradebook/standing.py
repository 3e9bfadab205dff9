"""Where an assignment stands: the class as the last run found it, with today's marks.

A run leaves a short list of who is who and what is in doubt. The marks are always read from
nbgrader's tables, so that nobody has to open a notebook, and the formgrader's show at once.
"""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import DateTime, select, text

from checker.datasets import canonical_id
from checker.grading.gradebook.book import CLASS_LISTS, Book
from checker.grading.gradebook.decisions import decisions, excused_ids
from checker.grading.gradebook.hand_marks import Column
from checker.grading.gradebook.late_rules import LateRules, late_rules
from checker.grading.gradebook.log import changes_to, standing_changes
from checker.grading.marking.digests import digest

# Only a run can tell whether these changes settle a submission.
NEED_A_RUN = ("owner", "attempt", "handed_in", "mark_whole")
MARKS_SETTLE = ("changed_after_marking",)  # and any new mark, for doubts of these kinds
_ASSIGNMENT = text("SELECT id, duedate FROM assignment WHERE name = :name").columns(
    duedate=DateTime
)
_GRADED_CELLS = """
    SELECT cell.id, cell.name, coalesce(grade_cells.max_score, task_cells.max_score),
        task_cells.id IS NOT NULL OR EXISTS (
            SELECT 1 FROM base_cell twin WHERE twin.name = cell.name
            AND twin.notebook_id = cell.notebook_id AND twin.type = 'SolutionCell'
        )
    FROM notebook JOIN base_cell cell ON cell.notebook_id = notebook.id
    LEFT JOIN grade_cells ON grade_cells.id = cell.id
    LEFT JOIN task_cells ON task_cells.id = cell.id
    WHERE notebook.assignment_id = :id AND cell.type != 'SolutionCell'
"""
_WORK = """
    SELECT work.id, handed.student_id, work.late_submission_penalty
    FROM submitted_assignment handed JOIN submitted_notebook work ON work.assignment_id = handed.id
    WHERE handed.assignment_id = :id
"""
_POINTS = """
    SELECT notebook_id, coalesce(manual_score, auto_score) + coalesce(extra_credit, 0)
    FROM grade WHERE cell_id = :cell
"""


class Doubt(NamedTuple):
    key: str
    kind: str
    text: str
    about: list[str]


class Heading(NamedTuple):
    id: str
    title: str
    max_points: float
    by_hand: bool


@dataclass(slots=True)
class Row:
    gradebook_id: str  # empty for someone who handed in nothing
    student_id: str
    name: str = ""
    is_numbered: bool = True  # not if `student_id` is an LMS's own number
    typed_id: str | None = None
    is_late: bool = False
    seconds_late: float = 0
    reported_score: float | None = None
    doubts: list[Doubt] = field(default_factory=list)  # those that have not been accepted
    excused: bool = False
    penalty: float = 0
    points: dict[str, float | None] = field(default_factory=dict)
    score: float | None = None  # as `Result.score`
    unmarked: int = 0  # questions
    is_settling: bool = False  # a decision waits for the next run to take effect

    @property
    def awaits_new_mark(self) -> bool:
        return bool(self.doubts) and all(each.kind in MARKS_SETTLE for each in self.doubts)

    def add_up(self, written: set[str]) -> None:
        blank = [question for question, points in self.points.items() if points is None]
        self.unmarked, self.score = len(blank), None
        if self.points and written.issuperset(blank):
            self.score = round(max(0.0, sum(filter(None, self.points.values())) - self.penalty), 6)

    @property
    def in_review(self) -> bool:
        is_in_doubt = bool(self.doubts) or self.score is None
        return is_in_doubt and bool(self.gradebook_id) and not (self.excused or self.is_settling)


@dataclass
class Standing:
    name: str
    rules: LateRules
    nbgraders_due: datetime | None  # in UTC
    questions: list[Heading]
    rows: list[Row]
    listed: Mapping[str, Any]  # what the last run left; empty if there was none
    state: list[Any]
    excused: set[str]
    returned: str | None  # the digest of the marks when they went back to the students

    @cached_property
    def max_score(self) -> float:
        return sum(question.max_points for question in self.questions)

    @property
    def due(self) -> datetime | None:
        own = self.rules.due and self.rules.due.latest
        return own or (self.nbgraders_due and self.nbgraders_due.replace(tzinfo=UTC))

    def is_due(self, student_id: str = "") -> bool:
        """With no due date, an assignment is due once it has been graded."""
        if (by_rules := self.rules.is_due(student_id)) is not None:
            return by_rules
        return self.due <= datetime.now(UTC) if self.due else bool(self.work)

    @cached_property
    def work(self) -> dict[str, Row]:
        """A row for each submission: a group's members have one each in `rows`."""
        work: dict[str, Row] = {}
        for row in self.rows:
            if row.gradebook_id and (
                row.gradebook_id not in work or work[row.gradebook_id].excused
            ):
                work[row.gradebook_id] = row
        return work

    @cached_property
    def queue(self) -> list[Row]:
        return [row for row in self.work.values() if row.in_review]

    @cached_property
    def readable(self) -> list[Row]:
        """Those whose written answers are marked by question; the others are marked whole."""
        return [row for row in self.work.values() if row.score is not None and not row.excused]

    @cached_property
    def scores(self) -> list[float]:
        return [row.score for row in self.rows if row.score is not None and not row.excused]

    @cached_property
    def unmarked(self) -> int:
        return sum(row.unmarked for row in self.readable)

    @cached_property
    def missing(self) -> list[Row]:
        return [row for row in self.rows if not row.gradebook_id and not row.excused]

    @cached_property
    def is_behind(self) -> bool:
        """Whether its feedback and reports are older than its marks."""
        moved = any(row.score != row.reported_score for row in self.rows)
        return bool(self.work) and (moved or self.state != self.listed.get("state"))

    @property
    def is_returned(self) -> bool:
        return not self.is_behind and self.returned == self.listed.get("digest", "")


def assignment_names(book: Book) -> list[str]:
    return list(book.sql("SELECT name FROM assignment ORDER BY name").scalars())


def in_order(standings: Iterable[Standing]) -> list[Standing]:
    """By due date, or by when they were first graded. Of the rest, numbered ones come first."""

    def place(standing: Standing) -> tuple[float, bool, str]:
        when = standing.due.timestamp() if standing.due else standing.listed.get("since", math.inf)
        return when, not any(map(str.isdigit, standing.name)), standing.name

    return sorted(standings, key=place)


def state_of(book: Book, name: str) -> list[Any]:
    """All that the instructor can change, in short. A run notes it before it reads the marks."""
    rules = late_rules(book.course, name)
    return [book.revision(name), digest(rules.written, rules.extensions, rules.handed_in)]


def after_mark(book: Book, standing: Standing, student: str, question: str) -> Standing:
    """As `read_standing` where only this mark has changed, but far quicker. The rows are reused."""
    points = Column(book, standing.name, question).slot(student).points
    written = {each.id for each in standing.questions if each.by_hand}
    for row in (row for row in standing.rows if row.gradebook_id == student):
        row.points[question] = points
        row.add_up(written)
        row.is_settling |= row.awaits_new_mark
    return replace(standing, state=state_of(book, standing.name))


def _class_list(book: Book, name: str) -> dict[str, Any]:
    return book.db.scalar(select(CLASS_LISTS.c.content).filter_by(assignment=name)) or {}


def leave_class_list(book: Book, name: str, content: dict[str, Any]) -> None:
    with book.changing(name, counts=False):
        since = _class_list(book, name).get("since", time.time())
        book.put(CLASS_LISTS, {"assignment": name}, {"content": content | {"since": since}})


def read_standing(book: Book, name: str) -> Standing:
    assignment_id, due = book.db.execute(_ASSIGNMENT, {"name": name}).one()
    listed = _class_list(book, name)
    accepted, excused = decisions(book, name, "accept"), excused_ids(book, name)
    seen = listed.get("state", [0])[0]
    settling = {
        each.subject for each in standing_changes(book, name, NEED_A_RUN) if each.revision > seen
    }
    rows = [Row(*fields) for fields in listed.get("rows", ())]
    for row in rows:
        keys = accepted.get(row.gradebook_id, ())
        row.doubts = [Doubt(*doubt) for doubt in row.doubts if doubt[0] not in keys]
    to_mark_again = [(name, row.gradebook_id) for row in rows if row.awaits_new_mark]
    settling |= {
        each.subject
        for each in changes_to(book, to_mark_again)
        if each.revision > seen and each.action == "mark"
    }
    for row in rows:
        row.is_settling = row.gradebook_id in settling or row.student_id in settling

    aside = listed.get("aside", ())
    by_id, owners = {row.gradebook_id: row for row in rows}, {}
    for notebook, student, penalty in book.sql(_WORK, id=assignment_id).all():
        if student not in by_id:  # graded by nbgrader's own commands, or since taken away
            if student in aside or (listed and not book.course.submitted(student, name).exists()):
                continue
            rows.append(by_id.setdefault(student, Row(student, student)))
        owners[notebook] = by_id[student]
        by_id[student].penalty += penalty or 0

    titles, questions = listed.get("titles", {}), {}
    for cell, question, maximum, by_hand in book.sql(_GRADED_CELLS, id=assignment_id).all():
        # An assignment of nbgrader's own may have several notebooks, whose cells share names.
        question = cell if question in questions else question
        questions[question] = Heading(question, titles.get(question, ""), maximum, bool(by_hand))
        for notebook, points in book.sql(_POINTS, cell=cell).all():
            if notebook in owners:
                owners[notebook].points[question] = points
    written = {question.id for question in questions.values() if question.by_hand}
    for row in rows:
        row.excused = bool(excused) and canonical_id(row.student_id) in excused
        if shared := by_id.get(row.gradebook_id):
            row.points, row.penalty = shared.points, shared.penalty
        row.add_up(written)
    ordered = [questions[question] for question in {**titles, **questions} if question in questions]
    returned = decisions(book, name, "return").get("")
    rules, state = late_rules(book.course, name), state_of(book, name)
    return Standing(name, rules, due, ordered, rows, listed, state, excused, returned)
