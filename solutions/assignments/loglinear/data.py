"""Each student's made-up data: the ID picks a state of the world, then a clear-cut sample of it.

Any change here changes the data of students who have already started.
"""

import math

import numpy as np

from checker import models
from checker.datasets.clear_cut import GUESSES, aic_gains, apart, cross_ratio, split_by_odds
from checker.datasets.students import (
    student_stream,
    student_table,
)
from checker.i18n import tr, translatable
from checker.models import Table

__all__ = ["cat_shelter"]


def cat_shelter(student_id: object) -> Table:
    """This student's made-up records of 720 cats: photo × adoption × age."""
    studio_share, studio_gain = student_stream(student_id, "cat shelter world").choice(
        [([0.7, 0.4, 0.25], 1.0), ([0.7, 0.4, 0.25], 1.65), ([0.4, 0.4, 0.4], 1.65)]
    )
    groups = np.array([studio_share, 1 - np.array(studio_share)]) * [0.35, 0.4, 0.25]
    expected = Table(
        split_by_odds(groups, np.outer([studio_gain, 1], [1.8, 0.7, 0.35]), axis=1),
        [translatable("photo"), translatable("adoption"), translatable("age")],
        [
            [tr("studio"), tr("snapshot")],
            [tr("adopted"), tr("waiting")],
            [tr("kitten"), tr("adult_cat"), tr("senior_cat")],
        ],
    )
    return student_table(student_id, expected, 720, purpose="cats", accept=shelter)


def shelter(table: Table) -> bool:
    n = table.values
    margin = n.sum(axis=2)
    pooled = cross_ratio(margin)
    if n.min() < 8 or pooled < 1.4:
        return False
    quarter, logs = np.log(pooled) / 4, np.log(margin)
    lift = np.log(margin[0, 0] * n.sum() / (margin[0].sum() * margin[:, 0].sum()))
    scaled = quarter / np.log([np.e, 2, 10])
    within_ages = np.log(cross_ratio(n)).mean() / 4
    if not apart([*scaled, lift, logs[0, 0] - logs.mean(), within_ages], 0.003):
        return False
    fitted = n.sum(axis=1, keepdims=True) * n.sum(axis=0) / n.sum(axis=(0, 1))  # of [AC][BC]
    misfit = np.log(n / fitted)
    g2, df = max(2 * (n * misfit).sum(), 0), 3
    p_value = math.erfc(math.sqrt(g2 / 2)) + math.sqrt(2 * g2 / math.pi) * math.exp(-g2 / 2)
    if not (0.001 < p_value < 0.025 or 0.1 < p_value < 0.45):
        return False
    if not apart([g2, ((n - fitted) ** 2 / fitted).sum(), -2 * (fitted * misfit).sum(), df], 0.025):
        return False
    homogeneous = models.loglinear(table, "[AB][AC][BC]")
    common = cross_ratio(homogeneous.fitted)[0]
    shares, kittens = margin[:, 0] / margin.sum(axis=1), cross_ratio(n)[0]
    confusable = (common, 1 / common, common**0.25, pooled, kittens)
    return (
        apart([pooled, common, kittens, quarter, g2, df, p_value, *GUESSES[1:]], 0.011)
        and apart([pooled, 1 / pooled, np.log(pooled), shares[0] / shares[1], kittens], 0.003)
        and apart([common, 1 / common, np.log(common), common**0.25, kittens], 0.003)
        and all(abs(cross_ratio(n).mean() - other) > 0.005 for other in confusable)
        and _plain_winner(aic_gains(n, homogeneous.g2))
    )


def _plain_winner(gains: dict[str, float]) -> bool:
    """Whether one model, and not the saturated one, leads the others by a whole unit of AIC."""
    first, second, *_ = sorted(gains.values(), reverse=True)
    return first > 0 and first - second > 1
