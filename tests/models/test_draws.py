"""Summaries and convergence diagnostics of plain arrays of draws."""

import numpy as np
import pytest
from scipy.signal import lfilter

from checker import models


@pytest.mark.parametrize("size", [2, 41, 1000])
def test_summarize_matches_numpy(size):
    x = np.random.default_rng(size).exponential(size=(size, 2, 3))
    table, one = models.summarize({"m": x, "flag": x[:, 0, 0] > 1}), x[:, 1, 2]
    quantiles = np.quantile(one, [0.025, 0.05, 0.5, 0.95, 0.975])
    assert list(table) == ["EAP", "post.sd", "2.5%", "5%", "50%", "95%", "97.5%"]
    assert list(table.loc["m[2,3]"]) == pytest.approx([one.mean(), one.std(ddof=1), *quantiles])
    assert table.loc["flag", "EAP"] == (x[:, 0, 0] > 1).mean()


@pytest.mark.parametrize("draws", [[], 3.0, [1.0, np.nan], [1.0, np.inf]])
def test_summarize_refuses_what_is_not_draws(draws):
    with pytest.raises(ValueError, match="finite numbers"):
        models.summarize(draws)


def test_a_conjunction_is_counted_and_not_multiplied():
    x = np.arange(10)
    assert models.probability(x > 2, x < 5) == 0.2


@pytest.mark.parametrize(
    "conditions", [(), ([0.2, 0.0],), (True,), ([True], [True, False]), ([[True], [False]],)]
)
def test_probability_refuses_what_is_not_a_condition(conditions):
    with pytest.raises(ValueError, match="True or False"):
        models.probability(*conditions)


def test_exceedance_is_strictly_above():
    assert models.exceedance([1, 2, 2, 3], [0, 2, 3]).to_dict() == {0: 1, 2: 0.25, 3: 0}
    curve = models.exceedance(np.random.default_rng(1).normal(size=10_000))
    assert curve.is_monotonic_decreasing
    assert curve.iloc[0] > 0.99 > 0.01 > curve.iloc[-1]
    with pytest.raises(ValueError, match="threshold"):
        models.exceedance([1, 2], [np.nan])


@pytest.mark.parametrize("rho", [-0.3, 0, 0.5, 0.9])
def test_ess_and_mcse_of_an_autoregression(rho):
    chains = lfilter([1], [1, -rho], np.random.default_rng(1).normal(size=(4, 50_000)))
    assert models.ess(chains) == pytest.approx(chains.size * (1 - rho) / (1 + rho), rel=0.06)
    assert models.mcse(chains) == pytest.approx(1 / (1 - rho) / chains.size**0.5, rel=0.04)
    assert models.rhat(chains) < 1.002


def test_rhat_by_hand():
    # Halves (1, 3), (2, 4), (5, 7), (6, 8): W = 2, and their means have variance 17/3.
    assert models.rhat([[1, 3, 2, 4], [5, 7, 6, 8]]) == pytest.approx(((1 + 17 / 3) / 2) ** 0.5)


def test_a_stray_or_drifting_chain_is_noticed():
    noise = np.random.default_rng(1).normal(size=(4, 1000))
    for chains in (noise + np.array([[0], [0], [0], [2]]), noise + np.linspace(0, 3, 1000)):
        assert models.rhat(chains) > 1.2
        assert models.ess(chains) < 50


def test_constant_draws():
    always = np.ones((2, 10), dtype=bool)
    assert (models.rhat(always), models.ess(always), models.mcse(always)) == (1, 20, 0)
    assert models.rhat([[0] * 4, [1] * 4]) == np.inf


@pytest.mark.parametrize("shape", [(1000, 5), (2, 3), (2, 10, 2)])
def test_chains_must_be_rows(shape):
    with pytest.raises(ValueError, match="one row a chain"):
        models.rhat(np.ones(shape))


@pytest.mark.parametrize(
    ("scale", "text"),
    [(2e-3, "0.0040 (0.0020) [0.0021, 0.0059]"), (100, "200 (100) [105, 295]")],
)
def test_a_brief_summary_keeps_two_digits_on_any_scale(scale, text):
    assert models.in_brief(scale * np.array([1, 2, 3])) == text
