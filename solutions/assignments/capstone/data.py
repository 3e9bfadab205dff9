"""Each student's made-up data: the ID picks a state of the world, then a clear-cut sample of it.

Any change here changes the data of students who have already started.
"""

from functools import partial

import numpy as np
import pandas as pd

from checker import models
from checker.datasets.clear_cut import (
    GUESSES,
    apart,
    clear_cut_experiment,
    cross_ratio,
    normal_below,
    split_by_odds,
)
from checker.datasets.students import (
    student_stream,
    student_table,
)
from checker.i18n import tr, translatable
from checker.models import CellSummary, Table
from checker.models.twofactor.exact import StudentT

__all__ = ["seed_trial"]


def seed_trial(student_id: object) -> tuple[pd.DataFrame, Table]:
    """This student's made-up trial: 46 seedlings' heights, and whether 800 seeds sprouted."""
    world = student_stream(student_id, "seed trial world")
    clay_gain, sand_gain = world.choice([(9, 3), (2.5, 7.8), (5.5, 3), (10, 7.8)])
    ratios = world.choice([(3.0, 1.35), (0.9, 2.3), (1.7, 1.35), (1.2, 2.3)])
    factors = [translatable("soaking"), translatable("soil")]
    levels = [[tr("soaked"), tr("unsoaked")], [tr("clay"), tr("sand")]]
    sizes = Table([[14, 10], [9, 13]], factors, levels)
    means = np.array([[51 + clay_gain, 48 + sand_gain], [51, 48]])
    y = translatable("height_mm")
    rows, cells = clear_cut_experiment(student_id, sizes, y, means, 6, heights)
    expected = Table(
        split_by_odds(np.array([[5, 3], [5, 3]]), np.array([ratios, (1, 1)]) * [0.6, 1.5], axis=2),
        [*factors, translatable("sprouting")],
        [*levels, [tr("sprouted"), tr("not_sprouted")]],
    )
    accept = partial(sprouting, taken=_landmarks(*_gains(cells)))
    return rows, student_table(student_id, expected, 800, purpose="seeds", accept=accept)


def heights(cells: CellSummary) -> bool:
    clay, sand = _gains(cells)
    interaction, low, chance = _landmarks(clay, sand)
    left_in = cells.mean[0, 0] - cells.mean.values.mean()
    return (
        _decisive(chance)
        and apart([interaction, chance, *GUESSES], 0.04)
        and all(abs(low - other) > 0.45 for other in (interaction, *GUESSES))
        and apart([interaction, 2 * interaction, 4 * interaction, left_in], 0.003)
        and abs(sand.quantile(0.05) - clay.quantile([0.025, 0.05, 0.95])).min() > 0.4
        and all(abs(clay.probability(4) - sand.probability(c)) > 0.035 for c in (0, 4))
    )


def _gains(cells: CellSummary) -> tuple[StudentT, StudentT]:
    """The posteriors of soaked minus unsoaked, in clay and in sand."""
    gains = cells.mean[0] - cells.mean[1]
    scales = np.sqrt(cells.sse / cells.df * (1 / cells.n.values).sum(axis=0))
    return StudentT(gains[0], scales[0], cells.df), StudentT(gains[1], scales[1], cells.df)


def _landmarks(clay: StudentT, sand: StudentT) -> list[float]:
    return [(clay.mean - sand.mean) / 4, clay.quantile(0.05), sand.probability(4)]


def sprouting(table: Table, taken: list[float]) -> bool:
    """`taken` are the `_landmarks` of the same student's heights."""
    n = table.values.transpose(0, 2, 1)
    chance = _roughly_above(n[:, :, 1] + 1, 1.5)
    if n.min() < 8 or not _decisive(chance):
        return False
    any_gain, pooled = _roughly_above(n[:, :, 1] + 1, 1), _roughly_above(n.sum(axis=2) + 2, 1.5)
    if abs(chance - pooled) < 0.04 or abs(any_gain - pooled) < 0.015:
        return False
    in_clay = _roughly_above(n[:, :, 0] + 1, 1.5)
    if abs(in_clay - chance) < 0.04 or min(abs(in_clay - pooled), abs(in_clay - any_gain)) < 0.02:
        return False
    without, common = (models.loglinear(table, model) for model in ("[AB][BC]", "[AB][AC][BC]"))
    logs, fitted_log = np.log(cross_ratio(n)), np.log(cross_ratio(common.fitted[:, 0]))
    pooled_log = np.log(cross_ratio(n.sum(axis=2)))
    soil_log = np.log(cross_ratio(common.fitted[:, :, 0]))
    rise = without.g2 - common.g2
    landmarks = [(logs[0] - logs[1]) / 8, fitted_log / 4, chance, *taken, *GUESSES]
    return (
        apart(landmarks, 0.022)
        and rise > 1.5
        and all(abs(rise - other) > 0.25 for other in taken)
        and apart([fitted_log, logs.mean(), pooled_log, fitted_log / np.log(10), soil_log], 0.01)
        and apart([rise, without.pearson - common.pearson, without.g2], 0.03)
        and abs(models.loglinear(table, "[AB][C]").g2 - common.g2 - without.g2) > 0.03
    )


def _roughly_above(counts: np.ndarray, ratio: float) -> float:
    return normal_below(np.log(cross_ratio(counts) / ratio) / np.sqrt((1 / counts).sum()))


def _decisive(probability: float) -> bool:
    return 0.1 < probability < 0.74 or 0.85 < probability < 0.965
