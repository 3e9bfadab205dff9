"""Draws from the two-factor posterior, and the quantities derived from them."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import title, tr
from checker.models.convergence import diagnose
from checker.models.display import Report, annotate
from checker.models.draws import elements, finite_threshold, read_only, summarize
from checker.models.effects import effect
from checker.models.twofactor.cells import CellSummary
from checker.models.twofactor.exact import ExactPosterior
from checker.models.twofactor.parameters import TERMS, legend, sign_table
from checker.models.twofactor.two_cells import CellComparison

NEGLIGIBLE_MASS = 1e-6
NOTICEABLE_MASS = 1e-3
BLOCK = 4096  # draws worked on at a time, to keep temporary arrays small


class TwoFactorPosterior(Report):
    """T draws of y = μ + a + b + (ab) + e. Every array has the draws first, chain after chain.

    `mass_outside` is the share of the unbounded model's posterior that the bounds cut off.
    """

    def __init__(
        self,
        cells: CellSummary,
        cell_means: np.ndarray,
        sigma_e: np.ndarray,
        chains: int,
        mass_outside: float,
    ) -> None:
        self.cells = cells
        self.response = cells.response
        self.cell_means = read_only(cell_means)
        self.sigma_e = read_only(sigma_e)
        self.chains = chains
        self.mass_outside = mass_outside

    @cached_property
    def mu(self) -> np.ndarray:
        """(T,): the unweighted mean of the cell means."""
        return self._effect("mu")

    @cached_property
    def a(self) -> np.ndarray:
        """(T, J): the main effects of factor A."""
        return self._effect("a")

    @cached_property
    def b(self) -> np.ndarray:
        """(T, K): the main effects of factor B."""
        return self._effect("b")

    @cached_property
    def ab(self) -> np.ndarray:
        """(T, J, K): the interaction effects."""
        return self._effect("ab")

    @cached_property
    def sigma_a(self) -> np.ndarray:
        return _root_mean_square(self.a)

    @cached_property
    def sigma_b(self) -> np.ndarray:
        return _root_mean_square(self.b)

    @cached_property
    def sigma_ab(self) -> np.ndarray:
        return _root_mean_square(self.ab)

    @property
    def spread(self) -> np.ndarray:
        """(T,): the SD that η² and δ are measured against."""
        return self.sigma_e

    @property
    def eta2(self) -> dict[str, np.ndarray]:
        """The share of the variance that "a", "b", "ab" and all three ("t") account for."""
        variances = {name: sigma**2 for name, sigma in self._sigmas().items()}
        explained = variances["a"] + variances["b"] + variances["ab"]
        total = explained + self.spread**2
        return {name: part / total for name, part in (variances | {"t": explained}).items()}

    @property
    def delta(self) -> dict[str, np.ndarray]:
        """The SD of the effects "a", "b" and "ab" in units of `spread`."""
        return {name: sigma / self.spread for name, sigma in self._sigmas().items()}

    def parameters(self) -> dict[str, np.ndarray]:
        """The draws of mu, a[1], ..., b[1], ..., ab[1,1], ... and sigma_e. Labels count from 1."""
        effects = (elements(name, getattr(self, name)) for name in TERMS)
        return {k: v for each in effects for k, v in each.items()} | {"sigma_e": self.sigma_e}

    def summary(self) -> pd.DataFrame:
        """The EAP, posterior SD and quantiles of every parameter."""
        return self._annotate(summarize(self.parameters()))

    def effect_probabilities(self, c: float = 0) -> pd.DataFrame:
        """The probability that each effect is above `c`, and that it is not."""
        return self._annotate(sign_table(self.parameters(), lambda x, c: (x > c).mean(), c))

    def effect_sizes(self) -> pd.DataFrame:
        """Summaries of σ, η² and δ for each factor and for the interaction."""
        measures = {"sigma": self._sigmas(), "eta2": self.eta2, "delta": self.delta}
        named = {f"{kind}_{k}": x for kind, each in measures.items() for k, x in each.items()}
        return self._annotate(summarize(named), self._sizes_note())

    def cell_mean_summary(self) -> pd.DataFrame:
        return self._annotate(summarize({"mu": self.cell_means}))

    def pairwise(self, of: str = "a", c: float = 0) -> pd.DataFrame:
        """P(row − column > c) among the levels of a factor ("a", "b" or its name), or "cells"."""
        c, table = finite_threshold(c), self.cells.n
        if of == "cells" and of not in table.variables:
            draws, labels = self.cell_means, table.to_series().index
        else:
            axis = table.axis(of)
            draws, labels = self.b if axis else self.a, pd.Index(table.levels[axis])
            labels.name = table.variables[axis]
        labels = labels.set_names([title(name) for name in labels.names])
        counts = np.zeros((len(labels), len(labels)))
        for block in _blocks(len(draws)):
            x = np.ascontiguousarray(draws[block].reshape(-1, len(labels)).T)
            for row, shifted in enumerate(x - c):
                counts[row] += np.bitwise_count(np.packbits(shifted > x, axis=1)).sum(axis=1)
        note = tr("Each entry is P(row − column > {c:g}).", c=c)
        shares = pd.DataFrame(counts / len(draws), labels, labels)
        return annotate(shares, {}, self._notes_with(note))

    def cell(self, level_a: object, level_b: object) -> np.ndarray:
        """(T,): the draws of one cell's mean."""
        j, k = self.cells.position(level_a, level_b)
        return self.cell_means[:, j, k]

    def compare(
        self, first: Any, second: Any, threshold: float = 0, *, same_person: bool = False
    ) -> CellComparison:
        """Cell `first` against cell `second`, each given as (level of A, level of B)."""
        for cell in (first, second):
            if not isinstance(cell, tuple | list) or len(cell) != 2:
                raise ValueError(
                    tr(
                        "Name a cell by its two levels, such as {example!r}.",
                        example=tuple(levels[0] for levels in self.cells.n.levels),
                    )
                )
        threshold = finite_threshold(threshold)
        note = tr(
            "({first}) against ({second}), with threshold {threshold:g}.",
            first=", ".join(map(str, first)),
            second=", ".join(map(str, second)),
            threshold=threshold,
        )
        difference = self.cell(*first) - self.cell(*second)
        spread, against = self._yardstick(first, second, same_person)
        return CellComparison(difference, spread, threshold, self._notes_with(note, against))

    def predict(self, seed: Any = None) -> np.ndarray:
        """(T, J, K): for each draw, one new measurement in every cell."""
        # A stream of its own: with the sampler's seed, the errors would repeat its variates.
        rng = np.random.default_rng(seed).spawn(1)[0]
        new = rng.standard_normal(self.cell_means.shape)
        new *= self.sigma_e[:, None, None]
        new += self.cell_means
        return new

    def diagnostics(self) -> pd.DataFrame:
        """R-hat, the effective sample size and the Monte Carlo error of each parameter's EAP."""
        return self._annotate(diagnose(self.parameters(), self.chains))

    def exact(self, ignore_bounds: bool = False) -> ExactPosterior:
        """The closed-form posterior. It has no bounds, so it is refused where they matter."""
        if self.mass_outside > NEGLIGIBLE_MASS and not ignore_bounds:
            raise ValueError(
                tr(
                    "The closed form is for unbounded priors, and these bounds cut off "
                    "{percent:.3g}% of it. Use exact(ignore_bounds=True) to see it all the same.",
                    percent=100 * self.mass_outside,
                )
            )
        return ExactPosterior(self.cells)

    def _effect(self, name: str) -> np.ndarray:
        term, (total, *sizes) = TERMS[name], self.cell_means.shape
        # Like the cell means, keep each element's draws side by side in memory.
        draws = np.moveaxis(np.empty((*(sizes[axis] for axis in term), total)), -1, 0)
        for block in _blocks(total):
            draws[block] = effect(self.cell_means[block], term, batch=1)
        return read_only(draws)

    def _sigmas(self) -> dict[str, np.ndarray]:
        return {"a": self.sigma_a, "b": self.sigma_b, "ab": self.sigma_ab}

    def _note(self) -> str:
        if self.mass_outside < NOTICEABLE_MASS:
            return ""
        return tr(
            "The prior's bounds shape this result: they cut off {share:.1%} of the posterior.",
            share=self.mass_outside,
        )

    def _yardstick(self, first: Any, second: Any, same_person: bool) -> tuple[np.ndarray, str]:
        """The SD that two cells are compared against, and words for it if it is not σ_e."""
        if same_person:
            raise ValueError(tr("same_person needs a posterior that was fitted with subject=."))
        return self.sigma_e, ""

    def _sizes_note(self) -> str:
        return ""

    def _notes_with(self, *notes: str) -> str:
        return " ".join(filter(None, [*notes, self._note()]))

    def _annotate(self, table: pd.DataFrame, note: str = "") -> pd.DataFrame:
        return annotate(table, legend(self.cells.n), self._notes_with(note))


def _blocks(total: int) -> list[slice]:
    return [slice(start, start + BLOCK) for start in range(0, total, BLOCK)]


def _root_mean_square(effects: np.ndarray) -> np.ndarray:
    flat = effects.reshape(len(effects), -1)
    return read_only(np.sqrt(np.einsum("te,te->t", flat, flat) / flat.shape[1]))
