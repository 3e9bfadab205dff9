"""Bayesian IPF, against JAGS, closed forms and numerical integration."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from checker import datasets, models
from checker.models import ipf

KANJI = datasets.foot_kanji()


def test_it_agrees_with_jags():
    theirs = json.loads(Path(__file__).with_name("peers.json").read_bytes())["berkeley"]
    post = models.loglinear(datasets.ucb_admissions(), "[AB][AC][BC]").posterior(prior=1, seed=1)
    free = [post.lambdas[term] for term in ("A", "B", "C", "AB", "AC", "BC")]
    ours = np.column_stack([x[:, *[slice(-1)] * (x.ndim - 1)].reshape(len(x), -1) for x in free])
    # JAGS's own Monte Carlo error is up to 0.02 SD.
    assert (ours.mean(0) - theirs["mean"][1:]) / ours.std(0) == approx(0, abs=0.07)
    assert ours.std(0) == approx(theirs["sd"][1:], rel=0.04)
    assert post.diagnostics()["R-hat"].max() < 1.01


def test_a_decomposable_model_has_dirichlet_margins():
    counts = np.array([[[0, 2], [0, 1]], [[4, 1], [3, 0]]])  # the AC margin has an empty cell
    post = models.loglinear(counts, "[AC][BC]").posterior(seed=1)
    alpha = (counts + 6 / 8).sum(axis=1)
    share = post.probabilities[:, 0, :, 0].sum(axis=1)
    assert stats.kstest(share, stats.beta(alpha[0, 0], alpha.sum() - alpha[0, 0]).cdf).pvalue > 0.01
    logs = np.log(post.odds_ratio("A", "C"))
    assert logs.mean() == approx((special.digamma(alpha) * [[1, -1], [-1, 1]]).sum(), abs=0.03)
    assert (post.odds_ratio("A", "B") == 1).all()


def test_a_table_with_no_finite_estimate_matches_integration_on_a_grid():
    counts = np.array([[[0, 1], [2, 1]], [[4, 1], [3, 0]]])
    post = models.loglinear(counts, "[AB][AC][BC]").posterior(prior=0.5, draws=160_000, seed=1)
    # The cells are independent log-gamma variables, given that their three-way contrast is 0.
    signs, grid = np.einsum("i,j,k->ijk", *[[1, -1]] * 3).ravel(), np.linspace(-60, 60, 6001)
    first, *others = (
        stats.loggamma(n + 0.5).pdf(s * grid) for n, s in zip(counts.flat, signs, strict=True)
    )
    for other in others[:3]:
        first = np.convolve(first, other, "same")
    second = others[3]
    for other in others[4:]:
        second = np.convolve(second, other, "same")
    density = first * second[::-1]  # of the log odds ratio of B and C at the first level of A
    logs = np.log(post.odds_ratio("B", "C"))
    mean = np.average(grid, weights=density)
    assert logs.mean() == approx(mean, abs=0.03)  # four Monte Carlo errors
    assert logs.var() == approx(np.average((grid - mean) ** 2, weights=density), rel=0.05)


def test_the_saturated_model_is_the_tables_posterior():
    ours, exact = (
        models.loglinear(KANJI, "[ABC]").posterior(seed=1),
        models.table_posterior(KANJI, seed=2),
    )
    assert ours.alpha.tolist() == exact.alpha.tolist()
    assert (
        stats.ks_2samp(ours.lambdas["ABC"][:, 0, 0, 0], exact.lambdas["ABC"][:, 0, 0, 0])[1] > 0.01
    )
    assert ours.odds_ratio("A", "B").shape == (40_000, 2)


def test_one_plain_chain_gives_the_same_posterior():
    rng, table, logs = np.random.default_rng(1), np.ones((2, 2, 2)), []
    targets = [ipf.margin(KANJI.values + 1, axes) for axes in [(0, 1), (0, 2), (1, 2)]]
    for _ in range(3000):
        ipf.bayesian_cycle(table, targets, rng)
        logs.append(np.log(table[0, 0, 0] * table[1, 1, 0] / table[0, 1, 0] / table[1, 0, 0]))
    post = models.loglinear(KANJI, "[AB][AC][BC]").posterior(prior=1, seed=1)
    assert stats.ks_2samp(logs[20::3], 4 * post.lambdas["AB"][:, 0, 0]).pvalue > 0.01
    assert np.log(post.odds_ratio()) == approx(4 * post.lambdas["AB"][:, 0, 0], abs=1e-9)


def test_probabilities_that_an_effect_matters():
    fit = models.loglinear(KANJI, "[AB][AC][BC]")
    post = fit.posterior(draws=2000, seed=1)
    shares = post.effect_probabilities(0.1)
    assert shares.sum(axis=1).to_numpy() == approx(1)
    assert shares.loc["lambda_AB[1,1]", "P(>0.1)"] == (post.lambdas["AB"][:, 0, 0] > 0.1).mean()
    assert "prior of 7 imaginary cases beside 400" in repr(post)
    assert np.array_equal(post.probabilities, fit.posterior(draws=2000, seed=1).probabilities)
    with pytest.raises(ValueError, match="no term 'ABC'"):
        post.lambdas["ABC"]


def test_structural_zeros_stay_empty():
    counts = 100 * np.array([[0, 4, 7], [3, 0, 9], [8, 5, 0]])
    fit = models.loglinear(counts, "[A][B]", np.eye(3, dtype=bool))
    post = fit.posterior(seed=1)
    assert not post.probabilities[:, [0, 1, 2], [0, 1, 2]].any()
    assert post.lambdas["A"].mean(0) == approx(fit.lambdas["A"].values, abs=0.002)
    assert post.lambdas["A"].std(0) == approx(fit.standard_errors["A"].values, rel=0.03)


def test_unmixed_chains_are_announced():
    post = models.loglinear(KANJI, "[A][B][C]").posterior(draws=800, seed=1)
    drifting = np.log(post.probabilities) + np.linspace(0, 1, 800)[:, None, None, None]
    assert "not mixed" not in repr(post)
    assert "not mixed" in repr(type(post)(KANJI, post.alpha, drifting, post.model, post.chains))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"prior": 0}, "prior above 0"), ({"prior": 1e-4}, "too small"), ({"draws": 10**8}, "limit")],
)
def test_bad_requests(options, message):
    with pytest.raises(ValueError, match=message):
        models.loglinear([[0, 0], [3, 4]], "[A][B]").posterior(**options)
