"""Totals and means among people or measurements: recognised and left out."""

import re

import numpy as np

from checker.i18n import tr
from checker.readers.columns import Column, fold
from checker.readers.grid import Grid
from checker.readers.numerals import is_number, to_number
from checker.readers.totals import SUM, TOTAL, maybe_derived

FOOT_ROWS = 4
SUMMARY = re.compile(rf"{TOTAL.pattern}|(mean|average|avg|median|平均値?|中央値|標準偏差):?")
_DERIVED = re.compile(rf"{SUMMARY.pattern}|(diff(erence)?|change|gain|sd)\b.*|.*(差|変化量)")
# These are levels too (SD rats, N for nitrogen), so they count only under a plainer summary.
_SPREAD = re.compile(r"s\.?d\.?|se|sem|std|stdev|var(iance)?|min|max|n|count|分散|最[大小]値?")


def drop_summaries(grid: Grid, totals: bool | None, *, people: bool) -> None:
    """Leave out the rows at the foot that are labelled as summaries, and ask about any others."""
    if totals is False:
        return
    columns = [column for column in grid.columns if not column.holds_remarks]
    labelled = np.any([column.says(SUMMARY) for column in columns], axis=0)
    unsure = np.zeros_like(labelled)
    if people:
        # "Average" and "all" are answers too, so the row must also be unlike a person's.
        odd = _unlike_a_person(columns)
        gaps = np.any([column.blank for column in columns], axis=0)
        labelled &= odd | gaps
        unsure = np.any([column.says(SUM) for column in columns], axis=0)
        if (odd == np.logical_or.accumulate(odd)).all():  # only at the foot
            unsure |= odd
    under = np.logical_or.accumulate(labelled)
    if under.any():
        labelled |= under & np.any([column.says(_SPREAD) for column in columns], axis=0)
    words = [
        cell
        for column in (columns if under.any() else [])
        for cell in column.unmerged.cells(under & column.unmerged.says(SUMMARY))
    ]
    # A word that comes twice may be a level, unless it fills one merged cell.
    at_foot = (labelled == under).all() and (under.sum() == 1 or len(set(words)) == len(words))
    doubtful = (unsure & ~labelled) | (labelled & (not at_foot))
    _confirm(grid, doubtful, totals)
    grid.drop(labelled | doubtful)
    unlabelled = _sums_or_means(grid)
    _confirm(grid, unlabelled, totals)
    grid.drop(unlabelled)


def drop_derived_columns(
    grid: Grid, conditions: list[Column], decimal: str, totals: bool | None
) -> list[Column]:
    """The conditions, without the means, sums or differences that follow them."""
    named = [each for each in conditions[2:] if _DERIVED.fullmatch(fold(each.name))]
    if totals is False or not named:
        return conditions
    real = [column for column in conditions if column not in named]
    rows = np.ma.masked_invalid([column.numbers(decimal) for column in real])
    change = rows[-1] - rows[0]
    for column in [] if totals else named:
        own = np.ma.masked_invalid(column.numbers(decimal))
        derived = rows.mean(axis=0), rows.sum(axis=0), change, -change
        if not any(np.ma.allclose(each, own, rtol=0.02) for each in derived):
            raise maybe_derived(column.name)
    grid.columns = [column for column in grid.columns if column not in named]
    return real


def _unlike_a_person(columns: list[Column]) -> np.ndarray:
    """Rows with no ID where the others have one, or with a number where the others have words."""
    odd = np.zeros(len(columns[0]), bool)
    for column in columns:
        if column.is_identifier:
            odd |= column.blank | column.says(SUMMARY)
        elif column.sample and not is_number(column.sample[0]) and not column.all_differ:
            odd |= column.where(is_number)
    return odd


def _sums_or_means(grid: Grid) -> np.ndarray:
    """The rows from one near the foot that is the sum or the mean of every column of numbers."""
    size = len(grid.lines)
    numeric = [each for each in grid.columns if each.is_numeric and not each.is_identifier]
    labels = [each.unmerged for each in grid.columns if each not in numeric]
    for row in range(max(3, size - FOOT_ROWS), size):
        seen = (not c.blank[row] and (c.codes[:row] == c.codes[row]).any() for c in labels)
        filled = [column for column in numeric if not column.blank[row]]
        if filled and not any(seen) and all(_summarises(column, row) for column in filled):
            return np.arange(size) >= row
    return np.zeros(size, bool)


def _summarises(column: Column, row: int) -> bool:
    values = column.values
    if not column.parsed:
        # Which mark is the decimal one is settled later; the wrong one here only fails to match.
        values = np.array([to_number(c, ".") or to_number(c, ",") for c in values], dtype=float)
    above, last = values[column.codes[:row]], values[column.codes[row]]
    above = above[~np.isnan(above)]
    if not len(above):
        return False
    # A value met before, as a whole mean may be, is a measurement like the others.
    is_mean = abs(above.mean() - last) < 0.02 * above.std() and last not in above
    return is_mean or (abs(above.sum() - last) < 0.02 * above.std() and last > above.max())


def _confirm(grid: Grid, rows: np.ndarray, totals: bool | None) -> None:
    if rows.any() and not totals:
        raise ValueError(
            tr(
                "Row {row} looks like a mean or a total. Pass totals=True to leave such rows out, "
                "or totals=False if they are data.",
                row=grid.lines[rows.argmax()],
            )
        )
