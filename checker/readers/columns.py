"""A column of a sheet, and the levels or numbers that it holds."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.numerals import is_number, to_number
from checker.readers.sheets import StoredNumber

SAMPLE_ROWS = 200
NO_LABEL = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "欠測"})
NO_NUMBER = NO_LABEL | set("-–—―−－ー.?") | {"--", "na", "None", "missing", "欠損"}
PERSON = re.compile(
    r"(.*[ _])?id|name|subj(ect)?|participant|student|person|respondent|"
    r".+番号|[^a-z]+id|氏名|名前|被験者|参加者|回答者"
)
_SERIAL = re.compile(
    r"no\.|#|index|row([ ._]?names?)?|unnamed: 0|trial|rep(licate)?|timestamp|"
    r"番号|試行|回|タイムスタンプ"
)
_REMARKS = re.compile(r"remarks?|notes|comments?|memo|備考|メモ|コメント")
_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff\u2009\u202f"


def trim(cell: str) -> str:
    return cell if isinstance(cell, StoredNumber) else cell.strip(_PADDING)


def fold(text: str) -> str:
    """Text without its differences of width, spacing and case."""
    return _same_width(text).casefold()


def _same_width(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


class Column:
    """Row i holds `values[codes[i]]`, so that work on text is done once for each different cell.

    `values` are texts, or numbers where pandas has parsed them in a long file.
    """

    def __init__(
        self, position: int, codes: np.ndarray, values: np.ndarray, lines: np.ndarray
    ) -> None:
        self.position, self.codes, self.values = position, codes, values
        self.lines = lines  # the sheet's number for each row
        self.parsed = values.dtype != object
        self.headings: list[str] = []

    def rows(self, kept: np.ndarray) -> "Column":
        codes, used = pd.factorize(self.codes[kept])
        column = Column(self.position, codes, self.values[used], self.lines[kept])
        column.headings = self.headings
        return column

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def name(self) -> str:
        return next(filter(None, reversed(self.headings)), "")

    def cells(self, rows: Any = slice(None)) -> list[str]:
        found = self.values[self.codes[rows]].tolist()
        return [StoredNumber(x) if x == x else "" for x in found] if self.parsed else found

    @cached_property
    def sample(self) -> list[str]:
        """The first cells, without those that mark a missing value."""
        return [cell for cell in self.cells(slice(SAMPLE_ROWS)) if cell not in NO_NUMBER]

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """The rows whose text passes a test. Parsed numbers have no text."""
        if self.parsed:
            return np.isnan(self.values)[self.codes] & bool(test(""))
        return np.array([bool(test(cell)) for cell in self.values], dtype=bool)[self.codes]

    @cached_property
    def _words(self) -> dict[int, str]:
        texts = [] if self.parsed else self.values.tolist()
        return {i: fold(cell) for i, cell in enumerate(texts) if cell[-1:] not in "0123456789"}

    def says(self, pattern: re.Pattern[str]) -> np.ndarray:
        """The rows that hold one of these words."""
        return np.isin(self.codes, [i for i, w in self._words.items() if pattern.fullmatch(w)])

    @cached_property
    def blank(self) -> np.ndarray:
        return (np.isnan(self.values) if self.parsed else self.values == "")[self.codes]

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers, so that a mistyped one is reported and not taken for a label."""
        return 2 * sum(map(is_number, self.sample)) >= len(self.sample) > 0

    @cached_property
    def _different(self) -> int:
        codes = self.codes[~self.blank]
        return len(
            pd.unique(self.values[codes]) if self.parsed else np.bincount(codes).nonzero()[0]
        )

    @property
    def repeats(self) -> bool:
        """Few different values, as in a factor."""
        return not self.parsed and 2 <= self._different <= len(self) / 2

    @property
    def all_differ(self) -> bool:
        return len(self) < 2 * self._different and self._different == (~self.blank).sum()

    @property
    def counts_up(self) -> bool:
        if not self.sample or not all(map(str.isdecimal, self.sample)):
            return False
        return bool((np.diff([int(cell) for cell in self.sample]) == 1).all())

    @property
    def is_identifier(self) -> bool:
        """By its heading, it names people or numbers the rows."""
        name = fold(self.name)
        if name == "no":
            return self.position == 0 and self.counts_up
        return bool(PERSON.fullmatch(name) or _SERIAL.fullmatch(name))

    @property
    def holds_remarks(self) -> bool:
        return any(_REMARKS.fullmatch(fold(heading)) for heading in self.headings)

    @cached_property
    def unmerged(self) -> "Column":
        """With the blanks of merged cells filled in: there, no label is typed twice running."""
        typed = ~self.blank
        if typed[-1] or not typed[0] or typed.sum() < 2 or (typed[1:] & typed[:-1]).any():
            return self
        above = np.maximum.accumulate(np.arange(len(self)) * typed)
        return self.rows(above)

    def place(self, row: int) -> str:
        """Where a cell is, as a spreadsheet names it: C7."""
        letters, number = "", self.position + 1
        while number:
            number, digit = divmod(number - 1, 26)
            letters = chr(ord("A") + digit) + letters
        return f"{letters}{self.lines[row]}"

    def numbers(self, decimal: str) -> np.ndarray:
        """The cells' values, with NaN for a missing one."""
        if self.parsed:
            return self.values[self.codes].astype(float)
        found = [np.nan if cell in NO_NUMBER else to_number(cell, decimal) for cell in self.values]
        if None in found:
            row = int(np.array([each is None for each in found])[self.codes].argmax())
            raise ValueError(
                tr(
                    "Cell {place} holds {cell!r}, which is not a number with the decimal mark "
                    "{decimal!r}. Correct it, give the mark with decimal=, or leave the row out "
                    "with skip=[{row}].",
                    place=self.place(row),
                    cell=self.cells([row])[0],
                    decimal=decimal,
                    row=self.lines[row],
                )
            )
        return np.array(found, dtype=float)[self.codes]

    def levels(self, case: str | None, absent: Iterable[str] = ()) -> pd.Categorical:
        """The cells as a factor, whose levels are in order of first appearance."""
        if self.parsed:
            codes, found = pd.factorize(self.values[self.codes])
            return pd.Categorical.from_codes(codes, list(map(str, found.tolist())))
        codes, used = pd.factorize(self.codes)
        texts = self.values[used]
        # IDs are many, and plain ones have one spelling.
        plain_ids = self.is_identifier and "".join(texts).isascii()
        labels = pd.Series(texts if plain_ids else unify(texts.tolist(), case), dtype=object)
        merged, names = labels.mask(labels.isin(absent)).factorize()
        return pd.Categorical.from_codes(merged[codes], names.tolist())


def unify(labels: Sequence[str], case: str | None) -> list[str]:
    """The labels, each level spelled as it first appears. Width and spacing never matter."""
    first: dict[str, str] = {}
    spelling = {}
    for label in dict.fromkeys(labels):
        level = first.setdefault(_same_width(label) if case == "keep" else fold(label), label)
        if case is None and _same_width(level) != _same_width(label):
            raise ValueError(
                tr(
                    "The labels {first!r} and {second!r} differ only in letter case. Pass "
                    'case="merge" if they are one level, or case="keep" if they are two.',
                    first=level,
                    second=label,
                )
            )
        spelling[label] = " ".join(unicodedata.normalize("NFC", level).split())
    return [spelling[label] for label in labels]


def nested(layers: Iterable[Sequence[str]]) -> list[list[str]]:
    """Outer labels carried over their blanks, until a label further out changes."""
    filled = [list(layer) for layer in layers]
    for i in range(1, len(filled[0])):
        for layer in filled[:-1]:
            layer[i] = layer[i] or layer[i - 1]
            if layer[i] != layer[i - 1]:
                break
    return filled


def named_layers(layers: Sequence[Sequence[str]], names: Sequence[str]) -> dict[int, str]:
    """The layers of labels that hold levels, each with its variable's name or "".

    A lone label with no name of its own, outside the others, is no level: it names the next layer.
    """
    found, caption = {}, ""
    for i, (layer, name) in enumerate(zip(layers, names, strict=True)):
        if len(set(layer)) == 1 and i < len(layers) - 1 and not name:
            caption = next(iter(layer))
        else:
            found[i], caption = name or caption, ""
    return found


def listed(columns: Sequence[Column]) -> str:
    return ", ".join(repr(column.name) for column in columns[:20])


def row_list(lines: Any) -> str:
    return ", ".join(map(str, lines[:10])) + ", …" * (len(lines) > 10)
