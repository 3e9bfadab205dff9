"""A model's own odds ratio, against Poisson regression."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

from checker import datasets, models, plots

COUNTS = models.Table(np.random.default_rng(1).poisson(12, (2, 3, 2, 2)))


def regression(table, formula):
    cells = table.to_series().reset_index(name="n").astype(dict.fromkeys(table.variables, str))
    return smf.glm(f"n ~ {formula}", cells, family=sm.families.Poisson()).fit()


@pytest.mark.parametrize(
    "formula", ["(A+B+C+D)**2", "A*B + B*C + D", "A*B*C + C*D", "A*B*C + A*D + B*D"]
)
def test_it_is_what_poisson_regression_gives(formula):
    ours = models.loglinear(COUNTS, formula).odds_ratio("A", "B", columns=(1, 3))
    theirs, name = regression(COUNTS, formula), "A[T.2]:B[T.3]"
    found = np.reshape([np.ravel(x) for x in (ours.estimate, *ours.interval(0.9))], (3, -1))
    assert found[:, 0] == approx(np.exp([theirs.params[name], *theirs.conf_int(0.1).loc[name]]))
    assert ours.counts.variables[2:] == (("C",) if "A*B*C" in formula else ())


def test_the_fitted_table_gives_the_models_interval():
    table = datasets.ucb_admissions()
    fit = models.loglinear(table, "[AB][AC][BC]")
    low, high = models.odds_ratio(fit.fitted, given="C").interval()
    assert (low.values, high.values) == tuple(map(approx, fit.odds_ratio().interval()))
    # The model keeps the AB margin, so there its interval is Woolf's.
    assert fit.odds_ratio(given=()).interval() == approx(models.odds_ratio(table).interval())


def test_no_interval_treats_fitted_counts_as_observed():
    fitted = models.loglinear(datasets.foot_kanji(), "[AB][AC][BC]").fitted
    closed = models.closed_form([[10, 20], [20, 40]], "[A][B]")
    for table in fitted.values[..., 0], fitted.given(C="lower"), fitted.round(), fitted + 0, closed:
        for result in models.odds_ratio(table), models.mantel_haenszel(table):
            assert "2.5%" not in repr(result)
            with pytest.raises(ValueError, match=r"fit\.odds_ratio"):
                result.interval()
    for method in models.fisher_exact, models.table_posterior:
        with pytest.raises(ValueError, match="fitted"):
            method(closed)


def test_a_ratio_that_the_model_fixes():
    ratio = models.loglinear(datasets.foot_kanji(), "[AC][BC]").odds_ratio()
    assert ratio.interval() == approx((1, 1))
    assert "fixes this ratio" in repr(ratio)
    assert [label.get_text() for label in plots.forest(ratio).get_yticklabels()] == ["[AC][BC]"]


def test_an_empty_stratum_changes_nothing():
    counts = np.asarray(datasets.foot_kanji())
    padded = np.dstack([[[0, 0], [3, 4]], counts])
    whole, part = (models.loglinear(t, "[AB][AC][BC]").odds_ratio() for t in (padded, counts))
    assert whole.interval() == approx(part.interval())


def test_zeros():
    assert models.loglinear([[0, 3], [4, 5]], "[AB]").odds_ratio().interval() == (0, np.inf)
    fit = models.loglinear([[0, 4, 7], [3, 0, 9], [8, 5, 0]], "[A][B]", np.eye(3, dtype=bool))
    with pytest.raises(ValueError, match="structural zero"):
        fit.odds_ratio(rows=(1, 2), columns=(1, 3))
