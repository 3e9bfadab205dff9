"""The table inside a sheet: its header and its columns, without titles and notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from checker.i18n import tr
from checker.readers.bulk import coded_columns, trim
from checker.readers.columns import NO_NUMBER, SAMPLE_ROWS, Column, Options, letters, listed
from checker.readers.labels import fold, named_layers, nested, unify
from checker.readers.numerals import decimal_mark, is_number
from checker.readers.sheets import Sheet

Header = int | Sequence[int] | None
Names = str | Sequence[str] | None
Skip = int | str | Sequence[int | str]

MAX_FOOT = 30
MAX_SHOWN = 12
_ASIDE = re.compile(r"[(（].*[)）]|(単位|units?) ?[:：].*|[nN] ?[=＝] ?\d+")
_NOTE = re.compile(r"[*※]|# |(notes?|sources?|n|注|出典|出所|資料|備考)\d? ?[:：=＝)）.]", re.I)
_SENTENCE = re.compile(r"[#(（注].*|.*\D[:：=。].*|.+ .+ .+\.|.{40,}")


@dataclass
class Grid:
    columns: list[Column]
    whole: list[Column]  # everything under the header, before anything was left out
    top: dict[int, list[str]]  # the rows down to the header's last, by number
    header: list[int]
    header_given: bool
    options: Options

    @property
    def lines(self) -> np.ndarray:
        return self.columns[0].lines

    def find(self, names: Names) -> list[Column]:
        """The columns with these headings. One that has none goes by its letter."""
        found = []
        for name in [names] if isinstance(names, str) else map(str, names or []):
            alike = [each for each in self.columns if fold(listed([each])[0]) == fold(name)]
            if not alike:
                known = listed(self.columns)
                raise ValueError(tr("There is no column {x!r}, only {known}.", x=name, known=known))
            found += [each for each in alike if each.name == name] or alike
        return found

    def drop(self, rows: np.ndarray) -> None:
        if rows.any():
            self.columns = [] if rows.all() else [column.rows(~rows) for column in self.columns]
        self.drop_columns([each for each in self.columns if not each.name and each.blank.all()])

    def drop_columns(self, unwanted: Sequence[Column]) -> None:
        self.columns = [each for each in self.columns if each not in unwanted]
        if not any(column.name for column in self.columns):
            raise _no_data()

    def require_names(self, columns: Sequence[Column]) -> None:
        """Refuse a first row that is data, or that leaves a column without a name of its own."""
        require_headings(columns, [[column.name for column in columns]])
        for column in columns:
            if is_number(column.name) or column.name in column.texts:
                self.doubt_header(column.name)

    def doubt_header(self, cell: str) -> None:
        if not self.header_given:
            ask = tr("Is {cell!r} a heading? A table needs one header, at its top.", cell=cell)
            raise ValueError(f"{ask} {tr('If it has one, pass header={n}.', n=self.header)}")

    def layers(self, columns: Sequence[Column]) -> list[list[str]]:
        """The labels above these columns, in each header row."""
        rows = zip(*(column.headings for column in columns), strict=True)
        return [unify(layer, self.options.case) for layer in nested(rows)]

    def layer_names(self, columns: Sequence[Column], layers: Any, name: str = "") -> dict[int, str]:
        """The header rows that hold levels. A lone label over just these columns is a name."""
        above = dict(enumerate(self.top.get(self.header[0] - 1, [])))
        texts = {above.get(column.position, "") for column in columns} - {""}
        beside = self.whole[: columns[0].position]
        is_title = not beside or any(above.get(c.position, "") not in ("", c.name) for c in beside)
        caption = texts.pop() if len(texts) == 1 and not is_title else ""
        if caption:  # so that the report does not list its row as left out
            self.header = [self.header[0] - 1, *self.header]
        names = named_layers(layers, [""] * len(layers))
        return names | {min(names): names[min(names)] or name or caption}

    def report(self, summary: str) -> None:
        """Print what was read, and every row and column with content that was not."""
        filled = np.flatnonzero(~np.all([column.blank for column in self.whole], axis=0))
        unused = filled[~np.isin(self.whole[0].lines[filled], self.lines)]
        rows = {line: cells for line, cells in self.top.items() if line not in self.header}
        for i in unused[:MAX_SHOWN]:
            rows[self.whole[0].lines[i]] = [column.cells([i])[0] for column in self.whole]
        left_out = [
            tr("row {row}: {cells}", row=line, cells=" | ".join(filter(None, cells))[:70])
            for line, cells in rows.items()
        ]
        if len(unused) > MAX_SHOWN:
            left_out.append(tr("{n:,} more rows", n=len(unused) - MAX_SHOWN))
        used = {column.position for column in self.columns}
        left_out += [
            tr("column {letter}: {name}", letter=letters(i), name=each.name or each.sample[0])
            for i, each in enumerate(self.whole)
            if i not in used and (each.name or each.sample)
        ]
        header, data = ", ".join(map(str, self.header)), f"{self.lines[0]}–{self.lines[-1]}"
        print(summary)
        print(tr("Header: row {header}. Data: rows {data}.", header=header, data=data))
        print(tr("Left out:") if left_out else tr("All rows were read."), *left_out, sep="\n  ")


def require_headings(columns: Sequence[Column], layers: Iterable[Sequence[str]]) -> None:
    paths = list(zip(*layers, strict=True))
    for i, path in enumerate(paths):
        if not all(path) or path in paths[:i]:
            problem = tr("Its column needs a heading of its own. header= gives the headings' rows.")
            raise columns[i].refusal([0], problem)


def _no_data() -> ValueError:
    return ValueError(tr("The file has no rows of data under a header."))


def find_grid(sheet: Sheet, header: Header, skip: Skip, options: Options, *, counts: bool) -> Grid:
    """`header` is the row number of the headings, or several. `skip` names rows and columns."""
    skipped = [skip] if isinstance(skip, int | str) else list(skip)
    given = [header] if isinstance(header, int) else sorted(header or [])
    head = list(islice(sheet.rows, SAMPLE_ROWS + max([0, *given])))
    rows = {i: list(map(trim, cells)) for i, cells in enumerate(head, 1) if i not in skipped}
    rows = {line: cells for line, cells in rows.items() if any(cells)}
    if not rows.keys() >= set(given):
        raise ValueError(tr("header= takes the numbers, from 1, of rows that are not empty."))
    if not rows or (found := given or _header_rows(rows))[-1] == max(rows):
        raise _no_data()
    coded = coded_columns(sheet, head, found[-1], options.replace)
    headings = [rows[line] for line in found]
    lines = np.arange(len(coded[0][0])) + found[-1] + 1
    # R writes no heading over the row names, which leaves its header one cell short.
    short = len(found) == 1 and len(headings[0]) == len(coded) - 1 and all(headings[0])
    if short and len(coded[0][1]) == len(lines) and "" not in coded[-1][1].tolist():
        headings = [["", *headings[0]]]
    coded += [(lines * 0, np.array([""], dtype=object))] * (max(map(len, headings)) - len(coded))
    above = zip_longest(*headings, [""] * len(coded), fillvalue="")
    whole = [Column(i, each[:-1], lines, *coded[i], options) for i, each in enumerate(above)]
    top = {line: cells for line, cells in rows.items() if line <= found[-1]}
    grid = Grid(whole, whole, top, found, bool(given), options)
    grid.drop_columns(grid.find([each for each in skipped if isinstance(each, str)]))
    grid.drop(np.all([column.blank for column in grid.columns], axis=0))
    grid.columns[0].is_first = True
    unwanted = np.isin(grid.lines, [each for each in skipped if not isinstance(each, str)])
    if unwanted.any():  # A merged cell's label stays with the rest of its group.
        grid.columns = [c.unmerged if c.is_first or not c.is_numeric else c for c in grid.columns]
    grid.drop(unwanted)
    grid.drop(_notes(grid))
    cells = (each.texts[:10_000] for each in grid.columns if each.is_numeric)
    options.decimal = options.decimal or decimal_mark(cells, sheet.delimiter, counts=counts)
    return grid


def _left(cells: list[str]) -> int:
    return next(i for i, cell in enumerate(cells) if cell)


def _is_title(cells: list[str]) -> bool:
    """One text, perhaps with a unit beside it, or a line such as "Date:, 1 May"."""
    texts = list(dict.fromkeys(filter(None, cells)))
    size = len(texts) - any(map(_ASIDE.fullmatch, texts))
    return size < 2 or (size == 2 and texts[0].endswith((":", "：")))


def _header_rows(rows: dict[int, list[str]]) -> list[int]:
    """The first row that is no title, and the next while columns are left undistinguished."""
    lines, cells = list(rows), list(rows.values())
    # Pairs of a name and a value, as an instrument writes them, end at an empty row.
    wide = next((i for i, row in enumerate(cells) if len(row) - row.count("") > 2), 0)
    start = max([0, *(i for i in range(1, wide + 1) if lines[i] > lines[i - 1] + 1)])
    start = next((i for i in range(start, len(cells) - 1) if not _is_title(cells[i])), 0)
    end = start + 1
    while end < min(len(cells) - 1, start + 5):
        row, edge = cells[end], min(map(_left, cells[end + 1 :]))
        unlabelled = "".join(row[edge : edge + 1]) in ("", *cells[end - 1][edge : edge + 1])
        is_data = any(map(is_number, row)) and not unlabelled
        if is_data or _distinguish(cells[start:end], row, edge):
            break
        end += 1
    while start < end - 1:
        # A row of two texts is a title after all if the rows under it do without it.
        first, *rest = cells[start:end]
        spread_out = any(first[edge : edge + 1]) and not any(first[edge + 1 : edge + 2])
        apart = spread_out or not any(first[_left(rest[0]) :]) or all(rest[0][edge:])
        if not (apart and _distinguish(rest, cells[end], edge)):
            break
        start += 1
    return lines[start:end]


def _distinguish(top: list[list[str]], row: list[str], edge: int) -> bool:
    """Whether these header rows give each filled cell of `row` a heading of its own."""
    *layers, cells = zip(*zip_longest(*top, row, fillvalue=""), strict=True)
    filled = [i for i in range(max(edge, _left(top[0])), len(cells)) if cells[i]]
    paths = list(zip(*nested(layers), strict=True))
    typed = all(any(layer[i] for layer in layers) for i in filled)
    return typed and len({paths[i] for i in filled}) == len(filled)


def _notes(grid: Grid) -> np.ndarray:
    """The remarks under a table. A short word alone may be a row whose values are missing."""
    notes, lines = np.zeros(len(grid.lines), bool), grid.lines
    if len(grid.columns) == 1 and not grid.columns[0].is_numeric:
        return notes
    for i in range(len(lines) - 1, max(0, len(lines) - MAX_FOOT), -1):
        (first, text), *rest = ((c, c.cells([i])[0]) for c in grid.columns if not c.blank[i])
        others = [cell for _, cell in rest if cell != text]
        is_data = others and all(map(is_number, others)) and not text.endswith(("=", ":", "："))
        if is_number(text) or text in NO_NUMBER or first.codes[i] in first.codes[:i] or is_data:
            break
        if _NOTE.match(text):
            notes[i:] = True
        elif others:
            break
        elif _SENTENCE.fullmatch(text) or (len(text) > 5 and lines[i] > lines[i - 1] + 1):
            notes[i:] = True
    return notes
