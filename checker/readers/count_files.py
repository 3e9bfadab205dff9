"""A table of counts from someone's own file."""

import math
import re
from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models.table import Table
from checker.readers.count_layouts import Layout, find_layout
from checker.readers.grid import NO_LABEL, Column, Grid, Header, find_grid, no_data
from checker.readers.labels import (
    heading_layers,
    named_layers,
    nested,
    require_headings,
    require_option,
    row_list,
    unify,
)
from checker.readers.numerals import decimal_mark
from checker.readers.sheets import FilePath, read_sheet
from checker.readers.totals import without_totals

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
    totals: bool | None = None,
    case: str | None = None,
    decimal: str | None = None,
    missing: str | None = None,
) -> Table:
    """The counts in a CSV, TSV or xlsx file, as a labelled table.

    The file may be a cross-tabulation, a long table with a count column, or one row a person.
    Titles, notes and totals are left out. Where a file could be read in two ways, the error names
    the argument that settles it:

    layout     "cross", "long" or "people"
    count      the column of counts in a long table
    variables  the columns that hold the levels; a long table is summed over the others
    sheet      an xlsx sheet's name, or its position from 0
    header     the row number of the headings, from 1, or a list of several
    totals     True leaves totals out unchecked; False reads them as levels
    case       "merge" or "keep" labels that differ only in letter case
    decimal    "." or ","
    missing    "drop" leaves out people with a missing answer
    """
    require_option("layout", layout, "cross", "long", "people")
    require_option("totals", totals, True, False)
    require_option("case", case, "merge", "keep")
    require_option("decimal", decimal, ".", ",")
    require_option("missing", missing, "drop")
    content = read_sheet(path, sheet)
    grid = find_grid(content, header)
    found = find_layout(grid, layout, count, variables)
    if found.kind == "people":
        people = _people(found.labels, case, missing)
        return _tabulate(people, [column.name for column in found.labels], None)

    numbers = (cell for column in found.counts for cell in column.distinct)
    decimal = decimal or decimal_mark(numbers, content.delimiter, counts=True)
    values = np.array([column.numbers(decimal) for column in found.counts], dtype=float)
    counts, labels = pd.Series(values.T.ravel()), _cell_labels(found, case)
    kept = without_totals(labels, counts, totals)
    labels, counts = labels.loc[kept], counts[kept]
    _require_counts(found, counts)
    _require_labels(found, labels, summed=bool(variables) and found.kind == "long")
    names = _names(grid, found, labels)
    table = _tabulate(labels[list(names)], list(names.values()), counts)
    if found.kind == "cross":
        _require_every_row(table, labels[list(names)])
    return table


def _people(columns: list[Column], case: str | None, missing: str | None) -> pd.DataFrame:
    answers = pd.DataFrame(dict(enumerate(column.cells for column in columns)), dtype=object)
    incomplete = answers.isin(NO_LABEL).any(axis=1)
    if incomplete.any() and missing != "drop":
        raise ValueError(
            tr(
                'An answer is missing in row {rows}. Fill it in, pass missing="drop" to leave such '
                "rows out, or pick other columns with variables=[...].",
                rows=row_list([columns[0].lines[i] for i in answers.index[incomplete]]),
            )
        )
    complete = answers[~incomplete]
    return pd.DataFrame({i: unify(complete[i].tolist(), case) for i in complete}, dtype=object)


def _cell_labels(layout: Layout, case: str | None) -> pd.DataFrame:
    """A row for each count, in reading order, and a column for each variable."""
    down = nested([unify(column.cells, case) for column in layout.labels])
    across = heading_layers(layout.counts) if layout.kind == "cross" else []
    layers = [np.repeat(np.array(each, dtype=object), len(layout.counts)) for each in down]
    layers += [np.tile(np.array(unify(each, case), dtype=object), len(down[0])) for each in across]
    return pd.DataFrame(dict(enumerate(layers)), dtype=object)


def _require_counts(layout: Layout, counts: pd.Series) -> None:
    bad = counts.index[~(counts.between(0, MAX_COUNT) & (counts % 1 == 0))]
    if len(bad):
        row, column = divmod(bad[0], len(layout.counts))
        raise ValueError(
            tr(
                "Cell {place} holds {cell!r}, but a count is a whole number, 0 or more. Write 0 "
                "for nobody. For measurements, use read_measurements.",
                place=layout.counts[column].place(row),
                cell=layout.counts[column].cells[row],
            )
        )


def _require_labels(layout: Layout, labels: pd.DataFrame, summed: bool) -> None:
    width, down = len(layout.counts), len(layout.labels)
    if layout.kind == "cross":
        first_row = labels[labels.index // width == labels.index.min() // width]
        columns = [layout.counts[i % width] for i in first_row.index]
        require_headings(columns, first_row.iloc[:, down:].T.to_numpy().tolist())
    for variable, column in enumerate(layout.labels):
        blank = labels.index[labels[variable] == ""] // width
        if not len(blank) and labels.duplicated().any() and "" in column.cells:
            # The blank was not a merged cell: the label carried into it repeats a row.
            blank = [i for i in labels.index // width if not column.cells[i]]
        if len(blank):
            raise ValueError(tr("Cell {place} needs a label.", place=column.place(blank[0])))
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
    names = dict(enumerate(column.name for column in layout.labels))
    if layout.kind == "cross":
        corner = len(names) - 1
        names[corner], *rest = (part.strip() for part in re.split(r"[\\＼]", names[corner]))
        across = labels.iloc[:, corner + 1 :].T.to_numpy().tolist()
        above = named_layers(across, rest[0] if rest else grid.caption)
        names |= {corner + 1 + i: name for i, name in above.items()}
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


def _tabulate(labels: pd.DataFrame, names: list[str], counts: pd.Series | None) -> Table:
    if labels.empty:
        raise no_data()
    codes, levels = zip(*(labels[variable].factorize() for variable in labels), strict=True)
    shape = tuple(map(len, levels))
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
