"""The measurements of an experiment from someone's own file."""

import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.columns import NO_LABEL, Column, Columns, Options, listed, require_one_of
from checker.readers.grid import Grid, Header, Names, Skip, find_grid, require_headings
from checker.readers.labels import fold
from checker.readers.numerals import to_number
from checker.readers.sheets import FilePath, open_sheet
from checker.readers.totals import drop_derived_columns, drop_summary_rows

PAIRED_ROWS = 5_000
_IN_TURN = r"before|(?<![a-z])pre|(?<![午名])前", r"after|(?<![a-z])post|後"
_TURN = re.compile(r"trial|rep(licate)?|試行|回")  # these number the rows, and name nobody
_NUMBER = re.compile(r"-?\d+([.,]\d+ ?\D*)?")
_TRAIT = re.compile(r"(age|height|weight|year|score)\b|年齢|身長|体重|得点")


def read_measurements(
    path: FilePath,
    *,
    layout: str | None = None,
    y: str | None = None,
    factors: Sequence[str] | None = None,
    names: Names = None,
    subject: str | None = None,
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
    totals    True leaves out means and totals; False reads them as data
    missing   "drop" leaves out rows with a missing value; "keep" reads a label NA as a level

    sheet, header, skip, case, decimal, replace and encoding are as in `read_table`.
    """
    require_one_of("layout", layout, ["long", "wide"])
    options = Options(totals, case, decimal, missing, replace or {})
    grid = find_grid(open_sheet(path, sheet, encoding), header, skip, options, counts=False)
    drop_summary_rows(grid, people=False)
    people = [each for each in grid.columns if subject and fold(each.name) == fold(subject)]
    chosen, subject = grid.find(factors) + people, people[0].name if people else subject
    target = [column for column in grid.columns if y and fold(column.name) == fold(y)]
    numeric = [each for each in grid.columns if each.is_numeric and each not in chosen]
    measured = [each for each in numeric if not each.is_identifier] or target
    if not (measured := measured or [each for each in numeric if not each.is_first][-1:]):
        raise grid.columns[-1].refusal([0], tr("No column holds plain numbers."), instead="")
    inferred = not (layout or target or names)
    if layout == "long" or (target and not layout) or (inferred and _looks_long(grid, measured)):
        measured = grid.find(y) or [each for each in measured if not _is_coded(each)] or measured
        grid.drop_columns([c for c in numeric if not c.name and c.is_identifier and c.all_differ])
        grid.require_names(grid.columns)
        frame = pd.DataFrame({each.name: _values(each, measured, chosen) for each in grid.columns})
        levels = [each for each in grid.columns if each.repeats and _is_filled(each)]
        needed = [each.name for each in measured + chosen + levels + grid.find(subject)]
        how, lines = tr("one row a measurement"), grid.lines
        frame.attrs |= {"subject": subject} if subject else {}
    else:
        real = drop_derived_columns(grid, measured)
        if inferred and len(grid.header) == 1:
            _require_one_scale(measured, real)
        frame, lines = _stack(grid, _conditions(grid, real, chosen), y or "value", names, subject)
        how, needed = tr("one column a condition"), list(frame)
    incomplete = np.any([frame[name].isna() for name in needed], axis=0)
    if missing == "drop":
        frame = frame[~incomplete].reset_index(drop=True)
        grid.drop(~np.isin(grid.lines, lines[~incomplete]))
    elif incomplete.any():
        message = tr(
            "A value is missing in row {rows} of the file, and is kept as NaN. Fill it in, or "
            'pass missing="drop" to leave it out. If a level is spelt NA, pass missing="keep".',
            rows=", ".join(map(str, np.unique(lines[incomplete])[:10])),
        )
        warnings.warn(message, stacklevel=2)
    if report:
        read = tr("Read as {how}: {n:,} rows of {names}.", how=how, n=len(frame), names=list(frame))
        grid.report(f"{read} {tr('Missing values: {n:,}.', n=incomplete.sum())}")
        if len(frame) > len(grid.lines) and "subject" not in frame.attrs:
            print(tr('If each row of the file is one person, add subject="person".'))
    return frame


def _is_coded(column: Column) -> bool:
    """A few numbers that come about equally often, as the levels of a factor do."""
    few = column.repeats and len(column.sizes) <= 20
    return few and column.sizes.min() >= max(2, column.sizes.max() / 3)


def _looks_long(grid: Grid, measured: Columns) -> bool:
    if len(measured) == 1 or len(grid.header) > 1:
        return len(measured) == 1
    others = [each for each in grid.columns if each not in measured and not each.is_identifier]
    factors = [column for column in others if column.repeats and _is_filled(column)]
    coded = sum(map(_is_coded, measured))
    return len(factors) >= 2 or (coded == len(measured) - 1 and coded + len(factors) >= 2)


def _require_one_scale(measured: Columns, real: Columns) -> None:
    """Conditions share a unit. Height beside weight, or age beside a score, seldom do."""
    values = [column.measurements for column in real]
    low, high = max(map(np.fmin.reduce, values)), min(map(np.fmax.reduce, values))
    traits = [column for column in measured if _TRAIT.match(fold(column.name))]
    odd = list(filter(_is_coded, measured)) or traits
    if not odd and (low <= high or 0 < low < 1.5 * high):
        return
    message = tr(
        "Several columns hold numbers: {columns}. Pass y={last!r} if that one holds the "
        'measurements, or layout="wide" if each is a condition. factors={other} says that a '
        "column's numbers are levels, and skip={other} leaves it out.",
        columns=listed(measured),
        last=measured[-1].name,
        other=listed(odd or measured)[:1],
    )
    raise ValueError(message)


def _conditions(grid: Grid, measured: Columns, chosen: Columns) -> Columns:
    """With the columns to their right that are empty or partly numbers, to be reported as such."""
    right = [c for c in grid.columns if c.position > measured[0].position and c not in chosen]
    free = [each for each in right if not (each.is_identifier or each.holds_remarks)]
    like = [c for c in free if not c.sample or any(map(_NUMBER.fullmatch, c.sample))]
    return [each for each in grid.columns if each in measured + like]


def _values(column: Column, measured: Columns, chosen: Columns) -> Any:
    """A column of long data. An ID such as 007 is text."""
    if column in measured:
        return column.measurements
    plain = column.is_numeric and not any(re.match(r"0\d", text) for text in column.texts)
    if plain and column not in chosen and not np.isinf(numbers := column.unmerged.numbers).any():
        return numbers.astype(np.int64) if (numbers % 1 == 0).all() else numbers
    return _as_factor(column)


def _is_filled(column: Column) -> bool:
    """A factor has a label in most rows, where a column of remarks does not."""
    return not column.holds_remarks and column.unmerged.blank.mean() < 0.5


def _as_factor(column: Column) -> pd.Categorical:
    factor = column.unmerged.levels(free_text=not _is_filled(column))
    absent = [""] if column.options.missing == "keep" else NO_LABEL
    return factor.set_categories(factor.categories.difference(list(absent), sort=False))


def _stack(
    grid: Grid, conditions: Columns, y: str, names: Names, subject: str | None
) -> tuple[pd.DataFrame, np.ndarray]:
    """A frame of the conditions one under another, and the sheet's row for each value."""
    beside = [each for each in grid.columns if each not in conditions and _is_filled(each)]
    values = np.array([column.measurements for column in conditions])
    # Numbers can name conditions (doses), but not if they lie among the measurements.
    low, high = np.fmin.reduce(values, None), np.fmax.reduce(values, None)
    heads = [to_number(column.name, grid.options.decimal) for column in conditions]
    if len(grid.header) == 1 and all(2 * low - high <= head <= 2 * high - low for head in heads):
        grid.doubt_header(conditions[0].name)
    layers = grid.layers(conditions)
    require_headings(conditions, layers)
    captions = grid.layer_names(conditions, layers)

    titles = [column.name or ("id" if column.all_differ else "row") for column in beside]
    factors = list(map(_as_factor, beside))
    groups = [factor.codes for factor in factors] or [grid.lines * 0]
    unique = [title for title, column in zip(titles, beside, strict=True) if column.all_differ]
    people = [title for title in unique if not _TURN.fullmatch(fold(title))]
    in_turn = all(re.search(word, " ".join(map(" ".join, layers)), re.I) for word in _IN_TURN)
    numbered = np.arange(len(grid.lines)) + 1
    groups = [numbered] if subject and subject not in titles else groups
    if not subject and not people and (in_turn or _look_paired(values, groups)):
        subject = "subject"  # so that two_factor asks before it takes the values as independent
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
    data = [*(x[row] for x in factors), *(x[across] for x in headings), values[across, row]]
    frame = pd.DataFrame(dict(zip([*titles, *above, y], data, strict=True)), copy=False)
    if subject or people:
        frame.attrs["subject"] = subject or people[0]
    grid.columns = beside + conditions
    return frame, grid.lines[row]


def _look_paired(values: np.ndarray, groups: list[np.ndarray]) -> bool:
    """Whether a row that is high in one condition is high in the others, by Fisher's z > 2."""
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
