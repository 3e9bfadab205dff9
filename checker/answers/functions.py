"""Answers that are functions, tried on inputs that the student has not seen."""

import copy
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import indent
from typing import Any

import numpy as np

from checker.answers.kind import Blank, Kind, Malformed, NotReady
from checker.answers.slips import NOT_RANDOM
from checker.answers.verdict import Mistake
from checker.i18n import tr

# Two samples from one distribution are told apart once in a million comparisons.
FALSE_ALARM = 1e-6


@dataclass(frozen=True)
class Failure:
    """An exception that a function raised in place of a result."""

    error: str


@dataclass(frozen=True)
class Function(Kind):
    """A function of `parameters`, whose result is judged as `returns` on each of `cases()`.

    The reference and each mistake are themselves such functions.
    """

    parameters: str
    cases: Callable[[], Sequence[tuple[Any, ...]]]
    returns: Kind

    @cached_property
    def inputs(self) -> Sequence[tuple[Any, ...]]:
        return self.cases()

    def expected(self, reference: Any) -> str:
        return tr("a function of ({parameters})", parameters=self.parameters)

    def call(self, function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
        return function(*copy.deepcopy(case))

    def target(self, rule: Any, data: tuple[Any, ...]) -> list[Any]:
        results = []
        for case in self.inputs:
            try:
                results.append(self.call(rule, case))
            except Exception as error:
                results.append(Failure(f"{type(error).__name__}: {error}"))
        return results

    def read(self, handed_in: Any, reference: Any) -> list[Any]:
        if handed_in is None or handed_in is ...:
            raise Blank
        if not callable(handed_in):
            raise Malformed(
                tr(
                    "{type}: hand in the function's name, without calling it",
                    type=type(handed_in).__name__,
                )
            )
        results = self.target(handed_in, ())
        if all(result is ... for result in results):
            raise Blank
        if all(result is None for result in results):
            raise Malformed(tr("a function that returns nothing (is `return` missing?)"))
        for failure in (result for result in results if isinstance(result, Failure)):
            _raise_if_not_ready(failure)
        return results

    def agrees(self, result: Any, target: Any) -> bool:
        if isinstance(result, Failure) or isinstance(target, Failure):
            return type(result) is type(target) and result == target
        try:
            return self.returns.matches(self.returns.read(result, target), target)
        except (Blank, Malformed):
            # A mistake may give NaN, as 0 log 0 does.
            return _text(result) == _text(target)

    def matches(self, given: list[Any], target: Any) -> bool:
        return all(map(self.agrees, given, target))

    def slips(self, given: list[Any], reference: Any) -> Iterator[Mistake]:
        shared = None
        for result, target in zip(given, reference, strict=True):
            try:
                found = set(self.returns.slips(self.returns.read(result, target), target))
            except (Blank, Malformed):
                return
            if not self.agrees(result, target):
                shared = found if shared is None else shared & found
        yield from sorted(shared or (), key=lambda mistake: mistake.name)

    def show(self, result: Any) -> str:
        return _text(result)

    def detail(self, given: list[Any], reference: Any) -> str:
        case, result, target = next(
            trial
            for trial in zip(self.inputs, given, reference, strict=True)
            if not self.agrees(*trial[1:])
        )
        names = [name.strip() for name in self.parameters.split(",")]
        arguments = []
        for name, value in zip(names, case, strict=False):
            arguments.append(
                f"{name} = " + _text(value).replace("\n", "\n" + " " * (len(name) + 3))
            )
        parts = {
            tr("Input"): "\n".join(arguments),
            tr("Expected"): self.show(target),
            tr("Your function gave"): self.show(result),
        }
        return "\n".join(f"{title}:\n{indent(text, '  ')}" for title, text in parts.items())


@dataclass(frozen=True)
class RandomFunction(Function):
    """A function whose last parameter is a NumPy generator, judged by the distribution it draws.

    Any way of drawing from the right distribution passes, however it uses the generator.
    """

    returns: Kind = field(init=False, repr=False, compare=False)
    calls: int = 1_500

    def call(self, function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
        rng = np.random.default_rng(0)

        def draw() -> Any:
            return function(*map(copy.copy, case), rng)

        first = draw()
        if first is None or first is ...:
            return first
        return np.array([draw() for _ in range(self.calls)], dtype=float)

    def agrees(self, result: Any, target: Any) -> bool:
        if not (isinstance(result, np.ndarray) and isinstance(target, np.ndarray)):
            return False
        if np.squeeze(result).shape != np.squeeze(target).shape or not np.isfinite(result).all():
            return False
        limit = math.sqrt(math.log(2 / FALSE_ALARM) / self.calls)
        gaps = map(_largest_gap, _views(result, target), _views(target, target))
        return all(gap <= limit for gap in gaps)

    def slips(self, given: list[Any], reference: Any) -> Iterator[Mistake]:
        if all(isinstance(draws, np.ndarray) and (draws == draws[0]).all() for draws in given):
            yield NOT_RANDOM

    def show(self, result: Any) -> str:
        if not isinstance(result, np.ndarray):
            return _text(result)
        return tr(
            "draws with mean\n{mean}\nand standard deviation\n{sd}",
            mean=_text(result.mean(axis=0).round(2)),
            sd=_text(result.std(axis=0).round(2)),
        )


def _raise_if_not_ready(failure: Failure) -> None:
    if unknown := re.match(r"NameError: name '(\w+)'", failure.error):
        raise NotReady(
            tr(
                "Your function uses `{name}`, which Python does not know yet. Run the cells "
                "above from the top, then this one again; if none of them makes `{name}`, check "
                "its spelling. This does not count as a wrong answer.",
                name=unknown[1],
            )
        )
    if "'ellipsis'" in failure.error:
        raise NotReady(
            tr(
                "This uses something that is still `...`. Replace the dots, here or in the earlier "
                "exercise that it comes from, and run that cell first."
            )
        )


def _views(draws: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Sorted samples of each component, of their sum and of their distances from the centre.

    The sum shows components that share their noise, and the distances a wrong spread.
    """
    flat = draws.reshape(len(draws), -1) - np.median(target, axis=0).ravel()
    columns = np.column_stack([flat, flat.sum(axis=1)]).round(9)
    return np.sort(np.hstack([columns, np.abs(columns)]).T)


def _largest_gap(ours: np.ndarray, theirs: np.ndarray) -> float:
    """The Kolmogorov-Smirnov distance between two sorted samples of one size."""
    points = np.concatenate([ours, theirs])
    gaps = ours.searchsorted(points, "right") - theirs.searchsorted(points, "right")
    return float(np.abs(gaps).max() / len(ours))


def _text(value: Any) -> str:
    if isinstance(value, Failure):
        return value.error
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    with np.printoptions(precision=4, suppress=True, threshold=100, legacy="1.25"):
        return (repr(value) if isinstance(value, str) else str(value))[:1_000]
