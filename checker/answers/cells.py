"""Answers that are a list or table of numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from checker.answers.kind import Kind, Malformed, describe
from checker.answers.numbers import last_digit
from checker.answers.slips import TOO_FEW_DECIMALS, TRANSPOSED, WRONG_SIGN
from checker.answers.value import Answer
from checker.answers.verdict import Mistake
from checker.i18n import spellings, tr
from checker.models import Table

CELLS_LISTED = 12


@dataclass(frozen=True)
class Cells(Kind):
    """Numbers in the shape of the reference, each of which may be rounded to `decimals` places.

    Where both are labelled, cells are matched by label: `groupby` may sort levels as it likes.
    """

    decimals: int = 3

    def expected(self, reference: Any) -> str:
        return _of_shape(np.shape(reference))

    def form(self, reference: Any) -> str:
        return "table " + "x".join(map(str, np.shape(reference)))

    def parse(self, answer: Answer, reference: Any) -> np.ndarray:
        cells = np.array(answer.value, dtype=object)
        if cells.ndim == 0:
            raise Malformed(describe(answer.value))
        for cell in cells.flat:
            if isinstance(cell, list):
                raise Malformed(tr("rows of different lengths"))
            if not isinstance(cell, float) or not np.isfinite(cell):
                raise Malformed(tr("a table that holds {value}", value=describe(cell)))
        given = Table(cells.astype(float), answer.variables, answer.levels)
        if given.ndim > np.ndim(reference):  # keepdims, or a DataFrame of one column
            kept = [axis for axis, size in enumerate(given.shape) if size > 1]
            given = given.like(given.values.squeeze(), kept)
        if answer.levels is None or given.ndim != np.ndim(reference):
            return given.values
        return _aligned(given, Table.of(reference))

    def matches(self, given: np.ndarray, target: Any) -> bool:
        return given.shape == np.shape(target) and not self._wrong(given, target).any()

    def _wrong(self, given: np.ndarray, target: Any) -> np.ndarray:
        return ~(np.abs(given - np.asarray(target, dtype=float)) <= last_digit(self.decimals))

    def slips(self, given: np.ndarray, reference: Any) -> Iterator[Mistake]:
        if given.ndim == np.ndim(reference):
            for order in permutations(range(given.ndim)):
                if self.matches(given.transpose(order), reference):
                    yield TRANSPOSED
        if self.matches(-given, reference):
            yield WRONG_SIGN
        for decimals in range(self.decimals):
            rounded = np.asarray(reference).round(decimals)
            if np.array_equal(given, rounded) and np.abs(given).max() * 10**decimals >= 10:
                yield TOO_FEW_DECIMALS

    def validate(self, given: np.ndarray, reference: Any) -> None:
        if given.shape != np.shape(reference):
            raise Malformed(_of_shape(given.shape))

    def detail(self, given: np.ndarray, reference: Any) -> str:
        if given.shape != np.shape(reference):
            return ""
        wrong = [tuple(index) for index in np.argwhere(self._wrong(given, reference)).tolist()]
        lines = [tr("Wrong cells ({wrong} of {all}):", wrong=len(wrong), all=given.size)]
        for index in wrong[:CELLS_LISTED]:
            place = str(list(index))
            if isinstance(reference, Table) and isinstance(reference.levels[0][0], str):
                labels = (tr(str(each[i])) for each, i in zip(reference.levels, index, strict=True))
                place += " " + ", ".join(labels)
            lines.append(
                "  " + tr("{place}: you have {value:.6g}", place=place, value=given[index])
            )
        return "\n".join(lines + ["  …"] * (len(wrong) > CELLS_LISTED))


def _of_shape(shape: tuple[int, ...]) -> str:
    if len(shape) == 1:
        return tr("a list of {count} numbers", count=shape[0])
    return tr("a {shape} table of numbers", shape=" × ".join(map(str, shape)))


def _aligned(given: Table, reference: Table) -> np.ndarray:
    """`given` in the reference's order of axes and levels, as far as its labels tell."""

    def positions(axis: int, wanted: int) -> list[int] | None:
        have = [spellings(level) for level in given.levels[axis]]
        found = [
            next((i for i, names in enumerate(have) if names & spellings(level)), -1)
            for level in reference.levels[wanted]
        ]
        return found if sorted(found) == list(range(len(have))) else None

    def agreement(order: tuple[int, ...]) -> tuple[int, int, bool]:
        pairs = [(axis, wanted) for wanted, axis in enumerate(order)]
        # Counting numbers are the labels of an unlabelled table, and identify no axis.
        by_level = sum(
            positions(a, w) is not None and isinstance(reference.levels[w][0], str)
            for a, w in pairs
        )
        by_name = sum(given.variables[a] == reference.variables[w] for a, w in pairs)
        return by_level, by_name, given.values.transpose(order).shape == reference.shape

    order = max(permutations(range(given.ndim)), key=agreement)
    cells = given.values.transpose(order)
    for wanted, axis in enumerate(order):
        if found := positions(axis, wanted):
            cells = cells.take(found, axis=wanted)
    return cells
