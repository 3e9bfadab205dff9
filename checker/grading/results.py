"""What the reports need to know of one submission. It holds no key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from checker.answers.verdict import Verdict


@dataclass(frozen=True)
class Reason:
    """Why the instructor should look at a submission.

    `kind` and `about` are the same in every run and language, so a decision can be kept by them.
    """

    kind: str
    text: str  # for the instructor alone: it may name other students
    about: tuple[str, ...] = ()  # the other students' gradebook ids, the questions or the files

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class QuestionResult:
    id: str  # nbgrader's grade id: for a computed answer, the name of the student's variable
    max_points: float
    by_hand: bool = False  # a written answer, which the instructor marks in the formgrader
    title: str = ""
    section: str = ""  # where the workbook teaches it
    verdict: Verdict | None = None  # None for a written answer, or where nothing was judged
    followed_through: bool = False
    answer: str = ""  # the student's own value or writing, as untrusted text
    auto_points: float | None = None
    manual_points: float | None = None
    extra_credit: float = 0
    comment: str = ""  # the instructor's

    @property
    def points(self) -> float | None:
        """None until it has a mark. A manual mark overrides the automatic one."""
        points = self.auto_points if self.manual_points is None else self.manual_points
        return None if points is None else points + self.extra_credit


@dataclass(frozen=True)
class Result:
    student_id: str  # the folder's name and the gradebook's id
    assignment: str
    max_score: float
    questions: tuple[QuestionResult, ...] = ()  # empty where nothing could be marked
    name: str = ""
    lms: Mapping[str, str] = field(default_factory=dict)  # the LMS's own identifiers
    typed_id: str | None = None  # what the student typed, which chose their data
    corrected_id: str | None = None  # what was typed over it after it had been marked
    reasons: tuple[Reason, ...] = ()
    notes: tuple[str, ...] = ()  # what was mended or stopped; the student may see these
    submitted: bool = True
    seconds_late: float = 0
    late_penalty: float = 0
    code_seconds: float = 0

    @property
    def claimed_id(self) -> str | None:
        """Whose work the notebook says it is."""
        return self.corrected_id or self.typed_id

    @property
    def status(self) -> Literal["graded", "needs_review", "missing"]:
        if not self.submitted:
            return "missing"
        return "needs_review" if self.reasons or not self.questions else "graded"

    @property
    def score(self) -> float | None:
        """As `nbgrader export` counts it, late penalty included; None where nothing was marked."""
        if not self.questions:
            return None
        earned = sum(question.points or 0 for question in self.questions)
        return round(max(0.0, earned - self.late_penalty), 6)

    @property
    def was_judged(self) -> bool:
        return any(question.verdict is not None for question in self.questions)

    @property
    def is_marked(self) -> bool:
        """Whether every computed answer has its points."""
        return bool(self.questions) and all(
            question.by_hand or question.points is not None for question in self.questions
        )

    @property
    def awaits_manual_mark(self) -> bool:
        return any(question.points is None for question in self.questions)
