from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from checker import models
from checker.models.tables.resampling import refit


@pytest.mark.parametrize(
    ("shape", "mean"),
    [((2, 2, 2), 1.5), ((2, 2, 2), 4), ((2, 2, 2), 1e4), ((3, 3, 2), 1), ((2, 3, 2, 2), 2)],
)
def test_a_batch_is_fitted_as_each_table_would_be(shape, mean):
    rng = np.random.default_rng(5)
    counts = rng.poisson(mean * np.exp(rng.normal(0, 1, shape)))
    fit = models.loglinear(counts, combinations(range(len(shape)), 2))
    start = fit.fitted.values
    drawn = rng.poisson(start[..., None], (*shape, 120)).astype(float)
    refitted = refit(drawn, start, fit.model)
    for index in range(drawn.shape[-1]):
        alone = models.loglinear(drawn[..., index], fit.model).g2
        together = models.g2(drawn[..., index], refitted[..., index])
        assert together == pytest.approx(alone, rel=3e-7, abs=3e-7)


def test_p_value_matches_a_full_enumeration():
    counts = np.array([[3, 0], [1, 3]])
    fit = models.loglinear(counts, "[A][B]")
    exact = sum(
        stats.multinomial.pmf(cells, 7, fit.fitted.ravel() / 7)
        for cells in product(range(8), repeat=4)
        if sum(cells) == 7
        and models.loglinear(np.reshape(cells, (2, 2)), "[A][B]").g2 > fit.g2 - 1e-9
    )
    result = fit.bootstrap(100_000, seed=1)
    assert result.p_value == pytest.approx(exact, abs=4 * result.standard_error)


def test_large_counts_give_chi_squared_and_a_seed_repeats():
    fit = models.loglinear(np.random.default_rng(0).poisson(500, (3, 3, 2)), "[AB][AC][BC]")
    replicates = fit.bootstrap(5000, seed=2).replicates
    assert stats.kstest(replicates, stats.chi2(4).cdf).pvalue > 0.01
    assert np.array_equal(replicates, fit.bootstrap(5000, seed=2).replicates)


def test_an_exact_fit_cannot_be_rejected():
    fit = models.loglinear([[[0, 1], [2, 1]], [[4, 1], [3, 0]]], "[AB][AC][BC]")
    assert fit.bootstrap(500, seed=1).p_value == 1


def test_bad_requests():
    with pytest.raises(ValueError, match="whole counts"):
        models.loglinear([[1.5, 2], [3, 4]], "[A][B]").bootstrap(10)
    with pytest.raises(ValueError, match="at least 1"):
        models.loglinear([[1, 2], [3, 4]], "[A][B]").bootstrap(0)
