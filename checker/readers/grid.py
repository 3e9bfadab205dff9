"""The table inside a sheet: its header and its columns, without titles and notes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from checker.i18n import tr
from checker.readers.bulk import columns_of, long_file_columns
from checker.readers.columns import (
    NO_NUMBER,
    SAMPLE_ROWS,
    Column,
    fold,
    listed,
    nested,
    row_list,
    trim,
    unify,
)
from checker.readers.numerals import decimal_mark, is_number
from checker.readers.sheets import Sheet, TextFile

Header = int | Sequence[int] | None
Skip = int | str | Sequence[int | str]

MAX_NOTES = 30
MAX_SHOWN = 12
OPTIONS = {
    "totals": (True, False),
    "case": ("merge", "keep"),
    "decimal": (".", ","),
    "missing": ("drop", "keep"),
}
_ASIDE = re.compile(r"[(（].*[)）]|(単位|units?) ?[:：].*|[nN] ?[=＝] ?\d+")
_NOTE = re.compile(r"[*※]|# |(notes?|sources?|n|注|出典|出所|資料|備考)\d? ?[:：=＝)）.]", re.I)
_SENTENCE = re.compile(r"[#(（注].*|.*[:：=。].*|.*\.|.+ .+ .+|.{21,}|[^ -~]{7,}")


@dataclass
class Grid:
    columns: list[Column]
    whole: list[Column]  # everything under the header, before anything was left out
    top: dict[int, list[str]]  # the rows down to the header's last, by number
    header: list[int]
    header_given: bool
    delimiter: str | None

    @property
    def lines(self) -> np.ndarray:
        return self.columns[0].lines

    def find(self, names: str | Sequence[str]) -> list[Column]:
        found = []
        for name in [names] if isinstance(names, str) else names:
            exact = [column for column in self.columns if column.name == name]
            matches = exact or [each for each in self.columns if fold(each.name) == fold(str(name))]
            if len(matches) != 1:
                raise ValueError(
                    tr(
                        "No single column is called {name!r}. The columns are {known}.",
                        name=name,
                        known=listed(self.columns),
                    )
                )
            found += matches
        return found

    def drop(self, rows: np.ndarray) -> None:
        if rows.all():
            raise no_data()
        kept = [column.rows(~rows) for column in self.columns] if rows.any() else self.columns
        self.columns = [each for each in kept if any(each.headings) or not each.blank.all()]

    def decimal(self, columns: Iterable[Column], *, counts: bool) -> str:
        cells = (cell for each in columns for cell in (each.sample if each.parsed else each.values))
        return decimal_mark((c for c in cells if c not in NO_NUMBER), self.delimiter, counts=counts)

    def require_names(self, columns: Sequence[Column]) -> None:
        """Refuse a first row that is data, or that leaves a column without a name of its own."""
        names = Counter(column.name for column in columns)
        for column in columns:
            if not column.name or names[column.name] > 1:
                raise _needs_heading(column)
            again = not column.parsed and column.name in column.values
            if not self.header_given and (is_number(column.name) or again):
                raise not_a_header(column)

    def layers(self, columns: Sequence[Column], case: str | None) -> list[list[str]]:
        """The labels above these columns, in each header row."""
        rows = zip(*(column.headings for column in columns), strict=True)
        return [unify(layer, case) for layer in nested(rows)]

    def caption(self, columns: Sequence[Column]) -> str:
        """A lone label over these columns, and not over those to their left."""
        above = dict(enumerate(self.top.get(self.header[0] - 1, [])))
        texts = {above.pop(column.position, "") for column in columns} - {""}
        left = min(column.position for column in columns)
        is_title = left == 0 or any(
            above.get(each.position) not in (None, "", each.name) for each in self.whole[:left]
        )
        return texts.pop() if len(texts) == 1 and not is_title else ""

    def report(self, summary: str, used: Iterable[Column], lines: np.ndarray) -> str:
        """What was read, and every row and column with content that was not."""
        positions = {column.position for column in used}
        filled = np.flatnonzero(~np.all([column.blank for column in self.whole], axis=0))
        unused = filled[~np.isin(self.whole[0].lines[filled], lines)]
        rows = {line: cells for line, cells in self.top.items() if line not in self.header}
        for i in unused[:MAX_SHOWN]:
            rows[self.whole[0].lines[i]] = [column.cells([i])[0] for column in self.whole]
        left_out = [
            tr("row {row}: {cells}", row=line, cells=" | ".join(filter(None, cells))[:70])
            for line, cells in rows.items()
        ]
        if len(unused) > MAX_SHOWN:
            left_out.append(tr("{n:,} more rows", n=len(unused) - MAX_SHOWN))
        left_out += [
            tr("the column {name!r}, from {place} down", name=each.name, place=each.place(0))
            for each in self.whole
            if each.position not in positions and each.name
        ]
        where = tr(
            "Header: row {header}. Data: rows {first} to {last}.",
            header=row_list(self.header),
            first=lines.min(),
            last=lines.max(),
        )
        heading = tr("Left out:") if left_out else tr("Nothing was left out.")
        return "\n".join([summary, where, "\n  ".join([heading, *left_out])])


def require_options(layouts: tuple[str, ...], **given: object) -> None:
    for name, value in given.items():
        allowed = OPTIONS.get(name, layouts)
        if value is not None and value not in allowed:
            raise ValueError(
                tr(
                    "{name}= takes {allowed}, not {value!r}.",
                    name=name,
                    allowed=" / ".join(map(repr, allowed)),
                    value=value,
                )
            )


def require_headings(columns: Sequence[Column], paths: Iterable[Sequence[str]]) -> None:
    seen = set()
    for column, path in zip(columns, map(tuple, paths), strict=True):
        if not all(path) or path in seen:
            raise _needs_heading(column)
        seen.add(path)


def _needs_heading(column: Column) -> ValueError:
    return ValueError(
        tr(
            "The column above {place} needs a heading of its own. If the headings are elsewhere, "
            "give their rows, such as header=3 or header=[1, 2].",
            place=column.place(0),
        )
    )


def no_data() -> ValueError:
    return ValueError(tr("The file has no rows of data under a header."))


def not_a_header(column: Column) -> ValueError:
    return ValueError(
        tr(
            "The heading {name!r} above {place} looks like data. The table needs one header, at "
            "its top; if it has one, give its row number with header=.",
            name=column.name,
            place=column.place(0),
        )
    )


def find_grid(source: Sheet | TextFile, header: Header, skip: Skip) -> Grid:
    """`header` is the row number of the headings, or several. `skip` names rows and columns."""
    skipped = [skip] if isinstance(skip, int | str) else list(skip)
    given = [header] if isinstance(header, int) else sorted(header or [])
    limit = SAMPLE_ROWS + max(given, default=0)
    head = source.rows[:limit] if isinstance(source, Sheet) else source.rows(limit)
    rows = {i: list(map(trim, cells)) for i, cells in enumerate(head, 1) if i not in skipped}
    rows = {line: cells for line, cells in rows.items() if any(cells)}
    if not rows.keys() >= set(given):
        raise ValueError(tr("header= takes the numbers, from 1, of rows that are not empty."))
    lines = given or _header_rows(rows)
    if not any(line > lines[-1] for line in rows):
        raise no_data()
    is_long = isinstance(source, TextFile) and len(head) == limit
    whole = long_file_columns(source, head, lines[-1]) if is_long else None  # type: ignore[arg-type]
    whole = whole or columns_of(
        source.rows if isinstance(source, Sheet) else source.rows(), lines[-1]
    )

    headings, first = [rows[line] for line in lines], whole[0]
    # R writes no heading over the row names, which leaves its header one cell short.
    short = len(headings[0]) == len(whole) - 1 and all(headings[0]) and len(lines) == 1
    if short and first.all_differ and not whole[-1].blank.any():
        headings = [["", *headings[0]]]
    for position, above in enumerate(zip_longest(*headings, [""] * len(whole), fillvalue="")):
        if position == len(whole):
            whole.append(Column(position, first.codes * 0, np.array([""], object), first.lines))
        whole[position].headings = list(above[:-1])
    top = {line: cells for line, cells in rows.items() if line <= lines[-1]}
    grid = Grid(whole, whole, top, lines, bool(given), source.delimiter)
    grid.drop(np.isin(first.lines, [each for each in skipped if not isinstance(each, str)]))
    unwanted = grid.find([each for each in skipped if isinstance(each, str)])
    grid.columns = [column for column in grid.columns if column not in unwanted] or grid.columns
    grid.drop(np.all([column.blank for column in grid.columns], axis=0))
    grid.drop(_notes(grid))
    return grid


def _left(cells: list[str]) -> int:
    return next(i for i, cell in enumerate(cells) if cell)


def _is_title(cells: list[str]) -> bool:
    """One text, perhaps with a unit beside it, or a line such as "Date:, 1 May"."""
    texts = [cell for cell in cells if cell and not _ASIDE.fullmatch(cell)]
    return len(set(texts)) < 2 or (len(texts) == 2 and texts[0].endswith((":", "：")))


def _header_rows(rows: dict[int, list[str]]) -> list[int]:
    """The first row that is no title, and the next while columns are left undistinguished."""
    lines = list(rows)
    if not lines:
        raise no_data()
    start = next((i for i, line in enumerate(lines[:-1]) if not _is_title(rows[line])), 0)
    end = start + 1
    while end < min(len(lines) - 1, start + 5):
        top, row = [rows[line] for line in lines[start:end]], rows[lines[end]]
        edge = min(_left(rows[line]) for line in lines[end + 1 :])
        corner = "".join(row[edge : edge + 1])
        unlabelled = corner in ("", *top[-1][edge : edge + 1])
        if _distinguish(top, row, edge) or (any(map(is_number, row)) and not unlabelled):
            break
        end += 1
    while start < end - 1:
        # A row of two texts is a title after all if the rows under it do without it.
        first, *rest = (rows[line] for line in lines[start:end])
        spread_out = any(first[edge : edge + 1]) and not any(first[edge + 1 : edge + 2])
        apart = spread_out or not any(first[_left(rest[0]) :]) or all(rest[0][edge:])
        if not (apart and _distinguish(rest, rows[lines[end]], edge)):
            break
        start += 1
    return lines[start:end]


def _distinguish(top: list[list[str]], row: list[str], edge: int) -> bool:
    """Whether these header rows give each filled cell of `row` a heading of its own."""
    left = max(edge, _left(top[0]))
    *layers, cells = zip(*zip_longest(*top, row, fillvalue=""), strict=True)
    filled = [i for i in range(left, len(cells)) if cells[i]]
    paths = list(zip(*nested(layers), strict=True))
    typed = all(any(layer[i] for layer in layers) for i in filled)
    return typed and len({paths[i] for i in filled}) == len(filled)


def _notes(grid: Grid) -> np.ndarray:
    """The remarks under a table. A short word alone may be a row whose values are missing."""
    notes, lines = np.zeros(len(grid.lines), bool), grid.lines
    if len(grid.columns) == 1 and not grid.columns[0].is_numeric:
        return notes
    for i in range(len(lines) - 1, max(0, len(lines) - MAX_NOTES), -1):
        (first, text), *rest = ((c, c.cells([i])[0]) for c in grid.columns if not c.blank[i])
        others = [cell for _, cell in rest if cell != text]
        seen = (first.codes[:i] == first.codes[i]).any()
        is_data = others and all(map(is_number, others)) and not text.endswith(("=", ":", "："))
        if is_number(text) or text in NO_NUMBER or seen or is_data:
            break
        if _NOTE.match(text):
            notes[i:] = True
        elif others:
            break
        elif _SENTENCE.fullmatch(text) or (" " in text and lines[i] > lines[i - 1] + 1):
            notes[i:] = True
    return notes
