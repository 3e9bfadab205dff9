"""Quantities that many exercises ask for, each with its wrong computations.

Each function returns the `reference` and `mistakes` of an Exercise or Question:

    Exercise("breakfast.g2", Number(2), data=datasets.breakfast, **routes.g2("[A][B]"))
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import combinations
from typing import Any, TypedDict

import numpy as np

from checker import models
from checker.answers import Estimate, Mistake
from checker.exercises import mistakes as m

Rule = Callable[[Any], Any]


class Routes(TypedDict):
    reference: Rule
    mistakes: dict[Mistake, Any]


def via(prepare: Rule, routes: Routes) -> Routes:
    """The same routes on `prepare(data)`, such as one stratum of a table."""

    def after(rule: Rule) -> Rule:
        return lambda data: rule(prepare(data))

    return Routes(
        reference=after(routes["reference"]),
        mistakes={mistake: after(rule) for mistake, rule in routes["mistakes"].items()},
    )


def adjusted(
    routes: Routes, add: Mapping[Mistake, Any] | None = None, drop: Iterable[Mistake] = ()
) -> Routes:
    """With further mistakes, or without those that do not show on the data at hand."""
    kept = {mistake: rule for mistake, rule in routes["mistakes"].items() if mistake not in drop}
    return Routes(reference=routes["reference"], mistakes={**kept, **(add or {})})


def odds_ratio() -> Routes:
    """n₁₁n₂₂ / n₁₂n₂₁ of a 2 × 2 table."""

    def right(t: Any) -> float:
        return models.odds_ratio(t).estimate

    return Routes(
        reference=right,
        mistakes={
            m.INVERTED_ODDS_RATIO: lambda t: 1 / right(t),
            m.RISK_RATIO: lambda t: (t[0, 0] / t[0].sum()) / (t[1, 0] / t[1].sum()),
            m.LOG_ODDS_RATIO: lambda t: np.log(right(t)),
        },
    )


def interaction_lambda() -> Routes:
    """λ^AB₁₁ of a 2 × 2 table under the saturated model."""

    def right(t: Any) -> float:
        return models.decompose(np.log(t))["AB"][0, 0]

    def from_mean_counts(t: Any) -> float:
        return np.log(t[0, 0] * t.mean() / (t[0].mean() * t[:, 0].mean()))

    return Routes(
        reference=right,
        mistakes={
            m.LOG10: lambda t: right(t) / np.log(10),
            m.LOG2: lambda t: right(t) / np.log(2),
            m.DUMMY_CODING: lambda t: 4 * right(t),
            m.LOWER_ORDER_LEFT_IN: lambda t: np.log(t[0, 0]) - np.log(t).mean(),
            m.LOG_OF_MEAN: from_mean_counts,
            m.NO_LOG: lambda t: models.decompose(t)["AB"][0, 0],
        },
    )


def g2(model: str, yates: bool = False) -> Routes:
    """A model's G². `yates` adds the continuity corrections that SciPy makes on 2 × 2 tables."""

    def on_fit(statistic: Callable[[np.ndarray, np.ndarray], float]) -> Rule:
        return lambda t: statistic(np.asarray(t), models.loglinear(t, model).fitted.values)

    mistakes = {mistake: on_fit(wrong) for mistake, wrong in G2_MISTAKES.items()}
    if yates:
        mistakes[m.YATES_FOR_G2] = on_fit(lambda n, e: models.pearson(n, e, correction=True))
        mistakes[m.CONTINUITY_CORRECTION] = on_fit(
            lambda n, e: models.g2(n + np.clip(e - n, -0.5, 0.5), e)
        )
    return Routes(reference=on_fit(models.g2), mistakes=mistakes)


# Each takes the observed and the fitted counts.
G2_MISTAKES: dict[Mistake, Callable[[np.ndarray, np.ndarray], float]] = {
    m.PEARSON_FOR_G2: models.pearson,
    m.G2_WITHOUT_2: lambda n, fitted: models.g2(n, fitted) / 2,
    m.G2_UPSIDE_DOWN: lambda n, fitted: -models.g2(n, fitted),
    m.G2_SWAPPED: lambda n, fitted: models.g2(fitted, n),
    m.LOG10: lambda n, fitted: models.g2(n, fitted) / np.log(10),
    m.LOG2: lambda n, fitted: models.g2(n, fitted) / np.log(2),
}


def degrees_of_freedom(model: str) -> Routes:
    """A model's df; the data are the table's shape."""
    parsed = models.Model(model)
    return Routes(
        reference=parsed.df,
        mistakes={
            m.PARAMETERS_FOR_DF: parsed.parameters,
            m.CONSTANT_NOT_COUNTED: lambda shape: parsed.df(shape) + 1,
        },
    )


def conjunction() -> Routes:
    """The probability that several statements all hold; the data are their True/False draws."""

    def product(statements: list[np.ndarray]) -> Estimate:
        shares = np.mean(statements, axis=1)
        # The delta method: each statement's error is scaled by the other shares.
        others = [np.delete(shares, i).prod() for i in range(len(shares))]
        spread = Estimate.mean(np.dot(others, statements))
        return Estimate(float(shares.prod()), spread.spread, spread.draws)

    return Routes(
        reference=lambda statements: Estimate.mean(np.all(statements, axis=0)),
        mistakes={
            m.PRODUCT_OF_MARGINALS: product,
            m.SMALLEST_MARGINAL: lambda statements: Estimate.mean(min(statements, key=np.mean)),
        },
    )


def needed_edges(table: models.Table) -> list[str]:
    """The pairs whose edge cannot be taken from the complete graph, at the 5% level."""
    letters = "ABCDEFGH"[: table.ndim]
    pairs = (x + y for x, y in combinations(letters, 2))
    without = {pair: [letters.replace(letter, "") for letter in pair] for pair in pairs}
    return [
        pair for pair, model in without.items() if models.loglinear(table, model).p_value < 0.05
    ]
