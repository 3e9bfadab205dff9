"""With complete data, a contrast of the repeated-measures model needs no chain.

Its variance among people is their sum of squares, plus the prior's share, over a χ².
"""

from functools import cache

import numpy as np
from scipy import stats

from checker import datasets

DRAWS = 20_000


@cache
def wide(name, people, within, y):
    return getattr(datasets, name)().pivot_table(y, list(people), within, observed=True)


def contrast(table, weights, groups, seed):
    """Draws of each group's mean of the contrast, and of its SD among people."""
    rng, weights = np.random.default_rng(seed), np.array(weights)
    rows = table.groupby(groups, observed=True)
    errors, df = (table - rows.transform("mean")).to_numpy(), len(table) - rows.ngroups
    squares, weight = ((errors @ weights) ** 2).sum(), min(1, (df / 6) ** 2)
    centred = errors - errors.mean(axis=1, keepdims=True)
    pooled = (centred**2).sum() / (len(weights) - 1) * (weights @ weights)
    prior = (squares if weights.sum() else pooled) / df
    sd = np.sqrt((squares + weight * prior) / rng.chisquare(df + weight / 2, (DRAWS, 1)))
    return rng.normal(rows.mean().to_numpy() @ weights, sd / np.sqrt(rows.size().to_numpy())), sd


def jaws(weights, seed):
    return contrast(wide("jaw_growth", ("sex", "child"), "age", "mm"), weights, "sex", seed)


def growth(seed):
    return (jaws([-1, 0, 0, 1], seed)[0] @ [1, -1] > 1).mean()


def same_girl(seed):
    means, sd = jaws([-1, 1, 0, 0], seed)
    return stats.norm.cdf(means[:, 1] / sd[:, 0]).mean()


def chilled(seed):
    table = wide("grass_uptake", ("night", "plant"), "co2", "uptake")
    return (contrast(table, [1 / 7] * 7, "night", seed)[0] @ [1, -1] > 3).mean()


def case(seed):
    table = wide("oats", ("block",), "nitrogen", "harvest")
    return (contrast(table, [0, 0, -1, 1], np.zeros(6), seed)[0] > 5).mean()


def change_error():
    days = wide("sleep_study", ("person",), "day", "reaction_ms")
    return (days[5] - days[2]).mean() / stats.ttest_rel(days[5], days[2]).statistic


ROUTES = {
    "people.false_alarms": lambda: "b",
    "people.change_error": change_error,
    "people.more_tries": lambda: "b",
    "people.how_many": lambda: next(n for n in range(1, 99) if (7.6 / n) ** 0.5 < 0.5),
    "people.growth": growth,
    "people.chilled": chilled,
    "people.same_girl": same_girl,
    "people.hand_picked": lambda: "c",
    "people.case": case,
}
