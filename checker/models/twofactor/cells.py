"""Each cell's size, mean and SD: all that the two-factor posterior needs from the data."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import title, tr
from checker.models.draws import decimals_for
from checker.models.table import Table, as_name, find_level

MAX_CELLS = 2_500
MAX_MAGNITUDE = 1e100  # sums of squares must stay finite


@dataclass(frozen=True, eq=False, repr=False)
class CellSummary:
    """Tables of the cells' sizes, means and SDs (divisor n), with A down and B across."""

    n: Table
    mean: Table
    sd: Table
    response: str

    @property
    def sse(self) -> float:
        """The sum of squares within cells."""
        return float((self.n.values * self.sd.values**2).sum())

    @property
    def df(self) -> int:
        """The posterior's degrees of freedom, N − JK − 1: a flat prior on σ costs one."""
        return int(self.n.sum()) - self.n.size - 1

    def position(self, level_a: object, level_b: object) -> tuple[int, int]:
        j, k = map(find_level, self.n.variables, self.n.levels, (level_a, level_b))
        return j, k

    def names(self) -> list[str]:
        """Every cell's two levels as text, row by row."""
        return [f"{a}, {b}" for a, b in product(*self.n.levels)]

    def to_frame(self) -> pd.DataFrame:
        """One row a cell, as `two_factor_from_cells` takes it."""
        tables = {"n": self.n, "mean": self.mean, "sd": self.sd}
        return pd.DataFrame({k: table.to_series() for k, table in tables.items()}).reset_index()

    def _shown(self) -> pd.DataFrame:
        decimals = max(2, decimals_for(self.sd.values.max() or abs(self.mean.values).max(), 3))
        rows = {"n": [str(size) for size in self.n.T.ravel()]}
        for name, table in ((tr("mean"), self.mean), (tr("SD"), self.sd)):
            rows[name] = [f"{value:.{decimals}f}" for value in table.T.ravel()]
        titles = [title(name) for name in self.n.T.variables]
        return pd.DataFrame(rows, pd.MultiIndex.from_product(self.n.T.levels, names=titles)).T

    def __repr__(self) -> str:
        return self._shown().to_string(max_cols=20)

    def _repr_html_(self) -> str | None:
        return self._shown()._repr_html_()


def cell_summary(data: Any, y: Hashable, a: Hashable, b: Hashable) -> CellSummary:
    """The size, mean and SD (divisor n) of column `y` in each cell of the factors `a` and `b`."""
    values, *factors = columns(data, y, a, b)
    x = numbers(values)
    cell, n = _layout(factors)
    # Measuring from one of the cell's own values keeps every digit, however large the mean.
    origin = np.empty(n.size)
    origin[cell] = x
    x = x - origin[cell]
    shift = np.bincount(cell, x) / n.ravel()
    sd = np.sqrt(np.bincount(cell, (x - shift[cell]) ** 2) / n.ravel())
    mean = origin + shift
    return CellSummary(
        n, n.like(mean.reshape(n.shape)), n.like(sd.reshape(n.shape)), as_name(values.name)
    )


def given_summary(cells: Any, a: Hashable, b: Hashable, ddof: int, response: str) -> CellSummary:
    """A summary from one row a cell, with the columns n, mean and sd."""
    if ddof not in (0, 1):
        raise ValueError(tr("ddof must be 0 (the SD's divisor is n) or 1 (it is n − 1)."))
    sizes, means, sds, *factors = columns(cells, "n", "mean", "sd", a, b)
    n, mean = numbers(sizes), numbers(means)
    uncountable = (n < 1) | (n % 1 != 0) | (n > 1e12)
    _refuse_rows(sizes, uncountable, tr("is not a whole number from 1 to 10¹²"))
    # With divisor n − 1, a single observation has no SD.
    sd = numbers(sds.mask(sds.isna() & (n == 1), 0))
    _refuse_rows(sds, sd < 0, tr("is negative"))
    _refuse_rows(sds, (sd > 0) & (n == 1), tr("is above 0 although n is 1"))
    cell, rows = _layout(factors)
    if rows.max() > 1:
        raise ValueError(
            tr(
                "Give one row a cell. These cells have more: {cells}.",
                cells=name_cells(rows, rows.values > 1),
            )
        )
    order = np.argsort(cell).reshape(rows.shape)
    figures = (n.astype(np.int64), mean, sd * np.sqrt((n - ddof) / n))
    n_table, mean_table, sd_table = (rows.like(column[order]) for column in figures)
    return CellSummary(n_table, mean_table, sd_table, response)


def name_cells(table: Table, chosen: np.ndarray) -> str:
    down, across = table.levels
    return first_few([f"({down[j]}, {across[k]})" for j, k in np.argwhere(chosen)])


def first_few(items: Sequence[Any] | pd.Index) -> str:
    shown = ", ".join(map(str, items[:8]))
    return shown if len(items) <= 8 else tr("{shown}, … ({n} in all)", shown=shown, n=len(items))


def columns(data: Any, *names: Hashable) -> list[pd.Series]:
    frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    known = list(frame.columns)
    for name in names:
        if not isinstance(name, Hashable) or known.count(name) != 1:
            raise ValueError(
                tr(
                    "The data need exactly one column called {name!r}. The columns are {known}.",
                    name=name,
                    known=", ".join(map(str, known)),
                )
            )
        if names.count(name) > 1:
            raise ValueError(tr("The column {name!r} cannot play two roles.", name=name))
    # Under the frame's own heading, which knows whether it is one of the workbook's to translate.
    return [frame[name].rename(known[known.index(name)]) for name in names]


def _refuse_rows(column: pd.Series, bad: np.ndarray, problem: str) -> None:
    if bad.any():
        raise ValueError(
            tr(
                "{column} {problem} in these rows (by index): {rows}. Correct or remove them.",
                column=column.name,
                problem=problem,
                rows=first_few(column.index[bad]),
            )
        )


def numbers(column: pd.Series) -> np.ndarray:
    _refuse_rows(column, column.isna().to_numpy(), tr("is missing"))
    if column.dtype.kind not in "biuf":
        # By way of text, so that dates and durations do not turn into nanoseconds.
        column = pd.to_numeric(column.astype(str), errors="coerce")
    x = column.to_numpy(dtype=float, na_value=np.nan)
    _refuse_rows(column, np.isnan(x), tr("is not a number"))
    _refuse_rows(column, np.abs(x) > MAX_MAGNITUDE, tr("is infinite or too large"))
    return x


def codes(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """The number of each row's label, and the labels."""
    found, labels = column.factorize(sort=isinstance(column.dtype, pd.CategoricalDtype))
    blank = [code for code, label in enumerate(labels) if not str(label).strip()]
    _refuse_rows(column, np.isin(found, [-1, *blank]), tr("is missing"))
    return found, labels.tolist()


def _factor(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    found, levels = codes(column)
    if len(levels) < 2:
        raise ValueError(
            tr(
                "A factor needs at least two levels, but {name} has {count}.",
                name=column.name,
                count=len(levels),
            )
        )
    return found, levels


def _layout(factors: list[pd.Series]) -> tuple[np.ndarray, Table]:
    """The cell of each row, and the number of rows in each cell."""
    (j, down), (k, across) = map(_factor, factors)
    names = [as_name(factor.name) for factor in factors]
    size = len(down) * len(across)
    if size > MAX_CELLS:
        raise ValueError(
            tr(
                "{a} and {b} make {j} × {k} cells; the limit is {limit:,}. Are both factors?",
                a=names[0],
                b=names[1],
                j=len(down),
                k=len(across),
                limit=MAX_CELLS,
            )
        )
    cell = j * len(across) + k
    rows = Table(np.bincount(cell, minlength=size).reshape(len(down), -1), names, [down, across])
    if not rows.all():
        raise ValueError(
            tr(
                "These cells are empty: {cells}. Every combination of {a} and {b} needs data.",
                cells=name_cells(rows, rows.values == 0),
                a=names[0],
                b=names[1],
            )
        )
    return cell, rows
