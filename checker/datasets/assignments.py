"""The made-up data of the graded assignments. A notebook and its key call the same function.

A student's ID first picks one of several true states of the world, so that neighbours reach
different conclusions. The sample is then drawn again until it is clear-cut: no decision is a close
call, and no two quantities that could be confused have nearly the same value.

Any change here changes the data of students who have already started.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from checker import models
from checker.datasets.students import student_stream, student_table
from checker.i18n import tr, translatable
from checker.models import Table
from checker.models.hierarchy import hierarchical_models


def cat_shelter(student_id: object) -> Table:
    """This student's made-up records of 720 cats: photo × adoption × age."""
    studio_share, studio_gain = student_stream(student_id, "cat shelter world").choice(
        [([0.7, 0.4, 0.25], 1.0), ([0.7, 0.4, 0.25], 1.75), ([0.4, 0.4, 0.4], 1.7)]
    )
    odds = np.outer([studio_gain, 1], [2.0, 0.7, 0.3])
    expected = Table(
        _three_way(np.array(studio_share), odds, np.array([0.35, 0.4, 0.25])),
        [translatable("photo"), translatable("adoption"), translatable("age")],
        [
            [tr("studio"), tr("snapshot")],
            [tr("adopted"), tr("waiting")],
            [tr("kitten"), tr("adult_cat"), tr("senior_cat")],
        ],
    )
    return student_table(student_id, expected, 720, purpose="cat shelter", accept=_clear_shelter)


def _three_way(first_share: np.ndarray, odds: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """P(A, B, C), from P(A = 1 | C), the odds of B = 1 given A and C, and P(C)."""
    groups = np.stack([first_share, 1 - first_share]) * strata
    return np.stack([groups * odds, groups], axis=1) / (1 + odds)[:, None]


def _clear_shelter(table: Table) -> bool:
    if table.min() < 8:
        return False
    fit = models.loglinear(table, "[AC][BC]")
    if not (0.001 < fit.p_value < 0.025 or 0.1 < fit.p_value < 0.45):
        return False
    if not _apart([fit.g2, fit.pearson, fit.df], 0.03):
        return False
    pooled = _cross_ratio(table.sum(axis=2))
    common = _cross_ratio(models.loglinear(table, "[AB][AC][BC]").fitted)[0]
    ratios = [pooled, common, 1 / common, *_cross_ratio(table), 1, fit.g2]
    return (
        pooled > 1.4
        and _apart([*ratios, np.log(pooled) / 4, fit.p_value, fit.df], 0.015)
        and _clear_winner(table)
    )


def _clear_winner(table: Table) -> bool:
    """Whether one model, and not the saturated one, leads the others by a whole unit of AIC."""
    fits = (models.loglinear(table, model) for model in hierarchical_models(table.variables))
    first, second, *_ = sorted(fits, key=lambda fit: fit.aic)
    return first.df > 0 and second.aic - first.aic > 1


def _cross_ratio(cells: Table | np.ndarray) -> np.ndarray:
    return cells[0, 0] * cells[1, 1] / (cells[0, 1] * cells[1, 0])


def _apart(values: Iterable[float], gap: float) -> bool:
    return all(high - low > gap for low, high in pairwise(sorted(values)))
