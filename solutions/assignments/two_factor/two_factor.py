"""The key of `two_factor`: A = fold, B = paper, and the distance flown in metres."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from scipy.special import ndtr, stdtr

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
from checker.answers.slips import PERCENTAGE
from checker.exercises import mistakes as m
from checker.models.effects import effect

TWO_FACTORS = "Chapter 1: Two factors"
GIBBS = "Chapter 2: Gibbs sampling"
INTERACTION = "Chapter 3: Interaction"
MAIN_EFFECTS = "Chapter 4: Main effects"

DRAWS = 100_000  # the least that a student is asked for
KEY_DRAWS = 40_000
FAVOURITE, RIVAL = (0, 1), (2, 0)  # a dart of thick paper, and a delta wing of thin paper
# From the six cell means to each cell's a, b and (ab).
FOLDS, PAPERS = np.full((3, 3), 1 / 3), np.full((2, 2), 1 / 2)
PROJECTIONS = np.array(
    [
        np.kron(np.eye(3) - FOLDS, PAPERS),
        np.kron(FOLDS, np.eye(2) - PAPERS),
        np.kron(np.eye(3) - FOLDS, np.eye(2) - PAPERS),
    ]
)
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(16)
WEIGHTS /= WEIGHTS.sum()

TOTALS_FOR_MEANS = Mistake(
    "totals_for_means",
    "Totals for means",
    "These are the cells' sums. Each cell has its own number of measurements to divide by.",
)
WEIGHTED_GRAND_MEAN = Mistake(
    "weighted_grand_mean",
    "A weighted grand mean",
    "The row averages are right, but the mean of all the flights favours large "
    "cells. Your effects should sum to zero.",
)
SPREAD_OF_ALL_ROWS = Mistake(
    "spread_of_all_rows",
    "The spread of all the measurements",
    "This includes the differences between cells. σ_e is the spread within a cell.",
)
SAMPLE_SD_FOR_EAP = Mistake(
    "sample_sd_for_eap",
    "A sample SD for the EAP",
    "This comes straight from the data. The EAP is the mean of the posterior draws.",
)
ERROR_LEFT_OUT = Mistake(
    "error_left_out",
    "The error variance left out",
    "The share is of the whole variance of a measurement, and σ_e² is part of that.",
)
INTERACTION_MISJUDGED = Mistake(
    "interaction_misjudged",
    "The interaction misjudged",
    "Look at the probability of every (ab), in both directions, before you turn to the main "
    "effects.",
)
MEANS_FOR_MEASUREMENTS = Mistake(
    "means_for_measurements",
    "Cell means for single measurements",
    "This is the probability that the means differ by that much. Single measurements also "
    "scatter round their means.",
)
ESTIMATES_PLUGGED_IN = Mistake(
    "estimates_plugged_in",
    "Averaged too soon",
    "This puts EAPs into the formula. Compute it for every draw, and average last.",
)
MAIN_EFFECTS_LEFT_OUT = Mistake(
    "main_effects_left_out",
    "The main effects left out",
    "The share is of the whole variance of a measurement, and both main effects are part of that.",
)
EAP_FOR_BOUND = Mistake(
    "eap_for_bound",
    "An average for a bound",
    "About half of the draws lie above this value. Compute η² for every draw, and find the value "
    "that 95% of them stay below.",
)
LOWER_FOR_UPPER = replace(
    m.BOUND_FROM_WRONG_TAIL,
    nudge="Most of the draws lie above this value. For “at most”, most of them must lie below it.",
)
SHARE_AS_PERCENTAGE = replace(
    PERCENTAGE, nudge="The question asks for a proportion, which runs from 0 to 1."
)


@cache
def noise(sizes, df):
    """Posterior draws of the cell means' errors and of σ_e², for an SSE of 1.

    RandomState's stream is frozen, so marks do not move when NumPy is upgraded.
    """
    source = np.random.RandomState(0)
    z, chi2 = source.standard_normal((6, KEY_DRAWS)), source.chisquare(df, KEY_DRAWS)
    errors = z / np.sqrt(np.outer(sizes, chi2))
    return errors, ((PROJECTIONS @ errors) ** 2).mean(axis=1), 1 / chi2


class Flights:
    """One student's data, and what several questions need from it."""

    def __init__(self, student_id):
        self.rows = datasets.paper_planes(student_id)
        self.cells = models.cell_summary(self.rows, "metres", "fold", "paper")
        self.means, self.n = self.cells.mean, self.cells.n.values
        self.exact = models.ExactPosterior(self.cells)
        self.effects = models.decompose(self.means)
        self.parameters = self.exact.parameters()

    @cached_property
    def variances(self):
        """Independent draws of σ_a², σ_b², σ_ab² and σ_e²."""
        errors, squares, within = noise(tuple(self.n.flat), self.exact.df)
        sse, effects = self.cells.sse, PROJECTIONS @ self.means.ravel()
        between = (effects * sse**0.5 / 3) @ errors + (effects**2).mean(axis=1, keepdims=True)
        return *(between + sse * squares), sse * within

    @cached_property
    def eta2(self):
        return self.variances[2] / sum(self.variances)

    @cached_property
    def leads(self):
        """The chances that the favourite leads each other cell, and all of them, by quadrature
        over σ_e and the favourite's mean."""
        sigma = self.exact.sigma_e.quantile(ndtr(NODES[:, None, None]))
        others = np.arange(6) != np.ravel_multi_index(FAVOURITE, self.n.shape)
        gaps = self.means[FAVOURITE] - self.means.ravel()[others]
        luck = NODES[:, None] / self.n[FAVOURITE] ** 0.5
        each = ndtr((gaps / sigma + luck) * np.sqrt(self.n.ravel()[others]))
        return WEIGHTS @ (WEIGHTS @ each), WEIGHTS @ each.prod(axis=2) @ WEIGHTS

    def weighted_mean(self, axis=None):
        totals = self.n * self.means.values
        return totals.sum(axis, keepdims=True) / self.n.sum(axis, keepdims=True)


def split(f, term):
    return f.effects[term]


def sigma_estimate(f, value, scale=1):
    # The sampler's successive σ are correlated by about 0.11, which widens the error by 12%.
    return Estimate(value, 1.12 * scale * f.exact.sigma_e.sd)


def mean_variance(f):
    sigma = f.exact.sigma_e
    return sigma_estimate(f, sigma.mean**2 + sigma.sd**2, 2 * sigma.mean)


def upper(draws):
    return Estimate.quantile(draws, 0.95)


def share_of(f, *terms):
    """The interaction's share of some of the four variances."""
    return f.variances[2] / sum(f.variances[term] for term in terms)


def verdict(f):
    def present(term):
        effects = (x for name, x in f.parameters.items() if name.startswith(term + "["))
        return any(not 0.05 <= x.probability() <= 0.95 for x in effects)

    if present("ab"):
        return "a"
    return {(True, False): "b", (False, True): "c", (True, True): "d"}.get(
        (present("a"), present("b")), "e"
    )


def wins_by(f, metres, throws=2):
    """The EAP of Φ((d − c) / (√throws σ)), which is a tail of Student's t."""
    variance = (throws + 1 / f.n[FAVOURITE] + 1 / f.n[RIVAL]) * f.cells.sse / f.exact.df
    return stdtr(f.exact.df, (f.means[FAVOURITE] - f.means[RIVAL] - metres) / np.sqrt(variance))


def wins_at_eaps(f):
    gap = f.means[FAVOURITE] - f.means[RIVAL]
    # EAPs vary far less than single throws do: by 0.11 at most, on the scale of this probability.
    return Estimate(ndtr((gap - 4) / (np.sqrt(2) * f.exact.sigma_e.mean)), 0.11)


KEY = Assignment(
    Flights,
    [
        Question(
            "means",
            Cells(3),
            points=2,
            section=TWO_FACTORS,
            reference=lambda f: f.means,
            mistakes={TOTALS_FOR_MEANS: lambda f: f.means * f.n},
        ),
        Question(
            "fold_effects",
            Cells(3),
            points=2,
            section=TWO_FACTORS,
            reference=lambda f: split(f, "A"),
            mistakes={
                m.WEIGHTED_EFFECTS: lambda f: (f.weighted_mean(1) - f.weighted_mean()).ravel(),
                WEIGHTED_GRAND_MEAN: lambda f: f.means.mean(axis=1) - f.weighted_mean().item(),
                m.LOWER_ORDER_LEFT_IN: lambda f: f.means.mean(axis=1),
                m.DUMMY_CODING: lambda f: split(f, "A") - split(f, "A")[0],
            },
            partial={m.WEIGHTED_EFFECTS: 0.5, WEIGHTED_GRAND_MEAN: 0.5},
            follows={"means": lambda f, means: effect(means, (0,))},
        ),
        Question(
            "interactions",
            Cells(3),
            points=3,
            section=TWO_FACTORS,
            reference=lambda f: split(f, "AB"),
            mistakes={
                m.WEIGHTED_EFFECTS: lambda f: (
                    f.means - f.weighted_mean(1) - f.weighted_mean(0) + f.weighted_mean()
                ),
                m.LOWER_ORDER_LEFT_IN: lambda f: f.means - f.means.mean(),
                m.DUMMY_CODING: lambda f: f.means - f.means[:, :1] - f.means[0] + f.means[0, 0],
            },
            partial={m.WEIGHTED_EFFECTS: 0.5},
            follows={
                "means": lambda f, means: effect(means, (0, 1)),
                "means fold_effects": lambda f, means, a: means - means.mean(0) - a.reshape(3, 1),
            },
        ),
        Question(
            "interaction_sd",
            Number(3),
            points=2,
            section=INTERACTION,
            reference=lambda f: split(f, "AB").std(),
            mistakes={
                m.VARIANCE_FOR_SD: lambda f: split(f, "AB").var(),
                m.DIVISOR_N_MINUS_1: lambda f: split(f, "AB").std(ddof=1),
            },
            partial={m.VARIANCE_FOR_SD: 0.5, m.DIVISOR_N_MINUS_1: 0.5},
            follows={
                "interactions": lambda f, ab: np.sqrt(np.mean(ab**2)),
                # The two formulas part when the student's effects do not sum to zero.
                "means interactions": lambda f, means, ab: ab.std(),
            },
        ),
        Question(
            "sigma_eap",
            Sampled(3, draws=DRAWS),
            section=GIBBS,
            reference=lambda f: sigma_estimate(f, f.exact.sigma_e.mean),
            mistakes={
                m.VARIANCE_FOR_SD: mean_variance,
                SAMPLE_SD_FOR_EAP: lambda f: Estimate((f.cells.sse / len(f.rows)) ** 0.5, 0),
                SPREAD_OF_ALL_ROWS: lambda f: Estimate(float(f.rows["metres"].std()), 0),
            },
            partial={m.VARIANCE_FOR_SD: 0.5},
        ),
        Question(
            "p_effect",
            SampledProbability(3, draws=DRAWS),
            points=2,
            section=INTERACTION,
            reference=lambda f: f.parameters["ab[3,2]"].probability(0.2),
            mistakes={m.THRESHOLD_IGNORED: lambda f: f.parameters["ab[3,2]"].probability(0)},
        ),
        Question(
            "eta2_high",  # The EAP cannot be told from the ratio of the variances' EAPs.
            Sampled(3, draws=DRAWS),
            points=2,
            section=INTERACTION,
            reference=lambda f: upper(f.eta2),
            mistakes={
                EAP_FOR_BOUND: lambda f: Estimate.mean(f.eta2),
                m.INTERVAL_END_FOR_BOUND: lambda f: Estimate.quantile(f.eta2, 0.975),
                LOWER_FOR_UPPER: lambda f: Estimate.quantile(f.eta2, 0.05),
                ERROR_LEFT_OUT: lambda f: upper(share_of(f, 0, 1, 2)),
                SHARE_AS_PERCENTAGE: lambda f: upper(100 * f.eta2),
                MAIN_EFFECTS_LEFT_OUT: lambda f: upper(share_of(f, 2, 3)),
            },
            partial={ERROR_LEFT_OUT: 0.5, m.INTERVAL_END_FOR_BOUND: 0.5},
        ),
        Question(
            "finding",
            Choice("abcde"),
            points=2,
            section=MAIN_EFFECTS,
            reference=verdict,
            mistakes={INTERACTION_MISJUDGED: lambda f: "d" if verdict(f) == "a" else "a"},
        ),
        Question(
            "p_best",
            SampledProbability(3, draws=DRAWS),
            points=2,
            section=MAIN_EFFECTS,
            reference=lambda f: f.leads[1],
            mistakes={
                m.PRODUCT_OF_MARGINALS: lambda f: f.leads[0].prod(),
                m.SMALLEST_MARGINAL: lambda f: f.leads[0].min(),
            },
        ),
        Question(
            "p_final",
            # As wide as a share of draws needs, for those who simulate the two throws.
            SampledProbability(3, draws=DRAWS),
            points=2,
            section=INTERACTION,
            reference=lambda f: wins_by(f, 4),
            mistakes={
                m.THRESHOLD_IGNORED: lambda f: wins_by(f, 0),
                m.MISSING_SQRT2: lambda f: wins_by(f, 4, throws=1),
                MEANS_FOR_MEASUREMENTS: lambda f: wins_by(f, 4, throws=0),
                ESTIMATES_PLUGGED_IN: wins_at_eaps,
            },
            partial={m.MISSING_SQRT2: 0.5},
        ),
    ],
)
