"""Measurements with one column a condition, turned into one to a row."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.columns import NO_LABEL, Column
from checker.readers.grid import Grid, Names, require_headings
from checker.readers.numerals import to_number

PAIRED_ROWS = 5_000
_IN_TURN = r"\b(before|pre([ _-]?test)?)\b|(?<!午)前\b", r"\b(after|post([ _-]?test)?)\b|後\b"


def is_filled(column: Column) -> bool:
    """A factor has a label in most rows, where a column of remarks does not."""
    return not column.holds_remarks and column.unmerged.blank.mean() < 0.5


def as_factor(column: Column) -> pd.Categorical:
    if not is_filled(column):
        column = replace(column, options=replace(column.options, case="keep"))
    factor = column.unmerged.levels()
    absent = [""] if column.options.missing == "keep" else NO_LABEL
    return factor.set_categories(factor.categories.difference(list(absent), sort=False))


def stack_conditions(
    grid: Grid, conditions: list[Column], y: str, names: Names, subject: str | None
) -> tuple[pd.DataFrame, np.ndarray]:
    """The conditions one under another, and each value's row."""
    beside = [each for each in grid.columns if each not in conditions and is_filled(each)]
    values = np.array([column.measurements() for column in conditions])
    # Numbers can name conditions (doses), but not if they lie among the measurements.
    low, high = np.nanmin(values), np.nanmax(values)
    heads = [to_number(column.name, grid.options.decimal) for column in conditions]
    if len(grid.header) == 1 and all(2 * low - high <= head <= 2 * high - low for head in heads):
        grid.doubt_header(conditions[0].name)
    layers = grid.layers(conditions)
    require_headings(conditions, layers)
    captions = grid.layer_names(conditions, layers)

    titles = [column.name or ("id" if column.all_differ else "row") for column in beside]
    factors = list(map(as_factor, beside))
    groups = [factor.codes for factor in factors] or [grid.lines * 0]
    people = [title for title, column in zip(titles, beside, strict=True) if column.all_differ]
    in_turn = all(re.search(word, " ".join(map(" ".join, layers)), re.I) for word in _IN_TURN)
    numbered = np.arange(len(grid.lines)) + 1
    groups = [numbered] if subject and subject not in titles else groups
    if not subject and not people and (in_turn or _look_paired(values, groups)):
        subject = "subject"
    if subject and subject not in titles:
        titles, factors = [subject, *titles], [pd.Categorical(numbered), *factors]
    usual = [f"group{i or ''}" for i in range(len(captions) - 1)] + ["condition"]
    above = [caption or name for caption, name in zip(captions.values(), usual, strict=True)]
    above = [f"{name}_2" if name in titles else name for name in above]
    above = [names] if isinstance(names, str) else list(names or above)
    if len(above) != len(captions) or len({*titles, *above, y}) != len(titles + above) + 1:
        message = tr("names= needs one name a header row. These, y= and the headings must differ.")
        raise ValueError(message)
    across, row = np.nonzero([~_past_the_end(column, groups) for column in conditions])
    headings = (pd.Categorical(layers[i], list(dict.fromkeys(layers[i]))) for i in captions)
    frame = pd.DataFrame(
        {name: factor[row] for name, factor in zip(titles, factors, strict=True)}
        | {name: factor[across] for name, factor in zip(above, headings, strict=True)}
        | {y: values[across, row]},
        copy=False,
    )
    if subject or people:
        frame.attrs["subject"] = subject or people[0]
    grid.columns = beside + conditions
    return frame, grid.lines[row]


def _look_paired(values: np.ndarray, groups: list[np.ndarray]) -> bool:
    """Whether a row that is high in one condition is high in the others, by Fisher's z > 2.

    Such rows are people, and `two_factor` must ask before it counts their values as independent.
    """
    rows = pd.DataFrame(values.T[:PAIRED_ROWS]).dropna()
    cells = rows.groupby([each[rows.index] for each in groups])
    pairs = (rows - cells.transform("mean")).corr().to_numpy()[np.triu_indices(len(values), 1)]
    z = np.nansum(np.arctanh(0.99 * pairs)) * np.sqrt(max(0, len(rows) - cells.ngroups - 2))
    return bool(z > 2 * np.sqrt(len(pairs)))


def _past_the_end(column: Column, groups: list[np.ndarray]) -> np.ndarray:
    """The blanks under a shorter column, within each group of rows. They are not missing values."""
    if not column.blank.any():
        return column.blank
    filled = pd.Series(~column.blank[::-1]).groupby([each[::-1] for each in groups])
    return ((filled.cumsum() == 0) & filled.transform("any")).to_numpy()[::-1]
