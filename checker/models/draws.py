"""Summaries of posterior draws, whatever model they came from."""

from collections.abc import Mapping
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from checker.i18n import tr
from checker.models.display import annotate
from checker.models.table import Table

QUANTILES = np.array([0.025, 0.05, 0.5, 0.95, 0.975])
COLUMNS = ["EAP", "post.sd", *(f"{100 * p:g}%" for p in QUANTILES)]
MAX_VALUES = 50_000_000  # draws × cells: 400 MB


def summarize(draws: ArrayLike | Mapping[str, ArrayLike] | pd.DataFrame) -> pd.DataFrame:
    """The EAP, posterior SD and quantiles of an array of draws, or of a dict of such arrays.

    Draws run along the first axis. Further axes give a row each, numbered from 1: "x[1,2]".
    """
    named = draws.items() if isinstance(draws, Mapping | pd.DataFrame) else [("x", draws)]
    rows = {}
    for name, values in named:
        for label, column in elements(str(name), np.atleast_1d(values)).items():
            x = np.sort(finite_draws(column))
            # np.quantile's interpolation, without its slower search of the sorted draws.
            below, part = np.divmod(QUANTILES * (len(x) - 1), 1)
            low, high = x[below.astype(int)], x[below.astype(int) + 1]
            rows[label] = [x.mean(), x.std(ddof=1), *(low + part * (high - low))]
    return summary_table(rows)


def in_brief(draws: ArrayLike) -> str:
    """ "EAP (post.sd) [2.5%, 97.5%]", with the decimals that give the SD two significant digits."""
    eap, sd, low, *_, high = summarize(finite_draws(draws)).iloc[0]
    d = decimals_for(sd or eap)
    return f"{eap:z.{d}f} ({sd:.{d}f}) [{low:z.{d}f}, {high:z.{d}f}]"


def decimals_for(size: float, digits: int = 2) -> int:
    """The decimals that show a number of this size to so many significant digits."""
    return max(0, digits - 1 - int(np.floor(np.log10(abs(size))))) if size else digits


def summary_table(rows: Mapping[str, list[float]]) -> pd.DataFrame:
    return annotate(pd.DataFrame(list(rows.values()), list(rows), COLUMNS), {})


def probability(*conditions: ArrayLike) -> float:
    """The share of draws in which all the conditions hold at once.

    `probability(a[:, 1] > a[:, 0], a[:, 0] > a[:, 3])` is P(a₂ > a₁ and a₁ > a₄).
    """
    arrays = [np.asarray(condition) for condition in conditions]
    well_formed = all(x.dtype == bool and x.ndim == 1 and x.size for x in arrays)
    if not well_formed or len({x.shape for x in arrays}) != 1:
        raise ValueError(
            tr(
                "Each condition must be one True or False a draw, such as post.a[:, 0] > 0, "
                "and all must have the same length."
            )
        )
    return float(np.logical_and.reduce(arrays).mean())


def exceedance(draws: ArrayLike, thresholds: ArrayLike | None = None) -> pd.Series:
    """P(x > c) for each threshold c; by default, 201 of them across the bulk of the draws."""
    x = np.sort(finite_draws(draws))
    if thresholds is None:
        thresholds = np.linspace(x[len(x) // 1000], x[-1 - len(x) // 1000], 201)
    c = np.array([finite_threshold(each) for each in np.ravel(thresholds)])
    above = len(x) - np.searchsorted(x, c, side="right")
    return pd.Series(above / len(x), pd.Index(c, name="c"), name="P(>c)")


def elements(name: str, draws: np.ndarray) -> dict[str, np.ndarray]:
    """The draws of each element of a (T, ...) array, under labels such as "ab[1,2]"."""
    by_element = np.moveaxis(draws, 0, -1)
    return {label(name, index): by_element[index] for index in np.ndindex(draws.shape[1:])}


def label(name: str, index: tuple[int, ...]) -> str:
    return f"{name}[{','.join(str(i + 1) for i in index)}]" if index else name


def level_names(name: str, table: Table, term: tuple[int, ...]) -> dict[str, str]:
    """The levels that each label of a term stands for: {"ab[1,2]": "control, just_awake", ...}."""
    levels = [table.levels[axis] for axis in term]
    positions = np.ndindex(*map(len, levels))
    return {
        label(name, index): ", ".join(map(str, names))
        for index, names in zip(positions, product(*levels), strict=True)
    }


def finite_draws(draws: ArrayLike) -> np.ndarray:
    x = np.asarray(draws, dtype=float)
    if x.ndim != 1 or x.size < 2 or not np.isfinite(x).all():
        raise ValueError(tr("The draws of a quantity must be a row of two or more finite numbers."))
    return x


def finite_threshold(c: Any) -> float:
    if not isinstance(c, Real) or not np.isfinite(float(c)):
        raise ValueError(tr("A threshold must be a finite number, not {value!r}.", value=c))
    return float(c)


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Real) or not float(value).is_integer() or float(value) < least:
        raise ValueError(
            tr(
                "{name} must be a whole number of at least {least}, not {value!r}.",
                name=name,
                least=least,
                value=value,
            )
        )
    return int(float(value))


def check_size(draws: int, size: int) -> None:
    if draws * size > MAX_VALUES:
        raise ValueError(
            tr(
                "{draws:,} draws in all, of {size:,} values each, are more than the limit of "
                "{limit:,} values. Ask for fewer with draws=.",
                draws=draws,
                size=size,
                limit=MAX_VALUES,
            )
        )


def special() -> Any:
    """`scipy.special`, on first use: in a browser, importing SciPy fetches 20 MB."""
    import scipy.special

    return scipy.special


def read_only(draws: np.ndarray) -> np.ndarray:
    """Sorting or shifting one quantity in place would silently spoil all that share its draws."""
    draws.flags.writeable = False
    return draws
