"""No Dirichlet draws here: under that posterior, the rows' rates are independent beta variables."""

import math

import numpy as np
from scipy import stats
from scipy.special import logit

from checker import datasets

MEN = [[512, 353, 120, 138, 53, 22], [313, 207, 205, 279, 138, 351]]
WOMEN = [[89, 17, 202, 131, 94, 24], [19, 8, 391, 244, 299, 317]]


def pass_rates(seed):
    rng = np.random.default_rng(seed)
    return rng.beta(28, 5, 100_000), rng.beta(13, 8, 100_000)


def exam_log_ratio(seed):
    group, alone = pass_rates(seed)
    return logit(group) - logit(alone)


def berkeley_log_ratios(seed):
    rng = np.random.default_rng(seed)
    men, women = (rng.beta(*np.add(counts, 1), (20_000, 6)) for counts in (MEN, WOMEN))
    return logit(men) - logit(women)


def lambda_draws(p):
    rows, columns = (np.eye(size) - 1 / size for size in p.shape[1:])
    return [rows @ np.log(table) @ columns for table in p]


def every_scale():
    tables = [[2, 6], [10, 30]], [[1, 9], [16, 36]], [[10, 20], [30, 40]], [[12, 14], [30, 20]]
    return "abcd"[np.argmin([np.sign(np.diff(table)).prod() for table in tables])]


def poisons_factor():
    means = datasets.poisons().pivot_table("hours", "poison", "treatment", observed=True).to_numpy()
    return means[1, 3] * stats.gmean(means, None) / stats.gmean(means[1]) / stats.gmean(means[:, 3])


def two_rates(seed, first, second):
    return np.random.default_rng(seed).beta(*np.transpose([first, second]), (100_000, 2)).T


def too_sure(seed):
    by_open, by_keyhole = logit(two_rates(seed, (82, 7), (235, 37)))
    return np.mean(by_open - by_keyhole > math.log(1.5))


ROUTES = {
    "twice.poisons_scale": lambda: "c",
    "twice.poisons_factor": poisons_factor,
    "twice.too_sure": too_sure,
    "twice.case": lambda seed: np.mean(np.subtract(*two_rates(seed, (22, 22), (8, 38))) > 0.3),
    "twice.both_ways": lambda: [(24 - 40 - 30 + 90) / 4, math.log(24 * 90 / (40 * 30)) / 4],
    "twice.fourth_cell": lambda: (60, 75),
    "twice.every_scale": every_scale,
    "twice.cell_eap": lambda: stats.dirichlet([28, 5, 13, 8]).mean()[0],
    "twice.lambda_draws": lambda: lambda_draws,
    "twice.lambda_probability": lambda seed: np.mean(exam_log_ratio(seed) > 0.8),
    "twice.at_least": lambda seed: np.exp(np.quantile(exam_log_ratio(seed), 0.05)),
    "twice.rate_difference": lambda seed: np.mean(np.subtract(*pass_rates(seed)) > 0.15),
    "twice.department": lambda seed: np.mean(berkeley_log_ratios(seed)[:, 4] > 0),
    "twice.largest": lambda seed: np.mean(berkeley_log_ratios(seed).argmax(axis=1) == 2),
    "twice.fifty_fifty": lambda: "a",
}
