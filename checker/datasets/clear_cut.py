"""Tools for drawing a sample again until it makes a fair assignment.

No decision may be a close call, and no two quantities that could be confused may have nearly the
same value. A rule should use formulas with wide margins and never posterior draws, so that it
decides alike on every machine.

Any change here changes the data of students who have already started.
"""

import math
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
from checker.models import CellSummary, Table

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
        accept=lambda errors: 0.88 < errors[y].to_numpy().std(ddof=1) / sd < 1.12,
    )
    noise, counts = rows[y].to_numpy(), sizes.ravel()
    cell = np.arange(counts.size).repeat(counts)
    centres = np.bincount(cell, noise) / counts
    spreads = np.sqrt(np.bincount(cell, (noise - centres[cell]) ** 2) / counts)
    mean, spread = (sizes.like(each.reshape(sizes.shape)) for each in (centres, spreads))
    errors = CellSummary(sizes, mean, spread, y)
    stream = student_stream(student_id, f"{y} means")
    for _ in range(MAX_TRIES):
        jitter = stream.uniform(-0.3 * sd, 0.3 * sd, sizes.shape)
        shifts = (means + jitter - errors.mean.values).round(2)
        cells = replace(errors, mean=sizes.like(errors.mean.values + shifts))
        if accept(cells):
            rows[y] = (noise + shifts.ravel()[cell]).round(2)
            return rows, cells
    raise ValueError(
        tr("accept= refused all {tries} draws. Loosen it, or change the design.", tries=MAX_TRIES)
    )


def split_by_odds(groups: np.ndarray, odds: np.ndarray, axis: int) -> np.ndarray:
    """Each group divided between two outcomes, which lie along a new axis."""
    return np.stack([groups * odds / (1 + odds), groups / (1 + odds)], axis)


def normal_below(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


def aic_gains(n: np.ndarray, homogeneous_g2: float) -> dict[str, float]:
    """How far each model of a three-way table of positive counts is below the saturated one in AIC.

    Only `[AB][AC][BC]` has to be fitted. For the others G² is a sum of n log n over margins.
    """
    margins = {
        name: n.sum(axis=tuple(i for i, letter in enumerate("ABC") if letter not in name))
        for name in ("", "A", "B", "C", "AB", "AC", "BC", "ABC")
    }
    # A margin lowers G² by 2 Σ n log n, and costs 2 for each of its cells.
    worth = {name: 2 * (x * np.log(x) - 1).sum() for name, x in margins.items()}
    pairs = ("AB", "AC", "BC")
    found = {"[A][B][C]": worth["A"] + worth["B"] + worth["C"] - 2 * worth[""]}
    for pair, alone in zip(pairs, "CBA", strict=True):
        found[f"[{pair}][{alone}]"] = worth[pair] + worth[alone] - worth[""]
        first, second = (each for each in pairs if each != pair)
        found[f"[{first}][{second}]"] = worth[first] + worth[second] - worth[alone]
    gains = {model: float(each - worth["ABC"]) for model, each in found.items()}
    df = math.prod(size - 1 for size in n.shape)
    return gains | {"[AB][AC][BC]": 2 * df - homogeneous_g2, "[ABC]": 0.0}


def cross_ratio(cells: Table | np.ndarray) -> Any:
    return cells[0, 0] * cells[1, 1] / (cells[0, 1] * cells[1, 0])


def apart(values: Iterable[float], gap: float) -> bool:
    return all(high - low > gap for low, high in pairwise(sorted(values)))
