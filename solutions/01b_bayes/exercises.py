"""Chapter 1b: Bayes's theorem."""

from typing import Any

import numpy as np

from checker import datasets
from checker.answers import Cells, Choice, Exercise, Function, Mistake, Probability
from checker.exercises.drills import Drawn, Rng
from checker.exercises.routes import Routes
from checker.i18n import tr

GRID = (np.arange(1000) + 0.5) / 1000

REVERSED = Mistake(
    "condition_reversed",
    "The condition the wrong way round",
    "This swaps the two sides of the bar. What you have been told chooses the group to divide by.",
)
PRIOR_LEFT_OUT = Mistake(
    "prior_ignored",
    "The prior left out",
    "This treats the possibilities as equally probable beforehand. Multiply by the prior.",
)
DATA_LEFT_OUT = Mistake(
    "data_ignored",
    "The data left out",
    "This is what the prior says. Multiply it by the likelihood of the new data.",
)
ALL_FOR_FAILURES = Mistake(
    "total_for_failures",
    "All the patients counted as failures",
    "The power of 1 − p is the number of failures, and not the number of patients.",
)


def rescaled(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def posterior(successes: float, failures: float) -> np.ndarray:
    return rescaled(GRID**successes * (1 - GRID) ** failures)


def above(limit: float, successes: float, failures: float) -> float:
    return posterior(successes, failures)[limit < GRID].sum()


def eap(successes: float, failures: float) -> float:
    return GRID @ posterior(successes, failures)


def first_is_better(counts: Any) -> float:
    first, second = (posterior(*row) for row in np.asarray(counts))
    return first @ (second.cumsum() - second / 2)


def attack_rates(trial: Any) -> np.ndarray:
    return trial.values[:, 0] / trial.values.sum(axis=1)


def update_cases() -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (np.array([0.7, 0.3]), np.array([0.1, 0.6])),
        (np.array([0.5, 0.3, 0.2]), np.array([0.2, 0.0, 0.9])),
    ]


EXERCISES = [
    Exercise(
        "bayes.survivor",
        Probability(3),
        data=lambda: datasets.titanic().margin("sex", "survived"),
        reference=lambda t: t[1, 1] / t[:, 1].sum(),
        mistakes={
            REVERSED: lambda t: t[1, 1] / t[1].sum(),
            Mistake(
                "joint_for_conditional",
                "A share of everyone on board",
                "You know that this person survived, so divide by the survivors only.",
            ): lambda t: t[1, 1] / t.sum(),
            Mistake(
                "condition_ignored",
                "The news left unused",
                "This is the share of females among everyone. Keep to the survivors' column.",
            ): lambda t: t[1].sum() / t.sum(),
            Mistake(
                "those_who_died",
                "The column of those who died",
                "The survivors are in the second column, which Python calls column 1.",
            ): lambda t: t[1, 0] / t[:, 0].sum(),
        },
        hints=[
            "You know that the person survived. Which part of the table does that leave?",
            "`ship[:, 1]` is the survivors' column. Divide one of its cells by its total.",
        ],
        explanation="Nearly three in four females survived, yet fewer than half of the survivors "
        "were female, because there were so many more males on board.",
    ),
    Exercise(
        "bayes.update",
        Function("prior, likelihood", update_cases, Cells(4)),
        reference=lambda prior, likelihood: rescaled(prior * likelihood),
        mistakes={
            Mistake(
                "not_normalised",
                "The products, not yet rescaled",
                "A posterior sums to 1. One more column of the Bayes table remains.",
            ): lambda prior, likelihood: prior * likelihood,
            Mistake(
                "total_of_likelihoods",
                "Divided by the total of the likelihoods",
                "Divide by the total of the products, so that the result sums to 1.",
            ): lambda prior, likelihood: prior * rescaled(likelihood),
            PRIOR_LEFT_OUT: lambda prior, likelihood: rescaled(likelihood),
            Mistake(
                "added",
                "The prior and the likelihood added",
                "The likelihood is a share of the prior's share, so the two multiply.",
            ): lambda prior, likelihood: rescaled(prior + likelihood),
        },
        hints=[
            "Follow the last two columns of the Bayes table.",
            "`prior * likelihood` multiplies row by row, and `.sum()` gives the total.",
        ],
        explanation="Multiply and rescale: every Bayesian analysis in this book is these two "
        "steps, however many possibilities there are.",
    ),
    Exercise(
        "bayes.rare_cause",
        Choice("abc"),
        reference="b",
        mistakes={
            Mistake(
                "base_rate_neglected",
                "The likelihood alone",
                "That compares the failure rates only. How many patients is each rate applied to?",
            ): "a",
            Mistake(
                "exact_cancelling",
                "Two pulls taken as equal",
                "They do pull opposite ways. Compare 9 to 1 with the ratio of the failure rates.",
            ): "c",
        },
        hints=[
            "Picture 100 patients at this clinic. How many have each size of stone?",
            "About 12% of the small stones fail, and 28% of the large. Count the failures.",
        ],
        explanation="Of 100 patients, 90 small stones give about 11 failures and 10 large stones "
        "about 3. The failure doubles the probability of a large stone, but only to 0.21.",
    ),
    Exercise(
        "bayes.town",
        Probability(3),
        data=datasets.aspirin,
        reference=lambda t: rescaled(attack_rates(t) * [0.8, 0.2])[1],
        mistakes={
            Mistake(
                "prior_of_the_trial",
                "The trial's prior",
                "In the trial, half took aspirin. The town has a prior of its own.",
            ): lambda t: rescaled(attack_rates(t))[1],
            Mistake(
                "priors_swapped",
                "The priors swapped",
                "The table's first row is the placebo, and its second is aspirin.",
            ): lambda t: rescaled(attack_rates(t) * [0.2, 0.8])[1],
            REVERSED: lambda t: attack_rates(t)[1],
            DATA_LEFT_OUT: lambda t: 0.2,
        },
        hints=[
            "The possibilities are nothing and aspirin. The news is the heart attack.",
            "Each likelihood is a row's first count divided by that row's total. The prior is 0.8 "
            "and 0.2.",
        ],
        explanation="Aspirin nearly halves the rate, so those who take it are rarer among the "
        "heart attacks than in the town: 12% against 20%.",
    ),
    Exercise(
        "bayes.chosen_prior",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "column_for_risk",
                "The right group, doubted",
                "A risk given smoking does divide by the smokers. Ask how they got into the table.",
            ): "a",
            Mistake(
                "sample_size_blamed",
                "The sample's size blamed",
                "The claim uses only the smokers, and there are plenty. More would not mend it.",
            ): "b",
            Mistake(
                "table_as_population",
                "The table taken for the population",
                "It is right for a person picked from this table. Do half of all smokers have "
                "lung cancer?",
            ): "d",
        },
        hints=[
            "Add up each column. Why are the two totals the same?",
            "What would the reader's figure be if ten times as many patients without cancer had "
            "been chosen?",
        ],
        explanation="The study measures the likelihoods: how many smoke, given cancer and given "
        "none. To turn them round you need the real prior, the share of people with lung cancer, "
        "and that is far below a half.",
    ),
    Exercise(
        "bayes.grid",
        Probability(3),
        reference=lambda: above(0.9, 81, 6),
        mistakes={
            ALL_FOR_FAILURES: lambda: above(0.9, 81, 87),
            Mistake(
                "share_for_probability",
                "The observed share",
                "This estimates the rate. The question is how sure we are that it exceeds 0.9.",
            ): 81 / 87,
            Mistake(
                "all_as_successes",
                "All the patients counted as successes",
                "The power of p is the number of successes, and not the number of patients.",
            ): lambda: above(0.9, 87, 6),
        },
        hints=[
            "There are 81 successes. How many failures?",
            "Make the likelihood on `grid` and divide it by its total. Then add up the part where "
            "`grid > 0.9`.",
        ],
        explanation="The observed rate is 0.93, but 87 patients leave room for doubt: there is "
        "about one chance in five that the true rate is below 0.9.",
    ),
    Exercise(
        "bayes.order",
        Choice("abcd"),
        reference="d",
        mistakes={
            Mistake(
                "first_impressions",
                "The first data given more weight",
                "The early patients do set the prior for the rest, but each is still one factor.",
            ): "a",
            Mistake(
                "latest_news",
                "The last data given more weight",
                "Nothing fades in the loop: the first factor is still there at the end.",
            ): "b",
            Mistake(
                "path_remembered",
                "The path taken to matter",
                "The curve holds only the product of the factors so far, and not its own history.",
            ): "c",
        },
        hints=[
            "Write out what the loop has multiplied `flat` by after the last patient.",
            "Does 2 × 3 × 5 differ from 5 × 3 × 2?",
        ],
        explanation="A product does not depend on its order, so only the two counts matter. That "
        "rests on the model, in which the rate stays the same from patient to patient.",
    ),
    Exercise(
        "bayes.more_patients",
        Probability(3),
        reference=lambda: eap(28, 13),
        mistakes={
            PRIOR_LEFT_OUT: lambda: eap(7, 7),
            DATA_LEFT_OUT: lambda: eap(21, 6),
            ALL_FOR_FAILURES: lambda: eap(28, 20),
            Mistake(
                "peak_for_eap",
                "The peak for the EAP",
                "This is the observed share, where the curve is highest. The EAP is its mean.",
            ): 28 / 41,
            Mistake(
                "estimates_averaged",
                "Two estimates averaged",
                "That gives 14 men as much say as 27 women. Multiply the curves instead.",
            ): lambda: (eap(21, 6) + eap(7, 7)) / 2,
        },
        hints=[
            "The men's likelihood is $p^7 (1 - p)^7$.",
            "Multiply it by `treated`, divide by the total, and take `(grid * result).sum()`.",
        ],
        explanation="The result is that of 28 in 41 from a flat prior. Updating in two batches, "
        "in one, or patient by patient all comes to the same.",
    ),
    Exercise(
        "bayes.twice",
        Choice("abcd"),
        reference="a",
        mistakes={
            Mistake(
                "shape_blamed",
                "The prior's shape blamed",
                "Any shape will do, as in the last exercise. What differs is the data that follow.",
            ): "b",
            Mistake(
                "update_as_iteration",
                "An update taken for a refinement",
                "It would shrink to a single point: certainty, from 27 patients.",
            ): "c",
            Mistake(
                "narrow_as_true",
                "Narrower taken for truer",
                "The curve closes in on 21/27, which is the sample's share and not the true rate.",
            ): "d",
        },
        hints=[
            "Write his result as powers of $p$ and $1 - p$.",
            "Which trial would give that same curve from a flat prior?",
        ],
        explanation="A prior must hold only what you knew apart from these data. His curve is "
        "$p^{42} (1 - p)^{12}$, that of a trial twice as large as the one that was run.",
    ),
    Exercise(
        "bayes.doubter",
        Probability(3),
        reference=lambda: above(0.6, 70, 40),
        mistakes={
            PRIOR_LEFT_OUT: lambda: above(0.6, 55, 25),
            DATA_LEFT_OUT: lambda: above(0.6, 15, 15),
            ALL_FOR_FAILURES: lambda: above(0.6, 70, 95),
            Mistake(
                "prior_twice_as_strong",
                "A prior worth 60 patients",
                "The two powers in the prior add up to the number of patients that it is worth.",
            ): lambda: above(0.6, 85, 55),
            Mistake(
                "eap_for_probability",
                "The EAP for a probability",
                "This estimates the rate. Add up the posterior above the limit instead.",
            ): lambda: eap(70, 40),
        },
        hints=[
            "Her prior has the shape of the likelihood of 15 successes and 15 failures.",
            "Multiply it by the likelihood of the real patients, and rescale before you add up.",
        ],
        explanation="A flat prior gives 0.94 and hers 0.77. With 80 patients, two reasonable "
        "people can still disagree, and the honest report shows both figures.",
    ),
    Exercise(
        "bayes.case",
        Probability(2),
        data=datasets.kidney_stones,
        reference=lambda t: first_is_better(t[:, :, 1]),
        mistakes={
            Mistake(
                "sizes_pooled",
                "All the stones together",
                "This mixes in the small stones, most of which had keyhole surgery.",
            ): lambda t: first_is_better(t.values.sum(axis=2)),
            Mistake(
                "small_stones",
                "The small stones",
                "The large stones are the second level of `stone`.",
            ): lambda t: first_is_better(t[:, :, 0]),
            Mistake(
                "one_rate_known",
                "One rate taken as known",
                "This compares one posterior with the other's observed share. Both are uncertain.",
            ): lambda t: above(55 / 80, *t.values[0, :, 1]),
        },
        hints=[
            "Show the table, and find how each operation did on the large stones.",
            "Make a posterior for each operation, and compare all pairs as for the two groups of "
            "women.",
        ],
        explanation="Open surgery is probably the better for large stones, but 0.78 is far from "
        "sure. Over all the stones it looks *worse*; chapter 6 explains how both can be true. The "
        "operations were not assigned at random, so the patients may differ in other ways too.",
    ),
]


def bayes_table(rng: Rng) -> Drawn:
    prior, hit, alarm = (
        round(rng.uniform(*ends), 2) for ends in [(0.05, 0.4), (0.6, 0.95), (0.05, 0.3)]
    )
    return Drawn(
        tr(
            "A share {prior} of a factory's parts is faulty. A test flags {hit} of the faulty "
            "parts, and {alarm} of the sound ones. A part is flagged. What is the probability "
            "that it is faulty? Give 3 decimals.",
            prior=prior,
            hit=hit,
            alarm=alarm,
        ),
        (prior, hit, alarm),
        Probability(3),
        Routes(
            reference=lambda _: prior * hit / (prior * hit + (1 - prior) * alarm),
            mistakes={
                REVERSED: lambda _: hit,
                PRIOR_LEFT_OUT: lambda _: hit / (hit + alarm),
                DATA_LEFT_OUT: lambda _: prior,
            },
        ),
        f"{prior} × {hit} / ({prior} × {hit} + {1 - prior:.2f} × {alarm})",
        [
            tr("Make a Bayes table with two rows, faulty and sound."),
            tr("Multiply each row's prior by its chance of a flag, and divide by the total."),
        ],
    )


DRILLS = [bayes_table]
