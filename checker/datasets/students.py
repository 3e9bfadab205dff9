"""Made-up data of each student's own, fixed by their ID."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from checker.datasets.bundled import titles
from checker.datasets.stream import Stream
from checker.i18n import tr
from checker.models.table import Table

Data = TypeVar("Data")
MAX_TRIES = 10_000


def canonical_id(student_id: object) -> str:
    """The ID in lower case, at normal width, without surrounding spaces; "" for a placeholder.

    Leading zeros count: "007" and "7" are different students.
    """
    if student_id is None or student_id is Ellipsis:
        return ""
    if isinstance(student_id, bool) or not isinstance(student_id, str | int | np.integer):
        raise ValueError(
            tr('Write the student ID in quotation marks, such as student_id = "A0123".')
        )
    text = unicodedata.normalize("NFKC", str(student_id))
    # Text pasted from a web page can carry invisible marks, such as a zero-width space.
    text = "".join(each for each in text if unicodedata.category(each) != "Cf").strip().casefold()
    return text if text.strip(".") else ""


def has_id(student_id: object) -> bool:
    """False for a placeholder such as "", "..." or None."""
    return bool(canonical_id(student_id))


def student_stream(student_id: object, purpose: str = "") -> Stream:
    """This student's random source. Each `purpose` gives an unrelated one."""
    return Stream("student", canonical_id(student_id), purpose)


def student_table(
    student_id: object,
    probabilities: Table | ArrayLike,
    n: int,
    *,
    purpose: str = "table",
    accept: Callable[[Table], object] | None = None,
) -> Table:
    """This student's table of `n` people, drawn from cell probabilities or expected counts.

    It is drawn again until `accept(table)` is true, if that is given.
    """
    shares = Table.of(probabilities)
    stream = student_stream(student_id, purpose)
    return _first_accepted(lambda: shares.like(stream.multinomial(n, shares.values)), accept)


def student_measurements(
    student_id: object,
    cell_means: Table | ArrayLike,
    sd: ArrayLike,
    n: ArrayLike,
    *,
    y: str = "y",
    decimals: int = 2,
    purpose: str = "measurements",
    accept: Callable[[pd.DataFrame], object] | None = None,
) -> pd.DataFrame:
    """This student's experiment: a column for each factor, and normal measurements in `y`.

    `sd` and `n` are one number, or one for each cell. The rows are drawn again until
    `accept(rows)` is true, if that is given.
    """
    means = Table.of(cell_means)
    centres, spreads, sizes = (_per_cell(each, means.shape) for each in (means, sd, n))
    if (sizes < 1).any() or (sizes % 1).any():
        raise ValueError(tr("n must be a whole number, {least} or more.", least=1))
    if (spreads < 0).any():
        raise ValueError(tr("sd cannot be negative."))
    if y in means.variables:
        raise ValueError(tr("{y!r} is the name of a factor. Choose another with y=.", y=y))
    cell = np.repeat(np.arange(means.size), sizes.astype(int))
    codes = np.unravel_index(cell, means.shape)
    factors = {
        name: pd.Categorical.from_codes(code, list(levels))
        for name, levels, code in zip(means.variables, means.levels, codes, strict=True)
    }
    stream = student_stream(student_id, purpose)

    def draw() -> pd.DataFrame:
        values = stream.normal(centres[cell], spreads[cell]).tolist()
        columns = {**factors, y: [round(value, decimals) for value in values]}
        return pd.DataFrame(columns, columns=titles(columns))

    return _first_accepted(draw, accept)


def student_rows(
    student_id: object,
    frame: pd.DataFrame,
    n: int,
    *,
    by: str | Sequence[str] | None = None,
    purpose: str = "rows",
    accept: Callable[[pd.DataFrame], object] | None = None,
) -> pd.DataFrame:
    """This student's `n` rows of `frame`, without repeats, in their order and numbered from 0.

    With `by`, one column or several, it is `n` rows of each group. They are drawn again until
    `accept(rows)` is true, if that is given.
    """
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(tr("The rows must be a DataFrame, such as pd.read_csv gives."))
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(tr("n must be a whole number, {least} or more.", least=1))
    groups = [np.arange(len(frame))]
    if by is not None:
        labels = frame.groupby(by, observed=True, dropna=False, sort=False).ngroup().to_numpy()
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)] or groups
    if n > (fewest := min(map(len, groups))):
        raise ValueError(tr("{n} rows cannot be drawn from {count}.", n=n, count=fewest))
    stream = student_stream(student_id, purpose)

    def draw() -> pd.DataFrame:
        lots = stream.uniform(size=len(frame))
        chosen = [rows[lots[rows].argsort(kind="stable")[:n]] for rows in groups]
        return frame.take(np.sort(np.concatenate(chosen))).reset_index(drop=True)

    return _first_accepted(draw, accept)


def _per_cell(values: Any, shape: tuple[int, ...]) -> np.ndarray:
    array = np.asarray(values, dtype=float)
    if array.shape not in ((), shape) or not np.isfinite(array).all():
        raise ValueError(
            tr("The means, sd and n must each be one finite number, or one for each cell.")
        )
    return np.resize(array, math.prod(shape))


def _first_accepted(draw: Callable[[], Data], accept: Callable[[Data], object] | None) -> Data:
    for _ in range(MAX_TRIES):
        data = draw()
        if accept is None or accept(data):
            return data
    raise ValueError(
        tr("accept= refused all {tries} draws. Loosen it, or change the design.", tries=MAX_TRIES)
    )
