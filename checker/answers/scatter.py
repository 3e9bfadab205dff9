"""Answers estimated from draws, whose tolerance is how far the model solution itself scatters."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from checker.answers.cells import Cells
from checker.answers.numbers import STANDARD_ERRORS, Number, Probability
from checker.answers.slips import COMPLEMENT, PERCENTAGE
from checker.answers.verdict import Mistake
from checker.models import Table

RERUNS = 12
# Student's t on 11 df passes this once in 10,000 times.
RERUN_ERRORS = 6
CLOSE_CALL = 3  # tolerances


class Rerunnable:
    """A reference that can be drawn afresh, to settle a close call on the student's own data."""

    again: Callable[[int], Any]

    @cached_property
    def reruns(self) -> np.ndarray:
        def values() -> Iterator[np.ndarray]:
            return (np.asarray(self.again(seed), dtype=float) for seed in range(RERUNS))

        fresh = values()
        first = list(islice(fresh, 2))
        is_exact = all(np.array_equal(each, np.asarray(self)) for each in first)
        return np.array(first if is_exact else [*first, *fresh])


class RerunNumber(Rerunnable, float):
    pass


class RerunTable(Rerunnable, Table):
    pass


def rerunnable(value: float | Table, again: Callable[[int], Any]) -> Any:
    made: Rerunnable
    if isinstance(value, Table):
        made = RerunTable(value.values, value.variables, value.levels)
    else:
        made = RerunNumber(value)
    made.again = again
    return made


def without_reruns(target: Any) -> Any:
    """For comparing many answers with it, where a dozen runs for each close call is too dear."""
    if isinstance(target, RerunTable):
        return target.like(target.values)
    return float(target) if isinstance(target, RerunNumber) else target


@dataclass(frozen=True)
class Scattered:
    """Goes before an exact kind, and widens it. `sd` is the solution's SD from seed to seed,
    measured once on other students' data, so that marking takes one run and not a dozen."""

    sd: Any = 0.0  # one number, or one for each cell
    # A share of draws scatters most near a half, so its `sd` is in units of `share_scale`.
    is_share: bool = False

    def matches(self, given: Any, target: Any) -> bool:
        if np.shape(given) != np.shape(target):
            return False
        value = np.asarray(target, dtype=float)
        # The student's draws and the key's both scatter.
        room = STANDARD_ERRORS * np.sqrt(2) * np.asarray(self.sd)
        room = room * share_scale(value) if self.is_share else room
        if self._within(given, value, room):
            return True
        is_close = not room.any() or self._within(given, value, CLOSE_CALL * room)
        if not (is_close and isinstance(target, Rerunnable)):
            return False
        reruns = target.reruns
        room = RERUN_ERRORS * reruns.std(axis=0, ddof=1) * np.sqrt(1 + 1 / len(reruns))
        return self._within(given, reruns.mean(axis=0), room)

    def _within(self, given: Any, value: np.ndarray, room: np.ndarray) -> bool:
        drawn_in = given - np.clip(given - value, -room, room)
        return bool(super().matches(drawn_in, value))  # type: ignore[misc]

    def detail(self, given: Any, reference: Any) -> str:
        return ""


@dataclass(frozen=True)
class ScatteredNumber(Scattered, Number):
    pass


@dataclass(frozen=True)
class ScatteredCells(Scattered, Cells):
    pass


@dataclass(frozen=True)
class ScatteredProbability(Scattered, Probability):
    pass


@dataclass(frozen=True)
class PerhapsProbability(Number):
    """A number that only its question's wording marks as a probability. That is a guess, so it
    names a probability's slips and refuses nothing."""

    def slips(self, given: float, reference: Any) -> Iterator[Mistake]:
        if 0 <= float(reference) <= 1:
            if self.matches(1 - given, reference):
                yield COMPLEMENT
            if given > 1 and self.matches(given / 100, reference):
                yield PERCENTAGE
        yield from super().slips(given, reference)


@dataclass(frozen=True)
class ScatteredPerhapsProbability(Scattered, PerhapsProbability):
    pass


def share_scale(share: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(share * (1 - share), 0.001))
