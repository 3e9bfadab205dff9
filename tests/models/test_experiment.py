"""From data to posterior: agreement with R, other scales, and data that have no answer."""

import json

import numpy as np
import pandas as pd
import pytest

from checker import datasets, models
from checker.i18n import using_language

COLUMNS = {"y": "seconds", "a": "condition", "b": "state"}


@pytest.fixture
def data():
    return datasets.perceived_time("S1")


def fit(data, **options):
    return models.two_factor(data, **COLUMNS, **{"seed": 1, "draws": 500} | options)


@pytest.mark.parametrize("index", [0, 1], ids=["balanced", "unbalanced"])
def test_it_agrees_with_r(reference, index):
    case = json.loads((reference / "r_two_factor.json").read_bytes())[index]
    frame, expected = pd.DataFrame(case["data"]), case["posterior"]
    for name, factor in zip("ab", case["factors"], strict=True):
        frame[name] = pd.Categorical(frame[name], factor["levels"])
    post = models.two_factor(frame, "y", "a", "b", mu_bounds=(0, 100), sigma_bounds=(0, 50), seed=1)
    exact = post.exact()
    assert post.cells.n.tolist() == case["cell_counts"]
    assert (post.cells.sse, exact.df) == pytest.approx((case["sse"], expected["df"]))

    names = ("mu", "a", "b", "ab", "cell_means")
    targets = [target for name in names for target in np.ravel(expected[name])]
    sampled = np.column_stack([getattr(post, name).reshape(100_000, -1) for name in names]).T
    closed = list(exact.parameters().values())[:-1]
    closed += [exact.cell(*cell) for cell in post.cells.n.to_series().index]
    for target, draws, t in zip(targets, sampled, closed, strict=True):
        figures = [target["location"], target["sd"], target["p_positive"], *target["ci95"]]
        assert [t.mean, t.sd, t.probability(), *t.quantile([0.025, 0.975])] == pytest.approx(
            figures
        )
        error = target["sd"] / np.sqrt(len(draws))
        assert [draws.mean(), draws.std()] == pytest.approx(figures[:2], abs=4 * error)
        assert (draws > 0).mean() == pytest.approx(figures[2], abs=0.006)
        assert np.quantile(draws, [0.025, 0.975]) == pytest.approx(figures[3:], abs=12 * error)

    sigma, closed_sigma = expected["sigma"], exact.sigma_e
    assert (closed_sigma.mean, closed_sigma.sd) == pytest.approx((sigma["mean"], sigma["sd"]))
    assert closed_sigma.quantile(sigma["probs"]) == pytest.approx(sigma["quantiles"])
    assert post.sigma_e.mean() == pytest.approx(
        sigma["mean"], abs=4 * post.diagnostics().MCSE.iloc[-1]
    )
    assert np.quantile(post.sigma_e, sigma["probs"]) == pytest.approx(sigma["quantiles"], rel=0.005)


@pytest.mark.parametrize("subject", ["S1", "S2", "S3"])
def test_the_original_measurements_give_the_same_posterior(reference, subject):
    raw = pd.read_csv(reference / "perceived_time_raw.csv", encoding="utf-8")
    original, rebuilt = fit(raw[raw.subject == subject]), fit(datasets.perceived_time(subject))
    assert original.cells.n.levels == rebuilt.cells.n.levels
    # The bundled SDs have four decimals.
    np.testing.assert_allclose(original.cell_means, rebuilt.cell_means, atol=1e-4)
    np.testing.assert_allclose(original.sigma_e, rebuilt.sigma_e, atol=1e-4)


@pytest.mark.parametrize("ddof", [0, 1])
def test_cell_summaries_in_any_order_give_the_same_draws_as_rows(data, ddof):
    data = data.drop(index=[*range(9), 11, 12, 40])  # leaves one cell with a single row
    groups = data.groupby(["condition", "state"], observed=True).seconds
    cells = pd.DataFrame({"n": groups.size(), "mean": groups.mean(), "sd": groups.std(ddof=ddof)})
    cells = cells.reset_index().sample(frac=1, random_state=1)
    post = models.two_factor_from_cells(cells, "condition", "state", ddof=ddof, draws=500, seed=1)
    np.testing.assert_allclose(post.cell_means, fit(data).cell_means)


@pytest.mark.parametrize(("shift", "scale"), [(5000, 1), (0, 1e-3 / 30), (1e9, 1), (-7e60, 1e60)])
def test_the_inference_is_the_same_on_any_scale(data, shift, scale):
    plain, moved = fit(data), fit(data.assign(seconds=shift + scale * data.seconds))
    np.testing.assert_allclose(moved.ab / scale, plain.ab, atol=1e-5)
    np.testing.assert_allclose(moved.effect_sizes()[3:], plain.effect_sizes()[3:], atol=1e-5)
    np.testing.assert_allclose(moved.effect_probabilities(), plain.effect_probabilities())
    np.testing.assert_allclose(moved.diagnostics().ESS, plain.diagnostics().ESS, rtol=1e-3)


@pytest.mark.parametrize(
    ("shift", "bounds", "blamed"),
    [
        (5000, {"mu_bounds": (0, 100), "sigma_bounds": (0, 50)}, r"mu_bounds=\(0, 100\).*5030"),
        (-60, {"mu_bounds": (0, None)}, "mu_bounds"),
        (0, {"mu_bounds": (0, 100), "sigma_bounds": (0, 1)}, r"sigma_bounds=\(0, 1\).*2\.0"),
        (0, {"sigma_bounds": (10, 50)}, "sigma_bounds"),
        (0, {"mu_bounds": (31.2, 100), "sigma_bounds": (0, 2.05)}, "sigma_bounds"),
    ],
)
def test_data_that_contradict_the_bounds_are_refused(data, shift, bounds, blamed):
    with pytest.raises(ValueError, match=f"contradict {blamed}"):
        fit(data.assign(seconds=data.seconds + shift), **bounds)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mu_bounds": (100, 0)}, "mu_bounds must be a pair"),
        ({"mu_bounds": (0, np.nan)}, "mu_bounds must be a pair"),
        ({"sigma_bounds": 50}, "sigma_bounds must be a pair"),
        ({"sigma_bounds": (-1, 50)}, "sigma_bounds must be a pair"),
        ({"draws": 0}, "draws must be a whole number"),
        ({"chains": 2.5}, "chains must be a whole number"),
        ({"burn_in": -1}, "burn_in must be a whole number"),
        ({"draws": 10**10}, "limit of 50,000,000"),
    ],
)
def test_bad_settings_are_named(data, options, message):
    with pytest.raises(ValueError, match=message):
        fit(data, **options)


def test_one_observation_in_every_cell_is_refused(data):
    with pytest.raises(ValueError, match=r"only one observation in each cell: \(control, normal\)"):
        fit(data.drop_duplicates(["condition", "state"]))


def test_a_posterior_with_no_sd_is_refused_unless_sigma_is_capped(data):
    few = data.loc[[*range(0, 80, 10), 1, 11, 21]]
    with pytest.raises(ValueError, match=r"at least 1 more.*\(control, just_awake\)"):
        fit(few)
    assert fit(few, sigma_bounds=(0, 50)).sigma_e.max() < 50


@pytest.mark.parametrize(
    "values", [[0.1] * 80, np.repeat(np.arange(8) / 7, 10), [0.3, 0.1 + 0.2] * 40]
)
def test_no_variance_is_refused(data, values):
    with pytest.raises(ValueError, match=r"no variance within any cell: \(control, normal\)"):
        fit(data.assign(seconds=values))


def test_one_constant_cell_is_fine_because_sigma_is_shared(data):
    data.loc[:9, "seconds"] = 30.0
    assert fit(data).cell("control", "normal").std() > 0.5


def test_errors_speak_japanese(data):
    with using_language("ja"), pytest.raises(ValueError, match="矛盾"):
        fit(data, mu_bounds=(0, 10))
