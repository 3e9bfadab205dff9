"""A table of counts from someone's own file."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, product
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models import Table
from checker.readers.columns import NO_LABEL, Columns, Options, listed, require_one_of
from checker.readers.grid import Grid, Header, Skip, find_grid, require_headings
from checker.readers.labels import fold, named_layers, nested
from checker.readers.layouts import find_layout
from checker.readers.sheets import FilePath, open_sheet
from checker.readers.totals import drop_shares, drop_summary_rows, real_lines

MAX_CELLS = 2_000_000
MAX_COUNT = 10**12
_ONLY_PERCENT = re.compile(r"(?!.*(\bn\b(?! ?=)|count|freq|[人度]数)).*(%|percent)")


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
    replace: Mapping[str, str] | None = None,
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
    case       "merge" labels that differ only in letter case, or "keep" labels that are alike
    decimal    "." or ","
    missing    "drop" leaves out people with a missing answer; "keep" makes it a level
    replace    what to read in place of some cells, such as {"-": "0", "Femlae": "Female"}
    encoding   a text file's encoding, such as "cp932"
    """
    require_one_of("layout", layout, ["cross", "long", "people"])
    options = Options(totals, case, decimal, missing, replace or {})
    grid = find_grid(open_sheet(path, sheet, encoding), header, skip, options, counts=True)
    drop_shares(grid)
    kind, labels, counts = find_layout(grid, layout, count, variables)
    if kind == "people":
        table, how = _count_people(grid, labels), tr("one row a person")
    else:
        table = _add_counts(grid, labels, counts, cross=kind == "cross", summed=bool(variables))
        how = tr("a cross-tabulation") if kind == "cross" else tr("one row a cell")
    around = fold(str([grid.top, grid.whole[0].sample[-3:], options.replace]))
    whole = any(np.all(abs(table.values.sum(axis) - 100) < 2) for axis in (0, -1, None))
    if whole and kind != "people" and not layout and _ONLY_PERCENT.match(around):
        raise ValueError(tr("These look like percentages. If not, pass layout={x!r}.", x=kind))
    if report:
        size, n = " × ".join(map(str, table.shape)), table.sum()
        grid.report(tr("Read as {how}: a {size} table, N = {n:,}.", how=how, size=size, n=n))
    return table


def _count_people(grid: Grid, labels: Columns) -> Table:
    drop_summary_rows(grid, people=True)
    grid.columns = grid.find(names := [column.name for column in labels])
    alone = np.all([np.bincount(each.codes)[each.codes[:5]] == 1 for each in grid.columns], axis=0)
    if alone[0] and len(grid.lines) > 10 and not grid.header_given:
        problem = tr("Its row is like no other. If it is a person, pass header={n}.", n=grid.header)
        raise grid.columns[0].refusal(np.flatnonzero(np.minimum.accumulate(alone)), problem)
    factors = [column.levels() for column in grid.columns]
    absent = [factor.isin(NO_LABEL) & (grid.options.missing != "keep") for factor in factors]
    for column, rows in zip(grid.columns, absent, strict=True):
        if rows.any() and grid.options.missing is None:
            problem = tr(
                'It looks like a missing answer. Pass missing="drop" to leave such people out, or '
                'missing="keep" to count it as a level.'
            )
            raise column.refusal(rows, problem)
    grid.drop(left_out := np.any(absent, axis=0))
    factors = [each[~left_out].rename_categories({"": tr("(blank)")}) for each in factors]
    return _tabulate(factors, names, None)


def _add_counts(grid: Grid, labels: Columns, counts: Columns, cross: bool, summed: bool) -> Table:
    beside = np.array(nested(column.levels().tolist() for column in labels), dtype=object)
    above = np.array(grid.layers(counts), dtype=object)
    values = np.array([column.numbers for column in counts])
    across = real_lines(above, values, grid.options.totals if cross else False)
    down = real_lines(beside, values[across].T, grid.options.totals)
    counts, above, beside = list(compress(counts, across)), above[:, across], beside[:, down]
    grid.columns = labels + counts
    grid.drop(~down if counts else np.ones_like(down))
    labels, counts = [c.rows(down) for c in labels], [c.rows(down) for c in counts]
    _require_cells(labels, beside, counts, summed)

    *outer, corner = (column.name for column in labels)
    corner, *split = (part.strip() for part in re.split(r"[\\＼]", corner))
    rows, columns = named_layers(beside, [*outer, corner]), {}
    if cross:
        require_headings(counts, above)
        columns = grid.layer_names(counts, above, *split[:1])
    factors = [np.tile(beside[i], len(counts)) for i in rows]
    factors += [np.repeat(above[i], down.sum()) for i in columns]
    values = values[np.ix_(across, down)].ravel()
    table = _tabulate(factors, [*rows.values(), *columns.values()], values)
    if cross and table.size != len(present := set(zip(*factors, strict=True))):
        absent = next(cell for cell in product(*table.levels) if cell not in present)
        raise ValueError(tr("{cell} has no count. Check its spelling, or add a 0.", cell=absent))
    return table


def _require_cells(labels: Columns, layers: np.ndarray, counts: Columns, summed: bool) -> None:
    for column in counts:
        if (bad := column.numbers != column.numbers.clip(0, MAX_COUNT).round()).any():
            why = tr("A count is a whole number, 0 or more. For others, use read_measurements.")
            raise column.refusal(bad, why, instead="0")
    again = pd.DataFrame(layers.T).duplicated().to_numpy()
    for column, layer in zip(labels, layers, strict=True):
        # A blank is no merged cell if the label carried into it repeats a row.
        if (blank := (layer == "") | (column.blank & again.any())).any():
            raise column.refusal(blank, tr("It needs a label."))
    if again.any() and not summed:
        why = tr("Its row repeats another's levels. variables={all} sums them.", all=listed(labels))
        raise labels[0].refusal(again, why)


def _tabulate(factors: Sequence[Any], names: list[str], counts: np.ndarray | None) -> Table:
    codes, levels = zip(*map(pd.factorize, factors), strict=True)
    shape = tuple(map(len, levels))
    if np.prod(shape, dtype=float) > MAX_CELLS or len(shape) > len(ascii_uppercase):
        limit = tr("The table would pass the limit of {n:,} cells or 26 variables.", n=MAX_CELLS)
        raise ValueError(f"{limit} {tr('Pick fewer columns with variables=[...].')}")
    for i, name in enumerate(names):
        if not name or name in names[:i]:
            names[i] = next(x for x in ascii_uppercase[i:] + ascii_uppercase if x not in names)
    cells = np.bincount(np.ravel_multi_index(codes, shape), counts, np.prod(shape))
    return Table(cells.astype(np.int64).reshape(shape), names, [each.tolist() for each in levels])
