"""Posteriors by importance sampling round statsmodels' Poisson fit, with no chain."""

import warnings
from functools import cache

import numpy as np
import statsmodels.api as sm
from scipy import stats

from checker import datasets
from tests.exercises.independent import poisson_fit


@cache
def with_prior(name):
    table = getattr(datasets, name)()
    model = poisson_fit(table, "(a + b + c)**2").model
    counts = model.endog + model.exog.shape[1] / table.size
    with warnings.catch_warnings(action="ignore"):
        fit = sm.GLM(counts, model.exog, sm.families.Poisson()).fit()
    return model.exog, counts, fit.params, np.linalg.cholesky(fit.cov_params()), table.shape


def common_ratio(name, seed):
    design, counts, centre, root, shape = with_prior(name)
    z = np.random.default_rng(seed).standard_normal((40_000, len(centre)))
    logs = (centre + 1.1 * z @ root.T) @ design.T
    weights = logs @ counts - np.exp(logs).sum(axis=1) + (z**2).sum(axis=1) / 2
    cells = logs.reshape(-1, *shape)[..., 0]
    ratio = np.exp(cells[:, 0, 0] + cells[:, 1, 1] - cells[:, 0, 1] - cells[:, 1, 0])
    return ratio, np.exp(weights - weights.max())


def defendant(seed):
    ratio, weights = common_ratio("death_penalty", seed)
    return np.average(ratio < 2 / 3, weights=weights)


def case(seed):
    ratio, weights = common_ratio("china_smoking", seed)
    return np.quantile(ratio, 0.05, weights=weights, method="inverted_cdf")


def gammas(seed):
    risks = stats.beta([189, 104], [10_845, 10_933]).rvs((100_000, 2), random_state=seed)
    odds = risks / (1 - risks)
    return (odds[:, 0] > 1.5 * odds[:, 1]).mean()


def bayes_step(table, counts, axis, rng):
    totals = rng.chisquare(2 * counts.sum(axis)) / 2
    return table * np.expand_dims(totals / table.sum(axis), axis)


def coefficient():
    counts = datasets.seat_belts().values.reshape(8, 2)
    design = sm.add_constant(np.array(list(np.ndindex(2, 2, 2))))
    return sm.GLM(counts[:, ::-1], design, sm.families.Binomial()).fit().params[3]


ROUTES = {
    "tables.gammas": gammas,
    "tables.wandering": lambda: "c",
    "tables.step": lambda: bayes_step,
    "tables.defendant": defendant,
    "tables.no_evidence": lambda: "b",
    "tables.logistic": lambda: "[AD][BD][CD][ABC]",
    "tables.coefficient": coefficient,
    "tables.case": case,
}
