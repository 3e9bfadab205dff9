"""Graded questions: points, partial credit and follow-through."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from checker.answers.numbers import Estimate, Integer
from checker.answers.problem import Problem, Targets, compute, judge
from checker.answers.slips import PERCENTAGE, TOO_FEW_DECIMALS, TRANSPOSED
from checker.answers.verdict import Mistake, Verdict
from checker.i18n import tr

# The statistics were right in these, and only the presentation was not.
USUAL_CREDIT = {PERCENTAGE: 0.5, TOO_FEW_DECIMALS: 0.5, TRANSPOSED: 0.5}
TRIVIAL = 1e-3  # how near to 0 or 1 a number must be to count as that


@dataclass(frozen=True, eq=False, kw_only=True)
class Question(Problem):
    """A graded problem. Its id is the name of the variable that holds the student's answer.

    `follows` maps earlier ids, such as "fitted" or "g2 df", to the right computation from the
    student's own answers to them: `lambda data, g2, df: ...`.
    """

    points: float = 1
    section: str = ""  # where the workbook teaches it
    partial: Mapping[Mistake, float] = field(default_factory=dict)  # share of the points
    follows: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def texts(self) -> Iterator[str]:
        yield from super().texts()
        yield self.section


@dataclass(frozen=True)
class Mark:
    question: Question
    points: float
    verdict: Verdict
    followed_through: bool = False


@dataclass(frozen=True)
class Assignment:
    """An assignment's key. Each question's computations take `data(student_id)`."""

    data: Callable[[Any], Any]
    questions: Sequence[Question]

    def __post_init__(self) -> None:
        earlier: set[str] = set()
        for question in self.questions:
            if not question.id.isidentifier() or question.id in earlier:
                raise ValueError(f"The question id {question.id!r} is not a new variable name.")
            for name in " ".join(question.follows).split():
                if name not in earlier:
                    raise ValueError(f"{question.id} follows {name!r}, which is not before it.")
            earlier.add(question.id)

    def mark(self, student_id: Any, answers: Mapping[str, Any]) -> list[Mark]:
        """One mark for each question; an id missing from `answers` is unanswered."""
        data = compute(self.data, student_id)
        marks: dict[str, Mark] = {}
        given: dict[str, Any] = {}
        for question in self.questions:
            targets = Targets(question, data)
            verdict = judge(targets, answers.get(question.id))
            mark = Mark(question, question.points * _credit(question, verdict), verdict)
            if verdict.status in ("correct", "incorrect"):
                given[question.id] = question.kind.read(answers[question.id], targets.reference)
            if verdict.status == "incorrect":
                mark = _follow_through(question, data, given, marks) or mark
            marks[question.id] = mark
        return list(marks.values())


def _credit(question: Question, verdict: Verdict) -> float:
    shares = {
        mistake.name: share for mistake, share in {**USUAL_CREDIT, **question.partial}.items()
    }
    return 1.0 if verdict else shares.get(verdict.mistake or "", 0.0)


def _follow_through(
    question: Question, data: Any, given: Mapping[str, Any], marks: Mapping[str, Mark]
) -> Mark | None:
    for names, rule in question.follows.items():
        sources = names.split()
        if not all(name in given for name in sources):
            continue
        wrong = [n for n in sources if not marks[n].verdict or marks[n].followed_through]
        try:
            target = compute(rule, data, *(given[name] for name in sources))
            if not question.kind.matches(given[question.id], target):
                continue
        except (ArithmeticError, IndexError, ValueError):  # such as the log of a negative ratio
            continue
        right = Mark(question, question.points, Verdict("correct"))
        if not wrong:  # It differs from the reference only by their rounding.
            return right
        degenerate = (_is_degenerate(given[name], marks[name].question) for name in wrong)
        if not any(degenerate) and _took_work(given[question.id], target):
            note = tr(
                "This follows correctly from your answer to {earlier}, so it keeps its marks.",
                earlier=", ".join(f"`{name}`" for name in wrong),
            )
            return replace(right, verdict=Verdict("correct", note), followed_through=True)
    return None


def _is_degenerate(earlier: Any, question: Question) -> bool:
    # One degree of freedom is an ordinary answer, though an odds ratio of 1 is not.
    return earlier < 1 if isinstance(question.kind, Integer) else _is_trivial(earlier)


def _took_work(given: Any, target: Any) -> bool:
    """A trivial result could be guessed, unless it is a tiny p-value with the right digits."""
    if isinstance(given, float) and 0 < given < TRIVIAL:
        return math.isclose(given, target, rel_tol=0.05)
    return not _is_trivial(target)


def _is_trivial(value: Any) -> bool:
    """Whether it is 0, ±1, or a table of one repeated number."""
    cells = np.asarray(float(value) if isinstance(value, Estimate) else value)
    if cells.dtype.kind not in "fiu":
        return False
    if cells.size > 1:
        return bool(np.ptp(cells) == 0)
    return bool(np.isclose(np.abs(cells), [0, 1], rtol=0, atol=TRIVIAL).any())
