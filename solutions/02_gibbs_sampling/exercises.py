"""Chapter 2: Gibbs sampling."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from math import inf
from statistics import NormalDist
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import (
    Choice,
    Exercise,
    Mistake,
    Number,
    Probability,
    RandomFunction,
    SampledProbability,
)
from checker.answers.slips import COMPLEMENT, PERCENTAGE, TRANSPOSED
from checker.exercises import mistakes as m
from checker.exercises.drills import measurements
from checker.exercises.routes import Routes, adjusted
from checker.models.twofactor.exact import InverseChi

Step = Callable[..., Any]

FRIEND, FRIEND_SD = np.array([28.5, 32.0, 30.0]), 2.0
CANDIDATES, PRIOR = (28, 30, 32), np.array([0.1, 0.3, 0.6])
S1_SD, S1_MEASUREMENTS, S1_CELLS = 2.4, 80, 8

MISSING_SQRT_N = Mistake(
    "missing_sqrt_n",
    "A missing √n",
    "This is the spread of single measurements. A mean is known better, the more there are.",
)
N_FOR_SQRT_N = Mistake(
    "n_for_sqrt_n",
    "n for √n",
    "The spread of a mean shrinks with the square root of the number of measurements.",
)
DF_N = Mistake(
    "df_n",
    "N degrees of freedom",
    "That belongs to a prior flat on log σ. Ours is flat on σ, which costs one degree of freedom.",
)
MEANS_IGNORED = Mistake(
    "means_ignored",
    "SSE for S",
    "SSE measures from the sample means. Add the part that comes from the current means.",
)
SD_OF_S1 = Mistake(
    "sd_of_s1",
    "S1's SD",
    "This uses the 2.4 of the worked example. The friend has another σ.",
)
SIZE_OF_S1 = Mistake(
    "size_of_s1",
    "S1's sample size",
    "A number has come along from the worked example. Count the measurements of this problem.",
)
LIMIT_NOT_SQUARED = Mistake(
    "limit_not_squared",
    "The limit not squared",
    "SSE is a sum of squares, so divide it by the square of the limit.",
)


def densities(mean: float, sd: float = FRIEND_SD) -> np.ndarray:
    return np.exp(-0.5 * ((FRIEND - mean) / sd) ** 2) / (sd * np.sqrt(2 * np.pi))


def likelihoods(sd: float = FRIEND_SD) -> np.ndarray:
    return np.array([densities(mean, sd).prod() for mean in CANDIDATES])


def likelihood_ratio(sd: float = FRIEND_SD) -> float:
    return densities(30, sd).prod() / densities(32, sd).prod()


def share_of_last(weights: np.ndarray) -> float:
    return weights[-1] / weights.sum()


def below_30(spread: float) -> float:
    return NormalDist(29.2, spread).cdf(30)


def last_series() -> np.ndarray:
    return datasets.light_speeds()["km_per_s"].to_numpy()[-20:]


def faster(size: int = 20) -> float:
    """Michelson's last series, as if its mean rested on `size` measurements."""
    return 1 - NormalDist(last_series().mean(), 55 / size**0.5).cdf(299_820)


def with_slips(right: Step) -> dict[Mistake, Step]:
    """Listed, although every probability has them, so that the tests see them named."""
    return {COMPLEMENT: lambda: 1 - right(), PERCENTAGE: lambda: 100 * right()}


def means_step(spread: Step = lambda n, sigma: sigma / np.sqrt(n)) -> Step:
    return lambda n, ybar, sigma, rng: ybar + spread(n, sigma) * rng.standard_normal(len(n))


def sigma_step(
    df: Step = lambda n: n.sum() - 1,
    extra: Step = lambda n, gaps: n @ gaps**2,
    power: float = 0.5,
) -> Step:
    def draw(n: Any, ybar: Any, sse: float, means: Any, rng: np.random.Generator) -> float:
        return ((sse + extra(n, means - ybar)) / rng.chisquare(df(n))) ** power

    return draw


DRAW_MEANS, DRAW_SIGMA = means_step(), sigma_step()
WRONG_MEANS = {
    MISSING_SQRT_N: means_step(lambda n, sigma: sigma),
    N_FOR_SQRT_N: means_step(lambda n, sigma: sigma / n),
}
WRONG_SIGMAS = {
    DF_N: sigma_step(df=np.sum),
    m.VARIANCE_FOR_SD: sigma_step(power=1),
    MEANS_IGNORED: sigma_step(extra=lambda n, gaps: 0),
}


def sampler(
    n: Any,
    ybar: Any,
    sse: float,
    start: float,
    turns: int,
    rng: np.random.Generator,
    *,
    draw_means: Step = DRAW_MEANS,
    draw_sigma: Step = DRAW_SIGMA,
    carries_sigma: bool = True,
) -> np.ndarray:
    rows, sigma = np.empty((turns, len(n) + 1)), start
    for row in rows:
        row[:-1] = means = draw_means(n, ybar, sigma if carries_sigma else start, rng)
        row[-1] = sigma = draw_sigma(n, ybar, sse, means, rng)
    return rows


def sampler_recording_old_sigma(*arguments: Any) -> np.ndarray:
    rows, start = sampler(*arguments), arguments[3]
    rows[:, -1] = [start, *rows[:-1, -1]]
    return rows


def sampler_with_steps_swapped(
    n: Any, ybar: Any, sse: float, start: float, turns: int, rng: np.random.Generator
) -> np.ndarray:
    return sampler_recording_old_sigma(
        n, ybar, sse, DRAW_SIGMA(n, ybar, sse, ybar, rng), turns, rng
    )


def means_cases() -> list[tuple[Any, ...]]:
    return [(np.array([1, 4, 25]), np.array([10.0, 20.0, 30.0]), 3.0)]


def sigma_cases() -> list[tuple[Any, ...]]:
    """One degree of freedom more or less shows only when there are very few."""
    return [
        (np.array([4, 9, 7]), np.array([10.0, 20.0, 30.0]), 90.0, np.array([13.0, 17.0, 31.0])),
        (np.array([3, 1]), np.array([5.0, 8.0]), 12.0, np.array([7.0, 7.0])),
    ]


def sampler_cases() -> list[tuple[Any, ...]]:
    """A start far from the posterior, so that each of the three turns looks different."""
    return [(np.array([3, 1]), np.array([10.0, 20.0]), 6.0, 40.0, 3)]


@cache
def exact(load: Step) -> models.ExactPosterior:
    rows = load()
    a, b, y = rows.columns
    return models.ExactPosterior(models.cell_summary(rows, y, a, b))


def sigma_above(load: Step, limit: float) -> Routes:
    def above(df: Step = lambda post: post.df, sd: float = limit) -> float:
        return InverseChi(exact(load).cells.sse, df(exact(load))).probability(sd)

    return Routes(
        reference=lambda: above(),
        mistakes={
            **with_slips(above),
            Mistake(
                "classical_df",
                "The classical degrees of freedom",
                "N − JK belongs to the analysis of variance. The flat prior on σ costs one more.",
            ): lambda: above(lambda post: post.df + 1),
            Mistake(
                "df_of_gibbs_step",
                "The Gibbs step's degrees of freedom",
                "N − 1 applies when the means are given. Here each unknown mean costs one more.",
            ): lambda: above(lambda post: post.cells.n.sum() - 1),
            LIMIT_NOT_SQUARED: lambda: above(sd=limit**0.5),
            SIZE_OF_S1: lambda: above(lambda _: S1_MEASUREMENTS - S1_CELLS - 1),
        },
    )


def average_above(
    load: Step, cell: tuple[str, str], limit: float, new: float = inf, doubt: float = 1
) -> float:
    """An average of new measurements adds σ²/new to the σ²/n of its cell's mean, and is t too."""
    cells, mean = exact(load).cells, exact(load).cell(*cell)
    n = cells.n[cells.position(*cell)]
    return replace(mean, scale=mean.scale * np.sqrt(n / new + doubt)).probability(limit)


rise = partial(average_above, datasets.dough_rises, ("white", "warm"), 40)
length = partial(average_above, datasets.tooth_growth, ("orange_juice", "1mg"), 21.5)
vitamin = partial(average_above, datasets.cabbages, ("c52", "d21"), 68)

EXERCISES = [
    Exercise(
        "gibbs.likelihood",
        Number(2),
        reference=likelihood_ratio,
        mistakes={
            Mistake(
                "densities_added",
                "Densities added",
                "Independent measurements combine by multiplying their densities.",
            ): lambda: densities(30).sum() / densities(32).sum(),
            Mistake(
                "inverted_likelihood_ratio",
                "The ratio upside down",
                "The likelihood of 30 goes on top.",
            ): lambda: 1 / likelihood_ratio(),
            SD_OF_S1: lambda: likelihood_ratio(S1_SD),
            Mistake(
                "variance_passed",
                "A variance passed as the SD",
                "The third argument of `density` is σ itself, and the function squares it.",
            ): lambda: likelihood_ratio(FRIEND_SD**2),
        },
        hints=[
            "Each candidate gives three densities, one for each try.",
            "`density(friend, 30, 2).prod()` is the likelihood of $m = 30$.",
        ],
        explanation="The constants cancel, and only the squared distances matter. They sum to "
        r"6.25 from 30 and to 16.25 from 32, so the ratio is $\exp(10 / (2 \times 2^2))$. Three "
        "tries favour 30, but not strongly.",
    ),
    Exercise(
        "gibbs.light",
        SampledProbability(3),
        reference=lambda: faster(),
        mistakes={
            MISSING_SQRT_N: lambda: faster(1),
            SIZE_OF_S1: lambda: faster(10),
            Mistake(
                "all_five_series",
                "All five series counted",
                "The mean of `speeds` rests on one series only. Use `len(speeds)` for n.",
            ): lambda: faster(100),
            Mistake(
                "measurements_for_draws",
                "Measurements counted for draws",
                "This is the share of the measurements above the limit. The question is about "
                "their true mean, so count draws of that.",
            ): lambda: (last_series() > 299_820).mean(),
        },
        hints=[
            r"The posterior is normal, with mean $\bar y$ and SD $\sigma / \sqrt n$.",
            "Make the draws with `rng.normal(centre, sd, size=100_000)`, compare them "
            "with the limit, and take the mean of the result.",
        ],
        explanation="The posterior SD is about 12, so the limit is nearly one SD below the "
        "centre. Yet light in air is now known to travel at only a little over "
        "299,700. The true mean of his apparatus was not the true speed, and no "
        "posterior allows for a bias that its model leaves out.",
    ),
    Exercise(
        "gibbs.draw_means",
        RandomFunction("n, ybar, sigma, rng", means_cases),
        reference=DRAW_MEANS,
        mistakes={
            **WRONG_MEANS,
            m.VARIANCE_FOR_SD: means_step(lambda n, sigma: sigma**2 / n),
            Mistake(
                "total_for_cell_size",
                "All the measurements for one cell's",
                "Only a cell's own measurements tell us about its mean. Use each cell's own n.",
            ): means_step(lambda n, sigma: sigma / np.sqrt(n.sum())),
            Mistake(
                "cells_for_cell_size",
                "The number of cells for their sizes",
                "`len(n)` counts the cells. Their sizes are the numbers in `n`.",
            ): means_step(lambda n, sigma: sigma / np.sqrt(len(n))),
            Mistake(
                "shared_noise",
                "One random number for all the cells",
                "Your means all move up or down together. Each cell needs a draw of its own.",
            ): lambda n, ybar, sigma, rng: ybar + sigma / np.sqrt(n) * rng.normal(),
            Mistake(
                "nothing_drawn",
                "Nothing drawn",
                "These are the sample means every time. A Gibbs step draws at random round them.",
            ): means_step(lambda n, sigma: 0),
        },
        hints=[
            "`rng.normal(centres, sds)` takes arrays, and makes one draw for each element.",
            "The centres are `ybar`. For the SDs, `np.sqrt(n)` works on the whole array.",
        ],
        explanation="Each mean is drawn round its own sample mean, and a small cell strays "
        "further than a large one. That is all that the sampler needs to handle unbalanced data.",
    ),
    Exercise(
        "gibbs.draw_sigma",
        RandomFunction("n, ybar, sse, means, rng", sigma_cases),
        reference=DRAW_SIGMA,
        mistakes={
            **WRONG_SIGMAS,
            Mistake(
                "df_less_cells",
                "Degrees of freedom taken off for the means",
                "In this step the means are given, not estimated, so they use up no degrees of "
                "freedom.",
            ): sigma_step(df=lambda n: n.sum() - len(n)),
            Mistake(
                "df_of_exact_posterior",
                "The exact posterior's degrees of freedom",
                "N − JK − 1 applies when the means are unknown. In this step they are given.",
            ): sigma_step(df=lambda n: n.sum() - len(n) - 1),
            Mistake(
                "cells_for_measurements",
                "Cells counted for measurements",
                "N is the number of measurements, which is the sum of `n` and not its length.",
            ): sigma_step(df=lambda n: len(n) - 1),
            Mistake(
                "sizes_left_out",
                "The cell sizes left out of S",
                "Moving a cell's mean moves it away from all its measurements. Multiply each "
                "squared gap by the cell's n.",
            ): sigma_step(extra=lambda n, gaps: gaps @ gaps),
            Mistake(
                "chi_square_on_top",
                "The fraction upside down",
                "Solve S / σ² = χ² for σ again. A larger S should give a larger σ.",
            ): sigma_step(power=-0.5),
            SIZE_OF_S1: sigma_step(df=lambda n: S1_MEASUREMENTS - 1),
            Mistake(
                "root_of_top_only",
                "The root of S alone",
                "The square root must cover the χ² value as well as S.",
            ): lambda n, ybar, sse, means, rng: (
                np.sqrt(sse + n @ (means - ybar) ** 2) / rng.chisquare(n.sum() - 1)
            ),
        },
        hints=[
            "Find $S$ from its formula, draw one χ² value, and solve for the SD. $N$ counts the "
            "measurements of all the cells together.",
            "$S$ is `sse + np.sum(n * (means - ybar) ** 2)`, and $N$ is `n.sum()`.",
            r"If $S / \sigma_e^2 = x$, then $\sigma_e = \sqrt{S / x}$.",
        ],
        explanation=r"A χ² value is near its degrees of freedom, so $\sigma_e^2$ lands near "
        "$S / (N - 1)$. With 80 measurements you would hardly see a slip of one degree of freedom, "
        "so the checker also tries an experiment with only four. Small cases are the best tests.",
    ),
    Exercise(
        "gibbs.cloud",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "sampling_as_climbing",
                "Sampling taken for a search",
                "A step draws at random. It can take a dot from the centre to the edge as well.",
            ): "a",
            Mistake(
                "noise_accumulates",
                "Randomness taken to pile up",
                "Step 1 replaces the old means. It does not add anything to them.",
            ): "b",
            Mistake(
                "chain_comes_to_rest",
                "A chain taken to come to rest",
                "Your two functions draw new values every time, wherever the dot is.",
            ): "d",
        },
        hints=[
            "Think of the dots that share one value of σ. How are their means spread beforehand?",
            "From which distribution does step 1 draw their new means?",
        ],
        explanation="Each step redraws some unknowns from the very distribution that they already "
        "follow. The posterior is called the chain's *stationary distribution*: the "
        "dots move, and the cloud does not.",
    ),
    Exercise(
        "gibbs.sampler",
        RandomFunction("n, ybar, sse, start, turns, rng", sampler_cases),
        reference=sampler,
        mistakes={
            Mistake(
                "sigma_not_carried",
                "Every turn begins from the start",
                "Step 1 must use the σ that the previous turn drew. Otherwise there is no chain.",
            ): partial(sampler, carries_sigma=False),
            Mistake(
                "old_sigma_recorded",
                "The row recorded too soon",
                "Your rows hold the σ from before the turn. Record each row after both steps.",
            ): sampler_recording_old_sigma,
            Mistake(
                "steps_swapped",
                "Step 2 before step 1",
                "Your chain never uses `start`. Draw the means from it first, and σ afterwards.",
            ): sampler_with_steps_swapped,
            Mistake(
                "sigma_first",
                "σ in the first column",
                "In each row the means come first, and σ last.",
            ): lambda *arguments: np.roll(sampler(*arguments), 1, axis=1),
            Mistake(
                "one_turn_only",
                "Only one turn",
                "Only the first row comes back. Is `return` inside the loop?",
            ): lambda *arguments: sampler(*arguments)[:1],
            TRANSPOSED: lambda *arguments: sampler(*arguments).T,
            **{slip: partial(sampler, draw_means=step) for slip, step in WRONG_MEANS.items()},
            **{slip: partial(sampler, draw_sigma=step) for slip, step in WRONG_SIGMAS.items()},
        },
        hints=[
            "Before the loop, set `sigma = start` and make an empty list for the rows.",
            "In the loop, draw `means` from `sigma`, draw a new `sigma` from `means`, and append "
            "`np.append(means, sigma)` to the list. After the loop, return it as an array.",
        ],
        explanation=r"Overwriting `sigma` is what links the turns. A large $\sigma_e$ scatters "
        r"the means, which raises $S$, which makes the next $\sigma_e$ a little larger. That is "
        "how doubt about each unknown finds its way into the posterior of the other.",
    ),
    Exercise(
        "gibbs.mcse",
        Number(4),
        data=lambda: {"sd": 0.6, "ess": 225, "draws": 10_000},
        reference=lambda run: run["sd"] / run["ess"] ** 0.5,
        mistakes={
            Mistake(
                "draws_for_ess",
                "The number of draws for the ESS",
                "This would be right for independent draws. These are worth far fewer.",
            ): lambda run: run["sd"] / run["draws"] ** 0.5,
            Mistake(
                "ess_without_root",
                "The ESS without its square root",
                "Like any standard error, this one shrinks with a square root.",
            ): lambda run: run["sd"] / run["ess"],
            m.VARIANCE_FOR_SD: lambda run: run["sd"] ** 2 / run["ess"],
            Mistake(
                "posterior_sd_for_mcse",
                "The posterior SD for the MCSE",
                "This is our doubt about the effect itself. The question is how much its EAP "
                "wobbles from seed to seed.",
            ): lambda run: run["sd"],
        },
        hints=[
            "The SD of the draws is the posterior SD.",
            "One of the three numbers is not needed. Which count says what the draws are worth?",
        ],
        explanation=r"$0.6 / \sqrt{225} = 0.04$, so even the second decimal of this EAP is in "
        "doubt. To halve the error you would need four times as many draws.",
    ),
    Exercise(
        "gibbs.more_draws",
        Choice("abcd"),
        reference="a",
        mistakes={
            Mistake(
                "draws_as_data",
                "Draws taken for data",
                "It is the Monte Carlo error that shrinks like that. The draws bring no new "
                "measurements.",
            ): "b",
            Mistake(
                "range_as_interval",
                "The range taken for the interval",
                "The most extreme draw does move outwards, but the interval always leaves 2.5% "
                "of the draws on each side.",
            ): "c",
            Mistake(
                "convergence_as_truth",
                "Convergence taken for a good model",
                "The sampler assumes the model. It can draw perfectly from the posterior of a "
                "wrong one.",
            ): "d",
        },
        hints=[
            "The posterior is fixed by the model, the prior and the data. Has any of them changed?",
            "Which depends on the number of draws: the posterior SD, or the MCSE?",
        ],
        explanation="More draws give a sharper picture of the same posterior. To narrow the "
        "posterior itself, go back and take more measurements.",
    ),
    Exercise(
        "gibbs.copies",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "length_blamed",
                "The chains' length blamed",
                "No length is required, and these five would coincide at any length. Why?",
            ): "a",
            Mistake(
                "start_blamed",
                "A good start blamed",
                "A working chain forgets any start, good or bad. What differs between his "
                "five calls?",
            ): "b",
            Mistake(
                "copies_as_evidence",
                "Repetition taken for evidence",
                "Healthy chains cover the same band, but not turn for turn. Look at the seed.",
            ): "c",
        },
        hints=[
            "What does a generator give when you make it again with the same seed?",
            "Could his check have failed, however bad the sampler?",
        ],
        explanation="Agreement counts only if the chains could have disagreed. Give them "
        "different random numbers, and starts that lie far apart.",
    ),
    Exercise(
        "gibbs.rats_sigma",
        Probability(3),
        # These two give 0 and 1 here, which could as well be guesses.
        **adjusted(sigma_above(datasets.foster_rats, 8), drop=[SIZE_OF_S1, LIMIT_NOT_SQUARED]),
        hints=[
            "First find ν. N is the total of the table, `rats.n.sum()`.",
            "A large σ is a small χ² value. You need the share below `rats.sse / 8**2`.",
        ],
        explanation="Here ν = 61 − 16 − 1 = 44. The cells differ in size, but only their number "
        "and their total matter.",
    ),
    Exercise(
        "gibbs.teeth_mean",
        SampledProbability(3),
        reference=lambda: length(),
        mistakes={
            Mistake(
                "animal_for_mean",
                "One animal for the true mean",
                "Predictive draws include the scatter of single animals. The question is "
                "about their mean.",
            ): lambda: length(new=1),
        },
        hints=[
            "Call `models.two_factor` as for S1, with the three names in the question as "
            "`y`, `a` and `b`.",
            "The result's `.cell_means[:, 0, 1]` holds the draws of that cell's mean.",
        ],
        explanation="The cell's sample mean is 22.7, and its posterior SD about 1.2. So the limit "
        "is about one SD below the centre.",
    ),
    Exercise(
        "gibbs.dough_next",
        SampledProbability(3),
        reference=lambda: rise(new=1),
        mistakes={
            **with_slips(partial(rise, new=1)),
            Mistake(
                "mean_for_ball",
                "The true mean for one ball",
                "One ball also scatters round its cell's mean. Add an error to every draw.",
            ): lambda: rise(),
            Mistake(
                "estimates_plugged_in",
                "An estimate taken for the truth",
                "This treats the cell's mean as known. Simulate each new ball from a different "
                "posterior draw.",
            ): lambda: rise(new=1, doubt=0),
        },
        hints=[
            r"You need the draws of the cell's mean and the draws of $\sigma_e$.",
            "Pass both arrays to `rng.normal`, which makes one new ball for each draw. Then count.",
        ],
        explanation="We are 90% sure about the mean, but only 74% sure about one ball. The "
        "predictive distribution holds both our doubt about the mean and the scatter round it.",
    ),
    Exercise(
        "gibbs.case",
        SampledProbability(2),
        reference=lambda: vitamin(new=4),
        mistakes={
            Mistake(
                "mean_for_crate",
                "The true mean for the crate's",
                "The average of four cabbages also scatters round the true mean.",
            ): lambda: vitamin(),
            Mistake(
                "one_for_crate",
                "One cabbage for four",
                "An average of four scatters less than a single cabbage does.",
            ): lambda: vitamin(new=1),
            N_FOR_SQRT_N: lambda: vitamin(new=4**2),
            Mistake(
                "doubt_lost",
                "Doubt about the true mean lost",
                "The four share one unknown true mean. Make each crate from one posterior "
                "draw, and use a new draw for the next crate.",
            ): lambda: vitamin(new=4, doubt=0),
        },
        hints=[
            "Is the question about a true mean, or about new measurements?",
            "From each posterior draw, simulate four cabbages and average them. Then count.",
        ],
        explanation="The sale is more probable than that one cabbage passes, 0.70, and less than "
        "that the true mean does, 0.96. Averaging reduces the scatter, but not our "
        "doubt about the mean. All this supposes that the next season is like the "
        "last.",
    ),
]

RETIRED = [
    Exercise(
        "gibbs.bayes",
        Probability(3),
        reference=lambda: share_of_last(likelihoods() * PRIOR),
        mistakes={
            Mistake(
                "prior_ignored",
                "The prior left out",
                "This treats the three candidates as equally plausible beforehand.",
            ): lambda: share_of_last(likelihoods()),
            Mistake(
                "data_ignored",
                "The data left out",
                "This is the prior. Multiply each candidate's prior by its likelihood.",
            ): lambda: share_of_last(PRIOR),
            SD_OF_S1: lambda: share_of_last(likelihoods(S1_SD) * PRIOR),
            Mistake(
                "other_candidate",
                "Another candidate's probability",
                "This is the posterior probability of 30. The question asks about 32.",
            ): lambda: share_of_last((likelihoods() * PRIOR)[[0, 2, 1]]),
            Mistake(
                "total_without_prior",
                "The prior left out of the total",
                "Each likelihood in the total must be multiplied by its prior too.",
            ): lambda: share_of_last(likelihoods()) * PRIOR[-1],
            Mistake(
                "not_normalised",
                "Not divided by the total",
                "Likelihood times prior is only proportional to the posterior. The three results "
                "must sum to 1.",
            ): lambda: (likelihoods() * PRIOR)[-1],
            Mistake(
                "candidate_left_out",
                "A candidate left out",
                "The total must include all three candidates, even the least likely.",
            ): lambda: share_of_last((likelihoods() * PRIOR)[1:]),
        },
        hints=[
            "Find the likelihood of each of the three candidates, and multiply it by its prior.",
            "Divide the product for 32 by the sum of the three products.",
        ],
        explanation="The prior favoured 32 over 30 by 2 to 1, and the data favour 30 by about "
        "3.5 to 1. So 30 takes the lead, and the probability of 32 falls from 0.6 to 0.35.",
    ),
    Exercise(
        "gibbs.count_draws",
        SampledProbability(3),
        reference=lambda: below_30(FRIEND_SD / 6**0.5),
        mistakes={
            **with_slips(lambda: below_30(FRIEND_SD / 6**0.5)),
            MISSING_SQRT_N: lambda: below_30(FRIEND_SD),
            N_FOR_SQRT_N: lambda: below_30(FRIEND_SD / 6),
            m.VARIANCE_FOR_SD: lambda: below_30(FRIEND_SD**2 / 6),
            SD_OF_S1: lambda: below_30(S1_SD / 6**0.5),
            SIZE_OF_S1: lambda: below_30(FRIEND_SD / 10**0.5),
        },
        hints=[
            r"The posterior is normal, with mean $\bar y$ and SD $\sigma / \sqrt n$.",
            "Make the draws with `rng.normal(centre, sd, size=100_000)`, compare them with 30, "
            "and take the mean of the result.",
        ],
        explanation=r"The posterior SD is $2 / \sqrt 6 = 0.82$, so 30 is about one SD above the "
        "centre, and about 84% of the draws fall below it. With another seed the third decimal "
        "will differ.",
    ),
    Exercise(
        "gibbs.exact_sigma",
        Probability(3),
        **sigma_above(datasets.dough_rises, 4.5),
        hints=[
            r"First find $\nu$ for 30 measurements in 6 cells.",
            r"A large $\sigma_e$ is a small χ² value. You need the share below $\text{SSE}/4.5^2$.",
        ],
        explanation=r"Here $\nu = 30 - 6 - 1 = 23$. With so few measurements the one degree of "
        "freedom matters: 24 would give 0.16 in place of 0.20.",
    ),
    Exercise(
        "gibbs.dough_mean",
        SampledProbability(3),
        reference=lambda: rise(),
        mistakes={
            **with_slips(rise),
            Mistake(
                "ball_for_mean",
                "One ball for the true mean",
                "Predictive draws include the scatter of single balls. The question is about "
                "their mean.",
            ): lambda: rise(new=1),
        },
        hints=[
            'Call `models.two_factor` as for S1, with `y="rise"`, `a="flour"` and `b="water"`.',
            'The result\'s `.cell("white", "warm")` holds the draws of that cell\'s mean.',
        ],
        explanation="The cell's sample mean is 43 mm, but it rests on only three balls, so its "
        "posterior SD is about 2.4 mm. That leaves one chance in ten that the true mean is "
        "below 40.",
    ),
]

DRILLS = [measurements.standard_error, measurements.posterior]
