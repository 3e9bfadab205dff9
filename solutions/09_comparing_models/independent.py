from itertools import combinations

import numpy as np
from scipy.special import xlogy
from scipy.stats import chi2, fisher_exact

from checker import datasets
from tests.exercises.independent import poisson_fit


def deviance(observed, fitted):
    return 2 * xlogy(observed, observed / fitted).sum()


def kanji(formula):
    return poisson_fit(datasets.foot_kanji(), formula)


def fit_terms(table, terms):
    return poisson_fit(table, " + ".join("*".join(term) for term in terms))


def brackets(terms):
    return "".join(f"[{''.join(term)}]" for term in terms)


def simplest_that_fits():
    for size in range(4):
        for pairs in combinations(["ba", "ca", "cb"], size):
            fit = fit_terms(datasets.foot_kanji(), [*"abc", *pairs])
            if chi2.sf(fit.deviance, fit.df_resid) > 0.05:
                return brackets([*"abc", *pairs])


def lowest_bic():
    """Forward selection among the two-way terms, and then the three-way ones."""

    def bic(terms):
        fit = fit_terms(datasets.lecture_survey(), terms)
        return fit.deviance - fit.df_resid * np.log(900)

    chosen = [*"abcd"]
    for size in (2, 3):
        options = list(combinations("abcd", size))
        while bic(best := min(([*chosen, t] for t in options), key=bic)) < bic(chosen) - 1e-6:
            chosen = best
    return brackets(chosen)


def bootstrap(seed):
    def independent(n):
        return n.sum(-1, keepdims=True) * n.sum(-2, keepdims=True) / 12

    def g2(n):
        return 2 * (xlogy(n, n) - xlogy(n, independent(n))).sum((-1, -2))

    observed = np.array([[5, 1], [2, 4]])
    tables = np.random.default_rng(seed).multinomial(12, independent(observed).ravel() / 12, 10_000)
    return np.mean(g2(tables.reshape(-1, 2, 2)) >= g2(observed) - 1e-9)


def ship_residual():
    fit = poisson_fit(datasets.titanic().margin("A", "B", "D"), "(a + b + c)**2")
    return fit.resid_pearson.to_numpy().reshape(4, 2, 2)[2, 0, 1]


def stones_term():
    fits = (poisson_fit(datasets.kidney_stones(), f) for f in ("a*c + b*c", "(a + b + c)**2"))
    return np.subtract(*(fit.deviance for fit in fits))


def cities_aic():
    fits = (poisson_fit(datasets.china_smoking(), f) for f in ("a*b + b*c", "(a + b + c)**2"))
    return np.subtract(*(fit.aic for fit in fits))


def homes():
    table = datasets.housing().margin("influence", "home_type", "contact")
    pairs = (chosen for size in range(4) for chosen in combinations(["ab", "ac", "bc"], size))
    options = [[*"abc", *chosen] for chosen in pairs]
    fits = {brackets(terms): fit_terms(table, terms) for terms in options}
    return min(fits, key=lambda name: fits[name].deviance - fits[name].df_resid * np.log(1681))


ROUTES = {
    "compare.cities_fit": lambda: chi2.sf(5.196, 32 - 25),
    "compare.stones_term": stones_term,
    "compare.ranking_by_p": lambda: "c",
    "compare.larger_survey": lambda: "a",
    "compare.cities_aic": cities_aic,
    "compare.arthritis_fisher": lambda: fisher_exact([[10, 1], [7, 7]]).pvalue,
    "compare.case": homes,
    "compare.deviance": lambda: deviance,
    "compare.p_value": lambda: chi2.sf(13.1, 18 - 10),
    "compare.nested": lambda: ["e", "a", "d"],
    "kanji.g2_difference": lambda: kanji("a*c + b*c").deviance - kanji("(a + b + c)**2").deviance,
    "kanji.best_model": simplest_that_fits,
    "compare.aic": lambda: kanji("a*b + c").aic - kanji("a*c + b*c").aic,
    "compare.lowest_bic": lowest_bic,
    "compare.residual": ship_residual,
    "compare.bootstrap": bootstrap,
    "compare.merged_fisher": lambda: fisher_exact([[7, 2], [2, 8]]).pvalue,
}
