"""A column of a sheet, and the levels or numbers that it holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.labels import fold, misspelling, unify
from checker.readers.numerals import is_number, to_number, unit_of

SAMPLE_ROWS = 200
MAX_LEVELS = 5_000  # more are IDs or free text, and are left as typed
NO_LABEL = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "欠測"})
NO_NUMBER = NO_LABEL | set("-–—―−－ー.?") | {"--", "na", "None", "missing", "欠損"}
MISSING_CODES = (-9999, -999, -99, -9, 99, 999, 9999)
Columns = list["Column"]
_IDENTIFIER = re.compile(
    r"(.*[ _]|[^a-z]+)?id|(subj(ect)?|participant|student|person|respondent|patient|animal|row)"
    r"([ ._]?(no\.?|names?))?|name|no\.|#|index|trial|rep(licate)?|timestamp|タイムスタンプ|"
    r".*番号|氏名|名前|(被験者|参加者|回答者|生徒|患者)(no\.?)?|試行|回"
)
_REMARKS = re.compile(r"remarks?|comments?|備考|コメント|(?P<maybe>notes|memo|メモ)")


@dataclass
class Options:
    totals: bool | None
    case: str | None
    decimal: str | None
    missing: str | None
    replace: Mapping[str, Any]

    def __post_init__(self) -> None:
        require_one_of("totals", self.totals, [True, False])
        require_one_of("case", self.case, ["merge", "keep"])
        require_one_of("decimal", self.decimal, [".", ","])
        require_one_of("missing", self.missing, ["drop", "keep"])
        self.replace = {str(old): str(new) for old, new in dict(self.replace).items()}


def require_one_of(name: str, value: object, known: list[Any]) -> None:
    if value is not None and value not in known:
        raise ValueError(tr("{name}= takes one of {known}.", name=name, known=known))


@dataclass(eq=False)
class Column:
    """Row i holds `values[codes[i]]`, so that work on text is done once for each different cell."""

    position: int
    headings: Sequence[str]
    lines: np.ndarray  # the sheet's number for each row
    codes: np.ndarray
    values: np.ndarray  # texts, or numbers where pandas has parsed them in a long file
    options: Options
    is_first: bool = False

    def __post_init__(self) -> None:
        self.name = next(filter(None, reversed(self.headings)), "")
        self.texts = self.values if self.values.dtype == object else self.values[:0]
        self.blank = (self.texts == "" if self.texts.size else np.isnan(self.values))[self.codes]
        first = np.flatnonzero(~self.blank[:50_000])[:SAMPLE_ROWS]
        self.sample = [cell for cell in self.cells(first) if cell not in NO_NUMBER]
        # Mostly numbers is enough, so that a mistyped one is reported and not taken for a label.
        self.is_numeric = 2 * sum(map(is_number, self.sample)) >= len(self.sample) > 0
        found = None if self.is_numeric else _REMARKS.fullmatch(fold(self.name))
        self.holds_remarks = found and not (found["maybe"] and self.repeats and all(self.texts))

    def __len__(self) -> int:
        return len(self.codes)

    def rows(self, kept: np.ndarray) -> "Column":
        codes, used = pd.factorize(self.codes[kept])
        return replace(self, lines=self.lines[kept], codes=codes, values=self.values[used])

    def cells(self, rows: Any = slice(None)) -> list[str]:
        cells = self.values[self.codes[rows]].tolist()
        return [x if isinstance(x, str) else f"{x:.15g}".replace("nan", "") for x in cells]

    def says(self, word: re.Pattern[str]) -> np.ndarray:
        return np.isin(self.codes, [i for i, text in self._words.items() if word.fullmatch(text)])

    @cached_property
    def _words(self) -> dict[int, str]:
        return {i: fold(text) for i, text in enumerate(self.texts) if text[-1:] not in "0123456789"}

    @cached_property
    def sizes(self) -> np.ndarray:
        """How often each different cell comes, blanks aside."""
        codes = self.codes if self.texts.size else pd.factorize(self.values[self.codes])[0]
        return (sizes := np.bincount(codes[~self.blank]))[sizes > 0]

    @property
    def repeats(self) -> bool:
        return self.texts.size > 0 and 2 <= len(self.sizes) <= len(self) / 2

    @property
    def all_differ(self) -> bool:
        return len(self) < 2 * len(self.sizes) and self.sizes.max() == 1

    @cached_property
    def is_identifier(self) -> bool:
        """It names people or numbers the rows: its heading says so, or it counts up."""
        whole = [float(cell) for cell in self.sample if cell.isdecimal()]
        if self.is_numeric and 2 * len(whole) < len(self.sample):
            return False
        least = 12 if whole[:1] > [1] else 3 - (self.name == "No") if self.is_first else 5
        gaps = np.diff(whole) - 1  # a number or two may have dropped out
        counts_up = len(whole) > least and gaps.min() == 0 and gaps.sum() < len(whole) / 4
        numbered = self.is_numeric and (counts_up or (self.is_first and not self.name))
        return numbered or bool(_IDENTIFIER.fullmatch(fold(self.name)))

    @cached_property
    def unmerged(self) -> "Column":
        """With merged cells filled in: blanks follow most labels, and none follows itself."""
        typed = ~self.blank
        most = 2 * (typed[:-1] & ~typed[1:]).sum() > typed.sum() > 1
        if not (typed[0] and most) or (typed[1:] & (self.codes[1:] == self.codes[:-1])).any():
            return self
        return replace(self, codes=self.codes[np.maximum.accumulate(np.arange(len(self)) * typed)])

    @cached_property
    def numbers(self) -> np.ndarray:
        """The cells' values: NaN for a missing one, and infinity for one that is not a number."""
        cells = (text or self.options.replace.get("", "") for text in self.texts)
        found = [np.nan if c in NO_NUMBER else to_number(c, self.options.decimal) for c in cells]
        return np.array(found or self.values, dtype=float)[self.codes]

    @cached_property
    def measurements(self) -> np.ndarray:
        if (bad := np.isinf(self.numbers)).any():
            problem = tr("It is not a number, or its decimal mark differs (see decimal=).")
            raise self.refusal(bad, problem, instead="")
        if (code := np.isin(self.numbers, MISSING_CODES)).any() and self.options.missing != "keep":
            rest = pd.Series(self.numbers[~code])
            code &= abs(self.numbers - rest.mean()) > 6 * rest.std()
            if code.any() and rest.count() > 4:
                problem = tr('It may stand for a missing value. If not, pass missing="keep".')
                raise self.refusal(code, problem, instead="")
        return self.numbers

    def levels(self, *, free_text: bool = False) -> pd.Categorical:
        """The cells as a factor, whose levels are in order of first appearance."""
        codes, used = pd.factorize(self.values[self.codes] if not self.texts.size else self.codes)
        texts = self.texts[used].tolist() if self.texts.size else list(map(str, used.tolist()))
        if free_text or len(texts) > MAX_LEVELS:
            return pd.Categorical.from_codes(codes, texts)
        merged, names = pd.factorize(np.array(unify(texts, self.options.case), dtype=object))
        factor = pd.Categorical.from_codes(merged[codes], names.tolist())
        if self.options.case != "keep" and (slip := misspelling(factor)):
            problem = tr('It may be mistyped. If not, pass case="keep".')
            raise self.refusal(factor == slip[0], problem, instead=slip[1])
        return factor

    def refusal(self, rows: Any, problem: str, instead: str | None = None) -> ValueError:
        """An error that quotes the first of these rows' cells, and gives the ways on."""
        cells, lines = self.cells(rows), self.lines[rows][:10].tolist()
        place, name = f"{letters(self.position)}{lines[0]}", listed([self])
        parts = [tr("Cell {place} holds {cell!r}.", place=place, cell=cells[0]), problem]
        if instead is not None:
            fix = {unit_of(cell) or cell: "" if unit_of(cell) else instead for cell in cells[:5]}
            parts.append(tr("Correct the file, or pass replace={fix}.", fix=fix))
        skip = tr("skip={rows} leaves out the row, skip={name} the column.", rows=lines, name=name)
        return ValueError(" ".join([*parts, skip]).replace("。 ", "。"))


def letters(position: int) -> str:
    """A column as a spreadsheet names it: A, B, ..., AA."""
    return "" if position < 0 else letters(position // 26 - 1) + chr(ord("A") + position % 26)


def listed(columns: Sequence[Column]) -> list[str]:
    return [column.name or letters(column.position) for column in columns[:20]]
