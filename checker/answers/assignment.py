"""Graded questions: points, partial credit and follow-through."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from checker.answers import origin
from checker.answers.cases import Results
from checker.answers.numbers import Estimate, Integer, last_digit
from checker.answers.problem import Problem, Targets, compute, judge
from checker.answers.slips import PERCENTAGE, TOO_FEW_DECIMALS, TRANSPOSED
from checker.answers.value import Answer
from checker.answers.verdict import Mistake, Verdict
from checker.i18n import spellings, tr
from checker.models import Table

# The statistics were right in these, and only the presentation was not.
USUAL_CREDIT = {PERCENTAGE: 0.5, TOO_FEW_DECIMALS: 0.5, TRANSPOSED: 0.5}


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

    def earned(self, verdict: Verdict) -> float:
        """The points for this verdict, before any follow-through."""
        shares = {each.name: share for each, share in {**USUAL_CREDIT, **self.partial}.items()}
        return self.points * (1.0 if verdict else shares.get(verdict.mistake or "", 0.0))


@dataclass(frozen=True)
class Mark:
    question: Question
    points: float
    verdict: Verdict
    followed_through: bool = False
    reference: Any = field(default=None, compare=False, repr=False)
    given: Any = field(default=None, compare=False, repr=False)  # as the kind read it, if it could
    targets: Any = field(default=None, compare=False, repr=False)  # what it was judged against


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

    def mark(
        self, student_id: Any, answers: Mapping[str, Any], code: Sequence[str] = ()
    ) -> list[Mark]:
        """One mark for each question; an id missing from `answers` is unanswered.

        `code` is the student's cells. They are read, never run, to see where a slip came from.
        """
        script = _Script(compute(self.data, student_id), code)
        return [script.mark(question, answers.get(question.id)) for question in self.questions]


class _Script:
    """One student's answers, marked in order."""

    def __init__(self, data: Any, code: Sequence[str]) -> None:
        self.data, self.code = data, code
        self.marks: dict[str, Mark] = {}
        self.given: dict[str, Any] = {}

    def mark(self, question: Question, handed_in: Any) -> Mark:
        targets = Targets(question, self.data)
        verdict = judge(targets, handed_in)
        if verdict.status == "incorrect" and not isinstance(targets.reference, Table):
            reordered = _in_data_order(Answer.of(handed_in), self.data)
            second = judge(targets, reordered) if reordered else verdict
            if second or (second.mistake and not verdict.mistake):
                handed_in, verdict = reordered, second
        mark = Mark(question, question.earned(verdict), verdict)
        if verdict.status in ("correct", "incorrect"):
            self.given[question.id] = question.kind.read(handed_in, targets.reference)
        if verdict.status == "incorrect":
            mark = self._follow_through(question) or mark
        mark = replace(mark, reference=targets.reference, given=self.given.get(question.id))
        mark = replace(mark, targets=targets)
        self.marks[question.id] = mark
        return mark

    def _follow_through(self, question: Question) -> Mark | None:
        for names, rule in question.follows.items():
            sources = names.split()
            if not all(name in self.given for name in sources):
                continue
            slipped = [name for name in sources if not self._is_right(name)]
            if not all(map(self._is_own, slipped)):
                continue
            try:
                target = compute(rule, self.data, *(self.given[name] for name in sources))
                if not question.kind.matches(self.given[question.id], target):
                    continue
            except (ArithmeticError, IndexError, ValueError):  # such as the log of a negative ratio
                continue
            if not slipped:  # It differs from the reference only by their rounding.
                return Mark(question, question.points, Verdict("correct"))
            note = tr(
                "This follows correctly from your answer to {earlier}, so it keeps its marks.",
                earlier=", ".join(f"`{name}`" for name in slipped),
            )
            return Mark(question, question.points, Verdict("correct", note), followed_through=True)
        return None

    def _is_right(self, name: str) -> bool:
        return bool(self.marks[name].verdict) and not self.marks[name].followed_through

    def _is_measured(self, name: str) -> bool:
        """False for a count, a letter or a model, which a guess can hit."""
        is_count = isinstance(self.marks[name].question.kind, Integer)
        return isinstance(self.given[name], float | np.ndarray) and not is_count

    def _is_own(self, name: str) -> bool:
        """Whether a slipped answer came from this student's data."""
        if self._shows_its_origin(name):
            return True
        if isinstance(self.marks[name].question.kind, Results):
            return bool(self.marks[name].verdict.mistake)
        known = [self.given[each] for each in self.given if self._shows_its_origin(each)]
        # A choice is read off other work and typed in, so only that work can vouch for it.
        if known and not self._is_measured(name):
            return True
        return name in origin.worked_from_data(self.code, self.data, known)

    def _shows_its_origin(self, name: str) -> bool:
        """Whether the value itself could hardly be had without the data."""
        if name not in self.marks or not self._is_measured(name):
            return False
        mark = self.marks[name]
        if mark.verdict or mark.verdict.mistake:
            return True
        value = float(mark.reference) if isinstance(mark.reference, Estimate) else mark.reference
        decimals = getattr(mark.question.kind, "decimals", 3)
        return origin.resembles(self.given[name], value, last_digit(decimals))


def _in_data_order(answer: Answer, data: Any) -> Answer | None:
    """A labelled answer with its levels in the data's order, for a key whose own has no labels."""
    if answer.levels is None:
        return None
    orders: list[Sequence[Any]] = []
    for table in origin.tables_in(data):
        if isinstance(table, Table):
            orders += table.levels
        elif isinstance(table, pd.DataFrame):
            orders += [each.cat.categories for _, each in table.select_dtypes("category").items()]
    cells, levels = np.array(answer.value, dtype=object), list(answer.levels)
    for axis, labels in enumerate(answer.levels):
        for order in orders:
            found = [
                i for at in order for i, x in enumerate(labels) if spellings(x) & spellings(at)
            ]
            if sorted(found) == list(range(len(labels))) and len(order) == len(labels):
                cells, levels[axis] = cells.take(found, axis), [labels[i] for i in found]
                break
    return replace(answer, value=cells.tolist(), levels=levels)
