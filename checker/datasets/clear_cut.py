"""Whether a student's sample makes a fair assignment.

No decision may be a close call, and no two quantities that could be confused may have nearly the
same value. The rules use formulas with wide margins, some of them only rough, and never posterior
draws, so they decide alike on every machine. Each puts its cheapest tests first.

Any change here changes the data of students who have already started.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import scipy  # loads scipy.special, which is slow to import, on first use

from checker import models
from checker.models import CellSummary, ExactPosterior, Table
from checker.models.effects import effect
from checker.models.exact import StudentT
from checker.models.hierarchy import hierarchical_models

GUESSES = (0, 0.5, 1)


def flights(cells: CellSummary) -> bool:
    means, n = cells.mean.values, cells.n.values
    sigma, interaction = (cells.sse / cells.df) ** 0.5, effect(means, (0, 1))
    spread = interaction.std()
    throw = scipy.special.ndtr((means[0, 1] - means[2, 0] - 4) / (1.5 * sigma))
    pairing = scipy.special.ndtr((interaction[2, 1] - 0.2) / (0.195 * sigma))
    if not (0.08 < throw < 0.27 and 0.08 < pairing < 0.9 and spread > 0.08):
        return False
    share = (spread**2 + 0.04 * sigma**2) / (means.var() + 1.16 * sigma**2)
    landmarks = [share, pairing, throw, spread, sigma, *GUESSES[1:]]
    if not _apart(landmarks, 0.035):
        return False
    separately, together, closest = _leads(means.ravel() / sigma, n.ravel(), 1)
    if not (
        _apart([separately, together, closest], 0.05) and _apart([together, *landmarks], 0.035)
    ):
        return False
    rows = effect(means, (0,))
    centred = means - np.average(means, weights=n)
    by_size = np.average(centred, 1, n)
    overall_sd = np.sqrt((cells.sse + (n * centred**2).sum()) / (n.sum() - 1))
    return (
        abs(rows[0]) > 0.01
        and abs(rows - by_size).max() > 0.01
        and _apart([0, centred.mean(), -rows[0]], 0.003)
        and abs(interaction.var() - interaction.std(ddof=1)) > 0.003
        and abs(overall_sd - cells.sse / (cells.df - 2)) > 0.03
        and together > 0.15
        and _plain_findings(ExactPosterior(cells))
    )


def _leads(means: np.ndarray, n: np.ndarray, cell: int) -> tuple[float, float, float]:
    """Of the chances that one cell leads each other one, if σ = 1: product, joint and least."""
    luck = scipy.special.ndtri(np.linspace(0.01, 0.99, 50))[:, None] / n[cell] ** 0.5
    others = np.arange(len(n)) != cell
    given_luck = scipy.special.ndtr((means[cell] + luck - means[others]) * np.sqrt(n[others]))
    each = given_luck.mean(axis=0)
    return each.prod(), given_luck.prod(axis=1).mean(), each.min()


def _plain_findings(post: ExactPosterior) -> bool:
    """Whether the surest sign among each kind of effect is well away from 95%."""
    effects = post.parameters().items()
    surest = (
        max(abs(x.probability() - 0.5) for name, x in effects if name.startswith(term)) + 0.5
        for term in ("a[", "b[", "ab[")
    )
    return not any(0.93 < probability < 0.98 for probability in surest)


def shelter(table: Table) -> bool:
    n = table.values
    margin = n.sum(axis=2)
    pooled = _cross_ratio(margin)
    if n.min() < 8 or pooled < 1.4:
        return False
    quarter, logs = np.log(pooled) / 4, np.log(margin)
    lift = np.log(margin[0, 0] * n.sum() / (margin[0].sum() * margin[:, 0].sum()))
    scaled = quarter / np.log([np.e, 2, 10])
    within_ages = np.log(_cross_ratio(n)).mean() / 4
    if not _apart([*scaled, lift, logs[0, 0] - logs.mean(), within_ages], 0.003):
        return False
    fit = models.loglinear(table, "[AC][BC]")
    if not (0.001 < fit.p_value < 0.025 or 0.1 < fit.p_value < 0.45):
        return False
    if not _apart([fit.g2, fit.pearson, models.g2(fit.fitted, table), fit.df], 0.025):
        return False
    common = _cross_ratio(models.loglinear(table, "[AB][AC][BC]").fitted)[0]
    shares, kittens = margin[:, 0] / margin.sum(axis=1), _cross_ratio(n)[0]
    confusable = (common, 1 / common, common**0.25, pooled, kittens)
    return (
        _apart([pooled, common, kittens, quarter, fit.g2, fit.df, fit.p_value, *GUESSES[1:]], 0.011)
        and _apart([pooled, 1 / pooled, np.log(pooled), shares[0] / shares[1], kittens], 0.003)
        and _apart([common, 1 / common, np.log(common), common**0.25, kittens], 0.003)
        and all(abs(_cross_ratio(n).mean() - other) > 0.005 for other in confusable)
        and _plain_winner(table)
    )


def _plain_winner(table: Table) -> bool:
    """Whether one model, and not the saturated one, leads the others by a whole unit of AIC."""
    fits = (models.loglinear(table, model) for model in hierarchical_models(table.variables))
    first, second, *_ = sorted(fits, key=lambda fit: fit.aic)
    return first.df > 0 and second.aic - first.aic > 1


def heights(cells: CellSummary) -> bool:
    interaction, low, chance = height_landmarks(cells)
    clay, sand = _gains(cells)
    left_in = cells.mean[0, 0] - cells.mean.values.mean()
    return (
        _decisive(chance)
        and _apart([interaction, chance, *GUESSES], 0.04)
        and all(abs(low - other) > 0.45 for other in (interaction, *GUESSES))
        and _apart([interaction, 2 * interaction, 4 * interaction, left_in], 0.003)
        and abs(sand.quantile(0.05) - clay.quantile([0.025, 0.05, 0.95])).min() > 0.4
        and all(abs(clay.probability(4) - sand.probability(c)) > 0.035 for c in (0, 4))
    )


def _gains(cells: CellSummary) -> tuple[StudentT, StudentT]:
    post = ExactPosterior(cells)
    return post.contrast([[1, 0], [-1, 0]]), post.contrast([[0, 1], [0, -1]])


def height_landmarks(cells: CellSummary) -> list[float]:
    clay, sand = _gains(cells)
    return [(clay.mean - sand.mean) / 4, clay.quantile(0.05), sand.probability(4)]


def sprouting(table: Table, taken: list[float]) -> bool:
    """`taken` are the `height_landmarks` of the same student."""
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
    logs, fitted_log = np.log(_cross_ratio(n)), np.log(_cross_ratio(common.fitted[:, 0]))
    pooled_log = np.log(_cross_ratio(n.sum(axis=2)))
    soil_log = np.log(_cross_ratio(common.fitted[:, :, 0]))
    rise = without.g2 - common.g2
    landmarks = [(logs[0] - logs[1]) / 8, fitted_log / 4, chance, *taken, *GUESSES]
    return (
        _apart(landmarks, 0.022)
        and rise > 1.5
        and all(abs(rise - other) > 0.25 for other in taken)
        and _apart([fitted_log, logs.mean(), pooled_log, fitted_log / np.log(10), soil_log], 0.01)
        and _apart([rise, without.pearson - common.pearson, without.g2], 0.03)
        and abs(models.loglinear(table, "[AB][C]").g2 - common.g2 - without.g2) > 0.03
    )


def _roughly_above(counts: np.ndarray, ratio: float) -> float:
    return scipy.special.ndtr(np.log(_cross_ratio(counts) / ratio) / np.sqrt((1 / counts).sum()))


def _decisive(probability: float) -> bool:
    return 0.1 < probability < 0.74 or 0.85 < probability < 0.965


def _cross_ratio(cells: Table | np.ndarray) -> Any:
    return cells[0, 0] * cells[1, 1] / (cells[0, 1] * cells[1, 0])


def _apart(values: Iterable[float], gap: float) -> bool:
    return all(high - low > gap for low, high in pairwise(sorted(values)))
