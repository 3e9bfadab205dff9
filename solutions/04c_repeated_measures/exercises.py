"""Chapter 4c: People measured more than once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from checker import datasets, models
from checker.answers import Choice, Estimate, Exercise, Integer, Mistake, Number, SampledProbability
from checker.exercises import mistakes as m
from checker.exercises.drills import Drawn, Rng
from checker.exercises.routes import Routes
from checker.i18n import tr

DESIGNS = {
    "jaw_growth": ("mm", "sex", "age", "child"),
    "grass_uptake": ("uptake", "night", "co2", "plant"),
    "oats": ("harvest", "variety", "nitrogen", "block"),
}
FROM_DRAWS = SampledProbability(2, draws=20_000)

ROWS_AS_PEOPLE = Mistake(
    "rows_as_independent",
    "The rows taken as independent",
    "Some of these rows belong together. Name the column that says which, with `subject=`.",
)
TRIES_AS_PEOPLE = Mistake(
    "tries_as_people",
    "Tries counted as people",
    "More tries shrink only the noise. People's own effects stay as different as they were.",
)
ONE_CONDITION = Mistake(
    "noise_of_one_condition",
    "The noise of one condition",
    "An effect is a difference between two noisy means, so the noise counts twice.",
)


@cache
def posterior(name: str, with_people: bool = True) -> Any:
    *columns, people = DESIGNS[name]
    how = {"subject": people} if with_people else {"independent": True, "draws": 4_000}
    return models.two_factor(getattr(datasets, name)(), *columns, seed=0, **how)


def share(name: str, draws: Callable[[Any], Any], with_people: bool = True) -> Callable[[], Any]:
    return lambda: Estimate.mean(draws(posterior(name, with_people)))


def extra_gain(post: Any) -> np.ndarray:
    gains = post.cell_means[:, :, 3] - post.cell_means[:, :, 0]
    return gains[:, 0] - gains[:, 1]


def chilling(post: Any) -> np.ndarray:
    return post.a[:, 0] - post.a[:, 1]


def last_sack(post: Any) -> np.ndarray:
    return post.b[:, 3] - post.b[:, 2]


def two_years(post: Any, same_person: bool = True) -> Any:
    return post.compare(("female", 10), ("female", 8), same_person=same_person)


EXERCISES = [
    Exercise(
        "people.false_alarms",
        Choice("abc"),
        reference="b",
        mistakes={
            Mistake(
                "nominal_rate",
                "The promised rate",
                "That holds for independent differences. Here each 40 share one person's effect.",
            ): "a",
            Mistake(
                "precise_about_the_wrong_thing",
                "Precise about the wrong average",
                "They do pin an average down. Is it that of everyone, or of these three people?",
            ): "c",
        },
        hints=[
            "How far from 0 is the average of three effects whose SD is 1.5, typically?",
            "Compare that with the half-width of the interval, which is about 0.65.",
        ],
        explanation="The three people's average has an SD of 0.87, which is more than the whole "
        "half-width of the interval. More tries would make the false alarms commoner still.",
    ),
    Exercise(
        "people.change_error",
        Number(2),
        data=lambda: datasets.sleep_study().pivot(
            index="person", columns="day", values="reaction_ms"
        ),
        reference=lambda days: (days[5] - days[2]).std() / 18**0.5,
        mistakes={
            Mistake(
                "unpaired",
                "Two separate groups",
                "The same people were timed on both days. Subtract person by person first.",
            ): lambda days: ((days[5].var() + days[2].var()) / 18) ** 0.5,
            Mistake(
                "rows_for_people",
                "Measurements counted for people",
                "There is one difference a person, so the number of people goes under the root.",
            ): lambda days: (days[5] - days[2]).std() / 36**0.5,
            Mistake(
                "sd_for_standard_error",
                "The SD for the standard error",
                "This is how much people differ. Their mean is known better than that.",
            ): lambda days: (days[5] - days[2]).std(),
            Mistake(
                "divisor_n",
                "Divisor n",
                "NumPy divides by n unless you pass `ddof=1`. Here n − 1 is asked for.",
            ): lambda days: (days[5] - days[2]).std(ddof=0) / 18**0.5,
        },
        hints=[
            "`sleep[5]` holds everyone's reaction time on day 5.",
            "Take the SD of the 18 differences, and divide it by the square root of 18.",
        ],
        explanation="The mean slowing is 43 ms, four times its standard error. Taking each "
        "person as their own baseline removes the differences in level.",
    ),
    Exercise(
        "people.more_tries",
        Choice("abc"),
        reference="b",
        mistakes={
            TRIES_AS_PEOPLE: "a",
            Mistake(
                "people_as_noise",
                "The people forgotten",
                "The formula has two parts. Which of them does each plan shrink?",
            ): "c",
        },
        hints=[
            "With a huge $k$, what is left under the root?",
            "Put $N = 6$ and $k = 10$ into the formula, and compare.",
        ],
        explanation="A hundred times the work for three people gives 0.87. Twice the work, spent "
        "on three more people, gives 0.75.",
    ),
    Exercise(
        "people.how_many",
        Integer(),
        reference=31,
        mistakes={
            Mistake(
                "rounded_down",
                "Rounded down",
                "With this many people the standard error is still just above the limit.",
            ): 30,
            ONE_CONDITION: 24,
            TRIES_AS_PEOPLE: 18,
            Mistake(
                "limit_not_squared",
                "The limit not squared",
                "What stands under the root is a variance. Square the limit too.",
            ): 16,
        },
        hints=[
            "First find the top of the fraction, which does not depend on $N$.",
            "That, divided by $N$, must be below $0.5^2$.",
        ],
        explanation="The top is 4 + 3.6 = 7.6, and 7.6 / 0.25 = 30.4. Even with endless tries you "
        "would need more than 16 people.",
    ),
    Exercise(
        "people.growth",
        FROM_DRAWS,
        reference=share("jaw_growth", lambda post: extra_gain(post) > 1),
        mistakes={
            ROWS_AS_PEOPLE: share("jaw_growth", lambda post: extra_gain(post) > 1, False),
            m.THRESHOLD_IGNORED: share("jaw_growth", lambda post: extra_gain(post) > 0),
        },
        hints=[
            "A gain is the last age's cell mean minus the first's. Make one for each sex.",
            "Subtract the girls' gain from the boys', draw by draw, and compare with 1.",
        ],
        explanation="This difference of two gains is an interaction of sex and age. The boys "
        "gained about 1.7 mm more, but 27 children leave that uncertain.",
    ),
    Exercise(
        "people.chilled",
        FROM_DRAWS,
        reference=share("grass_uptake", lambda post: chilling(post) > 3),
        mistakes={
            ROWS_AS_PEOPLE: share("grass_uptake", lambda post: chilling(post) > 3, False),
            m.THRESHOLD_IGNORED: share("grass_uptake", lambda post: chilling(post) > 0),
        },
        hints=[
            "There are 84 rows. How many plants were chilled?",
            "Replace `independent=True` by the argument that names the plants' column.",
        ],
        explanation="Chilling is a factor between plants, so the evidence is six plants against "
        "six, and not 42 rows against 42. Much of the difference among plants comes from their "
        "`origin`, so a model with that third factor would be surer again.",
    ),
    Exercise(
        "people.same_girl",
        FROM_DRAWS,
        reference=share("jaw_growth", lambda post: two_years(post).dominance),
        mistakes={
            Mistake(
                "two_people_for_one",
                "Two different girls",
                "This sets a girl of 10 against another girl of 8. The question follows one girl.",
            ): share("jaw_growth", lambda post: two_years(post, False).dominance),
            Mistake(
                "means_for_tries",
                "Means for single measurements",
                "This is how sure we are that the mean grows. One girl's measurements may not.",
            ): share("jaw_growth", lambda post: two_years(post).difference > 0),
        },
        hints=[
            "`growth.compare` takes two cells. The first is the one that should be larger.",
            "Pass `same_person=True`, and take the mean of `.dominance`.",
        ],
        explanation="Children do not shrink, so the rest is error in reading the "
        "X-rays. The model gives both sexes one spread, so it understates the chance for the "
        "girls, whose measurements are the steadier.",
    ),
    Exercise(
        "people.hand_picked",
        Choice("abcd"),
        reference="c",
        mistakes={
            Mistake(
                "many_as_independent",
                "Many rows taken as independent",
                "One person's rows resemble each other however many other people there are.",
            ): "a",
            Mistake(
                "spread_assumed",
                "The spread taken as assumed",
                "The model learns that spread from her people. Why are they so alike?",
            ): "b",
            Mistake(
                "model_as_cure",
                "The model taken for a cure",
                "The model never sees the students who were left out.",
            ): "d",
        },
        hints=[
            "Whose average does the model estimate?",
            "What would she find if the average effect in the class were 0?",
        ],
        explanation="A model can generalise only to the kind of people who were sampled. The same "
        "caution holds for S1, S2 and S3, who serve as examples of three different patterns.",
    ),
    Exercise(
        "people.case",
        FROM_DRAWS,
        reference=share("oats", lambda post: last_sack(post) > 5),
        mistakes={
            ROWS_AS_PEOPLE: share("oats", lambda post: last_sack(post) > 5, False),
            m.THRESHOLD_IGNORED: share("oats", lambda post: last_sack(post) > 0),
        },
        hints=[
            "Which column plays the part of the people?",
            "With the manure as factor B, you need the difference of its last two main effects.",
        ],
        explanation="A block is measured twelve times, as a person might be. The gain is about 9 "
        "units, and comparing within blocks keeps their fertility out of the noise.",
    ),
]


def standard_error_of_people(rng: Rng) -> Drawn:
    people, tries, tau, sigma = rng.integers([4, 2, 1, 2], [30, 20, 5, 8]).tolist()
    return Drawn(
        tr(
            "Each of {people} people has {tries} tries in each of two conditions, with τ = {tau} "
            "and σ = {sigma}. Find the standard error of the average effect, to 3 decimals.",
            people=people,
            tries=tries,
            tau=tau,
            sigma=sigma,
        ),
        (people, tries, tau, sigma),
        Number(3),
        Routes(
            reference=lambda _: ((tau**2 + 2 * sigma**2 / tries) / people) ** 0.5,
            mistakes={
                TRIES_AS_PEOPLE: lambda _: ((tau**2 + 2 * sigma**2) / tries / people) ** 0.5,
                ONE_CONDITION: lambda _: ((tau**2 + sigma**2 / tries) / people) ** 0.5,
            },
        ),
        f"√(({tau}² + 2 × {sigma}² / {tries}) / {people})",
        [
            tr("First find the variance of one person's measured effect."),
            tr("It is τ² + 2σ²/k. Divide it by the number of people, and take the root."),
        ],
    )


DRILLS = [standard_error_of_people]
