"""Totals among the counts of a file: recognised, checked and left out."""

import re

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.grid import fold
from checker.readers.labels import TOTAL

_SUBTOTAL = re.compile(r"(.+?) ?((sub)?total|[集合小]?計)")


def _total_labels(labels: pd.Series) -> dict[str, str]:
    """Each total's label, with the level that it sums: "lower" for "lower Total", else ""."""
    levels = {fold(label): label for label in labels.unique()}
    found = {}
    for label in labels.unique():
        stem = _SUBTOTAL.fullmatch(fold(label))
        if TOTAL.fullmatch(fold(label)):
            found[label] = ""
        elif stem and stem[1] in levels:
            found[label] = levels[stem[1]]
    return found


def without_totals(labels: pd.DataFrame, counts: pd.Series, totals: bool | None) -> pd.Index:
    """The cells that are not totals. `labels` has a column for each variable and a row a cell."""
    if totals is False:
        return labels.index
    found = {variable: _total_labels(labels[variable]) for variable in labels}
    marked = labels.isin({variable: list(each) for variable, each in found.items()})
    is_total = marked.any(axis=1)
    cells, values = labels[~is_total], counts[~is_total]
    if totals is None:
        _check_sums(labels, labels.replace(found), counts, is_total)
    for variable in labels.columns[~marked.any()]:
        last = _unnamed_total(cells, values, variable)
        if last is not None and totals is None:
            raise ValueError(
                tr(
                    "The counts of {label!r} are the sums of the others. Pass totals=True if they "
                    "are totals, or totals=False if they are real counts.",
                    label=last,
                )
            )
        if last is not None:
            values = values[cells[variable] != last]
            cells = cells.loc[values.index]
    return cells.index


def _check_sums(
    shown: pd.DataFrame, labels: pd.DataFrame, counts: pd.Series, is_total: pd.Series
) -> None:
    """Each total must add up, or it may be a real level, or a count may be mistyped.

    `labels` is `shown` with a blank for each variable that a total is summed over.
    """
    cells = labels.index[~is_total]
    if counts[cells].isna().any():
        return  # The missing count is the fault to report.
    summed = (labels == "")[is_total & counts.notna()]
    for pattern, group in summed.groupby(list(summed.columns)):
        kept = list(summed.columns[~np.array(pattern)])
        wrong = group.index
        # A grand total under an inner label column has had the outer label carried down to it.
        for start in range(len(kept) + 1):
            sums = _sums(labels, counts, cells, kept[start:], wrong)
            if start == 0:
                expected = sums
            wrong = wrong[sums != counts[wrong]]
        if len(wrong):
            raise ValueError(
                tr(
                    "The total at {labels} is {found:g}, but its cells add up to {expected:g}. "
                    "Correct the file, or pass totals=True to ignore totals, or totals=False if "
                    "this is a real level.",
                    labels=" / ".join(filter(None, shown.loc[wrong[0]])),
                    found=counts[wrong[0]],
                    expected=expected[wrong[0]],
                )
            )


def _sums(
    labels: pd.DataFrame, counts: pd.Series, cells: pd.Index, by: list[int], at: pd.Index
) -> pd.Series:
    """For each row of `at`, the sum of the cells that share its labels in `by`."""
    real = counts.where(counts.index.isin(cells), 0)
    groups = [labels[variable] for variable in by] or np.zeros(len(real))
    return real.groupby(groups).transform("sum")[at]


def _unnamed_total(cells: pd.DataFrame, counts: pd.Series, variable: int) -> str | None:
    """The first or last level, if its counts are the sums over the other levels."""
    levels = cells[variable].unique()
    for level in (levels[-1], levels[0]) if len(levels) > 2 else ():
        here = cells[variable] == level
        if 2 * counts[here].sum() == counts.sum() > 0:
            others = [each for each in cells.columns if each != variable]
            sums = _sums(cells, counts, cells.index[~here], others, cells.index[here])
            if (sums == counts[here]).all():
                return level
    return None
