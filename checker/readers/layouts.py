"""Which columns of a file of counts hold labels, and which hold counts."""

import re

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.columns import Column, Columns, listed
from checker.readers.grid import Grid, Names
from checker.readers.labels import fold, nested
from checker.readers.numerals import is_number
from checker.readers.totals import SUBTOTAL, TOTAL

Layout = tuple[str, Columns, Columns]  # "cross", "long" or "people"; labels; counts
_COUNT = re.compile(r"(n|counts?|freq(uency|\.)?|number|(観測)?度数|[人件個]数|頻度)( ?\(.*\))?")


def find_layout(grid: Grid, kind: str | None, count: str | None, variables: Names) -> Layout:
    chosen, named = grid.find(variables), grid.find(count)
    if named and (kind := kind or "long") != "long":
        raise ValueError(tr('count= is for layout="long" only.'))
    columns = [each for each in grid.columns if not each.holds_remarks] or grid.columns
    free = [each for each in columns if each not in chosen and not each.blank.all()]
    named = named or [each for each in free if _COUNT.fullmatch(fold(each.name))]
    ids = [each for each in free if each not in named and _identifies_rows(each, columns)]
    rest = [each for each in free if each not in ids]
    left, right = _as_cross(columns, chosen, ids)
    last = named if len(named) == 1 else rest[-1:]
    others = chosen or [each for each in rest if each not in last] or left

    if kind is None:
        if len(grid.header) > 1 and len(named) != 1:
            kind = "cross"
        elif len(named) == 1 and (chosen or _are_levels(others)):
            kind = "long"
        elif len(named) == 1:
            *parts, whole = (each.numbers for each in right or named)
            if len(parts) > 1 and np.array_equal(sum(parts), whole):
                kind, right = "cross", right[:-1]
        elif not ids and _is_cross(left, right):
            kind = "cross" if len(right) > 1 else "long"
        elif (chosen and ids) or _are_answers(chosen + rest, identified=bool(ids)):
            kind = "people"
    answers = [each for each in rest if len(each.sizes) > 1 or len(rest) < 3]
    layouts = {"cross": (left, right), "long": (others, last), "people": (chosen or answers, [])}
    labels, counts = layouts.get(kind or "", ([], []))
    if not (kind and labels and (counts or kind == "people")):
        message = tr(
            'The layout of the columns {columns} is unclear. Pass layout="cross" for a '
            'cross-tabulation, count={last!r} for a column of counts, or layout="people" for one '
            "row a person. variables={words} picks the columns that hold the levels.",
            columns=listed(grid.columns),
            last=listed(last or columns)[-1],
            words=listed(chosen or [each for each in rest if not each.is_numeric] or left),
        )
        raise ValueError(message)
    if kind != "cross":
        grid.require_names(labels + counts)
        twice = [each for each in ids if kind == "people" and not each.all_differ]
        _require_variables([] if chosen else twice + (labels if labels[1:] else []))
    elif len(grid.header) == 1 and not _is_corner(left[-1]) and _may_be_counts(counts):
        grid.doubt_header(counts[0].name)
    return kind, labels, counts


def _identifies_rows(column: Column, columns: Columns) -> bool:
    """In a short table, numbers that count up may be levels or counts."""
    worded = not all(each.is_numeric for each in columns)
    plain = len(column) > 12 or (worded and (column.is_first or not column.is_numeric))
    return column.is_identifier and plain and (column.all_differ or len(column.sizes) > 7)


def _as_cross(columns: Columns, chosen: Columns, ids: Columns) -> tuple[Columns, Columns]:
    """The labels run as far as the last column of words, and the counts follow."""
    beside = columns[:-1] if any(each.is_numeric for each in columns) else []
    texts = [i for i, each in enumerate(beside, 1) if each.sample and not each.is_numeric]
    unheaded = next((i for i, each in enumerate(columns) if each.name), 1)
    left = chosen or columns[: max(1, unheaded, *texts)]
    return [c for c in left if c not in ids] or left, [c for c in columns if c not in left]


def _is_corner(column: Column) -> bool:
    return not column.name or "\\" in fold(column.name)


def _are_levels(labels: Columns) -> bool:
    """Numbers beside the count column are levels only if the words leave rows undistinguished."""
    words = [column for column in labels if not column.is_numeric]
    coded = all(column.repeats for column in labels if column.is_numeric)
    return len(labels) in (1, len(words)) or (coded and not _is_grid(words))


def _are_answers(columns: Columns, identified: bool) -> bool:
    """Answers repeat, and numbers must be plainly codes: 0, 1 or 2, or a digit beside an ID."""
    codes = set("0123456789" if identified else "012")
    numbers = [set(each.sample) for each in columns if each.is_numeric]
    return all(x <= codes for x in numbers) and (identified or not numbers or columns[0].repeats)


def _is_cross(left: Columns, right: Columns) -> bool:
    """Labels that make a grid, and then numbers that are more than a few codes."""
    labelled = not left[-1].is_numeric or _is_corner(left[-1])
    cells = {cell for column in right for cell in column.sample if cell[0].isdigit()}
    codes = cells <= set("01234567" if len(left[0]) > 6 else "01")
    return len(left[0]) > 1 and labelled and not codes and _is_grid(left)


def _is_grid(labels: Columns) -> bool:
    """Whether the rows, totals aside, all differ and cover most combinations of their labels."""
    if not labels or np.prod([len(c.values) for c in labels], dtype=float) < len(labels[0]) / 2:
        return False
    is_total = np.any([each.says(word) for each in labels for word in (TOTAL, SUBTOTAL)], axis=0)
    rows = np.array(nested(column.cells() for column in labels), dtype=object).T[~is_total]
    combinations = np.prod([len(set(each)) for each in rows.T], dtype=float)
    return len(rows) == len(set(map(tuple, rows))) and combinations < 2 * len(rows)


def _may_be_counts(columns: Columns) -> bool:
    """Numbered headings may be the first row of a file with no header, unless they count up."""
    names = [fold(each.name) for each in columns if not TOTAL.fullmatch(fold(each.name))] or [""]
    first = int(names[0]) if names[0].isdecimal() else 0
    counts_up = names == [str(first + i) for i in range(len(names))] and not 1 < first < 1900
    return all(map(is_number, names)) and not counts_up


def _require_variables(labels: Columns) -> None:
    for column in labels:
        if len(column.sizes) > (7 if column.is_identifier else max(3, 0.8 * len(column))):
            again = pd.Series(column.values[column.codes]).duplicated().to_numpy() & ~column.blank
            problem = tr("Its column seems to name people or rows, and each may come only once.")
            raise column.refusal(again if again.any() else [0], problem)
