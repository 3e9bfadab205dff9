"""Totals and percentages among the counts of a file: recognised, checked and left out."""

import re

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.columns import fold

MAX_COMPARED_LEVELS = 50
SUM = re.compile(
    r"((grand|row|column|sub)[ -]?)?(totals?|sum)( ?\(.*\))?:?|[行列]?[合総小集]? ?計( ?\(.*\))?"
)
TOTAL = re.compile(rf"{SUM.pattern}|all|overall|σ|全体|総数")
SHARE = re.compile(
    r"\(?((row|col|column) )?%\)?|percent(age)?|pct|prop(ortion)?|(割合|比率|構成比)( ?\(%\))?"
)
# "% late" and "遅刻率" may be shares. "10%" and "over 50%" are levels.
_MAYBE_SHARE = re.compile(r"\D*(%|percent|割合|率).*|mean|平均値?")
_SUBTOTAL = re.compile(r"(.+?) ?((sub)?total|[集合小]?計)")


def without_totals(labels: pd.DataFrame, counts: pd.Series, totals: bool | None) -> pd.Index:
    """The cells that are not derived. `labels` has a column for each variable and a row a cell."""
    if totals is False:
        return labels.index
    found = {variable: _total_labels(labels[variable]) for variable in labels}
    is_total = labels.isin({variable: list(each) for variable, each in found.items()}).any(axis=1)
    kept, doubt = labels.index[~is_total], None
    for variable in labels:
        while (level := _derived_level(labels.loc[kept], counts[kept], variable)) is not None:
            if found[variable] and not _MAYBE_SHARE.fullmatch(fold(level)):
                break  # The named total is checked against this level and the others.
            doubt, left = level if doubt is None else doubt, labels[variable] != level
            kept, is_total = kept[left[kept]], is_total & left
    if totals is None and doubt is not None:
        raise maybe_derived(doubt)
    if totals is None and is_total.any() and counts[kept].notna().all():
        _check_sums(labels, labels.replace(found), counts, is_total)
    if totals and is_total.any():
        kept = without_totals(labels.loc[kept], counts[kept], totals)
    return kept


def maybe_derived(label: str) -> ValueError:
    return ValueError(
        tr(
            "The numbers of {label!r} look like totals, means or percentages of the others. Pass "
            "totals=True to leave them out, or totals=False if they are data.",
            label=label,
        )
    )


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


def _check_sums(
    shown: pd.DataFrame, labels: pd.DataFrame, counts: pd.Series, is_total: pd.Series
) -> None:
    """Each total must add up, or it may be a real level, or a count may be mistyped.

    `labels` is `shown` with a blank for each variable that a total is summed over.
    """
    real, summed = counts.mask(is_total, 0), (labels == "")[is_total & counts.notna()]
    for pattern, group in summed.groupby(list(summed.columns)):
        by = [labels[variable] for variable in summed.columns[~np.array(pattern)]]
        # A grand total under an inner label column has had the outer label carried down to it.
        sums = [
            real.groupby(by[start:] or np.zeros(len(real))).transform("sum")[group.index]
            for start in range(len(by) + 1)
        ]
        wrong = group.index[np.all([each != counts[group.index] for each in sums], axis=0)]
        if len(wrong):
            raise ValueError(
                tr(
                    "The total at {labels} is {found:g}, but its cells add up to {expected:g}. "
                    "Correct the file, or pass totals=True to ignore totals, or totals=False if "
                    "this is a real level.",
                    labels=" / ".join(filter(None, shown.loc[wrong[0]])),
                    found=counts[wrong[0]],
                    expected=sums[0][wrong[0]],
                )
            )


def _derived_level(labels: pd.DataFrame, counts: pd.Series, variable: int) -> str | None:
    """A level that is named as a share, or whose numbers are sums or shares of the others'."""
    level, names = labels[variable].factorize()
    shares = [name for name in names if _MAYBE_SHARE.fullmatch(fold(name))]
    shares += [name for name in names[-1:] if fold(name) == "average"]  # elsewhere, it is a level
    if 0 < len(shares) < len(names):
        return shares[0]
    if not 2 < len(names) <= MAX_COMPARED_LEVELS:
        return None
    others = [labels[each] for each in labels if each != variable] or np.zeros(len(labels))
    place = counts.groupby(others).ngroup()
    grid = np.zeros((len(names), place.max() + 1))
    np.add.at(grid, (level, place), counts.fillna(0))
    for i in reversed(range(len(names))):
        rest = np.delete(grid, i, axis=0)
        if i in (0, len(names) - 1) and grid[i].any() and (grid[i] == rest.sum(axis=0)).all():
            return names[i]
        if grid.shape[1] > 1 and rest.sum(axis=0).all() and np.ptp(grid[i]) > 0:
            part = rest / rest.sum(axis=0)
            close = (abs(100 * part - grid[i]) <= 0.5) | (abs(part - grid[i]) <= 0.005)
            if (close.all(axis=1) & (rest != grid[i]).any(axis=1)).any():
                return names[i]
    return None
