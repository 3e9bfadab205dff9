"""The table inside a sheet: its header rows and its columns, without titles and notes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, zip_longest

from checker.i18n import tr
from checker.readers.numerals import is_number, to_number
from checker.readers.sheets import Sheet, StoredNumber

Header = int | Sequence[int] | None
Row = tuple[int, list[str]]

NO_LABEL = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "欠測"})
NO_NUMBER = NO_LABEL | set("-–—―−－ー.?") | {"--", "na", "None", "missing", "欠損"}
_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff\u2009\u202f"
_NOTE = re.compile(r"[#*※(（]|(notes?|source|n ?=|注|出典|出所|備考)(\W|\d|$)", re.IGNORECASE)
_IDENTIFIER = re.compile(
    r"(.*[ _])?id|no\.|#|index|row|name|subject|participant|student|person|respondent|trial|"
    r"rep(licate)?|timestamp|.*番号|[^a-z]+id|氏名|名前|被験者|参加者|回答者|試行|回|タイムスタンプ"
)
_REMARKS = re.compile(r"remarks?|notes|comments?|memo|備考|メモ|コメント")
SAMPLE_ROWS = 200
LONG_WORD_BYTES = 20


def fold(text: str) -> str:
    """Text without its differences of width, spacing and case."""
    return same_width(text).casefold()


def same_width(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def carried(labels: Sequence[str]) -> list[str]:
    """Each blank takes the label before it, which is how a merged cell is saved in CSV."""
    last = ""
    return [last := label or last for label in labels]


@dataclass(eq=False)
class Column:
    position: int  # in the sheet, from 0
    headings: list[str]  # one for each header row
    cells: list[str]
    lines: list[int]  # the sheet's row number for each cell

    @property
    def name(self) -> str:
        return next(filter(None, reversed(self.headings)), "")

    @cached_property
    def distinct(self) -> list[str]:
        """The different cells, without those that mark a missing value."""
        return [cell for cell in dict.fromkeys(self.cells) if cell not in NO_NUMBER]

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers, so that a mistyped one is reported and not taken for a label."""
        sample = self.distinct[:SAMPLE_ROWS]
        return 2 * sum(map(is_number, sample)) >= len(sample) > 0

    @property
    def repeats(self) -> bool:
        """Few different values, as in a factor."""
        return 2 <= len(self.distinct) <= len(self.cells) / 2

    @property
    def has_identifier_name(self) -> bool:
        name = fold(self.name)
        return self.numbers_the_rows if name == "no" else bool(_IDENTIFIER.fullmatch(name))

    @property
    def holds_remarks(self) -> bool:
        return any(_REMARKS.fullmatch(fold(heading)) for heading in self.headings)

    @property
    def numbers_the_rows(self) -> bool:
        return any(
            all(cell == str(number) for number, cell in enumerate(self.cells, first))
            for first in (0, 1)
        )

    def keep(self, rows: Sequence[bool]) -> None:
        self.cells, self.lines = list(compress(self.cells, rows)), list(compress(self.lines, rows))
        for cached in ("distinct", "is_numeric"):
            vars(self).pop(cached, None)

    def place(self, row: int) -> str:
        """Where a cell is, as a spreadsheet names it: C7."""
        letters, number = "", self.position + 1
        while number:
            number, digit = divmod(number - 1, 26)
            letters = chr(ord("A") + digit) + letters
        return f"{letters}{self.lines[row]}"

    def numbers(self, decimal: str) -> list[float | None]:
        """The cells' values, with None for a missing one."""
        values = {cell: to_number(cell, decimal) for cell in self.distinct}
        for cell, value in values.items():
            if value is None:
                raise ValueError(
                    tr(
                        "Cell {place} holds {cell!r}, which is not a number with the decimal mark "
                        "{decimal!r}. Correct it, or see decimal= and layout=.",
                        place=self.place(self.cells.index(cell)),
                        cell=cell,
                        decimal=decimal,
                    )
                )
        return [values.get(cell) for cell in self.cells]


@dataclass
class Grid:
    columns: list[Column]
    caption: str  # a lone label over the columns, which names their variable
    header_given: bool

    @property
    def depth(self) -> int:
        return len(self.columns[0].headings)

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

    def keep(self, rows: Sequence[bool]) -> None:
        if not any(rows):
            raise no_data()
        for column in self.columns:
            column.keep(rows)

    def require_names(self, columns: Sequence[Column]) -> None:
        """Refuse a first row that is data, or that leaves a column without a name of its own."""
        names = Counter(column.name for column in columns)
        for column in columns:
            if not column.name or names[column.name] > 1:
                raise ValueError(
                    tr(
                        "The column above {place} needs a name of its own. If the names are in "
                        "another row, give its number with header=.",
                        place=column.place(0),
                    )
                )
            if not self.header_given and (is_number(column.name) or column.name in column.cells):
                raise not_a_header(column)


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


def listed(columns: Sequence[Column]) -> str:
    return ", ".join(repr(column.name) for column in columns[:20])


def find_grid(sheet: Sheet, header: Header) -> Grid:
    """`header` is the row number of the headings, or several, counted from 1."""
    trimmed = (
        [cell if isinstance(cell, StoredNumber) else cell.strip(_PADDING) for cell in cells]
        for cells in sheet.rows
    )
    rows = [(line, cells) for line, cells in enumerate(trimmed, 1) if any(cells)]
    _drop_notes(rows)
    if header is None:
        start = _first_heading(rows)
        above, rows = rows[:start], rows[start:]
        _align_row_names(rows)
        depth = _header_depth([cells for _, cells in rows[:SAMPLE_ROWS]])
        top, body = rows[:depth], rows[depth:]
    else:
        wanted = [header] if isinstance(header, int) else list(header)
        above, top = [], [row for row in rows if row[0] in wanted]
        if not top or len(top) != len(wanted):
            raise ValueError(tr("header= takes the numbers, from 1, of rows that are not empty."))
        body = [row for row in rows if row[0] > max(wanted)]
    if not body:
        raise no_data()
    lines = [line for line, _ in body]
    every = zip_longest(*(cells for _, cells in top + body), fillvalue="")
    columns = [
        Column(position, list(cells[: len(top)]), list(cells[len(top) :]), lines)
        for position, cells in enumerate(every)
        if any(cells)
    ]
    captioned = above and above[-1][0] == top[0][0] - 1 and _left(above[-1][1]) > _left(body[0][1])
    caption = above[-1][1][_left(above[-1][1])] if captioned else ""
    return Grid(columns, caption, header is not None)


def _texts(cells: list[str]) -> set[str]:
    return set(cells) - {""}


def _left(cells: list[str]) -> int:
    return next(i for i, cell in enumerate(cells) if cell)


def _right(cells: list[str]) -> int:
    return max(i for i, cell in enumerate(cells) if cell)


def _drop_notes(rows: list[Row]) -> None:
    """Remove the remarks under a table: those worded as a note, and sentences after a gap."""
    end = len(rows)
    while end > 2 and _is_remark(rows[end - 1][1]):
        end -= 1
    if end == len(rows) or all(_left(cells) == _right(cells) for _, cells in rows[:end]):
        return
    known = {cell for _, cells in rows[:end] for cell in cells}
    for i in range(end, len(rows)):
        line, cells = rows[i]
        text = cells[_left(cells)]
        sentence = " " in text or len(text.encode("utf-8")) > LONG_WORD_BYTES
        if text not in known and (_NOTE.match(text) or (sentence and line > rows[i - 1][0] + 1)):
            del rows[i:]
            return


def _is_remark(cells: list[str]) -> bool:
    """One text, or a note that commas have cut into several."""
    first = cells[_left(cells)]
    if any(map(is_number, cells)) or first in NO_NUMBER:
        return False
    return len(_texts(cells)) == 1 or bool(_NOTE.match(first) and " " in first)


def _first_heading(rows: list[Row]) -> int:
    """The first row that is not a title or a line such as "Date:, 1 May"."""
    sample = rows[:SAMPLE_ROWS]
    for i, (line, cells) in enumerate(sample[:-1]):
        next_line, following = sample[i + 1]
        left, right = _left(cells), _right(cells)
        if len(_texts(cells)) == 1 or (cells[left].endswith((":", "：")) and right == left + 1):
            continue
        later = [each for _, each in sample[i + 1 :] if len(_texts(each)) > 1]
        narrower = 2 * sum(_right(each) > right for each in later) > len(later)
        at_edge = all(cells[left : right + 1]) and all(_left(each) >= left for each in later)
        heading_follows = (
            next_line > line + 1 or not all(following[left:]) or not any(map(is_number, following))
        )
        if not (narrower and at_edge and heading_follows):
            return i
    return 0


def _align_row_names(rows: list[Row]) -> None:
    """R writes no heading over the row names, which leaves its header one cell short."""
    if len(rows) > 1 and all(rows[0][1]):
        width = len(rows[0][1]) + 1
        if all(len(cells) == width and cells[-1] for _, cells in rows[1:]):
            names = [cells[0] for _, cells in rows[1:]]
            if len(set(names)) == len(names):
                rows[0][1].insert(0, "")


def _header_depth(rows: list[list[str]]) -> int:
    """Another row belongs to the header while those above it leave columns undistinguished."""
    depth = 1
    while depth < len(rows) - 1:
        top, row, rest = rows[:depth], rows[depth], rows[depth + 1 :]
        width = max(map(len, rows))
        top = [cells + [""] * (width - len(cells)) for cells in top]
        paths = [
            path
            for i, path in enumerate(zip_longest(*map(carried, top[:-1]), top[-1], fillvalue=""))
            if _left(top[0]) <= i < len(row) and row[i]
        ]
        unclear = len(set(paths)) < len(paths) or not all(path[-1] for path in paths)
        numbers_follow = any(is_number(cell) for cells in rest for cell in cells)
        edge = min(map(_left, rest))
        no_row_label = row[edge] in ("", *top[-1][edge : edge + 1]) if edge < len(row) else False
        if not (unclear and numbers_follow and (no_row_label or not any(map(is_number, row)))):
            break
        depth += 1
    return depth
