"""Tools for drawing a sample again until it makes a fair assignment.

No decision may be a close call, and no two quantities that could be confused may have nearly the
same value. A rule should use formulas with wide margins and never posterior draws, so that it
decides alike on every machine.

Any change here changes the data of students who have already started.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from checker.datasets.students import (
    MAX_TRIES,
    student_measurements,
    student_stream,
)
from checker.i18n import tr
from checker.models import CellSummary, Table, cell_summary

GUESSES = (0, 0.5, 1)


def clear_cut_experiment(
    student_id: object,
    sizes: Table,
    y: str,
    means: np.ndarray,
    sd: float,
    accept: Callable[[CellSummary], bool],
) -> tuple[pd.DataFrame, CellSummary]:
    """Rows whose cell means lie within 0.3 SD of `means`, and their summary.

    The errors are drawn once and only the means again, which is much quicker than new rows.
    """
    rows = student_measurements(
        student_id,
        0 * sizes,
        sd,
        sizes,
        y=y,
        purpose=f"{y} errors",
        accept=lambda errors: 0.88 < errors[y].std() / sd < 1.12,
    )
    errors = cell_summary(rows, y, *sizes.variables)
    stream = student_stream(student_id, f"{y} means")
    for _ in range(MAX_TRIES):
        jitter = stream.uniform(-0.3 * sd, 0.3 * sd, sizes.shape)
        shifts = (means + jitter - errors.mean.values).round(2)
        cells = replace(errors, mean=sizes.like(errors.mean.values + shifts))
        if accept(cells):
            rows[y] = (rows[y].to_numpy() + shifts.repeat(sizes.ravel())).round(2)
            return rows, cells
    raise ValueError(
        tr("accept= refused all {tries} draws. Loosen it, or change the design.", tries=MAX_TRIES)
    )


def split_by_odds(groups: np.ndarray, odds: np.ndarray, axis: int) -> np.ndarray:
    """Each group divided between two outcomes, which lie along a new axis."""
    return np.stack([groups * odds / (1 + odds), groups / (1 + odds)], axis)


def cross_ratio(cells: Table | np.ndarray) -> Any:
    return cells[0, 0] * cells[1, 1] / (cells[0, 1] * cells[1, 0])


def apart(values: Iterable[float], gap: float) -> bool:
    return all(high - low > gap for low, high in pairwise(sorted(values)))
