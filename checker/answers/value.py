"""What a student handed in, reduced to plain data.

Every kind of answer is read from this form, and it survives JSON unchanged. So a value judged in
a notebook and the same value sent out of a confined process get the same verdict.
"""

import math
from collections.abc import Iterator, Sequence, Set, ValuesView
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from checker.models import LogLinearFit, Model, Table

MAX_VALUES = 2_000
MAX_TEXT = 1_000
MAX_DEPTH = 8


class _NotPlain(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    value: Any = None  # None for a blank, else a bool, a float, text, or nested lists of those
    variables: list[str] | None = None
    levels: list[list[str]] | None = None
    foreign: str | None = None  # the type of something that is not plain data

    @classmethod
    def of(cls, handed_in: Any) -> "Answer":
        if isinstance(handed_in, Answer):
            return handed_in
        try:
            return cls._reduced(handed_in)
        except (_NotPlain, TypeError, ValueError, OverflowError):
            return cls(foreign=_type_name(handed_in))

    @classmethod
    def _reduced(cls, handed_in: Any) -> "Answer":
        if hasattr(type(handed_in), "as_answer"):  # a function with its cases
            handed_in = handed_in.as_answer()
        if isinstance(handed_in, dict):
            handed_in = pd.Series(handed_in)
        if not isinstance(handed_in, Table | pd.Series | pd.DataFrame):
            return cls(_plain(handed_in, iter(range(2 * MAX_VALUES))))
        if handed_in.size > MAX_VALUES:
            raise _NotPlain
        try:
            table = Table.of(handed_in)
        except ValueError:  # Labels that repeat or leave gaps say nothing about position.
            return cls._reduced(np.asarray(handed_in))
        return cls(
            cls._reduced(table.values).value,
            [str(name)[:MAX_TEXT] for name in table.variables],
            [[str(level)[:MAX_TEXT] for level in levels] for levels in table.levels],
        )

    @classmethod
    def from_json(cls, fields: Any) -> "Answer":
        """The inverse of `dataclasses.asdict`, for data from a process that is not trusted."""
        try:
            if fields["foreign"] is not None:
                return cls(foreign=str(fields["foreign"])[:100])
            if fields["levels"] is None:
                return cls.of(fields["value"])
            cells = np.array(cls.of(fields["value"]).value, dtype=object)
            return cls.of(Table(cells, fields["variables"], fields["levels"]))
        except (KeyError, TypeError, ValueError):
            return cls(foreign="object")

    @property
    def is_blank(self) -> bool:
        return self.foreign is None and _all_blank(self.value)

    @property
    def single(self) -> Any:
        """The value itself, out of any one-element list, array or Series."""
        value = self.value
        while isinstance(value, list) and len(value) == 1:
            value = value[0]
        return value


def _all_blank(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_all_blank, value))
    return value is None or (isinstance(value, str) and value.strip() in ("", "...", "…"))


def _plain(value: Any, budget: Iterator[int], depth: int = 0) -> Any:
    if depth > MAX_DEPTH or next(budget, None) is None:
        raise _NotPlain
    if isinstance(value, Table | pd.Series | pd.DataFrame | np.ndarray | np.generic):
        if value.size > MAX_VALUES:
            raise _NotPlain
        value = np.asarray(value).tolist()
    if value is None or value is ...:
        return None
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        # A lone surrogate could not be written to a feedback page.
        return value[:MAX_TEXT].encode(errors="replace").decode()
    if isinstance(value, Model | LogLinearFit):
        return str(value if isinstance(value, Model) else value.model)
    if value is pd.NA:
        return math.nan
    if hasattr(type(value), "__float__"):
        return float(value)
    # An odds ratio stands for its estimate, and a graph for its edges.
    for part in ("estimate", "edges"):
        if hasattr(value, part):
            inner = getattr(value, part)
            return _plain(list(inner) if part == "edges" else inner, budget, depth + 1)
    if isinstance(value, Set | Sequence | pd.Index | ValuesView) and not isinstance(value, bytes):
        items = [_plain(item, budget, depth + 1) for item in islice(value, 2 * MAX_VALUES)]
        return sorted(items, key=str) if isinstance(value, Set) else items
    raise _NotPlain


def _type_name(value: Any) -> str:
    name = type(value).__name__[:50]
    if isinstance(value, Table | pd.Series | pd.DataFrame | np.ndarray):
        return f"{name} {value.shape}"
    return name
