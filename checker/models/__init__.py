"""The helper: the two-factor posterior, log-linear models and what is derived from them."""

from checker.models.by_hand import closed_form, ipf_steps
from checker.models.estimation import ConvergenceError
from checker.models.fisher import fisher_exact
from checker.models.fitting import LogLinearFit, loglinear
from checker.models.goodness import g2, pearson
from checker.models.hierarchy import Model
from checker.models.lambdas import decompose
from checker.models.odds import mantel_haenszel, odds_ratio
from checker.models.selection import compare, fit_table, rank_models
from checker.models.table import Table

__all__ = [
    "ConvergenceError",
    "LogLinearFit",
    "Model",
    "Table",
    "closed_form",
    "compare",
    "decompose",
    "fisher_exact",
    "fit_table",
    "g2",
    "ipf_steps",
    "loglinear",
    "mantel_haenszel",
    "odds_ratio",
    "pearson",
    "rank_models",
]
