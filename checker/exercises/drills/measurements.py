"""Drills on two-factor experiments."""

import numpy as np

from checker import models
from checker.answers import Number, Probability, SampledProbability
from checker.exercises import mistakes as m
from checker.exercises.drills.problem import Drawn, Rng
from checker.exercises.routes import Routes
from checker.i18n import tr


def _means(rng: Rng) -> models.Table:
    return models.Table(rng.integers(10, 50, (3, 2)), levels=[["A1", "A2", "A3"], ["B1", "B2"]])


def _mean(values: np.ndarray) -> str:
    return f"({' + '.join(map(str, values.ravel()))}) / {values.size}"


def main_effect(rng: Rng) -> Drawn:
    means, j = _means(rng), int(rng.integers(1, 3))
    wrong = {
        m.LOWER_ORDER_LEFT_IN: lambda t: t[j].mean(),
        m.DUMMY_CODING: lambda t: t[j].mean() - t[0].mean(),
    }
    return Drawn(
        tr("These are cell means. Find the main effect of A{level}, to 2 decimals.", level=j + 1),
        means,
        Number(2),
        Routes(reference=lambda t: t[j].mean() - t.mean(), mistakes=wrong),
        f"{_mean(means[j])} − {_mean(means.values)}",
        [
            tr("A main effect is a distance from the grand mean."),
            tr("Take the mean of all the cells from the mean of that row."),
        ],
    )


def interaction(rng: Rng) -> Drawn:
    means, j, k = _means(rng), int(rng.integers(1, 3)), int(rng.integers(2))
    wrong = {
        m.LOWER_ORDER_LEFT_IN: lambda t: t[j, k] - t.mean(),
        m.DUMMY_CODING: lambda t: t[j, k] - t[j, 1 - k] - t[0, k] + t[0, 1 - k],
    }
    return Drawn(
        tr(
            "These are cell means. Find the interaction effect of the cell {cell}, to 2 decimals.",
            cell=f"A{j + 1}, B{k + 1}",
        ),
        means,
        Number(2),
        Routes(reference=lambda t: models.decompose(t)["AB"][j, k], mistakes=wrong),
        f"{means[j, k]} − {_mean(means[j])} − {_mean(means[:, k])} + {_mean(means.values)}",
        [
            tr("It is what is left of the cell when the grand mean and both main effects are out."),
            tr("From the cell, take its row's mean and its column's. Add the grand mean back."),
        ],
    )


def standard_error(rng: Rng) -> Drawn:
    sigma, n = round(float(rng.uniform(1.5, 6)), 1), int(rng.integers(4, 40))
    return Drawn(
        tr(
            "A cell has {n} measurements, and σ = {sigma} is known. Under a flat prior, what is "
            "the posterior SD of its true mean? Give 3 decimals.",
            n=n,
            sigma=sigma,
        ),
        (n, sigma),
        Number(3),
        Routes(
            reference=lambda _: sigma / n**0.5,
            mistakes={
                m.VARIANCE_FOR_SD: lambda _: sigma**2 / n,
                m.TRIES_FOR_MEANS: lambda _: sigma,
            },
        ),
        f"{sigma} / √{n}",
        [
            tr("A mean is known better than any one measurement."),
            tr("Its SD shrinks with the square root of the number of measurements."),
        ],
    )


def eta2(rng: Rng) -> Drawn:
    sds = a, b, ab, e = tuple(rng.uniform(0.5, 3, 4).round(1).tolist())
    wrong = {
        m.SD_FOR_VARIANCE: lambda _: ab / sum(sds),
        m.NOISE_LEFT_OUT: lambda _: ab**2 / (a**2 + b**2 + ab**2),
        m.PARTIAL_ETA2: lambda _: ab**2 / (ab**2 + e**2),
    }
    return Drawn(
        tr(
            "One draw has {sds}. Find its η² of the interaction, as a proportion to 3 decimals.",
            sds=f"σ_a = {a}, σ_b = {b}, σ_ab = {ab}, σ_e = {e}",
        ),
        sds,
        Probability(3),
        Routes(reference=lambda _: ab**2 / np.square(sds).sum(), mistakes=wrong),
        f"{ab}² / ({' + '.join(f'{sd}²' for sd in sds)})",
        [
            tr("η² is a share of the total variance, so work with squares."),
            tr("The total has four parts: both main effects, the interaction and the noise."),
        ],
    )


def posterior(rng: Rng) -> Drawn:
    means = models.Table(rng.normal(30, 1.5, (2, 2)).round(1), levels=[["A1", "A2"], ["B1", "B2"]])
    sizes, sds = np.full((2, 2), rng.integers(6, 15)), rng.uniform(1.5, 3, (2, 2)).round(1)
    summary = models.CellSummary(means.like(sizes), means, means.like(sds), "y")
    cells = summary.to_frame()
    first, second = (tuple(cells.loc[i, ["A", "B"]]) for i in rng.choice(4, 2, replace=False))
    difference = models.ExactPosterior(summary).difference(first, second)
    c = float(rng.choice([0.5, 1.0, 1.5]))
    return Drawn(
        tr(
            "These are an experiment's cell summaries. From 100,000 posterior draws, find the "
            "probability that the mean of cell {first} exceeds that of cell {second} by more "
            "than {c}, to 3 decimals. Start from {start}.",
            first=f"`{first}`",
            second=f"`{second}`",
            c=c,
            start='`post = models.two_factor_from_cells(problem.data, a="A", b="B")`',
        ),
        cells,
        SampledProbability(3),
        Routes(
            reference=lambda _: difference.probability(c),
            mistakes={m.THRESHOLD_IGNORED: lambda _: difference.probability(0)},
        ),
        f"`(post.cell{first} - post.cell{second} > {c}).mean()`",
        [
            tr('`post.cell("A1", "B1")` holds the draws of one cell\'s mean.'),
            tr("Subtract draw by draw, compare with the threshold, and take the mean last."),
        ],
    )
