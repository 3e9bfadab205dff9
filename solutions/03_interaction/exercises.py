"""Chapter 3: Interaction."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import (
    Cells,
    Choice,
    Estimate,
    Exercise,
    Function,
    Mistake,
    Number,
    Sampled,
    SampledProbability,
)
from checker.answers.slips import COMPLEMENT
from checker.exercises import mistakes as m
from checker.exercises.drills import measurements
from checker.exercises.routes import Routes

FULL_SIZE, LAPTOP = ("full_size", "desk"), ("laptop", "desk")

CENTRE_FOR_BOUND = Mistake(
    "centre_for_bound",
    "The centre for a bound",
    "The effect is as likely to be below this value as above it. Look in the tail.",
)
SUMMARISED_FIRST = Mistake(
    "summarised_first",
    "Summarised too early",
    "This puts EAPs into the formula, and so ignores their uncertainty. Apply the "
    "formula to every draw, and average last.",
)
PHI_LEFT_OUT = Mistake(
    "phi_left_out",
    "Φ left out",
    "This is a distance in SDs. Turn it into a probability with `ndtr`.",
)
SD_UNDER_ROOT = Mistake(
    "sd_under_root",
    "σ under the root",
    "Only the 2 goes under the root sign: σ is an SD already.",
)
COUNTED_FROM_ONE = Mistake(
    "counted_from_one",
    "Counted from 1",
    "This is the laptop on the sofa. The formulas count from 1, but Python counts from 0.",
)


@cache
def typing() -> models.TwoFactorPosterior:
    return models.two_factor(datasets.typing_speeds(), "wpm", "keyboard", "seat", seed=3)


@cache
def teeth() -> models.TwoFactorPosterior:
    return models.two_factor(datasets.tooth_growth(), "length", "supplement", "dose", seed=3)


def looms() -> models.ExactPosterior:
    cells = models.cell_summary(datasets.warp_breaks(), "breaks", "wool", "tension")
    return models.ExactPosterior(cells)


def typing_means() -> np.ndarray:
    return models.cell_summary(datasets.typing_speeds(), "wpm", "keyboard", "seat").mean.values


def gaps() -> np.ndarray:
    return typing_means() @ [1, -1]


def keyboards() -> models.CellComparison:
    return typing().compare(FULL_SIZE, LAPTOP)


def spreads(post: models.TwoFactorPosterior) -> np.ndarray:
    """The draws of σ_a, σ_b, σ_ab and σ_e, one row each."""
    return np.array([post.sigma_a, post.sigma_b, post.sigma_ab, post.sigma_e])


def at_most(draws: np.ndarray) -> Estimate:
    return Estimate.quantile(draws, 0.95)


def share_of_bounds(variances: np.ndarray) -> Estimate:
    bounds = np.quantile(variances, 0.95, axis=1)
    return replace(at_most(variances[2] / variances.sum(axis=0)), value=bounds[2] / bounds.sum())


def phi(z: Any) -> Any:
    from scipy.special import ndtr

    return ndtr(z)


def effect_cases() -> list[tuple[np.ndarray]]:
    effects = [[3, -1, -2], [0.4, -0.4], [[1.5, -1.5], [-2, 2], [0.5, -0.5]]]
    return [(np.array(each, dtype=float),) for each in [*effects, [[1, 2, -3], [-1, -2, 3]]]]


def threshold_cases() -> list[tuple[np.ndarray, np.ndarray, float]]:
    return [
        (np.array([3.0, 1.5, 4.2]), np.array([2.0, 2.5, 1.6]), 1.0),
        (np.array([-0.4, 0.9]), np.array([0.5, 0.7]), 0.3),
        (np.array([12.0, 30.0, 21.0, 5.0]), np.array([14.0, 11.0, 16.0, 12.0]), 0.0),
    ]


SHARE_AT_MOST = Routes(
    reference=lambda v: at_most(v[2] / v.sum(axis=0)),
    mistakes={
        m.SD_FOR_VARIANCE: lambda v: at_most(v[2] ** 0.5 / (v**0.5).sum(axis=0)),
        m.NOISE_LEFT_OUT: lambda v: at_most(v[2] / v[:3].sum(axis=0)),
        m.PARTIAL_ETA2: lambda v: at_most(v[2] / v[2:].sum(axis=0)),
        m.PERCENTAGE_FOR_SHARE: lambda v: at_most(100 * v[2] / v.sum(axis=0)),
        replace(
            m.BOUND_FROM_WRONG_TAIL,
            nudge="Most of the draws lie above this value. For “at most”, most of them must "
            "lie below it.",
        ): lambda v: Estimate.quantile(v[2] / v.sum(axis=0), 0.05),
        m.INTERVAL_END_FOR_BOUND: lambda v: Estimate.quantile(v[2] / v.sum(axis=0), 0.975),
        CENTRE_FOR_BOUND: lambda v: Estimate.mean(v[2] / v.sum(axis=0)),
        replace(
            SUMMARISED_FIRST,
            nudge="This puts the four SDs' own bounds into the formula. Make the share in "
            "every draw, and take the quantile last.",
        ): share_of_bounds,
    },
)
DOMINANCE = Routes(
    # The spread is that of counting simulated pairs of tests, the noisiest right route.
    reference=lambda pair: float(pair.dominance.mean()),
    mistakes={
        m.MISSING_SQRT2: lambda pair: Estimate.mean(pair.nonoverlap),
        # Multiplying by σ in place of dividing gives nearly the same number.
        Mistake(
            "means_for_tries",
            "Means for single measurements, or missing brackets",
            "Single measurements scatter round their means, so σ must be in the divisor. "
            "Note that `x / a * b` multiplies by b.",
        ): lambda pair: Estimate.mean(pair.difference > 0),
        PHI_LEFT_OUT: lambda pair: Estimate.mean(pair.effect_size / 2**0.5),
        SD_UNDER_ROOT: lambda pair: Estimate.mean(phi(pair.difference / np.sqrt(2 * pair.spread))),
        m.VARIANCE_FOR_SD: lambda pair: Estimate.mean(phi(pair.difference / (2 * pair.spread**2))),
        Mistake(
            "sds_added",
            "Two SDs added",
            "The variances of the two measurements add up, not their SDs.",
        ): lambda pair: Estimate.mean(phi(pair.effect_size / 2)),
        SUMMARISED_FIRST: lambda pair: Estimate(
            float(phi(pair.difference.mean() / (2**0.5 * pair.spread.mean()))),
            pair.dominance.std(),
        ),
    },
)

EXERCISES = [
    Exercise(
        "typing.leftovers",
        Cells(decimals=2),
        data=gaps,
        reference=lambda g: (g - g.mean()) / 2,
        mistakes={
            m.LOWER_ORDER_LEFT_IN: lambda g: g / 2,
            m.DUMMY_CODING: lambda g: g - g[0],
            Mistake(
                "gap_not_shared",
                "The whole gap given to one cell",
                "What remains of a gap is shared between the two cells of its row.",
            ): lambda g: g - g.mean(),
            Mistake(
                "gaps_for_effects",
                "The gaps themselves",
                "These are the gaps between the seats. They still hold the seat's main effect.",
            ): lambda g: g,
            Mistake(
                "keyboard_effect_left_in",
                "The keyboard's main effect left in",
                "This compares the keyboards within the desk column. Each row's own average "
                "must come out too.",
            ): lambda _: typing_means()[:, 0] - typing_means()[:, 0].mean(),
        },
        hints=[
            "Start with the three gaps, desk minus sofa. If they were all equal, nothing would be "
            "left.",
            "Subtract the mean of the gaps from each gap, and halve. The results must sum to 0.",
        ],
        explanation="The desk is worth about 10 words a minute on the full-size keyboard, and "
        "nothing on the others. The mean gap is the seat's main effect, $b_1 - b_2$. Each gap's "
        "departure from it is $(ab)_{j1} - (ab)_{j2} = 2(ab)_{j1}$.",
    ),
    Exercise(
        "typing.lower_bound",
        Sampled(decimals=2),
        data=lambda: typing().ab[:, 0, 0],
        reference=lambda ab: Estimate.quantile(ab, 0.05),
        mistakes={
            m.BOUND_FROM_WRONG_TAIL: lambda ab: Estimate.quantile(ab, 0.95),
            m.INTERVAL_END_FOR_BOUND: lambda ab: Estimate.quantile(ab, 0.025),
            m.PERCENTILE_FOR_QUANTILE: lambda ab: Estimate.quantile(ab, 0.0005),
            COUNTED_FROM_ONE: lambda _: Estimate.quantile(typing().ab[:, 1, 1], 0.05),
            CENTRE_FOR_BOUND: Estimate.mean,
        },
        hints=[
            "You want the value that 95% of the draws exceed. What share lies below it?",
            "The draws are `typing.ab[:, 0, 0]`, and `np.quantile(draws, q)` is the value with a "
            "share `q` below it.",
        ],
        explanation="If 95% of the draws lie above a value, 5% lie below: it is the 5% point. "
        "The 2.5% point is a bound too, but one that holds with probability 0.975.",
    ),
    Exercise(
        "teeth.above_half",
        SampledProbability(),
        data=lambda: teeth().exact().parameters(),
        reference=lambda effects: effects["ab[1,2]"].probability(0.5),
        mistakes={
            m.THRESHOLD_IGNORED: lambda effects: effects["ab[1,2]"].probability(0),
            replace(
                COUNTED_FROM_ONE,
                nudge="This is the top dose of ascorbic acid, in the other row. The formulas count "
                "from 1, but Python counts from 0.",
            ): lambda effects: effects["ab[2,3]"].probability(0.5),
            Mistake(
                "lowest_dose",
                "The lowest dose",
                "This is the first column. The middle dose is column 1.",
            ): lambda effects: effects["ab[1,1]"].probability(0.5),
        },
        hints=[
            "Mark each draw True or False, and find the share of True.",
            "Python counts from 0, so the draws are `teeth.ab[:, 0, 1]`. Compare them "
            "with 0.5 and take the mean.",
        ],
        explanation="That this effect is positive is about 95% sure. That it is large enough to "
        "matter is only likely. The threshold turns a question about the sign into "
        "one about size.",
    ),
    Exercise(
        "interaction.effect_sd",
        Function("effects", effect_cases, Number(decimals=3)),
        reference=np.std,
        mistakes={
            m.VARIANCE_FOR_SD: np.var,
            m.DIVISOR_N_MINUS_1: lambda effects: effects.std(ddof=1),
            Mistake(
                "sum_for_mean_square",
                "A sum of squares, not divided",
                "This would grow with the number of levels. Average the squares before the root.",
            ): lambda effects: np.sqrt(np.sum(effects**2)),
            Mistake(
                "rows_for_terms",
                "Divided by the number of rows",
                "For a table, `len` counts only the rows. Divide by the number of all its terms.",
            ): lambda effects: np.sqrt(np.sum(effects**2) / len(effects)),
            Mistake(
                "mean_absolute_effect",
                "The mean absolute effect",
                "An SD squares the effects, averages them and then takes the root.",
            ): lambda effects: np.abs(effects).mean(),
        },
        hints=[
            "There are three steps: square, average, take the root.",
            "`np.mean` averages over every element, whatever the shape of the array.",
        ],
        explanation="The effects already average 0, so their root mean square is their SD with "
        "divisor n. `effects.std()` gives the same in NumPy, but pandas would divide by n − 1.",
    ),
    Exercise(
        "s1.doubled",
        Choice("abcd"),
        reference="b",
        mistakes={
            Mistake(
                "share_as_sd",
                "A share of variance taken for an SD",
                "δ is made of SDs, and η² of variances. What does doubling do to a variance?",
            ): "a",
            Mistake(
                "total_held_fixed",
                "The total held fixed",
                "That is true of the top of the fraction. What is in the bottom?",
            ): "c",
            Mistake(
                "total_grows_alike",
                "The total taken to grow alike",
                "Only one of the total's four parts grows, and the noise is the largest.",
            ): "d",
        },
        hints=[
            "At first the interaction is about 1 part of the variance in 10.",
            "How many parts is it after the doubling? And how many are there then in all?",
        ],
        explanation="One part in 10 becomes 4 parts in 13, about three times the share. A share "
        "cannot pass 1, so it must grow ever more slowly.",
    ),
    Exercise(
        "teeth.eta2",
        Sampled(),
        data=lambda: spreads(teeth()) ** 2,
        **SHARE_AT_MOST,
        hints=[
            "The four arrays hold SDs, and it is variances that add up.",
            "Add the four squares to get the total of each draw. Divide the interaction's "
            "square by it, and take the quantile last.",
        ],
        explanation="Each draw has its own total and its own share, and the bound is the 95% "
        "point of those shares. It is small although the juice's whole advantage "
        "vanishes at the top dose, because the dose takes two thirds of the variance.",
    ),
    Exercise(
        "typing.delta",
        SampledProbability(),
        data=lambda: spreads(typing()),
        reference=lambda s: Estimate.mean(s[2] / s[3] > 0.5),
        mistakes={
            m.VARIANCE_FOR_SD: lambda s: Estimate.mean((s[2] / s[3]) ** 2 > 0.5),
            Mistake(
                "noise_not_used",
                "Not divided by the noise",
                "This compares the interaction with half a word a minute. δ measures it in SDs "
                "of the noise.",
            ): lambda s: Estimate.mean(s[2] > 0.5),
            Mistake(
                "total_for_noise",
                "The total SD for the noise",
                "δ divides by the SD within a cell, not by the SD of all the measurements.",
            ): lambda s: Estimate.mean(s[2] / np.linalg.norm(s, axis=0) > 0.5),
            Mistake(
                "eap_for_probability",
                "The EAP for a probability",
                "This is the mean of δ. The exercise asks how often δ exceeds a value.",
            ): lambda s: Estimate.mean(s[2] / s[3]),
            Mistake(
                "noise_held_fixed",
                "The noise fixed at its EAP",
                "The noise is uncertain too. Divide each draw by the same draw's own SD.",
            ): lambda s: Estimate.mean(s[2] / s[3].mean() > 0.5),
        },
        hints=[
            "First make the 100,000 draws of δ. It is a ratio of two SDs.",
            "Divide `typing.sigma_ab` by `typing.sigma_e`, compare with 0.5, and take the mean.",
        ],
        explanation="Here one generated quantity, δ, feeds another, the mark for δ > 0.5. "
        "However long the chain of steps, do them all within each draw and average at the end.",
    ),
    Exercise(
        "s1.sigma_b",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "positive_by_construction",
                "Positive by construction",
                "Could a root of a mean of squares ever be negative, even with no effect at all?",
            ): "a",
            Mistake(
                "open_sign_as_zero",
                "An open sign taken for no effect",
                "Being unsure which way an effect points is not the same as knowing that it is 0.",
            ): "b",
            Mistake(
                "more_draws_for_more_data",
                "A job for more draws",
                "Both results come from the same draws. More would only steady their last digits.",
            ): "d",
        },
        hints=[
            r"With two levels, $b_2 = -b_1$. Write $\sigma_b$ in terms of $b_1$ alone.",
            r"$\sigma_b = |b_1|$. What happens to the draws in which $b_1$ is negative?",
        ],
        explanation=r"$\sigma_b = |b_1|$ is positive in every draw, so its interval always misses "
        "0. The same goes for every σ, η² and δ, and noise alone lifts their EAPs above 0. Use "
        "them for how large an effect may be, and the signed effects for whether it is there.",
    ),
    Exercise(
        "typing.cells",
        SampledProbability(),
        data=typing,
        reference=lambda post: post.exact().difference(FULL_SIZE, LAPTOP).probability(),
        mistakes={
            Mistake(
                "main_effects_for_cells",
                "Main effects for cells",
                "This compares the keyboards averaged over both seats. Stay at the desk.",
            ): lambda post: Estimate.mean(post.a[:, 0] > post.a[:, 1]),
            Mistake(
                "seats_compared",
                "The seats compared",
                "This compares the desk with the sofa. After the draw, the first index is the "
                "keyboard and the second the seat.",
            ): lambda post: Estimate.mean(post.cell_means[:, 0, 0] > post.cell_means[:, 0, 1]),
            Mistake(
                "leftovers_for_cells",
                "Interaction effects for cell means",
                "An interaction effect is only one part of a cell's mean. Compare the whole means.",
            ): lambda post: Estimate.mean(post.ab[:, 0, 0] > post.ab[:, 1, 0]),
            Mistake(
                "other_seat",
                "The other seat",
                "This compares the keyboards on the sofa. The desk is column 0.",
            ): lambda post: Estimate.mean(post.cell_means[:, 0, 1] > post.cell_means[:, 1, 1]),
            m.TRIES_FOR_MEANS: lambda post: Estimate.mean(keyboards().dominance),
        },
        hints=[
            "You need the draws of two cell means, both in the desk column.",
            "They are `typing.cell_means[:, 0, 0]` and `typing.cell_means[:, 1, 0]`. In what share "
            "of the draws is the first larger?",
        ],
        explanation="At the desk the full-size keyboard is probably the faster. The main effects "
        "point the other way, because they average in its poor showing on the sofa. Someone who "
        "works at a desk would be misled by them.",
    ),
    Exercise(
        "teeth.dominance",
        SampledProbability(),
        data=lambda: teeth().compare(("orange_juice", "2mg"), ("orange_juice", "1mg")),
        **DOMINANCE,
        hints=[
            "Make the draws of the difference first. Orange juice is row 0, and the two "
            "doses are columns 2 and 1.",
            "Divide them by `np.sqrt(2) * teeth.sigma_e`, apply `ndtr`, and take the mean last.",
        ],
        explanation="The higher dose wins about three pairs in four, though we are 98% sure that "
        "its mean is higher. The EAP of the dominance is also the predictive "
        "probability for the next pair of animals.",
    ),
    Exercise(
        "interaction.beyond_threshold",
        Function("d, sigma, c", threshold_cases, Cells(decimals=3)),
        reference=lambda d, sigma, c: phi((d - c) / (2**0.5 * sigma)),
        mistakes={
            m.MISSING_SQRT2: lambda d, sigma, c: phi((d - c) / sigma),
            m.THRESHOLD_IGNORED: lambda d, sigma, c: phi(d / (2**0.5 * sigma)),
            m.VARIANCE_FOR_SD: lambda d, sigma, c: phi((d - c) / (2 * sigma**2)),
            PHI_LEFT_OUT: lambda d, sigma, c: (d - c) / (2**0.5 * sigma),
            SD_UNDER_ROOT: lambda d, sigma, c: phi((d - c) / np.sqrt(2 * sigma)),
            Mistake(
                "difference_not_bracketed",
                "Brackets missing round the difference",
                "`d - c / x` divides only c. To divide the difference, write `(d - c) / x`.",
            ): lambda d, sigma, c: phi(d - c / (2**0.5 * sigma)),
            COMPLEMENT: lambda d, sigma, c: phi((c - d) / (2**0.5 * sigma)),
            Mistake(
                "divisor_not_bracketed",
                "Brackets missing round the divisor",
                "`x / a * b` multiplies by b. To divide by both, write `x / (a * b)`.",
            ): lambda d, sigma, c: phi((d - c) / 2**0.5 * sigma),
        },
        hints=[
            r"The difference of two tries is normal, with mean $d$ and SD $\sqrt 2\,\sigma$. How "
            "many of those SDs does its mean lie above $c$?",
            "`ndtr` works on a whole array at once, so you need no loop.",
        ],
        explanation=r"The difference $D$ of two tries has $P(D > c) = 1 - \Phi\big((c - d)/"
        r"(\sqrt 2\,\sigma)\big)$, and $1 - \Phi(-z) = \Phi(z)$. With $c = 0$ this is the "
        "dominance.",
    ),
    Exercise(
        "s1.in_words",
        Choice("abcd"),
        reference="b",
        mistakes={
            Mistake(
                "means_for_tries",
                "Means for single measurements",
                "The 0.99 is about the two means. Single tries also scatter round their means.",
            ): "a",
            Mistake(
                "dominance_as_certainty",
                "Dominance taken for certainty about the means",
                "Dominance counts pairs of single tries. Another figure is about the means.",
            ): "c",
            Mistake(
                "nonoverlap_as_area",
                "Non-overlap taken for an area between curves",
                "Despite its name, it is the share of one cell that lies below the other's mean.",
            ): "d",
        },
        hints=[
            "For each figure, ask what is compared: two means, a try and a mean, or two tries.",
            "If one try is the longer in 77% of pairs, how often is the other?",
        ],
        explanation="0.99 is our certainty about two means, and more data would push it towards "
        "0 or 1. 0.77 describes how S1's tries behave, and more data would only pin it down. "
        "A good report gives both.",
    ),
    Exercise(
        "interaction.case",
        SampledProbability(2),
        data=looms,
        reference=lambda post: post.contrast([[1, 0, -1], [-1, 0, 1]]).probability(5),
        mistakes={
            m.THRESHOLD_IGNORED: lambda post: post.contrast([[1, 0, -1], [-1, 0, 1]]).probability(),
            Mistake(
                "one_saving_only",
                "One saving only",
                "This is about the saving at slack tension. The claim compares two savings.",
            ): lambda post: post.contrast([[1, 0, 0], [-1, 0, 0]]).probability(5),
            Mistake(
                "half_the_gaps",
                "One wool's leftovers for the gaps",
                "Each wool's interaction effect holds only half of a gap. Work from the cell "
                "means.",
            ): lambda post: post.contrast([[1, 0, -1], [-1, 0, 1]]).probability(10),
        },
        hints=[
            "Which four cells does the claim involve?",
            "In each draw, find wool A minus wool B at each of the two tensions, and "
            "subtract one saving from the other.",
        ],
        explanation="The savings are about 16 and 6 breaks. A difference of two differences is an "
        "interaction, and it carries the noise of four cells, so her claim is likely "
        "but far from sure. The cells' SDs are also rather unequal: chapter 4b "
        "checks the model on these looms.",
    ),
]

RETIRED = [
    Exercise(
        "typing.above_three",
        SampledProbability(),
        data=lambda: typing().exact().parameters(),
        reference=lambda effects: effects["ab[1,1]"].probability(3),
        mistakes={
            m.THRESHOLD_IGNORED: lambda effects: effects["ab[1,1]"].probability(0),
            COUNTED_FROM_ONE: lambda effects: effects["ab[2,2]"].probability(3),
            Mistake(
                "main_effect_for_interaction",
                "The main effect for the interaction",
                "This is about the keyboard averaged over both seats. Use `ab`, not `a`.",
            ): lambda effects: effects["a[1]"].probability(3),
        },
        hints=[
            "Mark each draw True or False, and find the share of True.",
            "Python counts from 0, so $(ab)_{11}$ is `typing.ab[:, 0, 0]`. Compare it with 3 and "
            "take the mean.",
        ],
        explanation="That the effect is positive is all but certain. That it is large enough to "
        "notice is only likely. The threshold turns a question about the sign into one about size.",
    ),
    Exercise(
        "typing.eta2",
        Sampled(),
        data=lambda: spreads(typing()) ** 2,
        **SHARE_AT_MOST,
        hints=[
            "The four arrays hold SDs, and it is variances that add up.",
            "Add the four squares to get the total of each draw. Divide the interaction's "
            "square by it, and take the quantile last.",
        ],
        explanation="Each draw has its own total and its own share, and the bound is the 95% point "
        "of those shares. No summary of the four SDs could give it. The helper has "
        'these draws in `typing.eta2["ab"]`.',
    ),
    Exercise(
        "typing.dominance",
        SampledProbability(),
        data=keyboards,
        **DOMINANCE,
        hints=[
            "Make the draws of $d$ first: the full-size cell minus the laptop cell, at the desk.",
            "Divide them by `np.sqrt(2) * typing.sigma_e`, apply `ndtr`, and take the mean last.",
        ],
        explanation="The full-size keyboard wins about seven single tests in ten, though we are "
        "over 90% sure that its mean is higher. The EAP of the dominance is also the predictive "
        "probability of winning the next pair of tests.",
    ),
]

DRILLS = [measurements.interaction, measurements.eta2, measurements.posterior]
