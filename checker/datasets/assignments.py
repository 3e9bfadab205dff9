"""The made-up data of the graded assignments. A notebook and its key call the same function.

A student's ID first picks one of several true states of the world, so that neighbours reach
different conclusions. The sample is then drawn again until it is clear-cut.

Any change here changes the data of students who have already started.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from checker.datasets import clear_cut
from checker.datasets.students import (
    MAX_TRIES,
    student_measurements,
    student_stream,
    student_table,
)
from checker.i18n import tr, translatable
from checker.models import CellSummary, Table, cell_summary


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
    return _experiment(student_id, sizes, translatable("metres"), means, 1.5, clear_cut.flights)[0]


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
    return student_table(student_id, expected, 720, purpose="cats", accept=clear_cut.shelter)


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
    rows, cells = _experiment(student_id, sizes, y, means, 6, clear_cut.heights)
    expected = Table(
        _split(np.array([[5, 3], [5, 3]]), np.array([ratios, (1, 1)]) * [0.6, 1.5], axis=2),
        [*factors, translatable("sprouting")],
        [*levels, [tr("sprouted"), tr("not_sprouted")]],
    )
    accept = partial(clear_cut.sprouting, taken=clear_cut.height_landmarks(cells))
    return rows, student_table(student_id, expected, 800, purpose="seeds", accept=accept)


def _experiment(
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


def _split(groups: np.ndarray, odds: np.ndarray, axis: int) -> np.ndarray:
    """Each group divided between two outcomes, which lie along a new axis."""
    return np.stack([groups * odds / (1 + odds), groups / (1 + odds)], axis)
