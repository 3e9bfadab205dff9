"""What is derived from the two-factor draws, sampled and exact."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from checker import datasets, models
from checker.i18n import using_language
from checker.models.effects import effect

FIRST, SECOND = ("reading_aloud", "normal"), ("reading_aloud", "just_awake")


def fit(data, **options):
    return models.two_factor(data, y="seconds", a="condition", b="state", seed=1, **options)


@pytest.fixture(scope="module")
def post():
    with using_language("en"):
        return fit(datasets.perceived_time("S1").drop(index=[0, 1, 2, 3, 4, 5, 21, 70]))


def test_effects_are_unweighted_sum_to_zero_and_add_up_to_the_cell_means(post):
    assert (post.mu.shape, post.a.shape, post.b.shape) == ((100_000,), (100_000, 4), (100_000, 2))
    for draws, term in ((post.mu, ()), (post.a, (0,)), (post.b, (1,)), (post.ab, (0, 1))):
        np.testing.assert_allclose(draws, effect(post.cell_means, term, batch=1), atol=1e-12)
    total = post.mu[:, None, None] + post.a[:, :, None] + post.b[:, None, :] + post.ab
    np.testing.assert_allclose(total, post.cell_means)


def test_effect_sizes_split_the_variance_of_the_cell_means(post):
    between = post.cell_means.var(axis=(1, 2))
    np.testing.assert_allclose(post.eta2["t"], between / (between + post.sigma_e**2))
    np.testing.assert_allclose(post.delta["a"], post.a.std(axis=1) / post.sigma_e)
    np.testing.assert_allclose(post.sigma_b, abs(post.b[:, 0]), atol=1e-12)
    assert post.effect_sizes().loc["eta2_ab", "EAP"] == pytest.approx(post.eta2["ab"].mean())


def test_sampled_tables_match_the_exact_ones(post):
    exact = post.exact()
    for ours, theirs, tolerance in (
        (post.summary(), exact.summary(), 0.025),
        (post.cell_mean_summary(), exact.cell_mean_summary(), 0.04),
        (post.effect_probabilities(0.5), exact.effect_probabilities(0.5), 0.006),
    ):
        pd.testing.assert_frame_equal(ours, theirs, atol=tolerance, rtol=0)
    assert list(exact.effect_probabilities(0.5)) == ["P(>0.5)", "P(<=0.5)"]


def test_exact_distributions_match_scipy(post):
    exact, x = post.exact(), np.array([-1, 0, 1.9, 2.4, 3])
    t = exact.difference(FIRST, SECOND)
    assert t.scale == pytest.approx(np.sqrt(post.cells.sse / 63 * (1 / 9 + 1 / 10)))
    assert t.density(x) == pytest.approx(stats.t.pdf(x, 63, t.location, t.scale))
    variance = stats.invgamma(63 / 2, scale=post.cells.sse / 2)
    assert exact.sigma_e.density(x) == pytest.approx(variance.pdf(x.clip(0) ** 2) * 2 * x)
    assert exact.sigma_e.probability(x) == pytest.approx(variance.sf(x.clip(0) ** 2))
    with pytest.raises(ValueError, match="from 0 to 1"):
        t.quantile(95)
    with pytest.raises(ValueError, match=r"shape \(4, 2\)"):
        exact.contrast([1, -1])


def test_the_closed_form_is_refused_where_bounds_bite():
    post = fit(datasets.perceived_time("S1"), mu_bounds=(30.5, 100), draws=10, burn_in=0)
    with pytest.raises(ValueError, match=r"cut off 12\.2%"):
        post.exact()
    assert post.exact(ignore_bounds=True).mu.mean == pytest.approx(30.8089, abs=1e-4)


def test_pairwise_probabilities(post):
    expected = (post.a[:, :, None] - post.a[:, None, :] > 0.5).mean(axis=0)
    np.testing.assert_allclose(post.pairwise("condition", c=0.5), expected)
    assert post.pairwise("b").loc["normal", "just_awake"] == (post.b[:, 0] > 0).mean()
    cells = post.pairwise("cells")
    np.testing.assert_allclose(cells + cells.T, 1 - np.eye(8))
    exact = post.exact().difference(FIRST, SECOND).probability()
    assert cells.loc[FIRST, SECOND] == pytest.approx(exact, abs=0.002)
    with pytest.raises(ValueError, match="no variable 'time'"):
        post.pairwise("time")


def test_comparing_two_cells_agrees_with_predicted_measurements(post):
    compared, new = post.compare(FIRST, SECOND, threshold=1), post.predict(seed=1)
    gap = new[:, 2, 0] - new[:, 2, 1]
    assert compared.dominance.mean() == pytest.approx((gap > 0).mean(), abs=0.005)
    assert compared.beyond_threshold.mean() == pytest.approx((gap > 1).mean(), abs=0.005)
    below = new[:, 2, 1] < post.cell(*FIRST)
    assert compared.nonoverlap.mean() == pytest.approx(below.mean(), abs=0.005)
    assert "(reading_aloud, normal) against" in repr(compared)
    with pytest.raises(ValueError, match="two levels"):
        post.compare("control", "exercise")


def test_predictions_follow_students_t(post):
    scale = np.sqrt(post.cells.sse / 63 * (1 + 1 / 4))
    predictive = stats.t(63, post.cells.mean[0, 0], scale)
    assert stats.kstest(post.predict(seed=1)[:, 0, 0], predictive.cdf).pvalue > 0.001


def test_diagnostics_show_well_mixed_chains(post):
    table = post.diagnostics()
    assert (table["R-hat"] < 1.001).all()
    assert table.ESS.between(70_000, 105_000).all()
    assert table.MCSE["mu"] == pytest.approx(models.mcse(post.mu.reshape(5, -1)), rel=1e-4)


def test_draws_cannot_be_spoiled_in_place(post):
    for draws in (post.mu, post.sigma_e, post.cell(*FIRST)):
        with pytest.raises(ValueError, match="read-only"):
            draws.sort()


def test_tables_show_levels_but_hold_only_numbers(post):
    table = post.summary().round(2).loc[["a[3]", "ab[1,2]"]]
    assert table.to_numpy().dtype == float
    assert "reading_aloud" in repr(table)
    assert "control, just_awake" in table._repr_html_()


def test_labels_stay_text_in_html():
    data = datasets.perceived_time("S1").astype({"state": str}).replace("normal", "<i>")
    post = fit(data, draws=10)
    for shown in (post, post.cells, post.compare(("control", "<i>"), ("exercise", "<i>"))):
        assert "&lt;i&gt;" in shown._repr_html_()
        assert "<i>" not in shown._repr_html_()


def test_tiny_measurements_are_not_shown_as_zero():
    data = datasets.perceived_time("S1")
    exact = fit(data.assign(seconds=data.seconds * 1e-5), draws=10).exact()
    assert "0.000308089" in repr(exact)


def test_japanese_keeps_the_row_names_and_accepts_either_spelling():
    with using_language("ja"):
        post = fit(datasets.perceived_time("S1"), draws=10)
        assert "対照" in repr(post.summary().loc[["a[1]"]])
        assert np.array_equal(post.cell("control", "normal"), post.cell("対照", "平常時"))
