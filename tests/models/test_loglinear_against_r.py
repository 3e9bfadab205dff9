"""Every figure of r_loglinear.json, which R's loglin, fisher.test and mantelhaen.test produced."""

import json

import numpy as np
import pytest
from scipy import stats

from checker import models

NAMES = [
    "ucb_admissions",
    "hair_eye",
    "titanic",
    "alcohol_cigarette_marijuana",
    "reinis",
    "lizards",
    "haberman",
    "tea_tasting",
]


def close(expected):
    return pytest.approx(np.array(expected, dtype=float), rel=1e-7, abs=1e-7)


def load(reference, name):
    cases = json.loads((reference / "r_loglinear.json").read_text(encoding="utf-8"))
    assert [case["name"] for case in cases] == NAMES
    case = cases[NAMES.index(name)]
    names, levels = zip(*((v["name"], v["levels"]) for v in case["variables"]), strict=True)
    return case, models.Table(case["counts"], names, levels)


@pytest.mark.parametrize("name", NAMES)
def test_fits(reference, name):
    case, table = load(reference, name)
    for r in case["models"]:
        fit = models.loglinear(table, "".join(f"[{':'.join(g)}]" for g in r["generators"]))
        assert (fit.g2, fit.pearson) == close([r["g2"], r["pearson"]])
        assert (fit.nominal_df, fit.df) == (r["df"], r.get("df_adjusted", r["df"]))
        assert fit.fitted.values == close(r["fitted"])
        assert fit.mle_exists == r["mle_exists"]
        assert (fit.fitted.values == 0).sum() == r["zero_fitted_cells"]
        assert fit.model.is_graphical == r["graphical"]
        assert fit.model.is_decomposable == r["decomposable"]
        if r["decomposable"]:
            assert models.closed_form(table, fit.model).values == close(r["fitted"])
        if not r["mle_exists"]:
            assert fit.p_value == close(stats.chi2.sf(r["g2"], fit.df) if fit.df else 1)
            continue
        assert fit.p_value == pytest.approx(r["p_value"] if r["df"] else 1, rel=1e-6, abs=1e-300)
        assert "lambda" in r or not fit.df
        for term, values in r.get("lambda", {}).items():
            assert np.asarray(fit.lambdas["" if term == "intercept" else term]) == close(values)


def check_fourfold(table, row, column, r):
    ratio = models.odds_ratio(table, row, column)
    assert ratio.counts.tolist() == r["counts"]
    assert ratio.estimate == close(r["odds_ratio"])
    assert ratio.log_se == close(r["log_or_se"] or np.inf)
    assert ratio.interval() == close(r["woolf_ci95"] or [0, np.inf])
    corrected = models.odds_ratio(table, row, column, correction=0.5)
    assert corrected.estimate == close(r["odds_ratio_add_half"])
    exact = models.fisher_exact(table, row, column)
    assert exact.p_value == pytest.approx(r["fisher_p"], rel=1e-7)
    # R stops its search once the ratio or its reciprocal is known to 1e-4. test_odds.py checks
    # the further digits against SciPy.
    ours, theirs = exact.estimate, r["fisher_conditional_or"]
    assert abs(1 / ours - 1 / theirs if theirs > 1 else ours - theirs) < 1e-4
    expected = models.closed_form(ratio.counts, [[0], [1]])
    assert models.pearson(ratio.counts, expected) == close(r["pearson"])
    assert models.pearson(ratio.counts, expected, correction=True) == close(r["pearson_yates"])


@pytest.mark.parametrize("name", [n for n in NAMES if n not in ("hair_eye", "titanic", "reinis")])
def test_odds_ratios(reference, name):
    case, table = load(reference, name)
    for r in case["odds_ratios"]:
        pair = r["row"], r["column"]
        check_fourfold(table, *pair, r["marginal"])
        if "given" not in r:
            continue
        for stratum in r["strata"]:
            check_fourfold(table.given(**{r["given"]: stratum["level"]}), *pair, stratum)
        by_stratum = models.odds_ratio(table, *pair, given=r["given"])
        assert by_stratum.estimate.values == close([s["odds_ratio"] for s in r["strata"]])
        common = r["mantel_haenszel"]
        for correction, key in [(False, "uncorrected"), (True, "corrected")]:
            ours = models.mantel_haenszel(table, *pair, correction=correction)
            assert ours.estimate == close(common["odds_ratio"])
            assert ours.interval() == close(common["ci95"] if ours.estimate else [0, np.inf])
            assert (ours.statistic, ours.p_value) == close(
                [common[f"cmh_{key}"], common[f"p_{key}"]]
            )
