"""A question with its reference and known mistakes, and the one function that judges answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from checker.answers.kind import Blank, Kind, Malformed, NotReady
from checker.answers.verdict import Mistake, Verdict
from checker.i18n import speaking, tr


@dataclass(frozen=True, eq=False)
class Problem:
    """`reference`, `also` and each mistake are computations, so they work on anyone's data."""

    id: str
    kind: Kind
    _: KW_ONLY
    reference: Any
    also: Sequence[Any] = ()  # other right routes that can land outside the tolerance
    mistakes: Mapping[Mistake, Any] = field(default_factory=dict)

    def texts(self) -> Iterator[str]:
        """What needs translating."""
        for mistake in self.mistakes:
            yield from (mistake.title, mistake.nudge)


def compute(function: Callable[..., Any], *arguments: Any) -> Any:
    """Run an author's code: levels have their English names, and log(0) passes quietly."""
    with speaking("en"), np.errstate(all="ignore"):
        return function(*arguments)


class Targets:
    """A problem's right and wrong values on one data set, each computed once and on demand."""

    def __init__(self, problem: Problem, *data: Any) -> None:
        self.problem = problem
        self.data = data
        self._values: dict[int, Any] = {}

    def of(self, rule: Any) -> Any:
        if id(rule) not in self._values:
            self._values[id(rule)] = compute(self.problem.kind.target, rule, self.data)
        return self._values[id(rule)]

    @property
    def reference(self) -> Any:
        return self.of(self.problem.reference)


@np.errstate(all="ignore")
def judge(targets: Targets, handed_in: Any) -> Verdict:
    """The verdict on an answer, for self-check and for grading alike."""
    problem, reference = targets.problem, targets.reference
    kind = problem.kind
    try:
        given = kind.read(handed_in, reference)
        if any(kind.matches(given, targets.of(r)) for r in (problem.reference, *problem.also)):
            return Verdict("correct")
        listed = (
            m for m, rule in problem.mistakes.items() if kind.matches(given, targets.of(rule))
        )
        mistake = next(listed, None) or next(kind.slips(given, reference), None)
        if mistake is None:
            kind.validate(given, reference)
    except (Blank, Malformed) as fault:
        return unreadable(fault, kind.expected(reference))
    detail = kind.detail(given, reference)
    if mistake is None:
        return Verdict("incorrect", tr("This is not the expected result."), detail=detail)
    nudge, title = tr(mistake.nudge), tr(mistake.title)
    return Verdict("incorrect", nudge, mistake.name, title, detail, mistake.section)


def unreadable(fault: Blank | Malformed, expected: str) -> Verdict:
    if isinstance(fault, Blank):
        return Verdict("unanswered", tr("The answer is {expected}.", expected=expected))
    if isinstance(fault, NotReady):
        return Verdict("invalid", str(fault), is_attempt=False)
    return Verdict(
        "invalid", tr("Expected {expected}, but got {got}.", expected=expected, got=fault)
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise(Problem):
    """A self-check problem. Its computations take `data()`, or nothing if there is no `data`."""

    data: Callable[[], Any] | None = None
    hints: Sequence[str] = ()  # Markdown, from the gentlest to the most telling
    explanation: str = ""  # Markdown, shown with the solution

    @cached_property
    def targets(self) -> Targets:
        return Targets(self, compute(self.data)) if self.data else Targets(self)

    def judge(self, handed_in: Any) -> Verdict:
        return judge(self.targets, handed_in)

    def texts(self) -> Iterator[str]:
        yield from super().texts()
        yield from (*self.hints, self.explanation)
