"""Checking that data is a table of counts."""

import re
from collections import Counter
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models.table import Table

MAX_CASES = 10**9
COUNT_LABEL = re.compile(r"counts?|freq(uency)?|度数|人数|件数", re.I)
TOTAL_LABEL = re.compile(r"all|(grand |row |column )?totals?|sum|[合総小]?計|総数|全体", re.I)


def as_counts(data: Any) -> Table:
    """`data` as a table of finite, non-negative numbers, which need not be whole."""
    table = as_numbers(data)
    reject_cells(table, table.values < 0, tr("Counts cannot be negative"))
    if not table.values.any():
        raise ValueError(tr("The table is empty: every count is 0."))
    _reject_totals(table)
    return table


def as_numbers(data: Any) -> Table:
    """`data` as a table of finite numbers."""
    if isinstance(data, pd.DataFrame) and _holds_records(data):
        raise ValueError(
            tr(
                "This DataFrame looks like a list of cases or cells, not a cross-tabulation. Make "
                "a table with pandas.crosstab or datasets.read_table, or label its rows."
            )
        )
    table = Table.of(data if isinstance(data, Table | pd.Series | pd.DataFrame) else _array(data))
    values = _array(table.values)
    if values.dtype.kind not in "iuf" or not values.size or not values.ndim:
        raise _not_numbers()
    table = table.like(values)
    if values.ndim > len(ascii_uppercase):
        raise ValueError(tr("A table can have at most 26 variables."))
    if values.dtype.itemsize < 8:  # sums of narrow types overflow or lose digits
        table = table.like(values.astype(float if values.dtype.kind == "f" else np.int64))
    if np.ma.is_masked(data):
        reject_cells(table, np.ma.getmaskarray(data), tr("A value is missing or infinite"))
    reject_cells(table, ~np.isfinite(values), tr("A value is missing or infinite"))
    table.estimated = isinstance(data, Table) and data.estimated
    return table


def _holds_records(frame: pd.DataFrame) -> bool:
    """Whether the rows are unlabelled and the columns seem to be variables, not levels."""
    named_columns = all(isinstance(name, str) for name in frame.columns)
    if frame.index.name or frame.index.dtype.kind != "i" or not named_columns:
        return False
    return (
        any(COUNT_LABEL.fullmatch(name) for name in frame.columns)
        or not all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
        or frame.duplicated().mean() > 0.5
    )


def _array(data: Any) -> np.ndarray:
    try:
        values = np.asarray(data)
        return values.astype(float) if values.dtype.kind in "OUS" else values
    except (TypeError, ValueError):
        raise _not_numbers() from None


def _not_numbers() -> ValueError:
    return ValueError(tr("A table must hold a number in every cell, in rows of equal length."))


def reject_cells(table: Table, bad: np.ndarray, problem: str) -> None:
    """Raise an error that names the first cell where `bad` holds, if there is one."""
    if not bad.any():
        return
    index = np.unravel_index(bad.argmax(), bad.shape)
    cell = ", ".join(
        f"{name} = {levels[i]}"
        for name, levels, i in zip(table.variables, table.levels, index, strict=True)
    )
    raise ValueError(
        tr(
            "{problem}: the cell ({cell}) holds {value}.",
            problem=problem,
            cell=cell,
            value=table[index],
        )
    )


def whole_counts(table: Table) -> np.ndarray:
    """The counts as integers, for the methods that resample or enumerate tables."""
    if table.values.sum(dtype=float) > MAX_CASES:
        raise ValueError(tr("This method takes at most {limit:,} cases.", limit=MAX_CASES))
    rounded = np.rint(table.values)
    reject_cells(table, abs(table.values - rounded) > 1e-8, tr("This method needs whole counts"))
    return rounded.astype(np.int64)


def _reject_totals(table: Table) -> None:
    def is_total(axis: int, position: int) -> bool:
        part = table.values.take(position, axis)
        return bool(part.any()) and np.allclose(2 * part, table.values.sum(axis), 1e-9, 0)

    # A label alone proves nothing ("All" is a real level beside "Some" and "None"), and nor do
    # the sums alone. A last level with one name on every axis is what pandas' margins_name gives.
    last = {levels[-1] for levels in table.levels}
    shared = last if len(last) == 1 and table.ndim > 1 and min(table.shape) > 2 else set()
    for axis, levels in enumerate(table.levels):
        for position, label in enumerate(levels):
            if (
                isinstance(label, str)
                and (label in shared or TOTAL_LABEL.fullmatch(label.strip()))
                and is_total(axis, position)
            ):
                raise ValueError(
                    tr(
                        "The level {label!r} of {variable} is the total of the others, so every "
                        "case would be counted twice. Leave the totals out (margins=False in "
                        "pandas.crosstab).",
                        label=label,
                        variable=table.variables[axis],
                    )
                )


def aligned(table: Table, guide: Table) -> Table:
    """`table` in the order of `guide`, if the two have the same labels; otherwise as it is."""
    own, wanted = (dict(zip(t.variables, t.levels, strict=True)) for t in (table, guide))
    if own.keys() != wanted.keys() or any(Counter(own[v]) != Counter(wanted[v]) for v in own):
        return table
    order = [[own[name].index(level) for level in levels] for name, levels in wanted.items()]
    return guide.like(table.margin(*guide.variables).values[np.ix_(*order)])
