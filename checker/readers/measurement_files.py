"""The measurements of an experiment from someone's own file."""

import re
import warnings
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.grid import (
    Column,
    Grid,
    Header,
    find_grid,
    fold,
    listed,
)
from checker.readers.labels import (
    as_factor,
    is_filled,
    require_option,
    row_list,
    unmerged,
)
from checker.readers.numerals import decimal_mark, to_number
from checker.readers.sheets import FilePath, read_sheet
from checker.readers.summaries import drop_summaries, without_unlabelled_summary
from checker.readers.wide import stack_conditions

_TRAIT = re.compile(r"(age|height|weight|year|score)\b|年齢|身長|体重|得点")


def read_measurements(
    path: FilePath,
    *,
    layout: str | None = None,
    y: str | None = None,
    factors: Sequence[str] | None = None,
    names: str | Sequence[str] | None = None,
    sheet: str | int | None = None,
    header: Header = None,
    totals: bool | None = None,
    case: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """The measurements in a CSV, TSV or xlsx file, one to a row, ready for `models.two_factor`.

    Long data keeps its columns. Wide data (one column a condition) becomes the columns
    "condition" and "value", after "group" for an upper header row and any factor columns.
    A missing value stays as NaN, with a warning. Where a file could be read in two ways, the error
    names the argument that settles it:

    layout   "long" or "wide"
    y        the column of measurements in long data; the name to give them in wide data
    factors  the columns that hold levels, even if these are numbers
    names    the names to give the factors in the header rows of wide data
    sheet    an xlsx sheet's name, or its position from 0
    header   the row number of the headings, from 1, or a list of several
    totals   True leaves out rows of means and totals; False reads them as data
    case     "merge" or "keep" labels that differ only in letter case
    decimal  "." or ","
    """
    require_option("layout", layout, "long", "wide")
    require_option("totals", totals, True, False)
    require_option("case", case, "merge", "keep")
    require_option("decimal", decimal, ".", ",")
    content = read_sheet(path, sheet)
    grid = find_grid(content, header)
    if totals is not False:
        drop_summaries(grid, confirmed=bool(totals))
    chosen = grid.find(factors) if factors else []
    target = [column for column in grid.columns if y and fold(column.name) == fold(y)]
    measured = [
        column
        for column in grid.columns
        if column in target
        or (column.is_numeric and column not in chosen and not _is_id(column, grid))
    ]
    if not measured:
        raise ValueError(
            tr(
                "None of the columns {columns} holds measurements. Write numbers without units, "
                "and name their column with y=.",
                columns=listed(grid.columns),
            )
        )
    numbers = (cell for column in target or measured for cell in column.distinct)
    decimal = decimal or decimal_mark(numbers, content.delimiter, counts=False)
    layout = layout or ("long" if target else "wide" if names else _layout(grid, measured, decimal))
    if layout == "long":
        measured = grid.find(y) if y else _outcomes(measured)
    else:
        # A condition with no values at all is missing data too.
        empty = [each for each in grid.columns if not (each.distinct or each.holds_remarks)]
        measured = [each for each in grid.columns if each in measured or each in empty]
    values = {column: np.array(column.numbers(decimal), dtype=float) for column in measured}
    if totals is not False:
        values = without_unlabelled_summary(grid, values, confirmed=bool(totals))
    if layout == "long":
        frame, lines = _long(grid, values, chosen, case, decimal)
    else:
        frame, lines = stack_conditions(grid, values, y or "value", names, case)
    if lines:
        warnings.warn(
            tr(
                "A value is missing in row {rows} of the file, and is kept as NaN. Fill it in, or "
                "leave it out with .dropna().",
                rows=row_list(lines),
            ),
            stacklevel=2,
        )
    return frame


def _is_id(column: Column, grid: Grid) -> bool:
    first = column is grid.columns[0]
    counts_up = first and len(column.cells) > 3 and column.numbers_the_rows
    return column.has_identifier_name or (first and not column.name) or counts_up


def _is_coded_factor(column: Column) -> bool:
    sizes = pd.Series(column.cells).value_counts().loc[column.distinct] if column.repeats else None
    return sizes is not None and len(sizes) <= 20 and sizes.min() >= max(2, sizes.max() / 3)


def _outcomes(measured: list[Column]) -> list[Column]:
    return [column for column in measured if not _is_coded_factor(column)] or measured


def _layout(grid: Grid, measured: list[Column], decimal: str) -> str:
    if grid.depth > 1 and len(measured) > 1:
        return "wide"
    others = [column for column in grid.columns if column not in measured]
    factors = [
        each for each in others if each.repeats and not _is_id(each, grid) and is_filled(each)
    ]
    coded = list(filter(_is_coded_factor, measured))
    if len(measured) == 1 or len(factors) >= 2:
        return "long"
    if len(coded) == len(measured) - 1 and len(coded) + len(factors) >= 2:
        return "long"
    traits = any(_TRAIT.match(fold(column.name)) for column in measured)
    if not (coded or traits) and _on_one_scale(measured, decimal):
        return "wide"
    raise ValueError(
        tr(
            'Several columns hold numbers: {columns}. Pass layout="wide" if each is a condition, '
            'or y="column name" if one holds the measurements. factors=[...] names the columns '
            "whose numbers are levels.",
            columns=listed(measured),
        )
    )


def _on_one_scale(columns: list[Column], decimal: str) -> bool:
    """Conditions share a unit. Height beside weight, or age beside a score, seldom do."""
    values = [np.array(column.numbers(decimal), dtype=float) for column in columns]
    lows, highs = [np.nanmin(each) for each in values], [np.nanmax(each) for each in values]
    return max(lows) <= min(highs) or 0 < max(lows) < 1.5 * min(highs)


def _long(
    grid: Grid,
    values: dict[Column, np.ndarray],
    chosen: list[Column],
    case: str | None,
    decimal: str,
) -> tuple[pd.DataFrame, list[int]]:
    """The file's own columns, and the rows that lack a measurement or a level."""
    first = grid.columns[0]
    columns = grid.columns[1:] if not first.name and first.numbers_the_rows else grid.columns
    grid.require_names(columns)
    frame, needed = pd.DataFrame(), []
    for column in columns:
        is_factor = column in chosen or (column.repeats and is_filled(column))
        if column in values:
            frame[column.name] = values[column]
        elif column not in chosen and _holds_plain_numbers(column, decimal):
            frame[column.name] = pd.to_numeric(pd.Series(_numbers_or_codes(column, decimal)))
        else:
            free_text = column.has_identifier_name or not is_filled(column)
            frame[column.name] = as_factor(unmerged(column), "keep" if free_text else case)
        if is_factor or column in values:
            needed.append(column.name)
    return frame, list(compress(first.lines, frame[needed].isna().any(axis=1)))


def _holds_plain_numbers(column: Column, decimal: str) -> bool:
    """Numbers throughout. An ID such as 007 is text."""
    return column.is_numeric and all(
        to_number(cell, decimal) is not None and not re.match(r"0\d", cell)
        for cell in column.distinct
    )


def _numbers_or_codes(column: Column, decimal: str) -> list[float | None]:
    values = (to_number(cell, decimal) for cell in unmerged(column))
    return [int(value) if value is not None and value.is_integer() else value for value in values]
