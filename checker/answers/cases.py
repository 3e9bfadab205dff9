"""A function as the answer to a graded question.

The student's own notebook tries the function on the question's cases, and what it gave is the
answer. That is plain data, so it is recorded and marked like any other.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from checker.answers.kind import Blank, Kind, Malformed
from checker.answers.numbers import last_digit
from checker.answers.slips import NOT_RANDOM
from checker.answers.value import Answer
from checker.answers.verdict import Mistake
from checker.i18n import tr

RESULTS, DRAWS = "results", "draws"  # the first item of a recorded answer
CALLS = 2_000
OPENING = 20  # the first calls, which show whether two functions use a generator alike
LEVELS = np.array([0.1, 0.25, 0.5, 0.75, 0.9])
ERRORS = 5.2  # for some hundred comparisons: a right function fails once in 50,000 times


class Tried:
    """A function with its cases. It can still be called as the function itself."""

    def __init__(self, function: Any, cases: Sequence[Any], random: bool) -> None:
        self.function: Any = function.function if isinstance(function, Tried) else function
        self.cases = [case if isinstance(case, tuple) else (case,) for case in cases]
        self.random = random
        # A key puts the variables of the function's notebook back in place with this.
        self.context: Callable[[], AbstractContextManager[Any]] = nullcontext

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.function(*arguments, **options)

    @cached_property
    def results(self) -> list[Any]:
        """For each case an array, or the text of what went wrong, or None if nothing is written."""
        return self._results(CALLS)

    @cached_property
    def openings(self) -> list[Any]:
        return self._results(OPENING)

    def _results(self, calls: int) -> list[Any]:
        with self.context():
            return [self._result(case, calls) for case in self.cases]

    def _result(self, case: tuple[Any, ...], calls: int) -> Any:
        if self.function is ... or self.function is None:
            return None
        rng = [np.random.default_rng(0)] if self.random else []
        try:
            first = self.function(*copy.deepcopy(case), *rng)
            if first is ...:
                return None
            if first is None:
                return tr("a function that returns nothing (is `return` missing?)")
            if not self.random:
                return _flat(first)
            rest = (_flat(self.function(*map(copy.copy, case), *rng)) for _ in range(calls - 1))
            return np.array([_flat(first), *rest])
        except Exception as error:
            return f"{type(error).__name__}: {error}"[:200]

    def as_answer(self) -> list[Any] | None:
        """What is recorded. `Answer.of` calls this."""
        if all(result is None for result in self.results):
            return None
        tag, summary = (DRAWS, _summary) if self.random else (RESULTS, np.asarray)
        return [tag, *(summary(r) if isinstance(r, np.ndarray) else r for r in self.results)]


def on_cases(function: Any, cases: Sequence[Any], random: bool = False) -> Tried:
    """Try `function` on each tuple of arguments. A `random` one is also passed a generator."""
    return Tried(function, cases, random)


def _flat(result: Any) -> np.ndarray:
    if isinstance(result, tuple):
        return np.concatenate([_flat(part) for part in result])
    return np.array(result, dtype=float).ravel()


def _views(draws: np.ndarray) -> np.ndarray:
    """Each component and their sum, which shows shared noise; then their distances from the
    centre, which show a wrong spread."""
    columns = np.column_stack([draws, draws.sum(axis=1)]) if draws.shape[1] > 1 else draws
    return np.hstack([columns, np.abs(columns - np.median(columns, axis=0))])


def _fingerprint(draws: np.ndarray) -> float:
    opening = draws[:OPENING].ravel()
    return float(opening @ np.linspace(1, 2, opening.size))


def _summary(draws: np.ndarray) -> np.ndarray:
    quantiles = np.quantile(_views(draws), LEVELS, axis=0, method="nearest")
    return np.array([_fingerprint(draws), *quantiles.T.ravel()])


def medians(summary: list[Any]) -> list[Any]:
    """Those of each component of the draws that `summary` was made of."""
    of_views = summary[1 + len(LEVELS) // 2 :: len(LEVELS)]
    return of_views[: max(len(of_views) // 2 - 1, 1)]


@dataclass(frozen=True)
class Results(Kind):
    """What a function gave on its cases. The reference and each mistake are a `Tried`."""

    decimals: int = 6

    def expected(self, reference: Any) -> str:
        return tr("a function that returns numbers")

    def form(self, reference: Any) -> str:
        return "function"

    def read(self, handed_in: Any, reference: Any) -> list[np.ndarray]:
        answer = Answer.of(handed_in)
        if answer.is_blank:
            raise Blank
        match answer.value:
            case [str(tag), *results] if tag in (RESULTS, DRAWS):
                return self._numbers(results)
        raise Malformed(tr("one that was not tried on its cases"))

    def _numbers(self, results: list[Any]) -> list[np.ndarray]:
        if all(result is None for result in results):
            raise Blank
        for result in results:
            if not isinstance(result, list) or not all(isinstance(x, float) for x in result):
                raise Malformed(str(result)[:200])
        return [np.array(result) for result in results]

    def matches(self, given: list[np.ndarray], target: Tried) -> bool:
        if len(given) != len(target.cases):
            return False
        if target.random and all(map(_opens_alike, given, target.openings)):
            return True
        return all(map(self._drawn_alike if target.random else self._equal, given, target.results))

    def _equal(self, given: np.ndarray, result: Any) -> bool:
        if not isinstance(result, np.ndarray) or given.shape != result.shape:
            return False
        return bool((np.abs(given - result) <= last_digit(self.decimals)).all())

    def _drawn_alike(self, given: np.ndarray, draws: Any) -> bool:
        if not isinstance(draws, np.ndarray):
            return False
        views = _views(draws)
        if given.size != 1 + views.shape[1] * len(LEVELS) or not np.isfinite(given).all():
            return False
        quantiles = given[1:].reshape(-1, len(LEVELS))
        slack = 1e-9 * (1 + np.abs(quantiles))
        below = (views[..., None] < quantiles - slack).mean(axis=0)
        up_to = (views[..., None] <= quantiles + slack).mean(axis=0)
        room = ERRORS * np.sqrt(2 * LEVELS * (1 - LEVELS) / CALLS)
        return bool(((below - room <= LEVELS) & (up_to + room >= LEVELS)).all())

    def slips(self, given: list[np.ndarray], reference: Tried) -> Iterator[Mistake]:
        # The second half of a summary holds the distances from the centre.
        if reference.random and not any(each[1 + each.size // 2 :].any() for each in given):
            yield NOT_RANDOM


def _opens_alike(given: np.ndarray, opening: Any) -> bool:
    """The very same continuous draws from the same generator spare the key its other calls."""
    if not isinstance(opening, np.ndarray) or len(np.unique(opening)) < opening.size:
        return False
    return given.size > 0 and bool(np.isclose(given[0], _fingerprint(opening), rtol=1e-9, atol=0))
