"""Chapter 4b: How the method can fool you.

The references simulate many experiments at once. Under the flat prior a contrast's posterior is
Student's t, so whether an experiment ends 95% sure is a matter of one t statistic.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import (
    Choice,
    Estimate,
    Exercise,
    Mistake,
    Number,
    RandomFunction,
    Sampled,
    SampledProbability,
)
from checker.exercises import mistakes as m
from checker.exercises.drills import Drawn, Rng
from checker.exercises.routes import Routes
from checker.i18n import tr

RUNS = 20_000
T_95 = {23: 1.7139, 71: 1.6666}  # the 95% point of Student's t, by degrees of freedom

NO_POOLING = Mistake(
    "no_pooling", "No pooling", "This is chapter 2's step. The centre and τ must have a say."
)
TAU_NOT_SQUARED = Mistake(
    "tau_not_squared", "τ not squared", "A precision is 1 over a variance, and τ is an SD."
)


@cache
def alarms() -> dict[str, np.ndarray]:
    """Whether each of many noise experiments of S1's design shows A, B and the interaction."""
    rng = np.random.default_rng(0)
    cells = rng.standard_normal((RUNS, 4, 2))
    limit = T_95[71] * np.sqrt(rng.chisquare(72, RUNS) / 71)
    centred = cells - cells.mean(axis=(1, 2), keepdims=True)
    a, b = centred.mean(axis=2, keepdims=True), centred.mean(axis=1, keepdims=True)
    terms = {"a": (a, 3 / 8), "b": (b, 1 / 8), "ab": (centred - a - b, 3 / 8)}
    return {
        name: abs(term).max(axis=(1, 2)) / np.sqrt(variance) > limit
        for name, (term, variance) in terms.items()
    }


def flat_posterior(cells: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """One draw of the means and of σ for each row of experiments × cells × measurements."""
    _, count, n = cells.shape
    sse = n * cells.var(axis=2).sum(axis=1)
    sigma = np.sqrt(sse / rng.chisquare(count * n - count - 1, len(cells)))[:, None]
    return rng.normal(cells.mean(axis=2), sigma / np.sqrt(n)), sigma


def looms() -> np.ndarray:
    return datasets.warp_breaks()["breaks"].to_numpy().reshape(6, 9)


def shuffled_share(shuffle: bool = True) -> Estimate:
    rng = np.random.default_rng(0)
    rows = np.tile(looms().ravel(), (2_000, 1))
    cells = (rng.permuted(rows, axis=1) if shuffle else rows).reshape(-1, 6, 9)
    draws = (flat_posterior(cells, rng) for _ in range(10))
    shares = [means.var(axis=1) / (means.var(axis=1) + sigma[:, 0] ** 2) for means, sigma in draws]
    return Estimate.mean(np.mean(shares, axis=0))


@cache
def negative_breaks() -> np.ndarray:
    rng = np.random.default_rng(0)
    means, sigma = flat_posterior(np.tile(looms(), (RUNS, 1, 1)), rng)
    return rng.normal(means[..., None], sigma[..., None], (RUNS, 6, 9)) < 0


def pooled_step(
    shared: Callable[[float], float] = lambda tau: 1 / tau**2,
    own: Callable[..., Any] = lambda n, sigma: n / sigma**2,
    spread: Callable[..., Any] = lambda w, w0: 1 / np.sqrt(w + w0),
) -> Callable[..., Any]:
    def draw(n: Any, ybar: Any, sigma: float, centre: float, tau: float, rng: Any) -> np.ndarray:
        w, w0 = own(n, sigma), shared(tau)
        return rng.normal((w * ybar + w0 * centre) / (w + w0), spread(w, w0))

    return draw


def harvests(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The centre and scale of the cultivars' difference, in the posterior of each experiment."""
    means = models.cell_summary(datasets.cabbages(), "vitamin_c", "cultivar", "planting").mean
    error = 6.8 * np.sqrt(2 / 15)
    seen = rng.normal(means[1].mean() - means[0].mean(), error, RUNS)
    return seen, error * np.sqrt(rng.chisquare(24, RUNS) / 23)


def power(threshold: float = 8, share: float = 1, limit: float = T_95[23]) -> Estimate:
    """`share` is the part of the cultivars' difference that is compared with the threshold."""
    seen, doubt = harvests(np.random.default_rng(0))
    return Estimate.mean((seen - threshold / share) / doubt > limit)


def average_sureness() -> Estimate:
    """A posterior draw misses the truth by the experiment's error and by its own doubt."""
    rng = np.random.default_rng(0)
    seen, doubt = harvests(rng)
    return Estimate.mean((seen + doubt * rng.standard_t(23, (10, RUNS)) > 8).mean(axis=0))


EXERCISES = [
    Exercise(
        "noise.false_alarms",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "noise_as_flat",
                "Noise expected to look flat",
                "The true lines are parallel, but the rule sees only the noisy sample.",
            ): "a",
            Mistake(
                "one_sign_one_term",
                "One term and one sign",
                "That is the rate for one term, with its sign named first. The rule tries more.",
            ): "b",
            Mistake(
                "one_term",
                "One term only",
                "That is the rate for one term. The rule is content with any one of several.",
            ): "c",
        },
        hints=[
            "Under noise, one term is 95% sure to be positive about one time in twenty.",
            "It may be negative instead. And how many rows has the table of interaction effects?",
        ],
        explanation="Each of four rows has about a 10% chance, with either sign. They are tied by "
        "summing to zero, so the total is not 40%, but it is over a quarter.",
    ),
    Exercise(
        "noise.anything",
        SampledProbability(2, draws=400),
        reference=lambda: Estimate.mean(np.any(list(alarms().values()), axis=0)),
        mistakes={
            Mistake(
                "and_for_or",
                "All three for any one",
                "One finding is enough. Join the three with `or`.",
            ): lambda: Estimate.mean(np.all(list(alarms().values()), axis=0)),
            Mistake(
                "one_kind_only",
                "One kind of effect only",
                "This is about the rate for A alone, or for the interaction alone. Try all three.",
            ): lambda: Estimate.mean(alarms()["ab"]),
        },
        hints=[
            "Each posterior has `.a`, `.b` and `.ab`, and `finds` takes any of them.",
            "Join three calls with `or`, inside the list that the lesson used.",
        ],
        explanation="More than half of the experiments with nothing in them yield a finding. A "
        "report that shows only its finding hides how many questions were asked.",
    ),
    Exercise(
        "noise.shuffled_looms",
        Sampled(3, draws=200),
        reference=shuffled_share,
        mistakes={
            Mistake(
                "not_shuffled",
                "The real looms",
                "This is the share for the data as they are. Shuffle `breaks` alone, and not whole "
                "rows, afresh each time.",
            ): lambda: shuffled_share(shuffle=False),
        },
        hints=[
            "The line that made `shuffled` gives a new shuffle each time that it runs.",
            'For each shuffle take `quick(rows).eta2["t"].mean()`, and average the 200 results.',
        ],
        explanation="With no effects at all, this design shows about 0.15. The real looms give "
        "about 0.37, well clear of that, but less impressive than it looks against 0.",
    ),
    Exercise(
        "noise.negative_breaks",
        SampledProbability(2, draws=1_000),
        reference=lambda: Estimate.mean(negative_breaks().any(axis=(1, 2))),
        mistakes={
            Mistake(
                "values_for_replicates",
                "The share of single values",
                "Count whole replicates: one negative value among its 54 is enough.",
            ): lambda: Estimate.mean(negative_breaks().mean(axis=(1, 2))),
        },
        hints=[
            "`replicates(quick(looms), 9)` has one whole experiment along its first axis.",
            "Take each experiment's minimum with `.min(axis=(1, 2, 3))`, and compare it with 0.",
        ],
        explanation="Most of the model's experiments hold an impossible count, while the real "
        "minimum is 10. Logarithms of the counts would suit the model better.",
    ),
    Exercise(
        "noise.easy_check",
        Choice("abcd"),
        reference="b",
        mistakes={
            Mistake(
                "tail_as_fit",
                "A tail taken for a fit",
                "A share near 0 or 1 means that the real data are unlike the replicates.",
            ): "a",
            Mistake(
                "prior_replicates",
                "Replicates from the prior",
                "The question is what the fitted model makes, so the posterior is right.",
            ): "c",
            Mistake(
                "toothless_check",
                "A check that could not fail",
                "This same model failed the check of unevenness. Could any data fail hers?",
            ): "d",
        },
        hints=[
            r"Where does the posterior of $\mu$ lie, whatever the data?",
            "Try to imagine data whose mean the replicates would miss.",
        ],
        explanation="The fit puts the model's mean on the data's mean. A useful check looks at "
        "something that no parameter was fitted to, such as the unevenness or the extremes.",
    ),
    Exercise(
        "pooling.who_moves",
        Choice("abc"),
        reference="a",
        mistakes={
            Mistake(
                "large_cell_moves",
                "The larger cell moved further",
                "More litters make a cell's own mean more precise, so it gives way less.",
            ): "b",
            Mistake(
                "sizes_ignored",
                "The sizes ignored",
                "They do share those. But one of the two weights holds n as well.",
            ): "c",
        },
        hints=[
            "The pull towards the centre is $w_0 / (w + w_0)$.",
            "Which of $w$ and $w_0$ differs between the two cells?",
        ],
        explanation="The less a cell knows about itself, the more it borrows from the others. "
        "Small cells are also the likeliest to be extreme by luck, so the pull goes where it is "
        "needed.",
    ),
    Exercise(
        "pooling.draw",
        RandomFunction(
            "n, ybar, sigma, centre, tau, rng",
            lambda: [(np.array([1, 4, 25]), np.array([10.0, 40.0, 30.0]), 6.0, 20.0, 3.0)],
        ),
        reference=pooled_step(),
        mistakes={
            NO_POOLING: pooled_step(shared=lambda tau: 0),
            TAU_NOT_SQUARED: pooled_step(shared=lambda tau: 1 / tau),
            Mistake(
                "sigma_not_squared",
                "σ not squared",
                "A precision is 1 over a variance, and σ is an SD.",
            ): pooled_step(own=lambda n, sigma: n / sigma),
            m.VARIANCE_FOR_SD: pooled_step(spread=lambda w, w0: 1 / (w + w0)),
            Mistake(
                "spread_of_own_data",
                "The spread of the cell's own data",
                "The prior narrows the draw as well as moving it. Use both precisions.",
            ): pooled_step(spread=lambda w, w0: 1 / np.sqrt(w)),
        },
        hints=[
            "Compute the two precisions first. The first is an array, and the second a number.",
            "`rng.normal` takes the weighted average, and then the SD.",
        ],
        explanation="Precisions add, and the means are averaged by them. As τ grows, $w_0$ goes "
        "to 0 and this becomes chapter 2's step.",
    ),
    Exercise(
        "planning.winners",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "small_as_shrunk",
                "Small samples taken to shrink",
                "With a flat prior a small sample is noisy, but is not pulled either way.",
            ): "a",
            Mistake(
                "selection_as_noise",
                "Selection taken for noise",
                "A wider interval would be round the wrong place. Which labs are missing?",
            ): "b",
            Mistake(
                "selection_ignored",
                "The unpublished labs forgotten",
                "They would cancel over all twenty. The review does not see all twenty.",
            ): "d",
        },
        hints=[
            "With so few animals, how large must an estimate be before it is 95% sure?",
            "Average the EAPs of `a[:, 0]` over simulated experiments that end sure, and compare "
            "with the true 1.85.",
        ],
        explanation="When power is low, mostly overestimates pass the bar. This is the "
        "winner's curse, and it is one more reason to plan the size first.",
    ),
    Exercise(
        "planning.case",
        SampledProbability(2, draws=300),
        reference=power,
        mistakes={
            m.THRESHOLD_IGNORED: lambda: power(threshold=0),
            m.EFFECT_FOR_DIFFERENCE: lambda: power(share=0.5),
            Mistake(
                "estimate_for_sureness",
                "An estimate above the threshold",
                "An experiment counts only if 95% of its draws exceed the threshold.",
            ): lambda: power(limit=0),
            Mistake(
                "sureness_averaged",
                "The probabilities averaged",
                "This is how sure she is on average. Count the experiments in which she is over "
                "95% sure.",
            ): average_sureness,
        },
        hints=[
            "Get the table of sample means with `models.cell_summary`, and pass its `.mean.values` "
            "to `simulate`.",
            "In each experiment, the difference is `a[:, 1] - a[:, 0]`. Count those in which over "
            "95% of its draws exceed 8.",
        ],
        explanation="The true difference is 12.9, yet she would be sure that it exceeds 8 in only "
        "about six experiments in ten. Showing that an effect is large takes far more data than "
        "showing its sign.",
    ),
]


def pooled_mean(rng: Rng) -> Drawn:
    n, ybar, centre, sigma, tau = rng.integers([2, 55, 35, 4, 2], [9, 70, 50, 10, 6]).tolist()

    def blend(shared: float) -> float:
        return (n / sigma**2 * ybar + shared * centre) / (n / sigma**2 + shared)

    return Drawn(
        tr(
            "A cell has {n} measurements with mean {ybar}, and σ = {sigma}. The cells' true means "
            "have centre {centre} and τ = {tau}. Find its partly pooled mean, to 2 decimals.",
            n=n,
            ybar=ybar,
            sigma=sigma,
            centre=centre,
            tau=tau,
        ),
        (n, ybar, sigma, centre, tau),
        Number(2),
        Routes(
            reference=lambda _: blend(1 / tau**2),
            mistakes={NO_POOLING: lambda _: blend(0), TAU_NOT_SQUARED: lambda _: blend(1 / tau)},
        ),
        f"({n}/{sigma}² × {ybar} + 1/{tau}² × {centre}) / ({n}/{sigma}² + 1/{tau}²)",
        [
            tr("It is a weighted average of the sample mean and the centre."),
            tr("The weights are the precisions, n/σ² and 1/τ²."),
        ],
    )


DRILLS = [pooled_mean]
