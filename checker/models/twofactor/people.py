"""People who were measured more than once: noticing them, and laying out their cell means."""

import re
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models.table import Table
from checker.models.twofactor.cells import (
    codes,
    columns,
    first_few,
    name_cells,
    numbers,
)

PERSON = re.compile(
    r"(^|[^a-z])([psu]?id|subj(ect)?|sub|participant|person|patient|student|child|respondent"
    r"|volunteer|user|name|animal|rat|mouse)(s|id|no)?($|[^a-z])"
    r"|被験者|被検者|参加者|協力者|対象者|回答者|患者|個体|氏名|名前|学籍|学生|番号|^no\.?$"
)
OCCASION = re.compile(
    r"(^|[^a-z])(trial|rep(eat|etition|licat(e|ion))?|order|block|session|run|day|item|stim(ulus)?)"
    r"(s|id|no)?($|[^a-z])|試行|反復|回目|順|刺激"
)


def refuse_repeated_people(data: Any, y: Hashable, a: Hashable, b: Hashable) -> None:
    """Stop if a column or the index plainly names several people who have several rows each."""
    frame = _with_index(data).reset_index(drop=True)
    cell = frame.groupby([a, b], observed=True, sort=False).ngroup().to_numpy()
    for name, column in frame.items():
        marked = name == frame.attrs.get("subject")
        if name not in (y, a, b) and (people := _people_in(column, cell, marked)):
            raise ValueError(
                tr(
                    "The column {name!r} seems to name {people} people, who share {rows} rows. One "
                    "person's measurements are not independent, and treating them so gives wrong "
                    "intervals. Add subject={name!r}. If every row does come from a different "
                    "person, or all from one person, add independent=True.",
                    name=name,
                    people=people,
                    rows=len(frame),
                )
            )


def _with_index(data: Any) -> pd.DataFrame:
    frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return frame.reset_index(named) if named else frame


def _people_in(column: pd.Series, cell: np.ndarray, marked: bool) -> int:
    """How many people the column names, or 0 if it does not plainly repeat any."""
    if column.dtype == object:
        column = column.dropna().astype(str).reindex(column.index)  # lists cannot be counted
    who, labels = column.factorize()
    rows = np.bincount(who[who >= 0])
    if len(labels) < 2 or rows.max() < 2:
        return 0
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", str(column.name)))
    if marked:
        return len(labels)
    # A column that only restates the factors, such as "group_id", names nobody.
    if (pd.Series(who).groupby(cell).nunique() == 1).all() or OCCASION.search(words.lower()):
        return 0
    if PERSON.search(words.lower()):
        return len(labels) if (rows > 1).mean() >= 0.2 else 0
    # Under any other heading: labels such as P01, or five or more with equally many rows.
    numbered = all(re.fullmatch(r"[^\W\d]+[-_ ]?\d+", str(label)) for label in labels)
    alike = np.bincount(rows)[2:].max() >= 0.7 * len(rows)
    return len(labels) if len(labels) >= 5 and (alike or (numbered and rows.mean() > 1.5)) else 0


@dataclass(frozen=True, eq=False)
class People:
    """Each person's `trials` and `means` in the cells that vary within people: (people, cells).

    `group` numbers each person's levels of the factors between people. `within` says which factors
    vary within people. `sse` is the sum of squares among one person's trials in one cell.
    """

    within: tuple[bool, ...]
    shape: tuple[int, ...]
    group: np.ndarray
    trials: np.ndarray
    means: np.ndarray
    sse: float

    @property
    def inner(self) -> tuple[int, ...]:
        """The shape of one person's table: a factor between people has length 1."""
        return tuple(n if own else 1 for n, own in zip(self.shape, self.within, strict=True))

    @property
    def outer(self) -> tuple[int, ...]:
        return tuple(n // own for n, own in zip(self.shape, self.inner, strict=True))

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell (J, K), its group and its place among one person's cells."""
        outer, inner = (np.arange(np.prod(s)).reshape(s) for s in (self.outer, self.inner))
        return np.broadcast_to(outer, self.shape), np.broadcast_to(inner, self.shape)


def people_of(
    data: Any, y: Hashable, a: Hashable, b: Hashable, subject: Hashable, cells: Table
) -> People:
    """The people named in column `subject`. `cells` has the labels of the experiment's cells."""
    values, names, *factors = columns(_with_index(data), y, subject, a, b)
    x, (who, labels) = numbers(values), codes(names)
    (j, _), (k, _) = map(codes, factors)
    within = tuple(_varies(who, labels, level, name) for level, name in ((j, a), (k, b)))
    layout = People(within, cells.shape, who, x, x, 0)
    group_of, place_of = (each[j, k] for each in layout.places())
    width = int(np.prod(layout.inner))
    own_cell, size = who * width + place_of, len(labels) * width
    trials = np.bincount(own_cell, minlength=size)
    means = np.bincount(own_cell, x, size) / trials.clip(1)
    group = np.empty(len(labels), int)
    group[who] = group_of

    first = np.unique(own_cell, return_index=True)[1]
    heads = np.bincount((j * cells.shape[1] + k)[first], minlength=cells.size).reshape(cells.shape)
    if heads.min() < 2 or len(labels) < np.prod(layout.outer) + 2:
        raise ValueError(
            tr(
                "{subject} names too few people to tell how people differ. It takes 3 in all and 2 "
                "in every cell, and these cells have only {least}: {cells}. For a conclusion about "
                "one person, fit that person's rows alone.",
                subject=subject,
                least=heads.min(),
                cells=name_cells(cells, heads == heads.min()),
            )
        )
    sse = float(((x - means[own_cell]) ** 2).sum())
    return People(
        within, cells.shape, group, trials.reshape(-1, width), means.reshape(-1, width), sse
    )


def _varies(who: np.ndarray, labels: list[Any], level: np.ndarray, factor: Hashable) -> bool:
    """Whether a factor varies within people. If it does in only a few, a label is mistyped."""
    by_person = pd.Series(level).groupby(who)
    several = by_person.nunique().to_numpy() > 1
    if 0 < several.sum() < 0.25 * (by_person.size() > 1).sum():
        raise ValueError(
            tr(
                "Most people have one level of {factor}, but these have more: {people}. Correct "
                "their rows, or give different people different names.",
                factor=factor,
                people=first_few([labels[i] for i in np.flatnonzero(several)]),
            )
        )
    return bool(several.any())
