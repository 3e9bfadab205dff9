"""Checking that data is a table of counts."""

import re
from string import ascii_uppercase
from typing import Any

import numpy as np

from checker.i18n import tr
from checker.models.table import Table

TOTAL_LABEL = re.compile(r"all|(grand |row |column )?totals?|sum|[合総小]?計|総数|全体", re.I)


def as_counts(data: Any) -> Table:
    """`data` as a table of finite, non-negative numbers, which need not be whole."""
    table = as_numbers(data)
    reject_cells(table, table.values < 0, tr("Counts cannot be negative"))
    if not table.values.any():
        raise ValueError(tr("The table is empty: every count is 0."))
    return table


def as_numbers(data: Any) -> Table:
    """`data` as a table of finite numbers, with no row or column of totals."""
    try:
        table = Table.of(data)
        if table.values.dtype.kind in "OUS":
            table = table.like(table.values.astype(float))
    except (TypeError, ValueError) as error:
        problem = tr("A table must hold a number in every cell, in rows of equal length.")
        raise ValueError(f"{problem} ({error})") from None
    values = table.values
    if values.dtype.kind not in "iuf" or not values.size or not values.ndim:
        raise ValueError(tr("A table must hold a number in every cell, in rows of equal length."))
    if values.ndim > len(ascii_uppercase):
        raise ValueError(tr("A table can have at most 26 variables."))
    if values.dtype.itemsize < 8:  # sums of narrow types overflow or lose digits
        table = table.like(values.astype(float if values.dtype.kind == "f" else np.int64))
    if np.ma.is_masked(data):
        reject_cells(table, np.ma.getmaskarray(data), tr("A value is missing or infinite"))
    reject_cells(table, ~np.isfinite(values), tr("A value is missing or infinite"))
    _reject_totals(table)
    return table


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
    rounded = np.rint(table.values)
    reject_cells(table, abs(table.values - rounded) > 1e-8, tr("This method needs whole counts"))
    return rounded.astype(np.int64)


def _reject_totals(table: Table) -> None:
    # The label alone proves nothing: "All" is a real level beside "Some" and "None".
    for axis, levels in enumerate(table.levels):
        for position, label in enumerate(levels):
            if not (isinstance(label, str) and TOTAL_LABEL.fullmatch(label.strip())):
                continue
            part = table.values.take(position, axis)
            if part.any() and np.allclose(2 * part, table.values.sum(axis), rtol=1e-9, atol=0):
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
    if set(table.variables) != set(guide.variables):
        return table
    table = table.margin(*guide.variables)
    if list(map(set, table.levels)) != list(map(set, guide.levels)) or table.shape != guide.shape:
        return table
    order = [list(map(own.index, to)) for own, to in zip(table.levels, guide.levels, strict=True)]
    return guide.like(table.values[np.ix_(*order)])


def require_positive(name: str, number: object) -> None:
    if not isinstance(number, int | np.integer) or number < 1:
        raise ValueError(tr("{name} must be a whole number, 1 or more.", name=name))
