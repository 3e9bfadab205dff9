"""A table of counts from someone's own file."""

import math
import re
from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models import Table
from checker.readers.columns import NO_LABEL, Column, fold, named_layers, nested, row_list, unify
from checker.readers.grid import (
    Grid,
    Header,
    Skip,
    find_grid,
    no_data,
    require_headings,
    require_options,
)
from checker.readers.layouts import Layout, find_layout, share_rows
from checker.readers.sheets import FilePath, open_sheet
from checker.readers.summaries import drop_summaries
from checker.readers.totals import TOTAL, without_totals

MAX_TABLE_CELLS = 2_000_000
MAX_COUNT = 10**12


def read_table(
    path: FilePath,
    *,
    layout: str | None = None,
    count: str | None = None,
    variables: Sequence[str] | None = None,
    sheet: str | int | None = None,
    header: Header = None,
    skip: Skip = (),
    totals: bool | None = None,
    case: str | None = None,
    decimal: str | None = None,
    missing: str | None = None,
    encoding: str | None = None,
    report: bool = False,
) -> Table:
    """The counts in a CSV, TSV or xlsx file, as a labelled table.

    The file may be a cross-tabulation, a long table with a count column, or one row a person.
    Titles, notes and totals are left out; `report=True` prints what was read and what was not.
    Where a file could be read in two ways, the error names the argument that settles it:

    layout     "cross", "long" or "people"
    count      the column of counts in a long table
    variables  the columns that hold the levels; a long table is summed over the others
    sheet      an xlsx sheet's name, or its position from 0
    header     the row number of the headings, from 1, or a list of several
    skip       the row numbers and column names to leave out
    totals     True leaves totals and percentages out unchecked; False reads them as levels
    case       "merge" or "keep" labels that differ only in letter case
    decimal    "." or ","
    missing    "drop" leaves out people with a missing answer; "keep" makes it a level
    encoding   a text file's encoding, such as "cp932"
    """
    options = {"totals": totals, "case": case, "decimal": decimal, "missing": missing}
    require_options(("cross", "long", "people"), layout=layout, **options)
    grid = find_grid(open_sheet(path, sheet, encoding), header, skip)
    grid.drop(share_rows(grid))
    found = find_layout(grid, layout, count, variables)
    if found.kind == "people":
        drop_summaries(grid, totals, people=True)
        used = grid.find([column.name for column in found.labels])
        _require_first_person(grid, used)
        table, lines = _count_people(used, case, missing)
        how = tr("one row a person")
    else:
        decimal = decimal or grid.decimal(found.counts, counts=True)
        table, kept = _add_counts(grid, found, decimal, totals, case, summed=bool(variables))
        rows, columns = np.divmod(kept, len(found.counts))
        used, lines = found.labels + [found.counts[i] for i in set(columns)], grid.lines[rows]
        how = tr("a cross-tabulation") if found.kind == "cross" else tr("one row a cell")
    if report:
        shape = " × ".join(map(str, table.shape))
        summary = tr(
            "Read as {how}: a {shape} table, N = {n:,}.", how=how, shape=shape, n=table.sum()
        )
        print(grid.report(summary, used, lines))
    return table


def _require_first_person(grid: Grid, columns: list[Column]) -> None:
    """A first row whose every answer is its own may be the header, or more of it."""
    alone = all((column.codes == column.codes[0]).sum() == 1 for column in columns)
    if alone and len(grid.lines) > 10 and not grid.header_given:
        raise ValueError(
            tr(
                "Row {row} is unlike all the rows below it. Pass header=[{row}] if it holds the "
                "headings, skip=[{row}] to leave it out, or header=[{header}] if it is a person.",
                row=grid.lines[0],
                header=grid.header[-1],
            )
        )


def _count_people(
    columns: list[Column], case: str | None, missing: str | None
) -> tuple[Table, np.ndarray]:
    absent = np.array([column.where(NO_LABEL.__contains__) for column in columns])
    incomplete = np.logical_or.reduce(absent)
    if incomplete.any() and missing is None:
        row = int(incomplete.argmax())
        column = columns[absent[:, row].argmax()]
        raise ValueError(
            tr(
                "Cell {place} holds {cell!r}, which looks like a missing answer (row {rows}). Pass "
                'missing="drop" to leave such rows out, missing="keep" to count it as a level, or '
                "pick other columns with variables=[...].",
                place=column.place(row),
                cell=column.cells([row])[0],
                rows=row_list(column.lines[incomplete]),
            )
        )
    if missing == "drop":
        columns = [column.rows(~incomplete) for column in columns]
    factors = [column.levels(case).rename_categories({"": tr("(blank)")}) for column in columns]
    return _tabulate(factors, [column.name for column in columns], None), columns[0].lines


def _add_counts(
    grid: Grid, layout: Layout, decimal: str, totals: bool | None, case: str | None, summed: bool
) -> tuple[Table, np.ndarray]:
    """The table, and the cells that went into it, numbered in reading order."""
    counts = pd.Series(np.column_stack([each.numbers(decimal) for each in layout.counts]).ravel())
    down = nested(unify(column.cells(), case) for column in layout.labels)
    across = grid.layers(layout.counts, case) if layout.kind == "cross" else []
    layers = [np.repeat(np.array(each, dtype=object), len(layout.counts)) for each in down]
    layers += [np.tile(np.array(each, dtype=object), len(grid.lines)) for each in across]
    labels = pd.DataFrame(dict(enumerate(layers)), dtype=object)

    kept = without_totals(labels, counts, totals)
    labels, counts = labels.loc[kept], counts[kept]
    if labels.empty:
        raise no_data()
    _require_counts(layout, counts)
    _require_labels(layout, labels, summed and layout.kind == "long")
    names = _names(grid, layout, labels)
    factors = [pd.Categorical(labels[i], labels[i].unique()) for i in names]
    table = _tabulate(factors, list(names.values()), counts)
    if layout.kind == "cross":
        _require_every_row(table, labels[list(names)])
    return table, kept.to_numpy()


def _require_counts(layout: Layout, counts: pd.Series) -> None:
    bad = counts.index[~(counts.between(0, MAX_COUNT) & (counts % 1 == 0))]
    if len(bad):
        row, column = divmod(bad[0], len(layout.counts))
        raise ValueError(
            tr(
                "Cell {place} holds {cell!r}, but a count is a whole number, 0 or more. Write 0 "
                "for nobody, or leave the row out with skip=[{row}]. For measurements, use "
                "read_measurements.",
                row=layout.counts[column].lines[row],
                place=layout.counts[column].place(row),
                cell=layout.counts[column].cells([row])[0],
            )
        )


def _require_labels(layout: Layout, labels: pd.DataFrame, summed: bool) -> None:
    width, down = len(layout.counts), len(layout.labels)
    if layout.kind == "cross":
        first_row = labels[labels.index // width == labels.index.min() // width]
        columns = [layout.counts[i % width] for i in first_row.index]
        require_headings(columns, first_row.iloc[:, down:].to_numpy().tolist())
    for variable, column in enumerate(layout.labels):
        blank = labels.index[labels[variable] == ""] // width
        if not len(blank) and labels.duplicated().any() and column.blank.any():
            # The blank was not a merged cell: the label carried into it repeats a row.
            blank = [i for i in labels.index // width if column.blank[i]]
        if len(blank):
            raise ValueError(
                tr(
                    "Cell {place} needs a label. To leave its row out, pass skip=[{row}].",
                    place=column.place(blank[0]),
                    row=column.lines[blank[0]],
                )
            )
    again = labels.index[labels.duplicated()]
    if len(again) and not summed:
        raise ValueError(
            tr(
                "Row {row} repeats the levels {labels}. To add up such rows of a long table, name "
                "its columns with variables=[...].",
                row=layout.labels[0].lines[again[0] // width],
                labels=" / ".join(labels.loc[again[0]].iloc[:down]),
            )
        )


def _names(grid: Grid, layout: Layout, labels: pd.DataFrame) -> dict[int, str]:
    """The name of each column of `labels` that is a variable."""
    down, layers = len(layout.labels), [labels[i].unique() for i in labels]
    *outer, corner = (column.name for column in layout.labels)
    corner, *rest = (part.strip() for part in re.split(r"[\\＼]", corner))
    names = named_layers(layers[:down], [*outer, corner])
    above = named_layers(layers[down:], [""] * len(layers[down:]))
    if above and not above[min(above)]:
        counted = [each for each in layout.counts if not TOTAL.fullmatch(fold(each.name))]
        above[min(above)] = rest[0] if rest else grid.caption(counted or layout.counts)
    names |= {down + i: name for i, name in above.items()}
    used: list[str] = []
    for position, name in enumerate(names.values()):
        letters = [each for each in ascii_uppercase[position:] if each not in names.values()]
        used.append(
            next(each for each in (name, *letters, str(position)) if each and each not in used)
        )
    return dict(zip(names, used, strict=True))


def _require_every_row(table: Table, labels: pd.DataFrame) -> None:
    if table.size != len(labels):
        present = set(labels.itertuples(index=False, name=None))
        absent = next(cell for cell in product(*table.levels) if cell not in present)
        raise ValueError(
            tr(
                "There is no count for {labels}. Check the labels' spelling, or add a row of 0s.",
                labels=" / ".join(map(str, absent)),
            )
        )


def _tabulate(factors: list[pd.Categorical], names: list[str], counts: pd.Series | None) -> Table:
    codes, levels = [each.codes for each in factors], [each.categories for each in factors]
    shape = tuple(map(len, levels))
    if not all(shape):
        raise no_data()
    if math.prod(shape) > MAX_TABLE_CELLS or len(shape) > len(ascii_uppercase):
        raise ValueError(
            tr(
                "The table would pass the limit of {n:,} cells or 26 variables. Pick fewer "
                "columns with variables=[...].",
                n=MAX_TABLE_CELLS,
            )
        )
    cells = np.bincount(np.ravel_multi_index(codes, shape), counts, math.prod(shape))
    return Table(cells.astype(np.int64).reshape(shape), names, [each.tolist() for each in levels])
