"""The posterior of a table, against the Dirichlet distribution's known moments."""

import numpy as np
import pytest
from scipy import special, stats

from checker import datasets, models

SIGNS = np.array([[1, -1], [-1, 1]])


def test_each_probability_is_beta_and_they_sum_to_one():
    post = models.table_posterior([[6, 2], [0, 4]], prior=0.5, seed=1)
    np.testing.assert_allclose(post.probabilities.sum(axis=(1, 2)), 1)
    assert stats.kstest(post.probabilities[:, 0, 0], stats.beta(6.5, 7.5).cdf).pvalue > 0.001
    assert stats.kstest(post.probabilities[:, 1, 0], stats.beta(0.5, 13.5).cdf).pvalue > 0.001


def test_lambda_has_the_digamma_moments_and_is_a_quarter_of_the_log_odds_ratio():
    post = models.table_posterior(datasets.breakfast(), seed=1)
    alpha, row = np.array([[61, 21], [31, 41]]), post.summary().loc["lambda_AB[1,1]"]
    assert row["EAP"] == pytest.approx((SIGNS * special.digamma(alpha)).sum() / 4, abs=0.001)
    assert row["post.sd"] == pytest.approx(special.polygamma(1, alpha).sum() ** 0.5 / 4, rel=0.01)
    np.testing.assert_allclose(np.exp(4 * post.lambdas["AB"][:, 0, 0]), post.odds_ratio())
    assert post.summary().loc["odds_ratio", "EAP"] == pytest.approx(61 * 41 / (20 * 30), rel=0.005)
    assert "The odds of" in post._repr_html_()


def test_with_many_counts_every_lambda_is_near_the_saturated_fit():
    table = datasets.hair_eye() * 10_000
    post, fit = models.table_posterior(table, draws=500, seed=1), models.loglinear(table, "[ABC]")
    for term in ("", "A", "CA", "ABC"):
        np.testing.assert_allclose(post.lambdas[term].mean(axis=0), fit.lambdas[term], atol=0.002)


def test_odds_ratios_pick_the_same_levels_as_the_classical_ones():
    table = datasets.hair_eye() * 10_000
    post = models.table_posterior(table, draws=500, seed=1)
    hair, eye = table.levels[0][3:0:-2], table.levels[1][:2]
    for choice in (
        {"rows": hair, "columns": eye},
        {"rows": hair, "columns": eye, "given": "C"},
        {"row": "C", "column": "A", "columns": hair, "given": "B"},
    ):
        expected = models.odds_ratio(table, **choice).estimate
        np.testing.assert_allclose(post.odds_ratio(**choice).mean(axis=0), expected, rtol=0.005)


def test_a_mean_that_does_not_exist_is_not_reported():
    post = models.table_posterior([[[9, 9], [0, 1]], [[9, 9], [9, 9]]], draws=1000, seed=1)
    table = post.odds_ratio_summary(given="C")
    assert np.isinf(table[["EAP", "post.sd"]]).to_numpy().tolist() == [[True, True], [False, True]]
    assert np.isfinite(table["97.5%"]).all()


def test_a_tiny_prior_on_an_empty_cell_keeps_lambda_finite():
    post = models.table_posterior([[5, 0], [3, 4]], prior=0.001, seed=1)
    expected = (SIGNS * special.digamma(post.alpha.values)).sum() / 4
    assert post.summary().loc["lambda_AB[1,1]", "EAP"] == pytest.approx(expected, rel=0.02)


def test_a_labelled_prior_is_matched_by_its_labels():
    table = datasets.breakfast()
    assert models.table_posterior(table, table.T, draws=2).alpha.tolist() == (2 * table).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": 0}, "needs a prior above 0.*A = 1, B = 2"),
        ({"prior": -1}, "prior must be"),
        ({"prior": [1, 2]}, "prior must be"),
        ({"prior": "flat"}, "prior must be"),
        ({"draws": 10**9}, "limit"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        models.table_posterior([[5, 0], [3, 4]], **options)
