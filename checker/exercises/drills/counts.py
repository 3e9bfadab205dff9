"""Drills on tables of counts."""

from checker import models
from checker.answers import Integer, Mistake, Number, Probability
from checker.exercises import mistakes as m
from checker.exercises import routes
from checker.exercises.drills.problem import Drawn, Rng
from checker.exercises.routes import Routes
from checker.i18n import tr
from checker.models.hierarchy import hierarchical_models

WRONG_TOTAL = Mistake(
    "wrong_total",
    "Divided by another total",
    "Decide whose share this is, and divide by the total of that group.",
)


def _counts(rng: Rng, *shape: int) -> models.Table:
    return models.Table(rng.integers(5, 90, shape))


def _model(rng: Rng, variables: int) -> models.Model:
    candidates = hierarchical_models(tuple("ABCD"[:variables]))
    return candidates[rng.integers(len(candidates))]


def _parameters(model: models.Model, shape: tuple[int, ...]) -> str:
    return " + ".join("·".join(str(shape[axis] - 1) for axis in t) or "1" for t in model.terms)


def share(rng: Rng) -> Drawn:
    table = _counts(rng, 2, 2)
    i, j = rng.integers(2, size=2).tolist()
    wrong = {WRONG_TOTAL: lambda t: t[i, j] / t.sum()}
    return Drawn(
        tr(
            "What proportion of row {row} is in column {column}? Give 3 decimals.",
            row=i + 1,
            column=j + 1,
        ),
        table,
        Probability(3),
        Routes(reference=lambda t: t[i, j] / t[i].sum(), mistakes=wrong),
        f"{table[i, j]} / ({table[i, 0]} + {table[i, 1]})",
        [
            tr("Only that row matters. Python counts rows and columns from 0."),
            tr("Divide the cell by the total of its row."),
        ],
    )


def odds_ratio(rng: Rng) -> Drawn:
    table = _counts(rng, 2, 2)
    (a, b), (c, d) = table
    return Drawn(
        tr("Find the odds ratio n₁₁n₂₂ / n₁₂n₂₁ of this table, to 3 decimals."),
        table,
        Number(3),
        routes.odds_ratio(),
        f"({a} × {d}) / ({b} × {c})",
        [
            tr("The odds of a row are its first count divided by its second."),
            tr("Divide the first row's odds by the second row's, and put each in brackets."),
        ],
    )


def lambda_(rng: Rng) -> Drawn:
    table = _counts(rng, 2, 2)
    (a, b), (c, d) = table
    return Drawn(
        tr("Find the saturated model's interaction λ for the top left cell, to 3 decimals."),
        table,
        Number(3),
        routes.interaction_lambda(),
        f"(log {a} − log {b} − log {c} + log {d}) / 4",
        [
            tr("Take natural logarithms, then take out the constant and both main effects."),
            tr("In a 2 × 2 table, what is left is a quarter of the log odds ratio."),
        ],
    )


def g2(rng: Rng) -> Drawn:
    table = _counts(rng, 2, int(rng.integers(2, 4)))
    fitted = models.closed_form(table, "[A][B]")
    terms = (f"{n} log({n} / {e:.4f})" for n, e in zip(table.flat, fitted.flat, strict=True))
    return Drawn(
        tr("Find G² for the independence model [A][B], to 2 decimals."),
        table,
        Number(2),
        routes.g2("[A][B]", yates=table.size == 4),
        f"2 × ({' + '.join(terms)})",
        [
            tr("Each fitted count is its row's total times its column's, over the grand total."),
            tr("Add up n log(n / fitted) over the cells, with natural logarithms, and double it."),
        ],
    )


def df(rng: Rng) -> Drawn:
    shape = tuple(rng.integers(2, 6, rng.integers(3, 5)).tolist())
    model = _model(rng, len(shape))
    sizes = " × ".join(map(str, shape))
    return Drawn(
        tr("How many degrees of freedom has {model} on a {shape} table?", model=model, shape=sizes),
        shape,
        Integer(),
        routes.degrees_of_freedom(str(model)),
        f"{sizes} − ({_parameters(model, shape)})",
        [
            tr("List the model's terms: each bracket, everything inside it, and the constant."),
            tr("A term costs the product of its variables' (levels − 1). Take all from the cells."),
        ],
    )


def aic(rng: Rng) -> Drawn:
    shape = tuple(rng.integers(2, 5, 3).tolist())
    model = _model(rng, 3)
    deviance = round(float(rng.gamma(model.df(shape) + 1e-9, 1.3)), 1)
    k = model.parameters(shape)
    wrong = {m.CONSTANT_NOT_COUNTED: lambda _: deviance + 2 * (k - 1)}
    return Drawn(
        tr(
            "{model} has G² = {g2} on a {shape} table. Find its AIC, G² + 2k, to 1 decimal.",
            model=model,
            g2=deviance,
            shape=" × ".join(map(str, shape)),
        ),
        shape,
        Number(1),
        Routes(reference=lambda _: deviance + 2 * k, mistakes=wrong),
        f"{deviance} + 2 × ({_parameters(model, shape)})",
        [
            tr("List the model's terms: each bracket, everything inside it, and the constant."),
            tr("A term costs the product of its variables' (levels − 1), and k is their sum."),
        ],
    )


def ipf_step(rng: Rng) -> Drawn:
    table = _counts(rng, 2, 3)
    wanted = int(rng.integers(40, 200))
    wrong = {
        m.FACTOR_UPSIDE_DOWN: lambda t: t[0, 0] * t[:, 0].sum() / wanted,
        WRONG_TOTAL: lambda t: t[0, 0] * wanted / t[0].sum(),
    }
    return Drawn(
        tr(
            "IPF has reached this table, and now matches the column totals. The first column's "
            "observed total is {total}. What does the top left cell become? Give 2 decimals.",
            total=wanted,
        ),
        table,
        Number(2),
        Routes(reference=lambda t: t[0, 0] * wanted / t[:, 0].sum(), mistakes=wrong),
        f"{table[0, 0]} × {wanted} / ({table[0, 0]} + {table[1, 0]})",
        [
            tr("Every cell of a column is multiplied by the same factor."),
            tr("The factor is the column's observed total over its present total."),
        ],
    )


def closed_form(rng: Rng) -> Drawn:
    table = _counts(rng, 2, 2, 2)
    shared = int(rng.integers(3))
    hub = "ABC"[shared]
    one, other = (letter for letter in "ABC" if letter != hub)
    model = models.Model([one + hub, other + hub])
    first, second = table.margin(one, hub)[0, 0], table.margin(other, hub)[0, 0]
    both = table.margin(hub)[0]
    wrong = {
        WRONG_TOTAL: lambda t: first * second / t.sum(),
        m.OBSERVED_FOR_FITTED: lambda t: t[0, 0, 0],
    }
    return Drawn(
        tr(
            "Find the fitted count of the cell [0, 0, 0] under {model}, to 2 decimals.", model=model
        ),
        table,
        Number(2),
        Routes(reference=lambda _: first * second / both, mistakes=wrong),
        f"{first} × {second} / {both}",
        [
            tr("Draw the graph. Which variable do the two brackets share?"),
            tr("Multiply the cell's two bracket margins, and divide by the shared variable's."),
        ],
    )


def cell_eap(rng: Rng) -> Drawn:
    table = models.Table(rng.integers(1, 16, (2, int(rng.integers(2, 4)))))
    wrong = {
        m.PRIOR_LEFT_OUT: lambda t: t[0, 0] / t.sum(),
        WRONG_TOTAL: lambda t: (t[0, 0] + 1) / (t[0] + 1).sum(),
    }
    return Drawn(
        tr("Under the flat prior, find the EAP of the top left cell's probability, to 3 decimals."),
        table,
        Probability(3),
        Routes(reference=lambda t: (t[0, 0] + 1) / (t + 1).sum(), mistakes=wrong),
        f"({table[0, 0]} + 1) / ({table.sum()} + {table.size})",
        [
            tr("The posterior is a Dirichlet distribution, whose α is each count plus 1."),
            tr("The EAP of a cell is its α over the sum of all of them."),
        ],
    )
