"""Which columns of a file of counts hold labels, and which hold counts."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from checker.i18n import tr
from checker.readers.columns import Column, fold, listed, nested
from checker.readers.grid import Grid, not_a_header
from checker.readers.numerals import is_number
from checker.readers.totals import SHARE, TOTAL

_COUNT = re.compile(
    r"(n|counts?|freq(uency|\.)?|number|(観測)?度数|人数|件数|頻度|個数)( ?\(.*\))?"
)
_SIGNED = re.compile(r"\(?[\d.,]+ ?%\)?")


class Layout(NamedTuple):
    kind: str  # "cross", "long" or "people"
    labels: list[Column]
    counts: list[Column]


def find_layout(
    grid: Grid, kind: str | None, count: str | None, variables: Sequence[str] | None
) -> Layout:
    chosen = grid.find(variables) if variables else []
    columns = [each for each in grid.columns if not (each.holds_remarks or _holds_shares(each))]
    columns = columns or grid.columns
    named = [each for each in columns if each not in chosen and _COUNT.fullmatch(fold(each.name))]
    if count is not None:
        kind, named = kind or "long", grid.find(count)
        if kind != "long":
            raise ValueError(tr('count= is for layout="long" only.'))
    ids = [each for each in columns if _identifies_rows(each, columns)]
    described = [each for each in columns if each not in ids and not each.blank.all()] or columns
    counts = named if len(named) == 1 else [each for each in described if each not in chosen][-1:]
    cross = _as_cross(columns, chosen)
    long = Layout("long", chosen or [each for each in described if each not in counts], counts)
    people = Layout("people", chosen or described, [])

    if kind is None:
        if len(grid.header) > 1 and not (named and cross.counts == named):
            kind = "cross"
        elif len(named) == 1:
            if chosen or _is_long(long):
                kind = "long"
            elif _ends_in_sum(cross.counts):
                kind, cross = "cross", cross._replace(counts=cross.counts[:-1])
        elif _is_people(people.labels, bool(ids)):
            kind = "people"
        elif not ids and _is_cross(cross):
            kind = "cross" if len(cross.counts) > 1 else "long"
    layout = {"cross": cross, "long": long, "people": people}.get(kind or "")
    if layout is None or not layout.labels or not (layout.counts or kind == "people"):
        raise ValueError(
            tr(
                'The layout of the columns {columns} is unclear. Pass layout="cross" for a '
                'cross-tabulation, count="{last}" for a column of counts, or layout="people" '
                "for one row a person. variables=[...] picks the columns that hold the levels.",
                columns=listed(grid.columns),
                last=(counts or columns)[-1].name,
            )
        )
    if kind == "cross":
        _require_column_levels(grid, layout)
    else:
        grid.require_names(layout.labels + layout.counts)
        if not chosen:
            _require_variables(layout)
    return layout


def share_rows(grid: Grid) -> np.ndarray:
    """Rows of percentages among the counts: labelled so, or with a % sign on every number."""
    *labels, last = grid.columns
    if last.is_identifier or not any(map(is_number, last.sample)):
        return np.zeros(len(last), bool)
    named = np.any([column.says(SHARE) for column in labels], axis=0)
    signed = np.all([c.says(_SIGNED) for c in grid.columns[-2:]], axis=0)
    return (named | signed) & last.where(_percentage) if np.any(named | signed) else signed


def _percentage(cell: str) -> bool:
    return is_number(cell.strip("()（）%％ "))


def _holds_shares(column: Column) -> bool:
    """Percentages beside the counts: headed so, or each with a % sign and none the same."""
    signed = (
        column.position
        and not column.repeats
        and all(_SIGNED.fullmatch(fold(c)) for c in column.sample)
    )
    is_share = SHARE.fullmatch(fold(column.name)) or (signed and column.sample)
    return bool(is_share) and all(map(_percentage, column.sample))


def _identifies_rows(column: Column, columns: list[Column]) -> bool:
    """An ID, or the row numbers that R and pandas write first."""
    worded = not all(each.is_numeric for each in columns)
    numbers = column is columns[0] and not column.name and column.is_numeric and worded
    return (numbers or column.is_identifier) and column.all_differ


def _as_cross(columns: list[Column], chosen: list[Column]) -> Layout:
    texts = [i for i, each in enumerate(columns) if each.sample and not each.is_numeric]
    unheaded = next((i for i, each in enumerate(columns) if each.name), 1)
    labels = chosen or columns[: max(max(texts, default=0) + 1, unheaded)]
    return Layout("cross", labels, [column for column in columns if column not in labels])


def _combinations(labels: list[Column]) -> list[tuple[str, ...]]:
    """The labels of each row, without the rows of totals."""
    is_total = np.any([column.says(TOTAL) for column in labels], axis=0)
    rows = zip(*nested(column.cells() for column in labels), strict=True)
    return [row for row, total in zip(rows, is_total, strict=True) if not total]


def _all_differ(rows: list[tuple[str, ...]]) -> bool:
    return len(set(rows)) == len(rows)


def _is_long(layout: Layout) -> bool:
    """Numbers beside the count column are levels only if the words leave rows undistinguished."""
    coded = [column for column in layout.labels if column.is_numeric]
    words = [column for column in layout.labels if not column.is_numeric]
    if not coded or len(layout.labels) == 1:
        return True
    distinguished = words and _all_differ(_combinations(words))
    return all(column.repeats for column in coded) and not distinguished


def _ends_in_sum(columns: list[Column]) -> bool:
    """Whether the column called n or count is the total of a cross-tabulation's rows."""
    rows = zip(*(column.cells() for column in columns), strict=True)
    return len(columns) > 2 and all(
        all(map(str.isdecimal, row)) and sum(map(int, row[:-1])) == int(row[-1]) for row in rows
    )


def _is_people(columns: list[Column], identified: bool) -> bool:
    """Categories only, with answers that repeat. Numbers must be plainly codes."""
    for column in columns:
        binary = len(set(column.sample)) <= 2 and set(column.sample) <= {"0", "1", "2"}
        if column.is_numeric and not (binary or (identified and column.repeats)):
            return False
        if column.all_differ and not column.blank.any():
            return False
    if identified or math.prod(len(column.values) for column in columns) < len(columns[0]):
        return True
    return not _all_differ(list(zip(*(column.cells() for column in columns), strict=True)))


def _is_cross(layout: Layout) -> bool:
    """Labels that make a grid, and then numbers that are more than a few codes."""
    rows, first = _combinations(layout.labels), layout.labels[0]
    worded = not all(map(is_number, first.sample)) or len(layout.labels) > 1
    labelled = worded or not first.name or "\\" in fold(first.name)
    filled = 2 * len(rows) > math.prod(len(set(each)) for each in zip(*rows, strict=True))
    values = {cell for column in layout.counts for cell in column.sample}
    codes = values <= set("01234567" if len(rows) > 6 else "01")
    index = len(rows) > 12 and first.counts_up
    return len(first) > 1 and labelled and _all_differ(rows) and filled and not (codes or index)


def _require_column_levels(grid: Grid, layout: Layout) -> None:
    """Numbers beside a label may be the first row of counts in a file that has no header."""
    names = [column.name for column in layout.counts if not TOTAL.fullmatch(fold(column.name))]
    corner = fold(layout.labels[-1].name)
    if grid.header_given or len(grid.header) > 1 or not corner or "\\" in corner:
        return
    if names and all(map(is_number, names)):
        first = int(names[0]) if names[0].isdecimal() else 0
        consecutive = [fold(name) for name in names] == [str(first + i) for i in range(len(names))]
        if not consecutive or 1 < first < 1900:
            raise not_a_header(layout.counts[0])


def _require_variables(layout: Layout) -> None:
    """A column that differs in every row cannot be crossed with the others."""
    crossed = [c for c in layout.labels if len(c) < 4 or not c.all_differ or c.blank.sum() > 1]
    if 0 < len(crossed) < len(layout.labels):
        raise ValueError(
            tr(
                "The column {columns} differs in every row, so it cannot be a variable of the "
                "table. To leave it out, pass variables=[{others}].",
                columns=listed([each for each in layout.labels if each not in crossed]),
                others=listed(crossed),
            )
        )
