"""The levels that a column or a header row names."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from checker.i18n import tr
from checker.readers.grid import NO_LABEL, Column, carried, fold, same_width

TOTAL = re.compile(
    r"((grand|row|column|sub)[ -]?)?(totals?|sum)( ?\(.*\))?:?|all|overall|σ|"
    r"[行列]?[合総小集]? ?計( ?\(.*\))?|全体|総数"
)


def require_option(name: str, value: object, *allowed: object) -> None:
    if value is not None and value not in allowed:
        raise ValueError(
            tr(
                "{name}= takes {allowed}, not {value!r}.",
                name=name,
                allowed=" / ".join(map(repr, allowed)),
                value=value,
            )
        )


def unify(labels: Sequence[str], case: str | None) -> list[str]:
    """The labels, each level spelled as it first appears. Width and spacing never matter."""
    first: dict[str, str] = {}
    spelling = {}
    for label in dict.fromkeys(labels):
        level = first.setdefault(same_width(label) if case == "keep" else fold(label), label)
        if case is None and same_width(level) != same_width(label):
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


def unmerged(column: Column) -> list[str]:
    """The cells, with merged ones filled in: there, a label is never typed twice running."""
    merged = len(column.distinct) > 1 and column.cells[0] and column.cells[-1] == ""
    if merged and not any(a and b for a, b in pairwise(column.cells)):
        return carried(column.cells)
    return column.cells


def is_filled(column: Column) -> bool:
    """A factor has a label in most rows, where a column of remarks does not."""
    return not column.holds_remarks and 2 * unmerged(column).count("") < len(column.cells)


def as_factor(labels: Sequence[str], case: str | None) -> pd.Categorical:
    levels = unify(["" if label in NO_LABEL else label for label in labels], case)
    order = [level for level in dict.fromkeys(levels) if level]
    return pd.Categorical([level or None for level in levels], order)


def nested(layers: Sequence[Sequence[str]]) -> list[list[str]]:
    """Outer labels carried over their blanks, until a label further out changes."""
    filled = [list(layer) for layer in layers]
    for i in range(1, len(filled[0])):
        for layer in filled[:-1]:
            layer[i] = layer[i] or layer[i - 1]
            if layer[i] != layer[i - 1]:
                break
    return filled


def heading_layers(columns: Sequence[Column]) -> list[list[str]]:
    """The label of each column in each header row."""
    return nested(list(zip(*(column.headings for column in columns), strict=True)))


def require_headings(columns: Sequence[Column], layers: Sequence[Sequence[str]]) -> None:
    seen = set()
    for column, path in zip(columns, zip(*layers, strict=True), strict=True):
        if not all(path) or path in seen:
            raise ValueError(
                tr(
                    "The column above {place} needs a heading of its own. If the header has "
                    "several rows, give their numbers, such as header=[1, 2].",
                    place=column.place(0),
                )
            )
        seen.add(path)


def named_layers(layers: Sequence[Sequence[str]], caption: str) -> dict[int, str]:
    """The header rows that hold levels, each with its variable's name or "".

    One label over all the columns is no level: it names the variable in the row below.
    """
    names = {}
    for i, layer in enumerate(layers):
        if len(set(layer)) == 1 and i < len(layers) - 1:
            caption = layer[0]
        else:
            names[i], caption = caption, ""
    return names


def row_list(lines: Sequence[int]) -> str:
    return ", ".join(map(str, lines[:10])) + ", …" * (len(lines) > 10)
