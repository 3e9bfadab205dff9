"""The sampler, against closed forms and against exact draws that share no code with it."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from checker import models
from checker.models import gibbs
from checker.models.twofactor.fast_gibbs import fast_chain

# Made up, and very unbalanced, so that weighted and unweighted means differ.
N = np.array([[2, 9, 3], [14, 1, 5]])
MEAN = np.array([[10.0, 12, 9], [11, 15, 8]])
SD = np.array([[1.0, 2, 1.5], [2.5, 0, 1.8]])
SSE, DF = (N * SD**2).sum(), N.sum() - N.size - 1
CELLS = pd.DataFrame(
    {
        "A": list("xxxyyy"),
        "B": list("pqrpqr"),
        "n": N.ravel(),
        "mean": MEAN.ravel(),
        "sd": SD.ravel(),
    }
)


def fit(**options):
    return models.two_factor_from_cells(CELLS, a="A", b="B", seed=1, **options)


def exact_draws(mu_bounds, sigma_bounds, size=400_000):
    """Independent draws of σ and then the means, thinned to those inside the bounds."""
    rng = np.random.default_rng(2)
    sigma = np.sqrt(SSE / rng.chisquare(DF, size))
    means = rng.normal(MEAN, sigma[:, None, None] / np.sqrt(N))
    mu = means.mean(axis=(1, 2))
    kept = (mu_bounds[0] < mu) & (mu < mu_bounds[1])
    kept &= (sigma_bounds[0] < sigma) & (sigma < sigma_bounds[1])
    return means[kept], sigma[kept], kept.mean()


def test_the_fast_chain_takes_the_turns_of_the_plain_one():
    rng, start = np.random.default_rng(5), (N.ravel(), MEAN.ravel(), SSE, 30.0, 50)
    z, chi2 = iter(rng.standard_normal((6, 50)).T), iter(rng.chisquare(N.sum() - 1, 50))
    # The same random numbers, dealt out a turn at a time.
    dealer = SimpleNamespace(normal=lambda m, s: m + s * next(z), chisquare=lambda df: next(chi2))
    plain, fast = gibbs.run_chain(*start, dealer), fast_chain(*start, np.random.default_rng(5))
    for ours, theirs in zip(plain, fast, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-12)


def test_the_plain_chain_has_the_exact_posterior():
    sigma = gibbs.run_chain(N.ravel(), MEAN.ravel(), SSE, 2, 10_000, np.random.default_rng(1))[1]
    assert (SSE / sigma**2).mean() == pytest.approx(DF, abs=0.35)


def test_the_prior_is_flat_on_sigma_and_not_on_its_logarithm():
    pivot = SSE / fit().sigma_e ** 2
    assert pivot.mean() == pytest.approx(DF, abs=0.12)
    assert stats.kstest(pivot[::5], stats.chi2(DF).cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("mu_bounds", "sigma_bounds"),
    [
        ((11.3, 100), (0, 50)),
        ((0, 100), (0, 1.9)),
        ((0, 100), (2.8, 50)),
        ((10.6, 10.75), (0, 50)),
        ((0, 10.4), (2.0, 2.4)),
    ],
)
def test_bounds_that_bite_give_the_truncated_posterior(mu_bounds, sigma_bounds):
    post = fit(mu_bounds=mu_bounds, sigma_bounds=sigma_bounds, draws=4_000, burn_in=100)
    means, sigma, kept = exact_draws(mu_bounds, sigma_bounds)
    assert mu_bounds[0] < post.mu.min() < post.mu.max() < mu_bounds[1]
    assert sigma_bounds[0] < post.sigma_e.min() < post.sigma_e.max() < sigma_bounds[1]
    assert post.mass_outside == pytest.approx(1 - kept, abs=0.003)
    ours = [post.sigma_e, post.mu, *post.cell_means.reshape(-1, 6).T]
    theirs = [sigma, means.mean(axis=(1, 2)), *means.reshape(-1, 6).T]
    for x, y in zip(ours, theirs, strict=True):
        assert stats.ks_2samp(x[::2], y).pvalue > 1e-4
    assert "bounds shape this result" in repr(post.summary())
    assert "bounds shape this result" in post.compare(("x", "p"), ("y", "p"))._repr_html_()


def test_bounds_that_are_never_reached_change_nothing():
    bounded = fit(mu_bounds=(0, 100), sigma_bounds=(0, 50))
    assert np.array_equal(bounded.cell_means, fit().cell_means)
    assert "bounds" not in repr(bounded)


def test_a_chain_that_misses_the_bounds_stays_put_and_does_not_hang():
    rng = np.random.default_rng(1)
    means, sigma = fast_chain(N.ravel(), MEAN.ravel(), SSE, 1, 20, rng, (90, 99), (0, 0.1))
    assert means.mean(axis=0) == pytest.approx(90)
    assert sigma == pytest.approx(0.1)


def test_the_seed_fixes_the_draws_and_chains_differ():
    first, second = fit(draws=50), fit(draws=50)
    assert np.array_equal(first.cell_means, second.cell_means)
    assert len(np.unique(first.sigma_e)) == 250


def test_burn_in_drops_the_start_of_each_chain():
    whole, burnt = fit(draws=30, burn_in=0), fit(draws=20, burn_in=10)
    assert np.array_equal(whole.sigma_e.reshape(5, 30)[:, 10:].ravel(), burnt.sigma_e)
