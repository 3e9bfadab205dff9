from itertools import combinations, product

import numpy as np
import statsmodels.api as sm
from scipy.stats import chi2_contingency
from scipy.stats.contingency import expected_freq

from checker import datasets

GRADES = np.array([[[15, 25], [45, 115]], [[108, 32], [52, 8]]])


def g2_over(strata):
    options = {"correction": False, "lambda_": "log-likelihood"}
    return sum(chi2_contingency(stratum, **options).statistic for stratum in strata)


def dayton_lambda():
    design = [[1, a, b, c, a * b, a * c, b * c] for a, b, c in product([1, -1], repeat=3)]
    counts = [911, 538, 44, 456, 3, 43, 2, 279]
    return sm.GLM(counts, design, family=sm.families.Poisson()).fit().params[4]


def departments():
    return np.moveaxis(np.asarray(datasets.ucb_admissions()), 2, 0)


def report():
    clear = [sm.stats.Table2x2(each).oddsratio_pvalue() < 0.05 for each in departments()]
    return "b" if clear == [True] + [False] * 5 else "c"


ROUTES = {
    "threeway.marginal": lambda: (123 / 57) / (97 / 123),
    "threeway.conditional": lambda: (108 / 32) / (52 / 8),
    "threeway.hierarchy": lambda: [*combinations("ABD", 2), ("C", "B")],
    "threeway.brackets": lambda: "[CA][BA]",
    "kanji.df_conditional": lambda: sum(chi2_contingency(grade).dof for grade in GRADES),
    "threeway.df": lambda: 72 - (1 + 2 + 3 + 5 + 2 * 3 + 2 * 5),
    "threeway.fitted": lambda: np.dstack([expected_freq(grade) for grade in GRADES]),
    "kanji.g2_conditional": lambda: g2_over(GRADES),
    "threeway.lambda": dayton_lambda,
    "threeway.berkeley": lambda: g2_over(departments()[1:]),
    "threeway.report": report,
}
