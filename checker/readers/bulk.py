"""The rows under a header, turned into columns: by pandas' parser where the file is long."""

import re
import warnings
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from checker.readers.columns import SAMPLE_ROWS
from checker.readers.numerals import StoredNumber, unit_of
from checker.readers.sheets import Sheet, check_cells

_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff\u2009\u202f"
# Numbers that can be read in one way only: not 007, 1.234 or 1,5.
_WHOLE = re.compile(r"-?(0|[1-9]\d*)", re.ASCII)
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e-?\d+)?|", re.ASCII)
_SURELY_DECIMAL = re.compile(r".*\.(\d\d?|\d{4,})|-?0\.\d+")
_WORD = re.compile(r"(?!true|false|nan|inf)[^\W\d]", re.I)
Coded = tuple[np.ndarray, np.ndarray]  # a column's codes, and its values


def trim(cell: str) -> str:
    return cell if isinstance(cell, StoredNumber) else cell.strip(_PADDING)


def coded_columns(sheet: Sheet, head: list[list[str]], above: int, new: Mapping) -> list[Coded]:
    """`head` has the rows already taken from `sheet`, and `new` is the user's replace=."""
    is_long = sheet.path and len(head) >= SAMPLE_ROWS and not new
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        columns = _parsed(sheet, head, above) if is_long else None
    if not columns:
        every = zip_longest(*head[above:], *sheet.rows, fillvalue="")
        columns = [np.array([_replaced(trim(x), new) for x in cells], object) for cells in every]
    return list(map(_coded, columns))


def _replaced(cell: str, new: Mapping[str, str]) -> str:
    """A whole cell can be replaced, and a unit removed. Blanks are replaced only among numbers."""
    if new and (unit := unit_of(cell)) and new.get(unit) == "":
        return cell.replace(unit, "").strip()
    return cell and new.get(cell, cell)


def _parsed(sheet: Sheet, head: list[list[str]], above: int) -> list[Any] | None:
    """None unless the file goes on as its first rows begin."""
    kinds = dict(enumerate(map(_kind, zip_longest(*head[above:], fillvalue=""))))
    check_cells(sheet.height * len(kinds))
    try:
        frame = pd.read_csv(
            sheet.path,
            encoding=sheet.encoding,
            sep=sheet.delimiter,
            names=list(kinds),
            skiprows=above,
            dtype={i: kind for i, kind in kinds.items() if kind != "int64"},  # int64 takes 1.000
            na_values={i: [""] for i, kind in kinds.items() if kind == "float64"},
            keep_default_na=False,
            skip_blank_lines=False,
        )
    except (ValueError, OverflowError):
        return None
    # pandas lets an open quotation mark swallow lines.
    is_whole = above + len(frame) == sheet.height and frame.dtypes.astype(str).to_dict() == kinds
    return [frame[i].values for i in frame] if is_whole else None


def _kind(cells: Sequence[str]) -> str:
    if len(set(cells)) < SAMPLE_ROWS / 4:
        # From version 3.1, pandas turns a category such as 007 or TRUE into 7 or True.
        return "category" if any(map(_WORD.match, cells)) else "object"
    if all(map(_WHOLE.fullmatch, cells)):
        return "int64"
    plain = all(map(_DECIMAL.fullmatch, cells)) and any(map(_SURELY_DECIMAL.fullmatch, cells))
    return "float64" if plain else "object"


def _coded(cells: Any) -> Coded:
    if cells.dtype.kind != "O":
        return np.arange(len(cells)), cells
    is_coded = isinstance(cells, pd.Categorical)
    codes, texts = (cells.codes, cells.categories) if is_coded else pd.factorize(cells)
    if [text.strip(_PADDING) for text in texts] == list(texts):
        return codes, np.asarray(texts, dtype=object)
    merged, texts = pd.factorize(np.array(list(map(trim, texts)), dtype=object))
    return merged[codes], texts
