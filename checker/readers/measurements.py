"""The measurements of an experiment from someone's own file."""

import re
import warnings
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.columns import NO_LABEL, NO_NUMBER, Column, fold, listed, row_list
from checker.readers.grid import Grid, Header, Skip, find_grid, require_options
from checker.readers.numerals import to_number
from checker.readers.sheets import FilePath, open_sheet
from checker.readers.summaries import drop_derived_columns, drop_summaries
from checker.readers.wide import is_filled, stack_conditions

_TRAIT = re.compile(r"(age|height|weight|year|score)\b|年齢|身長|体重|得点")


def read_measurements(
    path: FilePath,
    *,
    layout: str | None = None,
    y: str | None = None,
    factors: Sequence[str] | None = None,
    names: str | Sequence[str] | None = None,
    subject: str | None = None,
    sheet: str | int | None = None,
    header: Header = None,
    skip: Skip = (),
    totals: bool | None = None,
    case: str | None = None,
    decimal: str | None = None,
    missing: str | None = None,
    encoding: str | None = None,
    report: bool = False,
) -> pd.DataFrame:
    """The measurements in a CSV, TSV or xlsx file, one to a row, ready for `models.two_factor`.

    Long data keeps its columns. Wide data (one column a condition) becomes the columns
    "condition" and "value", after "group" for an upper header row and any factor columns.
    A missing value stays as NaN, with a warning. `report=True` prints what was read and what was
    left out. Where a file could be read in two ways, the error names the argument that settles it:

    layout    "long" or "wide"
    y         the column of measurements in long data; the name to give them in wide data
    factors   the columns that hold levels, even if these are numbers
    names     the names to give the factors in the header rows of wide data
    subject   the column that names people; wide data without one gets it, a person to a row
    sheet     an xlsx sheet's name, or its position from 0
    header    the row number of the headings, from 1, or a list of several
    skip      the row numbers and column names to leave out
    totals    True leaves out rows of means and totals; False reads them as data
    case      "merge" or "keep" labels that differ only in letter case
    decimal   "." or ","
    missing   "drop" leaves out rows with a missing value; "keep" reads a label NA as a level
    encoding  a text file's encoding, such as "cp932"
    """
    options = {"totals": totals, "case": case, "decimal": decimal, "missing": missing}
    require_options(("long", "wide"), layout=layout, **options)
    grid = find_grid(open_sheet(path, sheet, encoding), header, skip)
    drop_summaries(grid, totals, people=False)
    chosen = grid.find(factors) if factors else []
    chosen += [column for column in grid.columns if subject and column.name == subject]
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
    decimal = decimal or grid.decimal(target or measured, counts=False)
    layout = layout or ("long" if target else "wide" if names else _layout(grid, measured, decimal))
    absent = [""] if missing == "keep" else NO_LABEL
    if layout == "long":
        uncoded = [column for column in measured if not _is_coded_factor(column)]
        measured = grid.find(y) if y else uncoded or measured
        grid.find(subject or [])
        frame, used, needed = _long(grid, measured, chosen, case, decimal, absent)
        how, lines = tr("one row a measurement"), grid.lines
    else:
        measured = drop_derived_columns(grid, measured, decimal, totals)
        frame, used, lines = stack_conditions(
            grid, measured, y or "value", names, subject, case, decimal, absent
        )
        how, needed = tr("one column a condition"), list(frame)
    incomplete = frame[needed].isna().any(axis=1).to_numpy()
    if missing == "drop":
        frame, lines = frame[~incomplete].reset_index(drop=True), lines[~incomplete]
    elif incomplete.any():
        warnings.warn(
            tr(
                "A value is missing in row {rows} of the file, and is kept as NaN. Fill it in, or "
                'pass missing="drop" to leave it out. If a level is spelt NA, pass missing="keep".',
                rows=row_list(np.unique(lines[incomplete])),
            ),
            stacklevel=2,
        )
    if report and len(frame):
        summary = tr(
            "Read as {how}: {n:,} rows of {columns}; {missing:,} with a missing value.",
            how=how,
            n=len(incomplete),
            columns=", ".join(map(repr, frame)),
            missing=incomplete.sum(),
        )
        print(grid.report(summary, used, lines))
    return frame


def _is_id(column: Column, grid: Grid) -> bool:
    numbers_rows = not column.name or (len(column) > 3 and column.counts_up)
    return column.is_identifier or (column is grid.columns[0] and numbers_rows)


def _is_coded_factor(column: Column) -> bool:
    if not column.repeats:
        return False
    sizes = np.bincount(column.codes[~column.where(NO_NUMBER.__contains__)])
    sizes = sizes[sizes > 0]
    return 2 <= len(sizes) <= 20 and sizes.min() >= max(2, sizes.max() / 3)


def _layout(grid: Grid, measured: list[Column], decimal: str) -> str:
    if len(measured) == 1:
        return "long"
    if len(grid.header) > 1:
        return "wide"
    others = [each for each in grid.columns if each not in measured and not _is_id(each, grid)]
    factors = [column for column in others if column.repeats and is_filled(column)]
    coded = list(filter(_is_coded_factor, measured))
    if len(factors) >= 2 or (len(coded) == len(measured) - 1 and len(coded) + len(factors) >= 2):
        return "long"
    # Conditions share a unit. Height beside weight, or age beside a score, seldom do.
    values = [column.numbers(decimal) for column in measured]
    low, high = max(map(np.nanmin, values)), min(map(np.nanmax, values))
    traits = any(_TRAIT.match(fold(column.name)) for column in measured)
    if not (coded or traits) and (low <= high or 0 < low < 1.5 * high):
        return "wide"
    raise ValueError(
        tr(
            'Several columns hold numbers: {columns}. Pass layout="wide" if each is a condition, '
            'or y="column name" if one holds the measurements. factors=[...] names the columns '
            "whose numbers are levels.",
            columns=listed(measured),
        )
    )


def _long(
    grid: Grid,
    measured: list[Column],
    chosen: list[Column],
    case: str | None,
    decimal: str,
    absent: Iterable[str],
) -> tuple[pd.DataFrame, list[Column], list[str]]:
    """The file's own columns, and the names of those in which no value should be missing."""
    first = grid.columns[0]
    columns = grid.columns[1:] if not first.name and first.is_numeric else grid.columns
    grid.require_names(columns)
    data, needed = {}, []
    for column in columns:
        if column in measured:
            data[column.name] = column.numbers(decimal)
        elif column not in chosen and _holds_plain_numbers(column, decimal):
            values = column.unmerged.numbers(decimal)
            data[column.name] = values.astype(np.int64) if (values % 1 == 0).all() else values
        else:
            free_text = column.is_identifier or not is_filled(column)
            data[column.name] = column.unmerged.levels("keep" if free_text else case, absent)
        if column in measured + chosen or (column.repeats and is_filled(column)):
            needed.append(column.name)
    return pd.DataFrame(data), columns, needed


def _holds_plain_numbers(column: Column, decimal: str) -> bool:
    """Numbers throughout. An ID such as 007 is text."""
    texts = [] if column.parsed else (cell for cell in column.values if cell not in NO_NUMBER)
    return column.is_numeric and all(
        to_number(cell, decimal) is not None and not re.match(r"0\d", cell) for cell in texts
    )
