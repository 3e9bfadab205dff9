import itertools
import statistics

import numpy as np
import pandas as pd

from checker import datasets

PATTERNS = {
    "a": [[2, 4], [6, 8], [3, 5]],
    "b": [[2, 3], [3, 6], [4, 9]],
    "c": [[3, 7], [3, 7], [3, 7]],
    "d": [[3, 7], [5, 5], [7, 3]],
}


def cell_means(rows):
    return pd.crosstab(*(rows[column] for column in rows), aggfunc="mean")


def cell_sd():
    cell = datasets.dough_rises().query("flour == 'wholemeal' and water == 'cold'")
    return statistics.pstdev(cell.rise)


def additive_design(rows, columns):
    return np.hstack([np.eye(rows).repeat(columns, axis=0), np.tile(np.eye(columns), (rows, 1))])


def residuals_of_additive_fit(means):
    design = additive_design(*means.shape)
    return means - (design @ np.linalg.lstsq(design, means.ravel())[0]).reshape(means.shape)


def touching():
    def lines_meet(ab):
        means = 50 + np.add.outer([4, -4], [2.5, -2.5]) + ab * np.array([[1, -1], [-1, 1]])
        return (means[:, 0] <= means[:, 1]).any()

    return next(filter(lines_meet, (step / 100 for step in itertools.count())))


def small_main_effect():
    means = datasets.perceived_time("S1").pivot_table(
        "seconds", "condition", "state", observed=True
    )
    gaps = means.normal - means.just_awake
    return "d" if abs(gaps.mean()) < 0.5 and gaps.abs().max() > 2 else "a"


def unweighted(rows):
    from statsmodels.formula.api import ols

    a, b, y = rows.columns
    free = ols(f"{y} ~ C({a}, Sum) * C({b}, Sum)", rows).fit().params.iloc[1 : rows[a].nunique()]
    return [*free, -free.sum()]


def greatest_miss():
    means = cell_means(datasets.poisons()).to_numpy()
    return max(residuals_of_additive_fit(means).flat, key=abs)


ROUTES = {
    "factors.cell_means": lambda: cell_means(datasets.dough_rises()),
    "teeth.cell_means": lambda: cell_means(datasets.tooth_growth()),
    "factors.cell_sd": cell_sd,
    "factors.plots": lambda: [name for name, means in PATTERNS.items() if np.ptp(np.diff(means))],
    "factors.main_effects": lambda: [total / 3 - 324 / 9 for total in (99, 105, 120)],
    "factors.interaction": lambda: residuals_of_additive_fit,
    "factors.touching": touching,
    "factors.small_main_effect": small_main_effect,
    "factors.completed": lambda: [[2, -5, 3], [4, 1, -5], [-6, 4, 2]],
    "factors.parameters": lambda: 5 * 3 + 1,
    # One for each independent constraint: two on main effects, the rest on the interaction.
    "factors.generated": lambda: 2 + np.linalg.matrix_rank(additive_design(5, 3)),
    "factors.unweighted": lambda: unweighted(datasets.dough_rises()),
    "rats.unweighted": lambda: unweighted(datasets.foster_rats()),
    "teeth.ruler": lambda: "b",
    "poisons.parameters": lambda: cell_means(datasets.poisons()).size + 1,
    "factors.case": greatest_miss,
}
