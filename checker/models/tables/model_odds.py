"""The odds ratio that a log-linear model implies, with the interval of Poisson regression."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.i18n import tr
from checker.models.hierarchy import Model
from checker.models.table import Table
from checker.models.tables.fourfold import corners, summed, undefined
from checker.models.tables.lambdas import Precision
from checker.models.tables.odds import OddsRatio

SIGNS = np.array([[1, -1], [-1, 1]])


def model_corners(
    fitted: Table,
    model: Model,
    allowed: np.ndarray,
    row: Any,
    column: Any,
    given: Any,
    *levels: Any,
) -> Table:
    """As `corners`, but with no `given` all the other variables are held fixed, not summed over.

    Only those that the model lets change the ratio then make strata.
    """
    cells = corners(fitted, row, column, given, *levels)
    if given is None:
        pair = [fitted.axis(name) for name in cells.variables[:2]]
        with_pair = {axis for term in model.generators if set(pair) <= set(term) for axis in term}
        cells = corners(fitted, pair[0], pair[1], sorted(with_pair - set(pair)), *levels)
        # Any level of the remaining variables gives the same ratio, unless it has empty cells.
        filled = (fitted.ravel()[cells.values] > 0).sum(axis=(0, 1), keepdims=True)
        best = np.take_along_axis(cells.values, filled.argmax(axis=-1, keepdims=True), axis=-1)
        cells = Table(best, cells.variables, [*cells.levels[:-1], [0]])
    if not allowed.ravel()[cells.values].any(axis=-1).all():
        raise ValueError(tr("This odds ratio involves a structural zero. Choose other levels."))
    return cells


def model_odds_ratio(fitted: Table, cells: Table, precision: Precision) -> "ModelOddsRatio":
    """The ratio of the fitted counts in these `corners`. Its error is by the delta method."""
    parts, counts = fitted.ravel()[cells.values], summed(fitted, cells)
    variance = np.full(counts.shape[2:], np.inf)
    for stratum in np.ndindex(variance.shape):
        here = (slice(None), slice(None), *stratum)
        if counts[here].all():
            weights = np.zeros(fitted.size)
            weights[cells[here]] = parts[here] * (SIGNS / counts[here])[..., None]
            variance[stratum] = precision.variance(weights.reshape(fitted.shape))
    result = ModelOddsRatio(counts, 0, precision.model, np.sqrt(variance))
    if np.isnan(result.estimate).all():
        raise undefined()
    return result


@dataclass(frozen=True, repr=False, eq=False)
class ModelOddsRatio(OddsRatio):
    """An odds ratio of fitted `counts`. `errors` holds the standard error of each logarithm."""

    model: Model
    errors: np.ndarray

    @property
    def has_interval(self) -> bool:
        return True

    @property
    def log_se(self) -> Any:
        return self._by_stratum(self.errors)

    def _heading(self) -> str:
        return tr("Odds ratio of {pair} under {model}", pair=self._pair, model=self.model)

    def _notes(self) -> list[str]:
        if not self.errors.any():
            return [self.comparison, tr("The model fixes this ratio at 1, whatever the data.")]
        if not self.counts.all():
            return [self.comparison, tr("A fitted count of 0 leaves a ratio no useful interval.")]
        return [self.comparison]
