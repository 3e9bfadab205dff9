"""The key of `loglinear`. The data are a table: A = photo, B = adoption, C = age."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import chdtrc

from checker import datasets, models
from checker.answers import (
    Assignment,
    Cells,
    Choice,
    Integer,
    Mistake,
    Number,
    Probability,
    Question,
)
from checker.answers.slips import WRONG_SIGN
from checker.datasets.clear_cut import aic_gains, cross_ratio
from checker.exercises import mistakes as m
from checker.exercises import routes

TWO_WAY = "Chapter 5: Two-way tables"
THREE_WAY = "Chapter 6: Three-way tables"
IPF = "Chapter 7: IPF"
GRAPHS = "Chapter 8: Graphical models"
COMPARING = "Chapter 9: Comparing models"

CONDITIONAL, HOMOGENEOUS = "[AC][BC]", "[AB][AC][BC]"

GRAND_TOTAL = Mistake(
    "grand_total",
    "Divided by the grand total",
    "Independence holds within each stratum here, so each stratum has a total of its own.",
)
P_FROM_PARAMETERS = Mistake(
    "p_from_parameters",
    "A χ² distribution with the wrong df",
    "This takes the number of parameters for the degrees of freedom of the χ² distribution.",
)
LAMBDA_OF_THREE_WAY = Mistake(
    "lambda_of_three_way",
    "The three-way table's λ",
    "This is the association within the age groups. Sum over age first, and fit the 2 × 2 table.",
)
ONE_STRATUM_DF = Mistake(
    "one_stratum_df",
    "One stratum's degrees of freedom",
    "The model claims independence in every age group, and each claim counts.",
)
RATIOS_AVERAGED = Mistake(
    "ratios_averaged",
    "The observed odds ratios averaged",
    "The model gives more say to the groups that hold more information. Work from "
    "its fitted counts.",
)
EXP_OF_LAMBDA = Mistake(
    "exp_of_lambda",
    "exp(λ) for the odds ratio",
    "The log odds ratio gathers a λ from each of four cells.",
)
SMALLEST_G2 = Mistake(
    "smallest_g2",
    "The smallest G² for the smallest AIC",
    "Adding terms always lowers G². AIC also charges for each parameter.",
)
LARGEST_AIC = Mistake(
    "largest_aic",
    "The largest AIC",
    "AIC measures misfit plus complexity, so smaller is better.",
)
BIC_FOR_AIC = Mistake(
    "bic_for_aic",
    "BIC for AIC",
    "This charges log N for each parameter. AIC charges 2.",
)
AIC_ITSELF = Mistake(
    "aic_itself",
    "An AIC for a difference",
    "This is the best model's own AIC. Only differences mean anything, so subtract it from the "
    "saturated model's.",
)
MANTEL_HAENSZEL = Mistake(
    "mantel_haenszel",
    "The Mantel-Haenszel estimate",
    "This estimates the same odds ratio by another method, and comes close. The question asks for "
    "the one in the model's fitted counts.",
)
ASSOCIATION_MISREAD = Mistake(
    "association_misread",
    "Conditional independence misread",
    "Two variables are independent given the third exactly when they share no bracket.",
)
CONFOUNDING_MISREAD = Mistake(
    "confounding_misread",
    "The third variable's part misread",
    "Summing over a variable can distort an odds ratio only if it is linked to both of the "
    "others. Draw the model's graph.",
)
THREE_WAY_ASSUMED = Mistake(
    "three_way_assumed",
    "A three-way term assumed",
    "Observed odds ratios always differ a little. A model's differ only if all three variables "
    "share a bracket.",
)


def pooled(table):
    return table.margin("A", "B")


def fit(table, model=CONDITIONAL):
    return fit_of_counts(tuple(table.flat), model)


@lru_cache(maxsize=8)  # Several questions and their mistakes need the same fits.
def fit_of_counts(counts, model):
    return models.loglinear(np.reshape(counts, (2, 2, -1)), model)


def fitted(table, model=CONDITIONAL):
    return table.like(fit(table, model).fitted.values)


def in_each_stratum(rule):
    return lambda table: [rule(table[:, :, k]) for k in range(table.shape[2])]


def tail(table, df):
    return chdtrc(df, fit(table).g2)


def common_odds_ratio(table):
    return cross_ratio(fitted(table, HOMOGENEOUS))[0]


def from_rounded_counts(table):
    """As one gets it by copying the kittens' fitted counts from the screen."""
    return cross_ratio(fitted(table, HOMOGENEOUS).values.round(2))[0]


def gains(table):
    return aic_gains(table.values, fit(table, HOMOGENEOUS).g2)


def bic_gains(table):
    extra = np.log(table.sum()) - 2  # for each parameter saved
    return {m: gain + extra * models.Model(m).df(table.shape) for m, gain in gains(table).items()}


def model_behind(table, gain):
    """The model that a student must have taken for the best."""
    for model, each in [*gains(table).items(), *bic_gains(table).items()]:
        if abs(abs(gain) - abs(each)) < 0.01:
            return model
    raise ValueError


def meaning(brackets):
    model = models.Model(brackets)
    if model.contains("[ABC]"):
        return "d"
    if not model.contains("[AB]"):
        return "a"
    return "b" if model.contains("[AC][BC]") else "c"


def best_meaning(table):
    found = gains(table)
    return meaning(max(found, key=found.get))


ODDS_RATIO = routes.odds_ratio()

KEY = Assignment(
    datasets.cat_shelter,
    [
        Question(
            "pooled_or",
            Number(3),
            points=2,
            section=TWO_WAY,
            **routes.adjusted(
                routes.via(pooled, ODDS_RATIO),
                add={m.CONDITIONAL_FOR_MARGINAL: lambda t: ODDS_RATIO["reference"](t[:, :, 0])},
            ),
            partial={m.INVERTED_ODDS_RATIO: 0.5, m.LOG_ODDS_RATIO: 0.5},
        ),
        Question(
            "lambda_ab",
            Number(3),
            points=2,
            section=TWO_WAY,
            **routes.adjusted(
                routes.via(pooled, routes.interaction_lambda()),
                add={LAMBDA_OF_THREE_WAY: lambda t: models.decompose(np.log(t))["AB"][0, 0]},
            ),
            partial={m.LOG10: 0.5, m.LOG2: 0.5, m.DUMMY_CODING: 0.5},
            follows={"pooled_or": lambda t, ratio: np.log(ratio) / 4},
        ),
        Question(
            "age_ors",
            Cells(3),
            points=2,
            section=THREE_WAY,
            reference=lambda t: t.like(cross_ratio(t), [2]),
            mistakes={
                **{name: in_each_stratum(rule) for name, rule in ODDS_RATIO["mistakes"].items()},
                m.MARGINAL_FOR_CONDITIONAL: lambda t: [ODDS_RATIO["reference"](pooled(t))] * 3,
            },
            partial={m.INVERTED_ODDS_RATIO: 0.5, m.LOG_ODDS_RATIO: 0.5},
        ),
        Question(
            "fitted",
            Cells(2),
            points=3,
            section=THREE_WAY,
            reference=fitted,
            mistakes={
                m.OBSERVED_FOR_FITTED: lambda t: t,
                m.OTHER_MODEL: lambda t: fitted(t, "[A][B][C]"),
                GRAND_TOTAL: lambda t: fitted(t) * t.sum(axis=(0, 1)) / t.sum(),
            },
            partial={GRAND_TOTAL: 1 / 3},
        ),
        Question(
            "g2",
            Number(2),
            points=3,
            section=COMPARING,
            **routes.g2(CONDITIONAL),
            partial=dict.fromkeys([m.G2_WITHOUT_2, m.G2_UPSIDE_DOWN, m.LOG10, m.LOG2], 0.5),
            follows={"fitted": models.g2},
        ),
        Question(
            "df",
            Integer(),
            section=THREE_WAY,
            **routes.adjusted(
                routes.via(np.shape, routes.degrees_of_freedom(CONDITIONAL)),
                add={
                    m.OTHER_MODEL: lambda t: models.Model(HOMOGENEOUS).df(t.shape),
                    replace(m.OTHER_MODEL, name="df_of_independence"): lambda t: models.Model(
                        "[A][B][C]"
                    ).df(t.shape),
                    ONE_STRATUM_DF: lambda t: models.Model("[A][B]").df(t.shape[:2]),
                },
            ),
        ),
        Question(
            "p_value",
            Probability(4),
            section=COMPARING,
            reference=lambda t: fit(t).p_value,
            mistakes={
                P_FROM_PARAMETERS: lambda t: tail(t, models.Model(CONDITIONAL).parameters(t.shape))
            },
            follows={"g2 df": lambda t, g2, df: chdtrc(df, g2)},
        ),
        Question(
            "common_or",
            Number(5),  # At 3 decimals, Mantel and Haenszel's estimate is often the same.
            points=2,
            section=IPF,
            reference=common_odds_ratio,
            mistakes={
                m.MARGINAL_FOR_CONDITIONAL: lambda t: ODDS_RATIO["reference"](pooled(t)),
                m.OBSERVED_FOR_FITTED: lambda t: ODDS_RATIO["reference"](t[:, :, 0]),
                m.INVERTED_ODDS_RATIO: lambda t: 1 / common_odds_ratio(t),
                m.LOG_ODDS_RATIO: lambda t: np.log(common_odds_ratio(t)),
                RATIOS_AVERAGED: lambda t: np.mean(in_each_stratum(ODDS_RATIO["reference"])(t)),
                EXP_OF_LAMBDA: lambda t: common_odds_ratio(t) ** 0.25,
                MANTEL_HAENSZEL: lambda t: models.mantel_haenszel(t).estimate,
                m.ROUNDED_TOO_EARLY: from_rounded_counts,
            },
            partial=dict.fromkeys(
                [m.INVERTED_ODDS_RATIO, m.LOG_ODDS_RATIO, MANTEL_HAENSZEL, m.ROUNDED_TOO_EARLY], 0.5
            ),
        ),
        Question(
            "aic_gain",
            Number(2),
            points=2,
            section=COMPARING,
            reference=lambda t: max(gains(t).values()),
            mistakes={
                SMALLEST_G2: 0,
                LARGEST_AIC: lambda t: min(gains(t).values()),
                BIC_FOR_AIC: lambda t: max(bic_gains(t).values()),
                AIC_ITSELF: lambda t: 2 * t.size - max(gains(t).values()),
            },
            partial={BIC_FOR_AIC: 0.5, AIC_ITSELF: 0.5, WRONG_SIGN: 0.5},
        ),
        Question(
            "meaning",
            Choice("abcd"),
            points=2,
            section=GRAPHS,
            reference=best_meaning,
            mistakes={
                ASSOCIATION_MISREAD: lambda t: "b" if best_meaning(t) == "a" else "a",
                CONFOUNDING_MISREAD: lambda t: "b" if best_meaning(t) == "c" else "c",
                THREE_WAY_ASSUMED: "d",
            },
            follows={"aic_gain": lambda t, gain: meaning(model_behind(t, gain))},
        ),
    ],
)
