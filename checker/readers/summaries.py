"""Means and totals typed among the measurements of a file: recognised and left out."""

import re

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.grid import (
    Column,
    Grid,
    fold,
)
from checker.readers.labels import (
    TOTAL,
    unmerged,
)

SUMMARY_ROWS = 4
_SUMMARY = re.compile(rf"{TOTAL.pattern}|(mean|average|avg|median|平均値?|中央値|標準偏差):?")
# These are levels too (SD rats, N for nitrogen), so they count only under a plainer summary.
_SPREAD = re.compile(r"s\.?d\.?|se|sem|std|stdev|var(iance)?|min|max|n|count|分散|最[大小]値?")


def drop_summaries(grid: Grid, confirmed: bool) -> None:
    """Leave out rows of means or totals. Amid the data, "average" may be a level, so ask."""
    size = len(grid.columns[0].cells)
    summary, spread, once = np.zeros(size, bool), np.zeros(size, bool), True
    for column in grid.columns:
        if column.is_numeric and column is not grid.columns[0]:
            continue
        words = {cell: fold(cell) for cell in column.distinct if cell[-1] not in "0123456789"}
        found = [cell for cell, word in words.items() if _SUMMARY.fullmatch(word)]
        extra = [cell for cell, word in words.items() if _SPREAD.fullmatch(word)]
        if found:
            summary |= np.isin(column.cells, found)
            spread |= np.isin(column.cells, extra)
            once = once and all(unmerged(column).count(cell) == 1 for cell in found + extra)
    if not summary.any():
        return
    first = int(summary.argmax())
    dropped = summary | (spread & (np.arange(size) > first))
    if not confirmed and not (once and dropped[first:].all()):
        raise _maybe_summary(grid.columns[0].lines[first])
    grid.keep((~dropped).tolist())


def without_unlabelled_summary(
    grid: Grid, values: dict[Column, np.ndarray], confirmed: bool
) -> dict[Column, np.ndarray]:
    """A row near the foot that is the mean or sum of every column, under no label that we know."""
    cells = np.column_stack(list(values.values()))
    labels = [unmerged(column) for column in grid.columns if column not in values]
    for row in range(max(3, len(cells) - SUMMARY_ROWS), len(cells)):
        above = cells[:row]
        is_level = any(each[row] and each[row] in each[:row] for each in labels)
        if is_level or np.isnan(above).all(axis=0).any():
            continue
        rounding = 0.02 * np.nanstd(above, axis=0)
        if any(
            (abs(summarise(above, axis=0) - cells[row]) < rounding).all()
            for summarise in (np.nanmean, np.nansum)
        ):
            if not confirmed:
                raise _maybe_summary(grid.columns[0].lines[row])
            grid.keep([i < row for i in range(len(cells))])
            return {column: each[:row] for column, each in values.items()}
    return values


def without_summary_column(values: dict[Column, np.ndarray]) -> dict[Column, np.ndarray]:
    *others, last = values
    if len(others) > 1 and _SUMMARY.fullmatch(fold(last.name)):
        rows = pd.DataFrame({i: values[column] for i, column in enumerate(others)})
        if any(
            np.allclose(each, values[last], rtol=0.02, equal_nan=True)
            for each in (rows.mean(axis=1), rows.sum(axis=1))
        ):
            return {column: values[column] for column in others}
    return values


def _maybe_summary(line: int) -> ValueError:
    return ValueError(
        tr(
            "Row {row} looks like a mean or a total. Pass totals=True to leave such rows out, or "
            "totals=False if they are measurements.",
            row=line,
        )
    )
