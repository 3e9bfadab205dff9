"""Measurements with one column a condition, turned into one to a row."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.columns import PERSON, Column, fold, named_layers
from checker.readers.grid import Grid, not_a_header, require_headings
from checker.readers.numerals import is_number, to_number

PAIRED_ROWS = 5_000
_WITH_UNIT = re.compile(r"\d+[.,]\d+ ?\D+")


def is_filled(column: Column) -> bool:
    """A factor has a label in most rows, where a column of remarks does not."""
    return not column.holds_remarks and column.unmerged.blank.mean() < 0.5


def stack_conditions(
    grid: Grid,
    measured: list[Column],
    y: str,
    names: str | Sequence[str] | None,
    subject: str | None,
    case: str | None,
    decimal: str,
    absent: Iterable[str],
) -> tuple[pd.DataFrame, list[Column], np.ndarray]:
    """The conditions one under another, the columns that were used, and each value's row."""
    conditions, beside = [], []
    for column in grid.columns:
        amid = measured[0].position < column.position < measured[-1].position
        with_units = not column.repeats and all(map(_WITH_UNIT.fullmatch, column.sample))
        # An empty condition is missing data, and one that cannot be read is reported below.
        if column in measured or ((amid or with_units) and not column.holds_remarks):
            conditions.append(column)
        elif is_filled(column):
            beside.append(column)
    values = np.array([column.numbers(decimal) for column in conditions])
    if not grid.header_given and len(grid.header) == 1 and _headed_by_data(conditions, values):
        raise not_a_header(conditions[0])
    layers = grid.layers(conditions, case)
    require_headings(conditions, zip(*layers, strict=True))
    captions = named_layers(layers, [""] * len(layers))
    captions[min(captions)] = captions[min(captions)] or grid.caption(conditions)

    titles = [column.name or ("id" if column.all_differ else "row") for column in beside]
    factors = [column.unmerged.levels(case, absent) for column in beside]
    groups = pd.Series(grid.lines).groupby([f.codes for f in factors] or grid.lines * 0).ngroup()
    people = [
        title
        for title, column in zip(titles, beside, strict=True)
        if PERSON.fullmatch(fold(title)) or (column.all_differ and not column.is_identifier)
    ]
    if subject is None and not people and _look_paired(values, beside, factors):
        subject = "subject"
    if subject and subject not in titles:
        groups = pd.Series(grid.lines)
        titles, factors = [subject, *titles], [pd.Categorical(groups.index + 1), *factors]
    usual = [f"group{i or ''}" for i in range(len(captions) - 1)] + ["condition"]
    above = [caption or name for caption, name in zip(captions.values(), usual, strict=True)]
    above = [f"{name}_2" if name in titles else name for name in above]
    above = [names] if isinstance(names, str) else list(names or above)
    if len(above) != len(captions) or len({*titles, *above, y}) != len(titles + above) + 1:
        raise ValueError(
            tr(
                "names= needs one name for each of the {n} header rows, and these, y= and the "
                "other columns' names must all differ.",
                n=len(captions),
            )
        )
    across, row = np.nonzero([~_past_the_end(column, groups) for column in conditions])
    headings = (pd.Categorical(layers[i], list(dict.fromkeys(layers[i]))) for i in captions)
    frame = pd.DataFrame(
        {name: factor[row] for name, factor in zip(titles, factors, strict=True)}
        | {name: factor[across] for name, factor in zip(above, headings, strict=True)}
        | {y: values[across, row]}
    )
    if subject or people:
        frame.attrs["subject"] = subject or people[0]
    return frame, beside + conditions, grid.lines[row]


def _headed_by_data(columns: list[Column], values: np.ndarray) -> bool:
    """Numbers can name conditions (doses), but not if they lie among the measurements."""
    if not all(is_number(column.name) for column in columns):
        return False
    low, high = np.nanmin(values), np.nanmax(values)
    heads = [to_number(column.name, ".") or to_number(column.name, ",") or 0 for column in columns]
    return all(2 * low - high <= head <= 2 * high - low for head in heads)


def _look_paired(values: np.ndarray, beside: list[Column], factors: list[pd.Categorical]) -> bool:
    """Whether a row that is high in one condition is high in the others, beyond chance (z > 3).

    Such rows are people, and `two_factor` must ask before it counts their values as independent.
    """
    rows = pd.DataFrame(values.T[:PAIRED_ROWS])
    by = [
        factor.codes[:PAIRED_ROWS]
        for column, factor in zip(beside, factors, strict=True)
        if column.repeats
    ]
    cells = rows.groupby(by or np.zeros(len(rows)))
    pairs = (rows - cells.transform("mean")).corr().to_numpy()[np.triu_indices(len(values), 1)]
    return bool(np.nansum(pairs) * np.sqrt(len(rows) - cells.ngroups) > 3 * np.sqrt(len(pairs)))


def _past_the_end(column: Column, groups: pd.Series) -> np.ndarray:
    """The blanks under a shorter column, within each group of rows. They are not missing values."""
    if not column.blank.any():
        return column.blank
    filled = pd.Series(~column.blank[::-1]).groupby(groups.to_numpy()[::-1])
    return ((filled.cumsum() == 0) & filled.transform("any")).to_numpy()[::-1]
