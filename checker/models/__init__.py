"""The helper: the two-factor posterior, log-linear models and what is derived from them."""

from checker.models import effects, gibbs, ipf
from checker.models.convergence import ess, mcse, rhat
from checker.models.draws import exceedance, in_brief, probability, summarize
from checker.models.hierarchy import Model
from checker.models.table import Table
from checker.models.tables.bayesian_ipf import LogLinearPosterior
from checker.models.tables.by_hand import closed_form, ipf_steps
from checker.models.tables.dirichlet import TablePosterior, table_posterior
from checker.models.tables.estimation import ConvergenceError
from checker.models.tables.fisher import fisher_exact
from checker.models.tables.fitting import LogLinearFit, loglinear
from checker.models.tables.goodness import g2, pearson
from checker.models.tables.lambdas import decompose
from checker.models.tables.odds import mantel_haenszel, odds_ratio
from checker.models.tables.selection import compare, fit_table, rank_models
from checker.models.twofactor.cells import CellSummary, cell_summary
from checker.models.twofactor.exact import ExactPosterior
from checker.models.twofactor.experiment import two_factor, two_factor_from_cells
from checker.models.twofactor.posterior import TwoFactorPosterior
from checker.models.twofactor.repeated import RepeatedPosterior
from checker.models.twofactor.two_cells import CellComparison

__all__ = [
    "CellComparison",
    "CellSummary",
    "ConvergenceError",
    "ExactPosterior",
    "LogLinearFit",
    "LogLinearPosterior",
    "Model",
    "RepeatedPosterior",
    "Table",
    "TablePosterior",
    "TwoFactorPosterior",
    "cell_summary",
    "closed_form",
    "compare",
    "decompose",
    "effects",
    "ess",
    "exceedance",
    "fisher_exact",
    "fit_table",
    "g2",
    "gibbs",
    "in_brief",
    "ipf",
    "ipf_steps",
    "loglinear",
    "mantel_haenszel",
    "mcse",
    "odds_ratio",
    "pearson",
    "probability",
    "rank_models",
    "rhat",
    "summarize",
    "table_posterior",
    "two_factor",
    "two_factor_from_cells",
]
