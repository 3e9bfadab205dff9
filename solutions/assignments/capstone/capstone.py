"""The key of `capstone`: A = soaking, B = soil and, in the table of counts, C = sprouting."""

import numpy as np
from scipy.special import betainc, betaincinv

from checker import datasets, models
from checker.answers import (
    Assignment,
    Cells,
    Choice,
    Estimate,
    Mistake,
    Number,
    Question,
    Sampled,
    SampledProbability,
)
from checker.answers.slips import WRONG_SIGN
from checker.exercises import mistakes as m
from checker.exercises import routes

TWO_FACTORS = "Chapter 1: Two factors"
INTERACTION = "Chapter 3: Interaction"
MAIN_EFFECTS = "Chapter 4: Main effects"
THREE_WAY = "Chapter 6: Three-way tables"
IPF = "Chapter 7: IPF"
COMPARING = "Chapter 9: Comparing models"
ONE_IDEA = "Chapter 10: One idea twice"

DRAWS = 20_000  # the least that a student is asked for
CLAY, SAND = 0, 1
WITHOUT, HOMOGENEOUS = "[AB][BC]", "[AB][AC][BC]"
ODDS_RATIO = routes.odds_ratio()

ONE_G2_FOR_DIFFERENCE = Mistake(
    "one_g2_for_difference",
    "One model's G² for the difference",
    "This tests one model against the saturated model. Testing a single term takes two fits.",
)
OTHER_SOIL = Mistake(
    "other_soil",
    "The other soil",
    "This is the result for the other soil. Clay is level 0, and sand is level 1.",
)
SOIL_AS_OUTCOME = Mistake(
    "soil_as_outcome",
    "The wrong axis held fixed",
    "These relate soaking to soil. Hold the soil, the middle axis, at one level.",
)
HALVED_TOO_SELDOM = Mistake(
    "halved_too_seldom",
    "Twice the effect",
    "Each factor in the term halves the contrast once. Count the cells that the contrast adds up.",
)
OTHER_TERM = Mistake(
    "other_term",
    "Another term's λ",
    "This relates soaking to soil. Sprouting is variable C.",
)
TWO_TERMS_REMOVED = Mistake(
    "two_terms_removed",
    "Two terms taken out",
    "The smaller model must still let soil and sprouting be related.",
)


class Trial:
    """One student's data, and what several questions need from it."""

    def __init__(self, student_id):
        rows, self.table = datasets.seed_trial(student_id)
        cells = models.cell_summary(rows, "height_mm", "soaking", "soil")
        self.means, self.n = cells.mean.values, cells.n.values
        self.exact = models.ExactPosterior(cells)
        self.soils = [self.table[:, soil] for soil in (CLAY, SAND)]
        self.without = models.loglinear(self.table, WITHOUT)
        self.homogeneous = models.loglinear(self.table, HOMOGENEOUS)

    def gain(self, soil):
        """The posterior of the soaked mean minus the unsoaked mean."""
        return self.exact.contrast(np.outer([1, -1], np.eye(2)[soil]))

    def pooled_gain(self):
        soaked, unsoaked = np.average(self.means, axis=1, weights=self.n)
        return soaked - unsoaked


def interaction(t):
    return models.decompose(t.means)["AB"][0, 0]


def quantile(posterior, q):
    value = float(posterior.quantile(q))
    return Estimate(value, np.sqrt(q * (1 - q)) / posterior.density(value))


def in_each_soil(rule):
    return lambda t: [rule(cells) for cells in t.soils]


def lambda_abc(t):
    return models.decompose(np.log(t.table))["ABC"][0, 0, 0]


def lambda_ac(cells):
    return models.decompose(np.log(cells))["AC"][0, 0]


def fitted_lambda(t):
    return lambda_ac(t.homogeneous.fitted)


def rise(t):
    return t.without.g2 - t.homogeneous.g2


def ratio_above(alpha, c):
    """P(odds ratio > c) under a 2 × 2 Dirichlet, whose rows' shares are independent Betas."""
    share = betaincinv(*alpha[1], (np.arange(200) + 0.5) / 200)
    return 1 - betainc(*alpha[0], c * share / (c * share + 1 - share)).mean()


def p_taller(t):
    return t.gain(SAND).probability(4)


def p_sprouting(t):
    return ratio_above(t.soils[SAND] + 1, 1.5)


def claims(taller, sprouting):
    if not (0 <= taller <= 1 and 0 <= sprouting <= 1):
        return None
    return [["d", "c"], ["b", "a"]][int(taller > 0.8)][int(sprouting > 0.8)]


KEY = Assignment(
    Trial,
    [
        Question(
            "gains",
            Cells(3),
            points=2,
            section=TWO_FACTORS,
            reference=lambda t: t.means[0] - t.means[1],
            mistakes={m.MARGINAL_FOR_CONDITIONAL: lambda t: [t.pooled_gain()] * 2},
            partial={WRONG_SIGN: 0.5},
        ),
        Question(
            "ab_11",
            Number(3),
            points=2,
            section=TWO_FACTORS,
            reference=interaction,
            mistakes={
                m.DUMMY_CODING: lambda t: 4 * interaction(t),
                m.LOWER_ORDER_LEFT_IN: lambda t: t.means[0, 0] - t.means.mean(),
                HALVED_TOO_SELDOM: lambda t: 2 * interaction(t),
            },
            partial={m.DUMMY_CODING: 0.5, HALVED_TOO_SELDOM: 0.5},
            follows={"gains": lambda t, gains: (gains[CLAY] - gains[SAND]) / 4},
        ),
        Question(
            "least_gain",
            Sampled(2, draws=DRAWS),
            points=2,
            section=INTERACTION,
            reference=lambda t: quantile(t.gain(CLAY), 0.05),
            mistakes={
                m.INTERVAL_END_FOR_BOUND: lambda t: quantile(t.gain(CLAY), 0.025),
                m.BOUND_FROM_WRONG_TAIL: lambda t: quantile(t.gain(CLAY), 0.95),
                OTHER_SOIL: lambda t: quantile(t.gain(SAND), 0.05),
            },
            partial={m.INTERVAL_END_FOR_BOUND: 0.5},
        ),
        Question(
            "p_taller",
            SampledProbability(3, draws=DRAWS),
            points=2,
            section=MAIN_EFFECTS,
            reference=p_taller,
            mistakes={
                m.THRESHOLD_IGNORED: lambda t: t.gain(SAND).probability(0),
                OTHER_SOIL: lambda t: t.gain(CLAY).probability(4),
            },
        ),
        Question(
            "soil_ors",
            Cells(3),
            points=2,
            section=THREE_WAY,
            reference=in_each_soil(ODDS_RATIO["reference"]),
            mistakes={
                **{name: in_each_soil(rule) for name, rule in ODDS_RATIO["mistakes"].items()},
                m.MARGINAL_FOR_CONDITIONAL: lambda t: [ODDS_RATIO["reference"](sum(t.soils))] * 2,
                SOIL_AS_OUTCOME: lambda t: [
                    ODDS_RATIO["reference"](t.table[:, :, k]) for k in (0, 1)
                ],
            },
            partial={m.INVERTED_ODDS_RATIO: 0.5, m.LOG_ODDS_RATIO: 0.5},
        ),
        Question(
            "lambda_abc",
            Number(3),
            points=3,
            section=ONE_IDEA,
            reference=lambda_abc,
            mistakes={
                m.LOG10: lambda t: lambda_abc(t) / np.log(10),
                m.LOG2: lambda t: lambda_abc(t) / np.log(2),
                m.DUMMY_CODING: lambda t: 8 * lambda_abc(t),
                m.NO_LOG: lambda t: models.decompose(t.table)["ABC"][0, 0, 0],
                HALVED_TOO_SELDOM: lambda t: 2 * lambda_abc(t),
            },
            partial={m.LOG10: 0.5, m.LOG2: 0.5, m.DUMMY_CODING: 0.5, HALVED_TOO_SELDOM: 0.5},
            follows={"soil_ors": lambda t, ratios: np.log(ratios[CLAY] / ratios[SAND]) / 8},
        ),
        Question(
            "lambda_ac",
            Number(3),
            points=2,
            section=IPF,
            reference=fitted_lambda,
            mistakes={
                m.OBSERVED_FOR_FITTED: lambda t: lambda_ac(t.table),
                m.MARGINAL_FOR_CONDITIONAL: lambda t: lambda_ac(sum(t.soils)[:, None]),
                m.DUMMY_CODING: lambda t: 4 * fitted_lambda(t),
                m.LOG10: lambda t: fitted_lambda(t) / np.log(10),
                OTHER_TERM: lambda t: t.homogeneous.lambdas["AB"][0, 0],
            },
            partial={m.OBSERVED_FOR_FITTED: 0.5, m.DUMMY_CODING: 0.5, m.LOG10: 0.5},
        ),
        Question(
            "g2_rise",
            Number(2),
            points=2,
            section=COMPARING,
            reference=rise,
            also=[lambda t: round(t.without.g2, 2) - round(t.homogeneous.g2, 2)],
            mistakes={
                ONE_G2_FOR_DIFFERENCE: lambda t: t.without.g2,
                m.PEARSON_FOR_G2: lambda t: t.without.pearson - t.homogeneous.pearson,
                m.G2_WITHOUT_2: lambda t: rise(t) / 2,
                TWO_TERMS_REMOVED: lambda t: (
                    models.loglinear(t.table, "[AB][C]").g2 - t.homogeneous.g2
                ),
            },
            partial={m.PEARSON_FOR_G2: 0.5, m.G2_WITHOUT_2: 0.5},
        ),
        Question(
            "p_sprouting",
            SampledProbability(3, draws=DRAWS),
            points=2,
            section=ONE_IDEA,
            reference=p_sprouting,
            mistakes={
                m.THRESHOLD_IGNORED: lambda t: ratio_above(t.soils[SAND] + 1, 1),
                m.MARGINAL_FOR_CONDITIONAL: lambda t: ratio_above(sum(t.soils) + 2, 1.5),
                OTHER_SOIL: lambda t: ratio_above(t.soils[CLAY] + 1, 1.5),
            },
        ),
        Question(
            "packet",
            Choice("abcd"),
            section=ONE_IDEA,
            reference=lambda t: claims(p_taller(t), p_sprouting(t)),
            follows={"p_taller p_sprouting": lambda t, *chances: claims(*chances)},
        ),
    ],
)
