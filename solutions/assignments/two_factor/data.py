"""Each student's made-up data: the ID picks a state of the world, then a clear-cut sample of it.

Any change here changes the data of students who have already started.
"""

import numpy as np
import pandas as pd

from checker.datasets.clear_cut import GUESSES, apart, clear_cut_experiment, normal_below
from checker.datasets.students import (
    student_stream,
)
from checker.i18n import tr, translatable
from checker.models import CellSummary, ExactPosterior, Table
from checker.models.effects import effect

__all__ = ["paper_planes"]


def paper_planes(student_id: object) -> pd.DataFrame:
    """This student's 56 made-up flights: fold, paper and metres."""
    worlds = [
        [[7.6, 10.4], [9.9, 8.2], [8.6, 9.8]],
        [[9.5, 10.0], [9.6, 9.4], [7.5, 7.8]],
        [[8.1, 10.1], [8.1, 9.6], [7.7, 9.8]],
    ]
    sizes = Table(
        [[12, 7], [8, 12], [10, 7]],
        [translatable("fold"), translatable("paper")],
        [[tr("dart"), tr("glider"), tr("delta_wing")], [tr("thin_paper"), tr("thick_paper")]],
    )
    means = np.array(student_stream(student_id, "paper planes world").choice(worlds))
    return clear_cut_experiment(student_id, sizes, translatable("metres"), means, 1.5, flights)[0]


def flights(cells: CellSummary) -> bool:
    means, n = cells.mean.values, cells.n.values
    sigma, interaction = (cells.sse / cells.df) ** 0.5, effect(means, (0, 1))
    spread = interaction.std()
    throw = normal_below((means[0, 1] - means[2, 0] - 4) / (1.5 * sigma))
    pairing = normal_below((interaction[2, 1] - 0.2) / (0.195 * sigma))
    if not (0.08 < throw < 0.27 and 0.08 < pairing < 0.9 and spread > 0.08):
        return False
    share = (spread**2 + 0.04 * sigma**2) / (means.var() + 1.16 * sigma**2)
    landmarks = [share, pairing, throw, spread, sigma, *GUESSES[1:]]
    if not apart(landmarks, 0.035):
        return False
    separately, together, closest = _leads(means.ravel() / sigma, n.ravel(), 1)
    if not (apart([separately, together, closest], 0.05) and apart([together, *landmarks], 0.035)):
        return False
    rows = effect(means, (0,))
    centred = means - np.average(means, weights=n)
    by_size = np.average(centred, 1, n)
    overall_sd = np.sqrt((cells.sse + (n * centred**2).sum()) / (n.sum() - 1))
    return (
        abs(rows[0]) > 0.01
        and abs(rows - by_size).max() > 0.01
        and apart([0, centred.mean(), -rows[0]], 0.003)
        and abs(interaction.var() - interaction.std(ddof=1)) > 0.003
        and abs(overall_sd - cells.sse / (cells.df - 2)) > 0.03
        and together > 0.15
        and _plain_findings(ExactPosterior(cells))
    )


def _leads(means: np.ndarray, n: np.ndarray, cell: int) -> tuple[float, float, float]:
    """Of the chances that one cell leads each other one, if σ = 1: product, joint and least."""
    from scipy.special import ndtr, ndtri  # only now: a browser has to fetch it

    luck = ndtri(np.linspace(0.01, 0.99, 50))[:, None] / n[cell] ** 0.5
    others = np.arange(len(n)) != cell
    given_luck = ndtr((means[cell] + luck - means[others]) * np.sqrt(n[others]))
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
