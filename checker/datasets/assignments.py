"""The made-up data of the graded assignments. A notebook and its key call the same function.

A student's ID first picks one of several true states of the world, so that neighbours reach
different conclusions. The sample is then drawn again until it is clear-cut: no decision is a close
call, and no two quantities that could be confused have nearly the same value. The rules use
formulas and never posterior draws, so they decide alike on every machine.

Any change here changes the data of students who have already started.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import scipy  # loads scipy.special, which is slow to import, on first use

from checker import models
from checker.datasets.students import student_measurements, student_stream, student_table
from checker.i18n import tr, translatable
from checker.models import ExactPosterior, Table
from checker.models.effects import effect
from checker.models.hierarchy import hierarchical_models


def paper_planes(student_id: object) -> pd.DataFrame:
    """This student's 56 made-up flights: fold, paper and metres."""
    worlds = [
        [[-1.0, 0.75], [0.5, -0.6], [0.05, 0.45]],
        [[0.4, 0.6], [0.3, 0.3], [-0.8, -0.8]],
        [[-0.6, 0.65], [-0.65, 0.4], [-0.65, 0.4]],
    ]
    sizes = Table(
        [[12, 7], [8, 12], [10, 7]],
        [translatable("fold"), translatable("paper")],
        [[tr("dart"), tr("glider"), tr("delta_wing")], [tr("thin_paper"), tr("thick_paper")]],
    )
    pattern = student_stream(student_id, "paper planes world").choice(worlds)
    return _experiment(student_id, sizes, translatable("metres"), 9, 1.5, pattern, _clear_flights)


def cat_shelter(student_id: object) -> Table:
    """This student's made-up records of 720 cats: photo × adoption × age."""
    studio_share, studio_gain = student_stream(student_id, "cat shelter world").choice(
        [([0.7, 0.4, 0.25], 1.0), ([0.7, 0.4, 0.25], 1.65), ([0.4, 0.4, 0.4], 1.65)]
    )
    groups = np.array([studio_share, 1 - np.array(studio_share)]) * [0.35, 0.4, 0.25]
    expected = Table(
        _split(groups, np.outer([studio_gain, 1], [1.8, 0.7, 0.35]), axis=1),
        [translatable("photo"), translatable("adoption"), translatable("age")],
        [
            [tr("studio"), tr("snapshot")],
            [tr("adopted"), tr("waiting")],
            [tr("kitten"), tr("adult_cat"), tr("senior_cat")],
        ],
    )
    return student_table(student_id, expected, 720, purpose="cat shelter", accept=_clear_shelter)


def seed_trial(student_id: object) -> tuple[pd.DataFrame, Table]:
    """This student's made-up trial: 46 seedlings' heights, and whether 800 seeds sprouted."""
    world = student_stream(student_id, "seed trial world")
    clay_gain, sand_gain = world.choice([(1.5, 0.5), (0.4, 1.3), (0.9, 0.5), (1.7, 1.3)])
    ratios = world.choice([(3.2, 1.35), (1.1, 2.3), (1.9, 1.35), (3.2, 2.3)])
    factors = [translatable("soaking"), translatable("soil")]
    levels = [[tr("soaked"), tr("unsoaked")], [tr("clay"), tr("sand")]]
    sizes = Table([[14, 10], [9, 13]], factors, levels)
    pattern = [[clay_gain + 0.5, sand_gain], [0.5, 0]]
    rows = _experiment(student_id, sizes, translatable("height_mm"), 48, 6, pattern, _clear_heights)
    expected = Table(
        _split(np.array([[5, 3], [5, 3]]), np.array([ratios, (1, 1)]) * [0.6, 1.5], axis=2),
        [*factors, translatable("sprouting")],
        [*levels, [tr("sprouted"), tr("not_sprouted")]],
    )
    return rows, student_table(student_id, expected, 800, purpose="seeds", accept=_clear_sprouting)


def _experiment(
    student_id: object,
    sizes: Table,
    y: str,
    centre: float,
    sd: float,
    pattern: Any,
    accept: Callable[[ExactPosterior], object],
) -> pd.DataFrame:
    """Rows whose cell means lie near `pattern`, which counts SDs from `centre`.

    The errors are drawn once and only the means again, which is much quicker than new rows.
    """
    rows = student_measurements(
        student_id,
        0 * sizes,
        sd,
        sizes,
        y=y,
        purpose=f"{y} errors",
        accept=lambda rows: 0.85 < rows[y].std() / sd < 1.15,
    )
    errors = models.cell_summary(rows, y, *sizes.variables)
    unit = (errors.sse / errors.df) ** 0.5
    stream = student_stream(student_id, f"{y} means")
    while True:
        means = centre + unit * (pattern + stream.uniform(-0.3, 0.3, sizes.shape))
        shifts = (means - errors.mean).round(2)
        if accept(ExactPosterior(replace(errors, mean=errors.mean + shifts))):
            return rows.assign(**{y: (rows[y] + shifts.repeat(sizes.ravel())).round(2)})


def _split(groups: np.ndarray, odds: np.ndarray, axis: int) -> np.ndarray:
    """Each group divided between two outcomes, which lie along a new axis."""
    return np.stack([groups * odds / (1 + odds), groups / (1 + odds)], axis)


def _clear_flights(post: ExactPosterior) -> bool:
    means, n = post.cells.mean.values, post.cells.n.values
    sigma = (post.cells.sse / post.df) ** 0.5
    leads = scipy.special.ndtr((means[0, 1] - means) / (sigma * np.sqrt(1 / n[0, 1] + 1 / n)))
    leads = np.delete(leads, 1)
    grid = scipy.special.ndtri(np.linspace(0.01, 0.99, 50))[:, None] / n[0, 1] ** 0.5
    gaps = np.delete(means[0, 1] - means, 1) / sigma + grid
    top = scipy.special.ndtr(gaps * np.sqrt(np.delete(n, 1))).prod(axis=1).mean()
    if top < 0.15 or not _apart([leads.prod(), top, leads.min()], 0.06):
        return False
    effects: Any = post.parameters()
    for term in ("a[", "b[", "ab["):
        surest = max(abs(x.probability() - 0.5) for k, x in effects.items() if k.startswith(term))
        if 0.42 < surest < 0.485:
            return False
    interaction = effect(means, (0, 1)).var()
    share = (interaction + 0.04 * sigma**2) / (means.var() + 1.16 * sigma**2)
    effect_above = effects["ab[3,2]"].probability(0.2)
    throw = scipy.special.ndtr((means[0, 1] - means[2, 0] - 3) / (1.5 * sigma))
    landmarks = [share, effect_above, top, throw, interaction**0.5, post.sigma_e.mean, 0.5, 1]
    return min(effect_above, throw, interaction**0.5) > 0.1 and _apart(landmarks, 0.04)


def _clear_shelter(table: Table) -> bool:
    if table.min() < 8:
        return False
    fit = models.loglinear(table, "[AC][BC]")
    if not (0.001 < fit.p_value < 0.025 or 0.1 < fit.p_value < 0.45):
        return False
    if not _apart([fit.g2, models.pearson(table, fit.fitted), fit.df], 0.03):
        return False
    pooled = _cross_ratio(table.sum(axis=2))
    common = _cross_ratio(models.loglinear(table, "[AB][AC][BC]").fitted)[0]
    ratios = [pooled, common, 1 / common, _cross_ratio(table)[0], 1, fit.g2, fit.df]
    landmarks = [*ratios, np.log(pooled) / 4, fit.p_value]
    return pooled > 1.4 and _apart(landmarks, 0.005) and _clear_winner(table)


def _clear_winner(table: Table) -> bool:
    """Whether one model, and not the saturated one, leads the others by a whole unit of AIC."""
    fits = (models.loglinear(table, model) for model in hierarchical_models(table.variables))
    first, second, *_ = sorted(fits, key=lambda fit: fit.aic)
    return first.df > 0 and second.aic - first.aic > 1


def _clear_heights(post: ExactPosterior) -> bool:
    clay, sand = post.contrast([[1, 0], [-1, 0]]), post.contrast([[0, 1], [0, -1]])
    interaction, low = (clay.mean - sand.mean) / 4, clay.quantile(0.05)
    chance = sand.probability(4)
    return (
        _decisive(chance, (0.15, 0.3), (0.53, 0.62), (0.86, 0.91))
        and _apart([abs(interaction), 0, 0.5, 1, chance], 0.04)
        and _apart([low, interaction], 0.4)
        and not -0.3 < low < 1.3
    )


def _clear_sprouting(table: Table) -> bool:
    if table.min() < 8:
        return False
    by_soil = table.values.transpose(0, 2, 1)
    sand, pooled = (
        scipy.special.ndtr(np.log(_cross_ratio(cells) / 1.5) / np.sqrt((1 / cells).sum()))
        for cells in (by_soil[:, :, 1] + 1, by_soil.sum(axis=2) + 2)
    )
    # These bands lie between those of the heights, so the two probabilities never coincide.
    if not _decisive(sand, (0.34, 0.46), (0.66, 0.74), (0.935, 0.965)) or abs(sand - pooled) < 0.04:
        return False
    without, common = (models.loglinear(table, model) for model in ("[AB][BC]", "[AB][AC][BC]"))
    logs = np.log(_cross_ratio(by_soil))
    fitted_log = np.log(_cross_ratio(common.fitted[:, 0]))
    pooled_log = np.log(_cross_ratio(by_soil.sum(axis=2)))
    rise = without.g2 - common.g2
    return (
        _apart([fitted_log, logs.mean(), pooled_log], 0.012)
        and _apart([abs(logs[0] - logs[1]) / 8, fitted_log / 4, 0], 0.02)
        and _apart([rise, without.pearson - common.pearson, without.g2, common.g2], 0.03)
        and rise > 1.5
    )


def _decisive(probability: float, *bands: tuple[float, float]) -> bool:
    return any(low < probability < high for low, high in bands)


def _cross_ratio(cells: Table | np.ndarray) -> Any:
    return cells[0, 0] * cells[1, 1] / (cells[0, 1] * cells[1, 0])


def _apart(values: Iterable[float], gap: float) -> bool:
    return all(high - low > gap for low, high in pairwise(sorted(values)))
