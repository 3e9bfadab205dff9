from functools import reduce
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.optimize import linprog

from checker import models
from checker.models import ipf
from checker.models.hierarchy import hierarchical_models

KANJI = np.array([[[15, 108], [25, 32]], [[45, 52], [115, 8]]])
NO_THREE_WAY = "[AB][AC][BC]"
HABERMAN = np.array([[[0, 1], [2, 1]], [[4, 1], [3, 0]]])


def contrast(n):
    return np.vstack([np.eye(n - 1), -np.ones(n - 1)])


def design(model, shape):
    """Sum-to-zero regression columns, one block a term."""
    return [
        reduce(
            np.kron, [contrast(n) if a in term else np.ones((n, 1)) for a, n in enumerate(shape)]
        )
        for term in model.terms
    ]


@pytest.mark.parametrize("structural", [False, True])
@pytest.mark.parametrize(
    "model", ["[A][B][C]", "[AB][C]", "[AC][BC]", NO_THREE_WAY, "[AC]", "[AB][BC][CD][AD]", "[]"]
)
def test_agrees_with_poisson_regression(model, structural):
    counts = np.random.default_rng(3).poisson(9, (3, 4, 2, 2)) + 1
    impossible = np.zeros(counts.shape, dtype=bool)
    impossible[0, 1, 0] = impossible[2, 2, 1, 1] = structural
    counts[impossible] = 0
    fit = models.loglinear(counts, model, impossible)
    blocks, kept = design(fit.model, counts.shape), ~impossible.ravel()
    glm = sm.GLM(counts.ravel()[kept], np.hstack(blocks)[kept], sm.families.Poisson()).fit(
        tol=1e-13
    )
    assert (fit.g2, fit.pearson, fit.df) == approx((glm.deviance, glm.pearson_chi2, glm.df_resid))
    assert fit.mle_exists
    assert fit.fitted.ravel()[kept] == approx(glm.mu)
    assert fit.aic - fit.g2 == approx(glm.aic + 2 * glm.llf)
    assert fit.bic - fit.g2 == approx(np.log(counts.sum()) * len(glm.params))
    adjusted = glm.get_influence().resid_studentized
    expected = {"pearson": glm.resid_pearson, "deviance": glm.resid_deviance, "adjusted": adjusted}
    for kind, values in expected.items():
        assert fit.residuals(kind).ravel()[kept] == approx(values, abs=1e-6)
    start = 0
    for term, block in zip(fit.model.terms, blocks, strict=True):
        own = slice(start, start := start + block.shape[1])
        expand = reduce(np.kron, [contrast(counts.shape[a]) for a in term], np.ones((1, 1)))
        assert np.ravel(fit.lambdas[term]) == approx(expand @ glm.params[own], abs=1e-7)
        variance = np.diag(expand @ glm.cov_params()[own, own] @ expand.T)
        assert np.ravel(fit.standard_errors[term]) == approx(np.sqrt(variance))


def test_a_zero_cell_and_no_continuity_correction():
    assert models.loglinear([[2, 0], [5, 3]], "[A][B]").g2 == approx(1.632, abs=5e-4)
    fit = models.loglinear([[8, 404], [12, 212]], "[A][B]")
    assert fit.pearson == approx(5.56, abs=5e-3)
    assert models.g2(fit.observed, fit.fitted) == approx(fit.g2)
    assert models.pearson(fit.observed, fit.fitted, correction=True) == approx(4.49, abs=5e-3)


def test_no_finite_estimate_is_said_plainly():
    fit = models.loglinear(HABERMAN, NO_THREE_WAY)
    assert (fit.mle_exists, fit.g2, fit.df, fit.nominal_df, fit.p_value) == (False, 0, 0, 1, 1)
    assert "no finite" in repr(fit)
    assert "nominal df" in fit._repr_html_()
    for name in ("lambdas", "standard_errors"):
        with pytest.raises(ValueError, match="no finite"):
            getattr(fit, name)


@pytest.mark.parametrize("model", ["[AC][BC]", NO_THREE_WAY])
def test_an_empty_stratum_changes_only_the_nominal_df(model):
    plain = models.loglinear(KANJI, model)
    padded = models.loglinear(np.pad(KANJI, [(0, 0), (0, 0), (1, 0)]), model)
    assert (padded.g2, padded.df, padded.p_value) == approx((plain.g2, plain.df, plain.p_value))
    assert padded.nominal_df == plain.df + 1
    assert padded.residuals("adjusted")[..., 1:] == approx(plain.residuals("adjusted").values)


@pytest.mark.parametrize("seed", range(24))
def test_sparse_tables_reach_the_limit_of_the_likelihood(seed):
    rng = np.random.default_rng(seed)
    shape, order = [((3, 3, 3), 2), ((2, 2, 2, 2), 2), ((3, 3, 2, 3), 3), ((4, 3, 3), 2)][seed % 4]
    counts = rng.poisson(0.8 if order == 2 else 1.5, shape)
    fit = models.loglinear(counts, combinations(range(len(shape)), order))
    # By definition: a cell stays positive if some table with the same margins has it positive.
    x, n = np.hstack(design(fit.model, shape)), counts.ravel()
    face = n > 0
    for cell in np.flatnonzero(n == 0):
        face[cell] = linprog(-np.eye(n.size)[cell], A_eq=x.T, b_eq=x.T @ n).fun < -1e-7
    assert np.array_equal(fit.fitted.ravel() > 0, face)
    assert fit.mle_exists == face.all()
    assert fit.df == face.sum() - np.linalg.matrix_rank(x[face])
    # There the fit has the observed margins and the model's form.
    assert x.T @ fit.fitted.ravel() == approx(x.T @ n, abs=1e-7)
    logs = np.log(fit.fitted.ravel()[face])
    assert x[face] @ np.linalg.lstsq(x[face], logs)[0] == approx(logs, abs=1e-7)


def test_a_large_table_can_hide_a_missing_estimate():
    counts = np.kron(HABERMAN, np.ones((7, 7, 7), dtype=int))
    fit = models.loglinear(counts, NO_THREE_WAY)
    assert np.array_equal(fit.support, counts > 0)


@pytest.mark.parametrize("big", [1e3, 1e6, 1e9])
def test_tables_on_which_ipf_crawls(big):
    counts = np.full((2, 2, 2), big)
    counts[0, 0, 0], counts[1, 1, 1] = 1, 2
    assert models.loglinear(counts, NO_THREE_WAY).fitted[0, 0, 0] == approx(1.5, abs=3 / big + 1e-6)


@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_the_scale_of_the_counts_does_not_matter(factor):
    plain, scaled = (models.loglinear(KANJI * f, NO_THREE_WAY) for f in (1, factor))
    assert scaled.g2 / factor == approx(plain.g2)
    assert scaled.lambdas["AB"].values == approx(plain.lambdas["AB"].values)


def test_running_out_of_cycles_is_an_error():
    with pytest.raises(models.ConvergenceError, match="in 3 cycles"):
        models.loglinear(KANJI, NO_THREE_WAY, max_cycles=3)


@pytest.mark.parametrize("shape", [(4,) * 6, (9, 1, 30, 2, 40), (50, 60), (20, 20, 20)])
def test_blocks_give_plain_ipf(shape):
    counts = np.asfortranarray(np.random.default_rng(0).poisson(5, shape))
    pairs = list(combinations(range(len(shape)), 2))
    plain = np.ones(shape)
    assert ipf.fit(plain, [ipf.margin(counts, pair) for pair in pairs])
    np.testing.assert_allclose(models.loglinear(counts, pairs).fitted, plain, rtol=1e-8)


def test_closed_form_equals_ipf_for_every_decomposable_model():
    counts = np.random.default_rng(2).poisson(1, (2, 3, 2, 3))
    for model in [*hierarchical_models("ABCD"), models.Model("[AB][C]")]:
        if model.is_decomposable:
            fitted = models.loglinear(counts, model).fitted
            assert models.closed_form(counts, model).values == approx(fitted.values)
    with pytest.raises(ValueError, match="not decomposable"):
        models.closed_form(counts, NO_THREE_WAY)


def test_steps_match_one_margin_at_a_time():
    steps = models.ipf_steps(KANJI, NO_THREE_WAY, cycles=30)
    assert [step[:2] for step in steps[:4]] == [(1, "AB"), (1, "AC"), (1, "BC"), (2, "AB")]
    assert steps[0].fitted[..., 0] == approx(KANJI.sum(2) / 2)
    assert steps[0].gap == approx(50)
    assert steps[-1].fitted.values == approx(models.loglinear(KANJI, NO_THREE_WAY).fitted.values)


def test_structural_zeros():
    counts = models.Table([[0, 4, 7], [3, 0, 9], [8, 5, 0]], ["home", "away"], ["xyz", "xyz"])
    by_mask = models.loglinear(counts, "[A][B]", np.eye(3, dtype=bool))
    by_name = models.loglinear(counts, "[A][B]", [{"home": t, "away": t} for t in "xyz"])
    assert (by_name.g2, by_name.df, by_name.mle_exists) == (by_mask.g2, 1, True)
    with pytest.raises(ValueError, match=r"structural zero.*home = x, away = y"):
        models.loglinear(counts, "[A][B]", [{"home": "x"}])
    with pytest.raises(ValueError, match="True and False"):
        models.loglinear(counts, "[A][B]", [(0, 0), (1, 1)])
    with pytest.raises(ValueError, match="undetermined"):
        models.loglinear(counts, "[AB]", np.eye(3, dtype=bool)).lambdas[""]


def test_a_fit_outlives_changes_to_its_input():
    counts = KANJI.copy()
    fit = models.loglinear(counts, "[AC][BC]")
    counts[0] = 1
    assert fit.g2 == approx(3.83, abs=5e-3)
    with pytest.raises(ValueError, match="no term 'AB'"):
        fit.lambdas["AB"]


def test_compare():
    joint, small, large = (
        models.loglinear(KANJI, m) for m in ("[AB][C]", "[AC][BC]", NO_THREE_WAY)
    )
    test = models.compare(small, large)
    assert (test.g2, test.df, test.p_value) == approx((0.0749, 1, 0.7844), abs=1e-4)
    assert models.compare(large, small) == test
    with pytest.raises(ValueError, match="not nested"):
        models.compare(joint, small)
    with pytest.raises(ValueError, match="same table"):
        models.compare(small, models.loglinear(KANJI + 1, NO_THREE_WAY))


def test_one_added_parameter_costs_one_df_even_with_zeros():
    fits = [models.loglinear(HABERMAN, model) for model in ("[AC][BC]", NO_THREE_WAY)]
    assert models.compare(*fits).df == 1


def test_ranking():
    ranked = models.rank_models(KANJI)
    assert list(ranked.index[:3]) == ["[AC][BC]", "[ABC]", NO_THREE_WAY]
    assert len(ranked) == 9
    assert list(models.rank_models(KANJI, by="bic").index[:2]) == ["[AC][BC]", NO_THREE_WAY]
    assert not models.fit_table(HABERMAN, ["[A][B][C]", NO_THREE_WAY])["finite MLE"].iloc[1]
    with pytest.raises(ValueError, match="at most four"):
        models.rank_models(np.ones((2,) * 5))


def test_an_effect_of_zero_is_shown_as_zero():
    breakfast = [[60, 20], [30, 40]]
    assert not models.loglinear(breakfast, "[AB]").lambdas["A"].any()
    assert not models.decompose(np.log(breakfast))["A"].any()
