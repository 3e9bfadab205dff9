"""Measurements with one column a condition, turned into one to a row."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.grid import (
    Column,
    Grid,
    not_a_header,
)
from checker.readers.labels import (
    as_factor,
    heading_layers,
    is_filled,
    named_layers,
    require_headings,
    unify,
    unmerged,
)
from checker.readers.numerals import is_number, to_number
from checker.readers.summaries import without_summary_column


def stack_conditions(
    grid: Grid,
    values: dict[Column, np.ndarray],
    y: str,
    names: str | Sequence[str] | None,
    case: str | None,
) -> tuple[pd.DataFrame, list[int]]:
    """The columns one under another, and the rows that lack a measurement or a level."""
    values = without_summary_column(values)
    conditions = list(values)
    beside = [column for column in grid.columns if column not in values and is_filled(column)]
    for column in grid.columns:
        amid = conditions[0].position < column.position < conditions[-1].position
        if column not in values and column.distinct and (amid or _has_units(column, conditions)):
            column.numbers(".")  # A condition whose numbers cannot be read: this says where.
    if not grid.header_given and grid.depth == 1 and _headed_by_data(values):
        raise not_a_header(conditions[0])
    layers = [unify(layer, case) for layer in heading_layers(conditions)]
    require_headings(conditions, layers)
    captions = named_layers(layers, grid.caption)
    layers = [layers[i] for i in captions]
    usual = [f"group{i or ''}" for i in range(len(layers) - 1)] + ["condition"]
    above = [caption or name for caption, name in zip(captions.values(), usual, strict=True)]
    titles = [column.name or ("id" if column.numbers_the_rows else "row") for column in beside]
    if names:
        above = [names] if isinstance(names, str) else list(names)
    else:
        above = [f"{name}_2" if name in titles else name for name in above]
    if len(above) != len(layers) or len({*titles, *above, y}) != len(titles) + len(above) + 1:
        raise ValueError(
            tr(
                "names= needs one name for each of the {n} header rows, and these, y= and the "
                "other columns' names must all differ.",
                n=len(layers),
            )
        )
    labels = [unmerged(column) for column in beside]
    across, row = np.nonzero([~_past_the_end(each, labels) for each in conditions])
    frame = pd.DataFrame(
        {name: as_factor(each, case)[row] for name, each in zip(titles, labels, strict=True)}
        | {
            name: pd.Categorical(each, list(dict.fromkeys(each)))[across]
            for name, each in zip(above, layers, strict=True)
        }
        | {y: np.array(list(values.values()))[across, row]}
    )
    return frame, [conditions[0].lines[i] for i in np.unique(row[frame.isna().any(axis=1)])]


def _has_units(column: Column, conditions: list[Column]) -> bool:
    after = column.position > conditions[-1].position
    return (
        (after or not column.repeats)
        and not column.has_identifier_name
        and all(re.match(r"\d+[.,]\d+ ?\D+$", cell) for cell in column.distinct)
    )


def _headed_by_data(values: dict[Column, np.ndarray]) -> bool:
    """Numbers can name conditions (doses), but not if they lie among the measurements."""
    if not all(is_number(column.name) for column in values):
        return False
    cells = np.array(list(values.values()))
    low, high = np.nanmin(cells), np.nanmax(cells)
    heads = [to_number(column.name, ".") or to_number(column.name, ",") or 0 for column in values]
    return all(2 * low - high <= head <= 2 * high - low for head in heads)


def _past_the_end(column: Column, labels: list[list[str]]) -> np.ndarray:
    """The blanks under a shorter column, within each group of rows. They are not missing values."""
    filled = pd.Series([cell != "" for cell in reversed(column.cells)])
    groups = filled.groupby([pd.Series(each[::-1]) for each in labels] or np.zeros(len(filled)))
    return ((groups.cumsum() == 0) & groups.transform("any")).to_numpy()[::-1]
