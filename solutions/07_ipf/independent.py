import numpy as np
from scipy.optimize import brentq

from checker import datasets
from tests.exercises.independent import poisson_fit


def ship_fitted():
    ship = datasets.titanic().margin("A", "B", "D")
    return poisson_fit(ship, "(a + b + c)**2").fittedvalues.to_numpy().reshape(4, 2, 2)


def ship_ratio():
    (a, b), (c, d) = ship_fitted()[2]
    return a * d / (b * c)


def match(fitted, observed, axis):
    result = np.empty(fitted.shape)
    for cell in np.ndindex(fitted.shape):
        line = (*cell[:axis], slice(None), *cell[axis + 1 :])
        result[cell] = fitted[cell] * sum(observed[line]) / sum(fitted[line])
    return result


def cycle(fitted, observed):
    for pair in ("ij", "ik", "jk"):
        ratio = np.einsum(f"ijk->{pair}", observed) / np.einsum(f"ijk->{pair}", fitted)
        fitted = np.einsum(f"ijk,{pair}->ijk", fitted, ratio)
    return fitted


def raked():
    """The one table with the school's totals and the sample's odds ratio."""
    x = brentq(lambda x: x * (x - 500) - 4 * (700 - x) * (800 - x), 500, 700)
    return [[x, 700 - x], [800 - x, x - 500]]


def mended():
    lonely, sociable = np.moveaxis(np.array(datasets.housing()).sum(axis=3), 2, 0)
    return [row / sum(row) * sum(other) for row, other in zip(lonely, sociable, strict=True)]


def from_pairs():
    fit = poisson_fit(datasets.seat_belts(), "(a + b + c + d)**2")
    return fit.fittedvalues.to_numpy().reshape(2, 2, 2, 2)[0, 1, 0, 1]


ROUTES = {
    "ipf.margins_kept": lambda: {"e", "d", "c", "a"},
    "ipf.match": lambda: match,
    "ipf.cycle": lambda: cycle,
    "ipf.titanic_fitted": ship_fitted,
    "ipf.head_start": lambda: "c",
    "ipf.raking": raked,
    "ipf.done_in_one": lambda: "a, c, e",
    "ipf.titanic_lambda": lambda: np.log(ship_ratio()) / 4,
    "ipf.titanic_odds_ratio": ship_ratio,
    "ipf.stopping_rule": lambda: "b",
    "ipf.mend_step": mended,
    "ipf.case": from_pairs,
}
