"""Fresh problems on made-up data, as many as a student wants."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from checker import models
from checker.answers import Exercise, Integer, Number, SampledProbability
from checker.answers.kind import Kind
from checker.exercises import mistakes, routes
from checker.exercises.routes import Routes
from checker.i18n import tr
from checker.models.hierarchy import hierarchical_models

Rng = np.random.Generator


@dataclass(frozen=True)
class Drawn:
    """A problem with its texts, which are already in the current language."""

    question: str
    data: Any
    exercise: Exercise
    working: str


def _exercise(kind: Kind, data: Any, how: Routes) -> Exercise:
    return Exercise("drill", kind, data=lambda: data, **how)


def _counts(rng: Rng, *shape: int) -> models.Table:
    return models.Table(rng.integers(5, 90, shape))


def _odds_ratio(rng: Rng) -> Drawn:
    table = _counts(rng, 2, 2)
    (a, b), (c, d) = table
    return Drawn(
        tr("Find the odds ratio n₁₁n₂₂ / n₁₂n₂₁ of this table, to 3 decimals."),
        table,
        _exercise(Number(3), table, routes.odds_ratio()),
        f"({a} × {d}) / ({b} × {c})",
    )


def _lambda(rng: Rng) -> Drawn:
    table = _counts(rng, 2, 2)
    (a, b), (c, d) = table
    return Drawn(
        tr("Find the saturated model's interaction λ for the top left cell, to 3 decimals."),
        table,
        _exercise(Number(3), table, routes.interaction_lambda()),
        f"(log {a} − log {b} − log {c} + log {d}) / 4",
    )


def _g2(rng: Rng) -> Drawn:
    table = _counts(rng, 2, int(rng.integers(2, 4)))
    fitted = models.closed_form(table, "[A][B]")
    terms = (f"{n} log({n} / {m:.4f})" for n, m in zip(table.flat, fitted.flat, strict=True))
    return Drawn(
        tr("Find G² for the independence model [A][B], to 2 decimals."),
        table,
        _exercise(Number(2), table, routes.g2("[A][B]", yates=table.size == 4)),
        f"2 × ({' + '.join(terms)})",
    )


def _df(rng: Rng) -> Drawn:
    shape = tuple(rng.integers(2, 6, rng.integers(3, 5)).tolist())
    candidates = hierarchical_models(tuple("ABCD"[: len(shape)]))
    model = candidates[rng.integers(len(candidates))]
    sizes = " × ".join(map(str, shape))
    used = ("·".join(str(shape[axis] - 1) for axis in term) or "1" for term in model.terms)
    return Drawn(
        tr("How many degrees of freedom has {model} on a {shape} table?", model=model, shape=sizes),
        shape,
        _exercise(Integer(), shape, routes.degrees_of_freedom(str(model))),
        f"{sizes} − ({' + '.join(used)})",
    )


def _posterior(rng: Rng) -> Drawn:
    means = models.Table(rng.normal(30, 1.5, (2, 2)).round(1), levels=[["A1", "A2"], ["B1", "B2"]])
    sizes, sds = np.full((2, 2), rng.integers(6, 15)), rng.uniform(1.5, 3, (2, 2)).round(1)
    summary = models.CellSummary(means.like(sizes), means, means.like(sds), "y")
    cells, exact = summary.to_frame(), models.ExactPosterior(summary)
    first, second = (tuple(cells.loc[i, ["A", "B"]]) for i in rng.choice(4, 2, replace=False))
    c = float(rng.choice([0.5, 1.0, 1.5]))
    how = Routes(
        reference=lambda difference: difference.probability(c),
        mistakes={mistakes.THRESHOLD_IGNORED: lambda difference: difference.probability(0)},
    )
    return Drawn(
        tr(
            "These are an experiment's cell summaries. From 100,000 posterior draws, find the "
            "probability that the mean of cell {first} exceeds that of cell {second} by more "
            "than {c}, to 3 decimals. Start from {start}.",
            first=f"`{first}`",
            second=f"`{second}`",
            c=c,
            start='`post = models.two_factor_from_cells(problem.data, a="A", b="B")`',
        ),
        cells,
        _exercise(SampledProbability(3), exact.difference(first, second), how),
        f"`(post.cell{first} - post.cell{second} > {c}).mean()`",
    )


TOPICS: dict[str, Callable[[Rng], Drawn]] = {
    "lambda": _lambda,
    "odds_ratio": _odds_ratio,
    "df": _df,
    "g2": _g2,
    "posterior": _posterior,
}


def draw_problem(topic: str, rng: Rng) -> Drawn:
    """A problem on which every known mistake shows as itself."""
    while True:
        drawn = TOPICS[topic](rng)
        exercise = drawn.exercise
        wrong = {m.name: exercise.targets.of(rule) for m, rule in exercise.mistakes.items()}
        guessable = any(exercise.judge(guess) for guess in (0, 0.5, 1))
        if not guessable and all(exercise.judge(wrong[name]).mistake == name for name in wrong):
            return drawn
