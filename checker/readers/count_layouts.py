"""Which columns of a file of counts hold labels, and which hold counts."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from checker.i18n import tr
from checker.readers.grid import Column, Grid, fold, listed, not_a_header
from checker.readers.labels import TOTAL, nested
from checker.readers.numerals import is_number

_COUNT = re.compile(
    r"(n|counts?|freq(uency|\.)?|number|(観測)?度数|人数|件数|頻度|個数)( ?\(.*\))?"
)
_SHARE = re.compile(
    r"((row|col|column) )?%|percent(age)?|pct|prop(ortion)?|(割合|比率|構成比)( ?\(%\))?"
)


class Layout(NamedTuple):
    kind: str  # "cross", "long" or "people"
    labels: list[Column]
    counts: list[Column]


def find_layout(
    grid: Grid, kind: str | None, count: str | None, variables: Sequence[str] | None
) -> Layout:
    _drop_derived_rows(grid)
    columns = [each for each in grid.columns if not (each.holds_remarks or _holds_shares(each))]
    columns = columns or grid.columns
    chosen = grid.find(variables) if variables else []
    named = [each for each in columns if each not in chosen and _COUNT.fullmatch(fold(each.name))]
    if count is not None:
        kind, named = kind or "long", grid.find(count)
        if kind != "long":
            raise ValueError(tr('count= is for layout="long" only.'))
    cross = _as_cross(columns, chosen)
    described = [each for each in columns if not _identifies_rows(each, columns)] or columns
    people = Layout("people", chosen or described, [])
    counts = named if len(named) == 1 else [each for each in described if each not in chosen][-1:]
    long = Layout("long", chosen or [each for each in described if each not in counts], counts)

    if kind is None:
        if grid.depth > 1 and not (named and cross.counts == named):
            kind = "cross"
        elif len(named) == 1:
            if chosen or _is_long(long):
                kind = "long"
            elif _ends_in_sum(cross):
                kind, cross = "cross", cross._replace(counts=cross.counts[:-1])
        elif _is_people(people, identified=len(described) < len(columns)):
            kind = "people"
        elif len(described) == len(columns) and _is_cross(cross):
            kind = "cross" if len(cross.counts) > 1 else "long"
    layout = {"cross": cross, "long": long, "people": people}.get(kind or "")
    if layout is None or not layout.labels or not (layout.counts or kind == "people"):
        raise ValueError(
            tr(
                'The layout of the columns {columns} is unclear. Pass layout="cross" for a '
                'cross-tabulation, count="column name" for a column of counts, or layout="people" '
                "for one row a person. variables=[...] picks the columns that hold the levels.",
                columns=listed(grid.columns),
            )
        )
    if kind == "cross":
        _require_column_levels(grid, layout)
    else:
        grid.require_names(layout.labels + layout.counts)
    return layout


def _drop_derived_rows(grid: Grid) -> None:
    """Rows of percentages among the counts, and a total under a list of people."""
    first, last = grid.columns[0], grid.columns[-1]
    derived: set[int] = set()
    for column in grid.columns[:-1]:
        words = [cell for cell in column.distinct if not cell[-1].isdigit()]
        marks = {cell for cell in words if _SHARE.fullmatch(fold(cell))}
        if marks:
            shares = (is_number(cell.rstrip("%％ ")) for cell in last.cells)
            pairs = zip(column.cells, shares, strict=True)
            derived |= {i for i, (cell, share) in enumerate(pairs) if share and cell in marks}
    if first.has_identifier_name and TOTAL.fullmatch(fold(first.cells[-1])):
        derived.add(len(first.cells) - 1)
    if derived:
        grid.keep([i not in derived for i in range(len(first.cells))])


def _holds_shares(column: Column) -> bool:
    """Percentages beside the counts."""
    numbers = all(is_number(cell.rstrip("%％ ")) for cell in column.distinct)
    return bool(_SHARE.fullmatch(fold(column.name))) and numbers


def _identifies_rows(column: Column, columns: list[Column]) -> bool:
    if not column.name:
        return column.numbers_the_rows and not all(each.is_numeric for each in columns)
    return column.has_identifier_name and len(set(column.cells)) == len(column.cells)


def _as_cross(columns: list[Column], chosen: list[Column]) -> Layout:
    texts = [i for i, each in enumerate(columns) if each.distinct and not each.is_numeric]
    unheaded = next((i for i, each in enumerate(columns) if each.name), 1)
    labels = chosen or columns[: max(max(texts, default=0) + 1, unheaded)]
    return Layout("cross", labels, [column for column in columns if column not in labels])


def _combinations(labels: list[Column]) -> list[tuple[str, ...]]:
    """The labels of each row, without the rows of totals."""
    rows = zip(*nested([column.cells for column in labels]), strict=True) if labels else ()
    totals = {cell for each in labels for cell in each.distinct if TOTAL.fullmatch(fold(cell))}
    return [row for row in rows if totals.isdisjoint(row)]


def _all_differ(rows: list[tuple[str, ...]]) -> bool:
    return len(set(rows)) == len(rows)


def _is_long(layout: Layout) -> bool:
    """Numbers beside the count column are levels only if the words leave rows undistinguished."""
    coded = [column for column in layout.labels if column.is_numeric]
    words = _combinations([column for column in layout.labels if not column.is_numeric])
    if not coded or len(layout.labels) == 1:
        return True
    return all(column.repeats for column in coded) and not (words and _all_differ(words))


def _ends_in_sum(layout: Layout) -> bool:
    """Whether the column called n or count is the total of a cross-tabulation's rows."""
    rows = zip(*(column.cells for column in layout.counts), strict=True)
    return len(layout.counts) > 2 and all(
        all(map(str.isdecimal, row)) and sum(map(int, row[:-1])) == int(row[-1]) for row in rows
    )


def _is_people(layout: Layout, identified: bool) -> bool:
    """Categories only, with answers that repeat. Numbers must be plainly codes."""
    for column in layout.labels:
        binary = len(column.distinct) <= 2 and set(column.distinct) <= {"0", "1", "2"}
        if column.is_numeric and not (binary or (identified and column.repeats)):
            return False
        if len(set(column.cells)) == len(column.cells):
            return False
    return identified or not _all_differ(
        list(zip(*(each.cells for each in layout.labels), strict=True))
    )


def _is_cross(layout: Layout) -> bool:
    """Labels that make a grid, and then numbers that are more than a few codes."""
    rows = _combinations(layout.labels)
    first = layout.labels[0]
    worded = not all(map(is_number, first.distinct)) or len(layout.labels) > 1
    labelled = worded or not first.name or "\\" in fold(first.name)
    filled = 2 * len(rows) > math.prod(len(set(each)) for each in zip(*rows, strict=True))
    values = {cell for column in layout.counts for cell in column.distinct}
    codes = values <= set("01234567" if len(rows) > 6 else "01")
    index = len(rows) > 12 and first.numbers_the_rows
    return (
        len(first.cells) > 1 and labelled and _all_differ(rows) and filled and not (codes or index)
    )


def _require_column_levels(grid: Grid, layout: Layout) -> None:
    """Numbers beside a label may be the first row of counts in a file that has no header."""
    names = [column.name for column in layout.counts if not TOTAL.fullmatch(fold(column.name))]
    corner = fold(layout.labels[-1].name)
    if grid.header_given or grid.depth > 1 or not corner or "\\" in corner:
        return
    if names and all(map(is_number, names)):
        first = int(names[0]) if names[0].isdecimal() else 0
        consecutive = [fold(name) for name in names] == [str(first + i) for i in range(len(names))]
        if not consecutive or 1 < first < 1900:
            raise not_a_header(layout.counts[0])
