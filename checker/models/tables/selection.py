"""Choosing among log-linear models of one table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models.display import Report
from checker.models.hierarchy import Model, hierarchical_models
from checker.models.tables.counts import as_counts
from checker.models.tables.existence import estimable
from checker.models.tables.fitting import LogLinearFit, loglinear
from checker.models.tables.goodness import chi2_tail


@dataclass(frozen=True, repr=False)
class NestedTest(Report):
    """How much better `larger` fits than `smaller`: the fall in G², on the df that it costs."""

    smaller: Model
    larger: Model
    g2: float
    df: int

    @property
    def p_value(self) -> float:
        return chi2_tail(self.g2, self.df)

    def _heading(self) -> str:
        return tr("Difference in G² between nested models")

    def summary(self) -> pd.DataFrame:
        figures = {"ΔG²": self.g2, "Δdf": self.df, "p": self.p_value}
        return pd.DataFrame(figures, index=[f"{self.smaller} → {self.larger}"])


def compare(smaller: LogLinearFit, larger: LogLinearFit) -> NestedTest:
    """Test a fit against a fit of the same table that has all its terms. Either may come first."""
    if not (isinstance(smaller, LogLinearFit) and isinstance(larger, LogLinearFit)):
        raise ValueError(tr("compare takes two results of loglinear."))
    names = smaller.observed.variables, larger.observed.variables
    if not (
        np.array_equal(smaller.observed, larger.observed)
        and np.array_equal(smaller.allowed, larger.allowed)
        and (names[0] == names[1] or set(names[0]) != set(names[1]))
    ):
        raise ValueError(tr("Both models must be fitted to the same table and structural zeros."))
    if not larger.model.contains(smaller.model):
        smaller, larger = larger, smaller
    if not larger.model.contains(smaller.model):
        raise ValueError(
            tr(
                "{first} and {second} are not nested: each has a term that the other lacks. "
                "Compare them by AIC or BIC.",
                first=larger.model,
                second=smaller.model,
            )
        )
    # The test supposes the smaller model, so parameters are counted on the cells that it can fill.
    df = estimable(larger.model, smaller.support) - estimable(smaller.model, smaller.support)
    gain = max(smaller.g2 - larger.g2, 0.0) if df else 0.0
    return NestedTest(smaller.model, larger.model, gain, df)


def fit_table(table: Any, models: Iterable[Any], structural_zeros: Any = None) -> pd.DataFrame:
    """G², df, p, AIC and BIC of each of these models, one row a model, in the order given."""
    counts = as_counts(table)
    names, rows, exists, nominal = [], [], [], []
    for model in [models] if isinstance(models, str | Model) else models:
        fit = loglinear(counts, model, structural_zeros)
        names.append(str(fit.model))
        rows.append((fit.g2, fit.df, fit.p_value, fit.aic, fit.bic))
        exists.append(fit.mle_exists)
        nominal.append(fit.nominal_df)
    frame = pd.DataFrame(rows, pd.Index(names, name=tr("model")), ["G²", "df", "p", "AIC", "BIC"])
    if not all(exists):
        frame[tr("nominal df")], frame[tr("finite MLE")] = nominal, exists
    return frame


def rank_models(table: Any, by: str = "aic", structural_zeros: Any = None) -> pd.DataFrame:
    """`fit_table` of every hierarchical model with all main effects, best "aic" or "bic" first."""
    counts, column = as_counts(table), str(by).upper()
    if column not in ("AIC", "BIC"):
        raise ValueError(tr("{name} must be one of {known}.", name="by", known="aic, bic"))
    if counts.ndim > 4:
        raise ValueError(
            tr(
                "Five variables already have 6,894 hierarchical models, so rank_models takes at "
                "most four. Give fit_table the models that interest you."
            )
        )
    frame = fit_table(counts, hierarchical_models(counts.variables), structural_zeros)
    return frame.sort_values(column, kind="stable")
