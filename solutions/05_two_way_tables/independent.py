import math

import numpy as np
from scipy.stats import chi2_contingency
from scipy.stats.contingency import expected_freq, odds_ratio

BREAKFAST = np.array([[60, 20], [30, 40]])
BY_CLASS = np.array([[122, 203], [167, 118], [528, 178], [673, 212]])


def g2(counts):
    return chi2_contingency(counts, correction=False, lambda_="log-likelihood").statistic


def coefficients(table):
    design = [[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]
    return np.linalg.solve(design, np.log(table).ravel())


def lopsided():
    same = np.isclose(coefficients(BREAKFAST), coefficients(BREAKFAST * [[1], [3]]))
    return "c" if same.tolist() == [False, False, True, True] else "d"


def class_lambdas():
    half_log_odds = np.log(BY_CLASS[:, 0] / BY_CLASS[:, 1]) / 2
    return np.outer(half_log_odds - half_log_odds.mean(), [1, -1])


ROUTES = {
    "twoway.fitted": lambda: expected_freq(BREAKFAST),
    # Two of the source's own rounded steps.
    "breakfast.odds_ratio": lambda: math.exp(4 * 0.347),
    "breakfast.lambda_ab": lambda: math.log(60) - 3.545 - 0 - 0.203,
    "twoway.main_effect": lambda: coefficients(BREAKFAST)[:3],
    "twoway.lopsided": lopsided,
    "twoway.lambda_table": class_lambdas,
    "twoway.lambda_independent": lambda: math.log(1731 / 470) / 2,
    "twoway.interval": lambda: tuple(odds_ratio(BREAKFAST, kind="sample").confidence_interval()),
    "breakfast.g2": lambda: g2(BREAKFAST),
    "twoway.g2_function": lambda: g2,
    "twoway.poisson": lambda: math.prod(map(math.exp, [3.2, -0.5, 0.4, 0.9])),
}
