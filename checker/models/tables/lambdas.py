"""λ, the sum-to-zero effects of log fitted counts, and how precisely a fit knows them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from checker.i18n import tr
from checker.models import ipf
from checker.models.effects import effect
from checker.models.hierarchy import Model
from checker.models.notation import Term, Terms, subterms
from checker.models.table import Table
from checker.models.tables.counts import as_numbers
from checker.models.tables.design import Design


def decompose(table: Any) -> Terms:
    """Split a table into sum-to-zero effects: cell means give μ, a, b, (ab); log counts give λ."""
    numbers = as_numbers(table)
    values = numbers.values.astype(float)
    compute = partial(clean_effect, values, 1e-14 * abs(values).max())
    return by_term(numbers, subterms(tuple(range(values.ndim))), compute)


def clean_effect(values: np.ndarray, noise: float, term: Term) -> np.ndarray:
    """`effect`, with rounding noise removed, so that an effect of 0 is not shown as −4e-16."""
    part = effect(values, term)
    return np.where(abs(part) > noise, part, 0.0)


def by_term(table: Table, terms: Sequence[Term], compute: Callable[[Term], np.ndarray]) -> Terms:
    """`compute(term)` for each term, under the labels of `table`."""
    return Terms(table.variables, terms, partial(_labelled, table, compute))


def _labelled(table: Table, compute: Callable[[Term], np.ndarray], term: Term) -> Table | float:
    return table.like(compute(term), term) if term else float(compute(term))


def extend(logs: np.ndarray, allowed: np.ndarray, model: Model) -> np.ndarray:
    """log m, or a batch along a last axis, with the model carried on into the structural zeros."""
    if allowed.all():
        return logs
    design = Design(model, allowed.shape)
    if design.rank(allowed) < design.size:
        raise ValueError(
            tr("The structural zeros leave some λ of {model} undetermined.", model=model)
        )
    totals = design.totals(np.where(np.isfinite(logs), logs, 0))
    return design.predict(np.linalg.solve(design.information(allowed), totals))


class Precision:
    """Large-sample variances under Poisson sampling, from the inverse of Xᵀ diag(m) X.

    For a decomposable model they are sums over its margins, and no matrix is needed.
    """

    def __init__(self, fitted: np.ndarray, model: Model, has_structural_zeros: bool) -> None:
        self.fitted, self.model = fitted, model
        separators = None if has_structural_zeros else model.separators()
        self.signed_margins = (
            []
            if separators is None
            else [(1, term) for term in model.generators] + [(-1, term) for term in separators]
        )

    @cached_property
    def design(self) -> Design:
        return Design(self.model, self.fitted.shape)

    @cached_property
    def covariance(self) -> np.ndarray:
        """Of θ, with a row and a column of zeros for the design's spare position."""
        matrix = self.design.information(self.fitted)
        norms = np.sqrt(np.where(matrix.diagonal() > 0, matrix.diagonal(), 1))
        scales = np.outer(norms, norms)
        values, vectors = np.linalg.eigh(matrix / scales)
        rank = len(values) if self.fitted.all() else self.design.rank(self.fitted > 0)
        root = vectors[:, -rank:] / np.sqrt(values[-rank:])
        return np.pad(root @ root.T / scales, (0, 1))

    def _reciprocal(self, axes: Term) -> np.ndarray:
        sums = ipf.margin(self.fitted, axes)
        return 1 / np.where(sums > 0, sums, np.inf)

    def leverage(self) -> np.ndarray:
        """How far each fitted count follows its own observed count, from 0 to 1."""
        variance = np.zeros(self.fitted.shape)  # of log m
        if self.signed_margins:
            for sign, axes in self.signed_margins:
                variance += sign * self._reciprocal(axes)
        else:
            for _, pairs in self.design.pairs():
                variance += sum(self.covariance[s, t] * (1 if s is t else 2) for s, t in pairs)
        return self.fitted * variance

    def variance(self, weights: np.ndarray) -> float:
        """Of Σ weights × log m. It is 0 for a sum that the model fixes."""
        if self.signed_margins:
            variance = sum(
                sign * (ipf.margin(weights, axes) ** 2 * self._reciprocal(axes)).sum()
                for sign, axes in self.signed_margins
            )
        else:
            totals = self.design.totals(weights)
            variance = totals @ self.covariance[:-1, :-1] @ totals
        saturated = (weights**2 * self._reciprocal(tuple(range(weights.ndim)))).sum()
        return float(variance) if variance > 1e-12 * saturated else 0.0

    def standard_error(self, term: Term) -> np.ndarray:
        shape = [self.fitted.shape[axis] for axis in term]
        if 1 in shape:
            return np.zeros(shape)
        variance = self._from_margins(term) if self.signed_margins else self._from_matrix(term)
        return np.sqrt(variance).reshape(shape)

    def _from_margins(self, term: Term) -> np.ndarray:
        variance: Any = 0
        for sign, axes in self.signed_margins:
            if not set(term) <= set(axes):
                continue
            # λ weighs a margin's cells by 1 − 1/n at its own level and by ±1/n at the others.
            part = self._reciprocal(axes)
            for axis in axes:
                n = part.shape[axis]
                spread = part.sum(axis, keepdims=True) / n**2
                part = spread + (1 - 2 / n) * part if axis in term else spread
            variance = variance + sign * part
        return variance

    def _from_matrix(self, term: Term) -> np.ndarray:
        def weights(axis: int) -> np.ndarray:
            n = self.fitted.shape[axis]
            return (np.eye(n) - 1 / n if axis in term else np.full((1, n), 1 / n))[:, 1:]

        # λ is linear in the parameters of its own term and of every term that contains it.
        above = {t: p for t, p in self.design.positions.items() if set(term) <= set(t)}
        one: Any = np.ones((1, 1))
        linear = np.hstack([reduce(np.kron, map(weights, t), one) for t in above])
        used = np.concatenate([p[p < self.design.size] for p in above.values()])
        return (linear @ self.covariance[np.ix_(used, used)] * linear).sum(axis=1)
