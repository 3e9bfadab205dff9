"""`loglinear`, and the fit that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from math import log
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import title, tr
from checker.models import ipf
from checker.models.display import Report
from checker.models.draws import whole_number
from checker.models.hierarchy import Model
from checker.models.notation import Terms, format_term
from checker.models.table import FittedTable, Table, find_level
from checker.models.tables import goodness
from checker.models.tables.bayesian_ipf import LogLinearPosterior, sample_model
from checker.models.tables.counts import aligned, as_counts, reject_cells, whole_counts
from checker.models.tables.estimation import estimate
from checker.models.tables.existence import estimable
from checker.models.tables.lambdas import Precision, by_term, clean_effect, extend
from checker.models.tables.model_odds import ModelOddsRatio, model_corners, model_odds_ratio
from checker.models.tables.resampling import Bootstrap, simulate_g2


def loglinear(
    table: Any,
    model: Any,
    structural_zeros: Any = None,
    *,
    tolerance: float = ipf.TOLERANCE,
    max_cycles: int = ipf.MAX_CYCLES,
) -> "LogLinearFit":
    """Fit a hierarchical log-linear model, such as "[AC][BC]", to a table of counts.

    `structural_zeros` marks the cells that cannot occur: an array of True and False in the table's
    shape, or a list such as `[{"class": "crew", "age": "child"}]`. IPF stops when every margin is
    within the fraction `tolerance` of the observed one; running out of cycles is an error.
    """
    max_cycles = whole_number("max_cycles", max_cycles, 1)
    if not 0 < tolerance < 1:
        raise ValueError(tr("{name} must lie between 0 and 1.", name="tolerance"))
    given = as_counts(table)
    observed = given.like(given.values.copy("C"))  # figures are computed later, on first use
    observed.estimated = given.estimated
    parsed = Model(model, observed.variables)
    allowed = ~_impossible_cells(structural_zeros, observed)
    counts = observed.values.astype(float, copy=False)
    fitted, support = estimate(counts, parsed, allowed, tolerance, max_cycles)
    for values in (observed.values, fitted):
        values.flags.writeable = False
    expected = FittedTable(observed, fitted)
    expected.fit = LogLinearFit(parsed, observed, expected, allowed, support)
    return expected.fit


def _impossible_cells(marked: Any, table: Table) -> np.ndarray:
    cells = np.zeros(table.shape, dtype=bool)
    if marked is None:
        return cells
    marked = [marked] if isinstance(marked, Mapping) else marked
    if isinstance(marked, list | tuple) and all(isinstance(each, Mapping) for each in marked):
        for chosen in marked:
            index: list[Any] = [slice(None)] * table.ndim
            for variable, level in chosen.items():
                axis = table.axis(variable)
                index[axis] = find_level(table.variables[axis], table.levels[axis], level)
            cells[tuple(index)] = True
    else:
        cells = aligned(Table.of(marked), table).values
    if cells.dtype != bool or cells.shape != table.shape:
        raise ValueError(
            tr(
                "structural_zeros must be an array of True and False of shape {shape}, or a list "
                "of dictionaries from variable to level.",
                shape=table.shape,
            )
        )
    reject_cells(table, cells & (table.values > 0), tr("A structural zero must have a count of 0"))
    return cells


@dataclass(frozen=True, repr=False, eq=False)
class LogLinearFit(Report):
    """A fitted model. Each figure is computed when it is first asked for.

    `allowed` marks the cells that are not structural zeros, and `support` those of them whose
    fitted count is positive.
    """

    model: Model
    observed: Table
    fitted: Table
    allowed: np.ndarray
    support: np.ndarray

    @property
    def mle_exists(self) -> bool:
        """False if zeros send some λ to infinity. `fitted` and `g2` are then their limits."""
        return np.array_equal(self.support, self.allowed)

    @cached_property
    def g2(self) -> float:
        """The deviance, 2 Σ n log(n/m)."""
        return 0.0 if self._is_exact else float(self._deviances().sum())

    @cached_property
    def _is_exact(self) -> bool:
        # The first test spares a large sparse table the cost of its df.
        return bool(np.count_nonzero(self.support) <= self.parameters and not self.df)

    def _deviances(self) -> np.ndarray:
        return goodness.deviances(self.observed.values, self.fitted.values)

    @cached_property
    def pearson(self) -> float:
        """Pearson's X², with no continuity correction."""
        return float((self.residuals().values ** 2).sum())

    @cached_property
    def parameters(self) -> int:
        """The number of free parameters, the constant included."""
        return estimable(self.model, self.allowed)

    @property
    def nominal_df(self) -> int:
        """Cells minus parameters, leaving out structural zeros but heeding no other zero."""
        return int(np.count_nonzero(self.allowed)) - self.parameters

    @cached_property
    def df(self) -> int:
        """The cells with a positive fitted count, minus the parameters that they can estimate."""
        if self.mle_exists:
            return self.nominal_df
        return int(np.count_nonzero(self.support)) - estimable(self.model, self.support)

    @property
    def p_value(self) -> float:
        """P(χ² ≥ G²) on `df` degrees of freedom."""
        return goodness.chi2_tail(self.g2, self.df)

    @property
    def aic(self) -> float:
        """G² + 2 × parameters. Only differences between models of one table mean anything."""
        return self.g2 + 2 * self.parameters

    @property
    def bic(self) -> float:
        """G² + log(N) × parameters."""
        return self.g2 + log(self.observed.sum()) * self.parameters

    @cached_property
    def lambdas(self) -> Terms:
        """The sum-to-zero λ of each term, as in `fit.lambdas["AC"]`. "" gives the constant."""
        compute = partial(clean_effect, self._logs(), ipf.TOLERANCE)
        return by_term(self.observed, self.model.terms, compute)

    @cached_property
    def standard_errors(self) -> Terms:
        """The large-sample standard error of each λ, as Poisson regression gives it."""
        self._logs()  # there are none without λ
        return by_term(self.observed, self.model.terms, self._precision.standard_error)

    @cached_property
    def _precision(self) -> Precision:
        return Precision(self.fitted.values, self.model, not self.allowed.all())

    def _logs(self) -> np.ndarray:
        if not self.mle_exists:
            raise ValueError(self._notes()[0])
        with np.errstate(divide="ignore"):
            return extend(np.log(self.fitted.values), self.allowed, self.model)

    def odds_ratio(
        self,
        row: str | int | None = None,
        column: str | int | None = None,
        given: Any = None,
        *,
        rows: Any = None,
        columns: Any = None,
    ) -> ModelOddsRatio:
        """The model's odds ratio of `row` and `column`, with all other variables held fixed.

        It has a stratum for each level of the variables that the model lets change it. With
        `given`, only those are held fixed, and the fitted counts are summed over the rest.
        """
        if self.observed.estimated:
            raise ValueError(
                tr("This model was fitted to fitted counts. Fit it to the observed ones.")
            )
        choice = row, column, given, rows, columns
        cells = model_corners(self.fitted, self.model, self.allowed, *choice)
        return model_odds_ratio(self.fitted, cells, self._precision)

    def posterior(
        self, prior: Any = None, draws: int | None = None, seed: Any = None
    ) -> LogLinearPosterior:
        """Draws from this model's posterior, by Bayesian IPF.

        `prior` is the number of imaginary cases in each cell, or a table of them. By default there
        is one case for each of the model's parameters, shared equally among the cells.
        """
        return sample_model(self.observed, self.model, self.allowed, prior, draws, seed)

    def residuals(self, kind: str = "pearson") -> Table:
        """Each cell's misfit; 0 where the model cannot but fit exactly.

        The squares of "pearson" sum to X² and those of "deviance" to G². The "adjusted" ones are
        close to standard normal when the model is right.
        """
        if kind not in (kinds := ("pearson", "deviance", "adjusted")):
            raise ValueError(
                tr("{name} must be one of {known}.", name="kind", known=", ".join(kinds))
            )
        if self._is_exact:
            return self.observed.like(np.zeros(self.observed.shape))
        gap, variance = self.observed.values - self.fitted.values, self.fitted.values
        if kind == "deviance":
            return self.observed.like(np.sign(gap) * np.sqrt(self._deviances()))
        if kind == "adjusted":
            free = 1 - self._precision.leverage()
            variance = np.where(free > 1e-10, variance * free, 0)
        return self.observed.like(gap / np.sqrt(np.where(variance > 0, variance, np.inf)))

    def bootstrap(self, n: int = 10_000, seed: Any = None) -> Bootstrap:
        """A p-value for G² from `n` tables drawn from the fit, in place of the χ² approximation."""
        n = whole_number("n", n, 1)
        total = int(whole_counts(self.observed).sum())
        rng = np.random.default_rng(seed)
        return Bootstrap(
            self.model, self.g2, simulate_g2(self.fitted.values, total, self.model, n, rng)
        )

    def _heading(self) -> str:
        key = ", ".join(
            f"{letter} = {title(name)}"
            for axis, name in enumerate(self.model.variables)
            if (letter := format_term((axis,), self.model.variables)) != name
        )
        heading = tr("Log-linear model {model}", model=self.model)
        return f"{heading} ({key})" if key else heading

    def summary(self) -> pd.DataFrame:
        figures = {"G²": self.g2, "X²": self.pearson, "df": self.df}
        if not self.mle_exists:
            figures[tr("nominal df")] = self.nominal_df
        figures |= {"p": self.p_value, "AIC": self.aic, "BIC": self.bic}
        return pd.DataFrame(figures, index=[str(self.model)])

    def _notes(self) -> list[str]:
        if self.mle_exists:
            return []
        return [
            tr(
                "{model} has no finite maximum-likelihood estimate on this table: zeros force "
                "{cells} of the fitted counts to 0, so there is no λ. The fitted counts and G² are "
                "limits, and df counts only the other cells.",
                model=self.model,
                cells=np.count_nonzero(self.allowed & ~self.support),
            )
        ]
