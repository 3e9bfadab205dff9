"""Every figure of the sources' worked examples, through the public functions."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from checker import check, datasets, models
from checker.answers import Estimate
from checker.datasets.bundled import DATA

ROWS = pd.read_csv(DATA / "worked_examples.csv", dtype={"printed": str}, keep_default_na=False)
REFERENCE_DRAWS = 8_000_000


def position(text):
    return tuple(int(i) - 1 for i in re.search(r"\[([\d,]+)\]", text)[1].split(","))


@cache
def posterior(subject):
    data = datasets.perceived_time(subject)
    bounds = {"mu_bounds": (0, 100), "sigma_bounds": (0, 50)}
    return models.two_factor(data, y="seconds", a="condition", b="state", seed=1, **bounds)


@cache
def comparison(subject, pair):
    post = posterior(subject)
    cells = [position(cell) for cell in pair.split(" vs ")]
    down, across = post.cells.n.levels
    return post.compare(*((down[j], across[k]) for j, k in cells), threshold=1.0)


@cache
def summaries(subject):
    post = posterior(subject)
    return pd.concat([post.summary(), post.effect_sizes(), post.cell_mean_summary()])


def sampled(row):
    """The figure as the helper reports it, and the draws that give its Monte Carlo error."""
    post, name = posterior(row.example), row.quantity
    if row.where == "Eq. 10.19":
        a1, a2, a3, a4 = post.a.T
        return models.probability(a2 > a1, a3 > a1, a1 > a4), (a2 > a1) & (a3 > a1) & (a1 > a4)
    if row.where == "Table 10-12":
        (j,), (k,) = map(position, name.split(" - "))
        return post.pairwise("a").iloc[j, k], post.a[:, j] > post.a[:, k]
    if row.statistic == "P(>0)":
        return post.effect_probabilities().loc[name, "P(>0)"], post.parameters()[name] > 0
    if " vs " in name:
        pair, measure = name.removesuffix("(1.0)").split(": ")
        compared = comparison(row.example, pair)
        return compared.summary().loc[measure, row.statistic], getattr(compared, measure)
    kind, _, term = name.partition("_")
    if kind in ("eta2", "delta"):
        draws = getattr(post, kind)[term]
    elif name.startswith("mu["):
        draws = post.cell_means[:, *position(name)]
    else:
        draws = post.parameters()[name] if "[" in name else getattr(post, name)
    return summaries(row.example).loc[name, row.statistic], draws


def spread(statistic, draws):
    if statistic.endswith("%"):
        return Estimate.quantile(draws, float(statistic[:-1]) / 100).spread
    return (Estimate.sd if statistic == "post.sd" else Estimate.mean)(draws).spread


def closed(row):
    name = row.quantity
    if row.where == "Table 10-2":
        return getattr(posterior("S1").cells, row.statistic)[position(name)]
    table = getattr(datasets, row.example)()
    if row.where == "observed":
        if "given" in name:
            return models.odds_ratio(table, "A", "B", given="C").estimate[int(name[-1]) - 1]
        ratio = models.odds_ratio(table, "A", "B").estimate
        return np.log(ratio) if name.startswith("log") else ratio
    fit, *larger = (models.loglinear(table, model) for model in row.where.split(" vs "))
    if name.startswith("lambda"):
        term = fit.lambdas[re.sub(r"lambda_?|\[.*", "", name)]
        return term[position(name)] if "[" in name else term
    if name.startswith("m["):
        return fit.fitted[position(name)]
    if name.startswith("odds"):
        return np.asarray(models.odds_ratio(fit.fitted, "A", "B", given="C").estimate)
    result = models.compare(fit, *larger) if larger else fit
    return getattr(result, {"G2": "g2", "X2": "pearson", "df": "df", "p": "p_value"}[row.statistic])


def rows(chosen):
    picked = list(ROWS[chosen].itertuples())
    return pytest.mark.parametrize("row", picked, ids=[" ".join(row[1:5]) for row in picked])


IS_SAMPLED = ROWS.example.str.startswith("S") & (ROWS["where"] != "Table 10-2")


@rows(IS_SAMPLED)
def test_a_sampled_figure(row):
    figure, draws = sampled(row)
    error = spread(row.statistic, draws) * np.sqrt(1 / draws.size + 1 / REFERENCE_DRAWS)
    # `exact` is given to four decimals.
    assert figure == pytest.approx(row.exact, abs=4 * error + 0.00005)
    if row.printed:
        assert figure == pytest.approx(float(row.printed), abs=0.015)


@rows(~IS_SAMPLED)
def test_a_closed_form_figure(row):
    figure = closed(row)
    assert figure == pytest.approx(row.exact, abs=0.0000501)
    if row.quantity == "difference" and row.statistic == "G2":
        # The source subtracts two figures that it has already rounded.
        fits = (models.loglinear(datasets.foot_kanji(), m) for m in row.where.split(" vs "))
        figure = np.subtract(*(round(fit.g2, 2) for fit in fits))
    if row.printed:
        half_a_digit = 0.5 * 10.0 ** -len(row.printed.partition(".")[2])
        assert figure == pytest.approx(float(row.printed), abs=half_a_digit + 1e-9)


@pytest.mark.parametrize(
    ("exercise", "printed"),
    [
        ("breakfast.lambda_ab", 0.347),
        ("breakfast.odds_ratio", 4),
        ("breakfast.g2", 16.32),
        ("kanji.g2_conditional", 3.83),
        ("kanji.df_conditional", 2),
        ("kanji.best_model", "[AC][BC]"),
        ("s2.ordering", 0.938),
    ],
)
def test_the_checker_accepts_what_the_source_prints(exercise, printed):
    assert check(exercise, printed).status == "correct"


def test_pearsons_statistic_is_named():
    verdict = check("breakfast.g2", 16.07)
    assert (verdict.status, verdict.mistake) == ("incorrect", "pearson_for_g2")
    assert "Pearson's X²" in verdict.message


def test_the_bundled_figures_are_the_reference_ones(reference):
    pd.testing.assert_frame_equal(
        pd.read_csv(DATA / "worked_examples.csv"), pd.read_csv(reference / "worked_examples.csv")
    )
