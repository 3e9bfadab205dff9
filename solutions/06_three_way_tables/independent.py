from itertools import combinations, product

import numpy as np
import statsmodels.api as sm
from scipy.stats import chi2_contingency
from scipy.stats.contingency import expected_freq

from checker import datasets
from tests.exercises.independent import poisson_fit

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


def common_ratio(table, pair):
    coefficients = poisson_fit(table, "(a + b + c)**2").params
    return np.exp(coefficients.filter(regex=rf"^{pair[0]}\[.*:{pair[1]}\[").item())


def same_mix():
    share = np.linspace(0, 1, 11)
    lead = (1 - share) * (81 / 87 - 234 / 270) + share * (192 / 263 - 55 / 80)
    return "c" if (lead > 0).all() else "b"


ROUTES = {
    "threeway.marginal": lambda: (123 / 57) / (97 / 123),
    "threeway.hierarchy": lambda: [*combinations("ABD", 2), ("C", "B")],
    "threeway.brackets": lambda: "[CA][BA]",
    "threeway.fitted": lambda: np.dstack([expected_freq(grade) for grade in GRADES]),
    "kanji.g2_conditional": lambda: g2_over(GRADES),
    "threeway.lambda": dayton_lambda,
    "threeway.berkeley": lambda: g2_over(departments()[1:]),
    "threeway.report": report,
    "threeway.large_stones": lambda: (192 / 71) / (55 / 25),
    "threeway.tenants_df": lambda: 36 - (1 + 2 + 2 + 3 + 6 + 6),
    "threeway.same_mix": same_mix,
    "threeway.collapsed": lambda: common_ratio(datasets.alcohol_cigarette_marijuana(), "ac"),
    "threeway.roles": lambda: ["d", "b"],
    "threeway.case": lambda: common_ratio(datasets.death_penalty(), "ab"),
}
