import math

import numpy as np
from scipy.stats import chi2_contingency
from scipy.stats.contingency import expected_freq, odds_ratio, relative_risk

BREAKFAST = np.array([[60, 20], [30, 40]])
TRIAL = np.array([[189, 10845], [104, 10933]])
PATIENTS = np.array([[688, 650], [21, 59]])
BY_CLASS = np.array([[122, 203], [167, 118], [528, 178], [673, 212]])


def g2(counts):
    return chi2_contingency(counts, correction=False, lambda_="log-likelihood").statistic


def coefficients(table):
    design = [[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]
    return np.linalg.solve(design, np.log(table).ravel())


def class_lambdas():
    half_log_odds = np.log(BY_CLASS[:, 0] / BY_CLASS[:, 1]) / 2
    return np.outer(half_log_odds - half_log_odds.mean(), [1, -1])


def more_controls():
    def ratios(t):
        risk = relative_risk(t[0, 0], t[0].sum(), t[1, 0], t[1].sum()).relative_risk
        return odds_ratio(t, kind="sample").statistic, risk

    same = np.isclose(ratios(PATIENTS), ratios(PATIENTS * [1, 10]))
    return "c" if same.tolist() == [True, False] else "d"


ROUTES = {
    "twoway.fitted": lambda: expected_freq(BREAKFAST),
    # Two of the source's own rounded steps.
    "breakfast.odds_ratio": lambda: math.exp(4 * 0.347),
    "breakfast.lambda_ab": lambda: math.log(60) - 3.545 - 0 - 0.203,
    "twoway.lambda_table": class_lambdas,
    "twoway.lambda_independent": lambda: math.log(1731 / 470) / 2,
    "twoway.interval": lambda: tuple(odds_ratio(BREAKFAST, kind="sample").confidence_interval()),
    "breakfast.g2": lambda: g2(BREAKFAST),
    "twoway.g2_function": lambda: g2,
    "twoway.trial_effects": lambda: coefficients(TRIAL)[:3],
    "twoway.more_controls": more_controls,
    "twoway.belted_odds": lambda: 35_383 / 2409,
    "twoway.fixed_margin": lambda: "b" if chi2_contingency(PATIENTS).dof == 1 else "d",
    "twoway.case": lambda: odds_ratio(TRIAL[::-1], kind="sample").confidence_interval().high,
}
