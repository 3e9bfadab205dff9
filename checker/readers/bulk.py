"""The rows under a header, turned into columns: by pandas' parser where the file is long."""

import io
import re
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd

from checker.readers.columns import SAMPLE_ROWS, Column, trim
from checker.readers.sheets import TextFile, check_cells

# Numbers that can be read in one way only: not 007, 1.234 or 1,5.
_WHOLE = re.compile(r"-?(0|[1-9]\d*)", re.ASCII)
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e-?\d+)?|", re.ASCII)
_SURELY_DECIMAL = re.compile(r".*\.(\d\d?|\d{4,})|-?0\.\d+")


def columns_of(rows: Sequence[Sequence[str]], skipped: int) -> list[Column]:
    lines = np.arange(skipped, len(rows)) + 1
    every = zip_longest(*rows[skipped:], fillvalue="")
    return [
        _column(i, pd.factorize(np.array(cells, dtype=object)), lines)
        for i, cells in enumerate(every)
    ]


def long_file_columns(file: TextFile, head: list[list[str]], skipped: int) -> list[Column] | None:
    """As `columns_of`, or None unless the file goes on as its first rows, `head`, begin."""
    kinds = dict(enumerate(map(_kind, zip_longest(*head[skipped:], fillvalue=""))))
    size = file.text.count("\n") + (not file.text.endswith("\n"))
    check_cells(size * len(kinds))
    try:
        frame = pd.read_csv(
            io.BytesIO(file.text.encode()),
            sep=file.delimiter,
            names=list(kinds),
            skiprows=skipped,
            dtype=kinds,
            na_values={i: [""] for i, kind in kinds.items() if kind == "float64"},
            keep_default_na=False,
            skip_blank_lines=False,
        )
    except (ValueError, OverflowError):
        return None
    # pandas lets an open quotation mark swallow lines, and reads "inf" as a number.
    if skipped + len(frame) != size or np.isinf(frame.select_dtypes(float)).any(axis=None):
        return None
    lines, columns = np.arange(skipped, size) + 1, []
    for i, cells in frame.items():
        if kinds[i] == "category":
            codes, texts = cells.cat.codes.to_numpy(), cells.cat.categories.to_numpy(object)
            columns.append(_column(i, (codes, texts), lines))
        elif kinds[i] == "object":
            columns.append(_column(i, pd.factorize(cells.to_numpy()), lines))
        else:
            columns.append(Column(i, np.arange(len(cells)), cells.to_numpy(), lines))
    return columns


def _kind(cells: Sequence[str]) -> str:
    if len(set(cells)) < SAMPLE_ROWS / 4:
        return "category"
    if all(map(_WHOLE.fullmatch, cells)):
        return "int64"
    plain = all(map(_DECIMAL.fullmatch, cells)) and any(map(_SURELY_DECIMAL.fullmatch, cells))
    return "float64" if plain else "object"


def _column(position: int, coded: tuple[np.ndarray, np.ndarray], lines: np.ndarray) -> Column:
    codes, texts = coded
    trimmed = np.array(list(map(trim, texts)), dtype=object)
    if (trimmed != texts).any():
        merged, texts = pd.factorize(trimmed)
        codes = merged[codes]
    return Column(position, codes, texts, lines)
