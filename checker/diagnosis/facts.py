"""What is true of a wrong value, whatever led to it."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from checker.answers import Brackets, Cells, Function, Groups, Integer, Number, Sampled, Subset
from checker.answers.functions import Failure
from checker.answers.kind import Kind
from checker.answers.value import Answer
from checker.i18n import tr
from checker.models import Model, Table
from checker.models.notation import format_term


def fact_about(kind: Kind, given: Any, reference: Any, data: Any = None) -> str:
    """The most telling thing that can be said, or "" if nothing can."""
    if isinstance(kind, Function):
        facts = _of_function(given, reference)
    elif isinstance(kind, Brackets):
        facts = _of_model(given, Model(reference, given.variables))
    elif isinstance(kind, Subset):
        facts = _of_set(kind, given, kind.members(Answer.of(reference).value))
    elif isinstance(kind, Number):
        facts = _of_number(kind, given, reference)
    elif isinstance(given, np.ndarray) and isinstance(kind, Cells):
        facts = _of_cells(given, np.asarray(reference, dtype=float), data)
    else:
        return ""
    return next(facts, "")


def _of_number(kind: Number, given: float, reference: Any) -> Iterator[str]:
    right = float(reference)
    if given * right < 0:
        yield tr("Your value has the wrong sign, and its size is not right either.")
    if not isinstance(kind, Integer) and abs(given - right) < min(
        4 * kind.tolerance(reference), 0.05 * abs(right)
    ):
        if isinstance(kind, Sampled):
            yield tr(
                "Your value is near, but further off than chance allows with the number of draws "
                "asked for. Check that number, and each detail of the formula."
            )
        yield tr(
            "Your value is near, but not near enough. If you rounded on the way, keep every digit "
            "until the last step."
        )
    if given > right:
        yield tr("Your value is too large. Print each step, and check it against the formula.")
    yield tr("Your value is too small. Print each step, and check it against the formula.")


def _of_cells(given: np.ndarray, right: np.ndarray, data: Any = None) -> Iterator[str]:
    if given.shape != right.shape or not np.isfinite(given).all():
        return
    slack = 0.02 * np.abs(right).max()
    if right.size > 2 and np.ptp(given - right) < slack / 20:
        yield tr("Every value is out by the same amount: check what you add or subtract overall.")
    if right.size > 2 and right.all() and np.ptp(given / right) < 1e-3 * abs((given / right).max()):
        yield tr("Every value is out by the same factor: check what you multiply or divide by.")
    for axis in range(right.ndim):
        if np.allclose(right.sum(axis), 0) and np.abs(given.sum(axis)).max() > slack:
            if right.ndim == 1:
                yield tr("Effects sum to zero, but yours sum to {total:.4g}.", total=given.sum())
            yield tr(
                "Effects sum to zero in every direction, but yours do not along `axis={axis}`.",
                axis=axis,
            )
    if isinstance(data, Table | np.ndarray) and data.shape == right.shape and right.ndim > 1:
        yield from _of_margins(given, right, Table.of(data))
    wrong = np.abs(given - right) > slack / 20
    if 0 < wrong.sum() < wrong.size:
        yield tr("Some of the values are right. Work the others out again, one by one.")
    if (given > right).all():
        yield tr("Every value is too large. Work one of them out by hand, and compare the steps.")
    if (given < right).all():
        yield tr("Every value is too small. Work one of them out by hand, and compare the steps.")


def _of_margins(given: np.ndarray, right: np.ndarray, observed: Table) -> Iterator[str]:
    axes = range(right.ndim)
    for kept in (kept for size in range(1, right.ndim) for kept in combinations(axes, size)):
        over = tuple(axis for axis in axes if axis not in kept)
        margin = observed.values.sum(over)
        if np.allclose(right.sum(over), margin) and np.abs(given.sum(over) - margin).max() > 0.3:
            yield tr(
                "This model keeps the observed totals of {margin}, but your counts do not.",
                margin=" × ".join(tr(str(observed.variables[axis])) for axis in kept),
            )


def _of_model(given: Model, right: Model) -> Iterator[str]:
    extra = [term for term in given.terms if term not in right.terms]
    if extra and not given.contains(right):
        yield tr(
            "Your model has the term {term}, which the one asked for has not, and it lacks a term "
            "that is needed. Check which variables share a bracket.",
            term=format_term(extra[0], given.variables),
        )
    if extra:
        yield tr(
            "Your model is larger than the one asked for: it need not have the term {term}.",
            term=format_term(extra[-1], given.variables),
        )
    yield tr(
        "Your model is smaller than the one asked for: all its terms are needed, and so is at "
        "least one more. Only variables that share a bracket have a term together."
    )


def _of_set(kind: Subset, given: frozenset[Any], right: frozenset[Any]) -> Iterator[str]:
    if isinstance(kind, Groups) and any(group < each for group in given for each in right):
        yield tr("Some of your groups are only parts of larger ones. Give each group whole.")
    yield tr(
        "Of the {count} that you list, {right} belong in the answer, and something is missing.",
        count=len(given),
        right=len(given & right),
    )


def _of_function(given: list[Any], reference: list[Any]) -> Iterator[str]:
    failed = [each for each in given if isinstance(each, Failure)]
    if len(failed) == len(given):
        yield tr("Your function stops with an error. Call it on the input below to see where.")
    if failed:
        yield tr(
            "Your function runs on some inputs, but stops with an error on others. Does it take "
            "a size or a shape for granted?"
        )
    try:
        pairs = [
            (np.asarray(ours, dtype=float), np.asarray(right, dtype=float))
            for ours, right in zip(given, reference, strict=True)
        ]
    except (TypeError, ValueError):
        return
    if any(ours.squeeze().shape != right.squeeze().shape for ours, right in pairs):
        yield tr("Your function's result does not have the shape that is asked for.")
    if not all(np.isfinite(ours).all() for ours, _ in pairs):
        yield tr("Your function gives `nan` or `inf`: look for a division by 0, or a log of 0.")
    wrong = [pair for pair in pairs if not np.allclose(*pair, atol=1e-3)]
    if 0 < len(wrong) < len(pairs):
        yield tr("Your function is right on some inputs. What is different about the one below?")
    for ours, right in wrong[:1]:
        yield from _of_cells(ours, right) if 2 < right.size < 200 else ()
