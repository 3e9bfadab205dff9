"""Whether a wrong answer was worked out from the student's own data, or only made up."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from checker.answers.dataflow import Flow, parse
from checker.models import Table

NEAR = 0.01  # of the right value
COPIED_BY_HAND = 64  # cells: nobody types a larger table in
CONSTANTS = {0.025, 0.05, 0.25, 0.5, 0.95, 0.975, 1.96, 10, 100, 1000}  # they come from no data


def resembles(given: Any, reference: Any, tolerance: float) -> bool:
    """Whether it is too like the right value for a guess: a near miss, or the right table with
    some cells wrong, or shuffled, scaled or shifted."""
    ours, theirs = np.ravel(given), np.ravel(np.asarray(reference, dtype=float))
    if ours.shape != theirs.shape:
        return False

    def close(a: Any, b: Any) -> np.ndarray:
        return np.abs(a - b) <= tolerance

    if np.allclose(ours, theirs, rtol=NEAR, atol=0):
        return True
    if ours.size == 1 or close(ours, ours[0]).all():
        return False
    telling = np.abs(theirs) > 10 * tolerance  # Anyone can guess a zero.
    if (close(ours, theirs) & telling).mean() >= 0.5 or close(np.sort(ours), np.sort(theirs)).all():
        return True
    # A small table with symmetries, such as a 2 × 2 interaction, is a multiple of anyone's.
    if len(np.unique(np.abs(theirs).round(9))) < 3:
        return False
    scaled = theirs * (ours @ theirs) / (theirs @ theirs)
    return bool(
        close(ours, scaled).all() or close(ours - ours.mean(), theirs - theirs.mean()).all()
    )


def tables_in(data: Any, depth: int = 2) -> Iterator[Table | pd.DataFrame | np.ndarray]:
    """The tables among whatever a key calls a student's data."""
    if isinstance(data, Table | pd.DataFrame | np.ndarray):
        yield data
    elif depth:
        parts = data if isinstance(data, Mapping) else getattr(data, "__dict__", {})
        public = [part for name, part in parts.items() if not str(name).startswith("_")]
        for part in data if isinstance(data, tuple | list) else public:
            yield from tables_in(part, depth - 1)


def worked_from_data(code: Sequence[str], data: Any, answers: Iterable[Any]) -> set[str]:
    """The variables that the student's cells compute from what their ID gave them, by name or by
    copying its numbers in. `answers` are those already known to be their own."""
    counts = set(_counts_and_margins(data))
    results = [number for answer in answers for number in np.ravel(answer).tolist()]
    own: set[str] = set()
    checked: set[str] = set()
    for statement in (each for cell in code for each in parse(cell) or ()):
        match statement:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), *_])):
                checked |= {name} & own
        typed, flow = _numbers(statement), Flow(statement)
        by_name = flow.reads & {"student_id", *own} and not _lists_a_table(statement)
        if by_name or _copied(typed, counts, results):
            own |= flow.changes
        elif isinstance(statement, ast.Assign):
            own -= flow.binds
    return own | checked


def _numbers(tree: ast.AST) -> list[float]:
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, int | float) and value < 1e15]


def _lists_a_table(statement: ast.stmt) -> bool:
    """Typed numbers do not become the student's own by wearing their data's labels."""
    lists = (node for node in ast.walk(statement) if isinstance(node, ast.List))
    return isinstance(statement, ast.Assign) and any(
        len(_numbers(each)) >= 4 and not Flow(each).reads for each in lists
    )


def _copied(typed: list[float], counts: set[float], results: list[float]) -> bool:
    telling = {each for each in typed if each not in CONSTANTS and (each > 10 or each % 1)}
    rounded = {each for each in telling if any(_rounds_to(result, each) for result in results)}
    found = rounded | (telling & counts)
    return len(found) >= 0.75 * len(telling) and bool(rounded or len(found) >= 3)


def _rounds_to(result: float, typed: float) -> bool:
    digits = f"{typed:.12f}".rstrip("0")
    significant = len(digits.replace(".", "").lstrip("0"))
    return significant >= 3 and round(abs(result), len(digits.partition(".")[2])) == typed


def _counts_and_margins(data: Any) -> Iterator[float]:
    for table in tables_in(data):
        cells = np.asarray(table)
        if cells.size <= COPIED_BY_HAND and cells.dtype.kind in "fiu":
            for size in range(cells.ndim + 1):
                for axes in combinations(range(cells.ndim), size):
                    yield from np.ravel(cells.sum(axis=axes)).tolist()
