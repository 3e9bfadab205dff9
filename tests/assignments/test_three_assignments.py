"""The three long assignments: their data, their keys against other software, and follow-through."""

import hashlib
import os
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from checker import datasets, models
from checker.authoring.assignments import Master
from checker.exercises.keys import load_key
from checker.exercises.solutions import Solutions
from checker.i18n import using_language
from checker.paths import ASSIGNMENTS
from tests.grading.released import released_course

IDS = [f"s{number:04}" for number in range(max(int(os.environ.get("WORKBOOK_SEEDS", 0)), 20))]
SOME_IDS = IDS[: len(IDS) // 7]


@cache
def master(name):
    return Master(ASSIGNMENTS / name / f"{name}.md")


@cache
def solutions(name):
    return Solutions([part.code for part in master(name).parts if part.cell.is_code])


def marks(name, student_id, answers, code=()):
    return {mark.question.id: mark for mark in master(name).key.mark(student_id, answers, code)}


def not_full(name, student_id, answers):
    found = marks(name, student_id, answers).values()
    return [mark.question.id for mark in found if mark.points < mark.question.points]


def all_numbers(student_id):
    seedlings, seeds = datasets.seed_trial(student_id)
    return [
        datasets.paper_planes(student_id)["metres"].tolist(),
        datasets.cat_shelter(student_id).tolist(),
        seedlings["height_mm"].tolist(),
        seeds.tolist(),
    ]


@pytest.mark.parametrize(
    ("student_id", "digest"),
    [
        ("A0123", "e76de8c02765"),
        ("007", "4f9384ce13e4"),
        ("7", "44627aeb36e8"),
        ("学生12", "f9b8424ddf7c"),
    ],
)
def test_a_students_data_never_change(student_id, digest):
    assert hashlib.sha256(repr(all_numbers(student_id)).encode()).hexdigest()[:12] == digest


def test_the_data_ignore_case_width_spaces_and_language():
    expected = all_numbers("A0123")
    with using_language("ja"):
        assert all_numbers("　ａ０１２３ ") == expected
        assert datasets.cat_shelter("A0123").levels[2][0] == "子猫"


def regression_draws(rows, formula, rng):
    """Independent draws of the coefficients and σ of a regression with flat priors."""
    fit = smf.ols(formula, rows).fit()
    sigma = np.sqrt(fit.ssr / rng.chisquare(fit.df_resid - 1, 100_000))
    noise = rng.multivariate_normal(0 * fit.params, fit.normalized_cov_params, 100_000)
    return fit, fit.params.to_numpy() + sigma[:, None] * noise, sigma


def poisson(table, terms):
    rows = pd.DataFrame(1 - 2 * np.indices(table.shape).reshape(3, -1).T, columns=list("abc"))
    rows["n"] = table.ravel()
    return smf.glm(f"n ~ {terms}", rows, family=sm.families.Poisson()).fit()


@pytest.mark.parametrize("student_id", SOME_IDS)
def test_two_factor_by_regression(student_id):
    rows, rng = datasets.paper_planes(student_id), np.random.default_rng(0)
    fit, draws, sigma = regression_draws(rows, "metres ~ C(fold, Sum) * C(paper, Sum)", rng)
    coding = np.array([[1, 0], [0, 1], [-1, -1]])

    def effects(beta):
        a, first = beta[..., 1:3] @ coding.T, beta[..., 4:6] @ coding.T
        return a, beta[..., 3:4] * [1, -1], first[..., None] * [1, -1]

    a, b, ab = effects(draws)
    means = a[:, :, None] + b[:, None] + ab
    parts = [(x**2).reshape(len(x), -1).mean(axis=1) for x in (a, b, ab)]
    found = tuple(bool((abs((x > 0).mean(axis=0) - 0.5) > 0.45).any()) for x in (a, b, ab))
    throws = rng.normal(means[:, 0, 1], sigma) - rng.normal(means[:, 2, 0], sigma)
    fold_effects, _, interactions = effects(fit.params.to_numpy())
    answers = {
        "means": rows.astype({"fold": str, "paper": str}).pivot_table("metres", "fold", "paper"),
        "fold_effects": fold_effects,
        "interactions": interactions,
        "interaction_sd": interactions.std(),
        "sigma_eap": sigma.mean(),
        "p_effect": np.mean(ab[:, 2, 1] > 0.2),
        "eta2_high": np.quantile(parts[2] / (sum(parts) + sigma**2), 0.95),
        "finding": "a" if found[2] else "ebcd"[found[0] + 2 * found[1]],
        "p_best": np.mean(means.reshape(-1, 6).argmax(axis=1) == 1),
        "p_final": np.mean(throws > 4),
    }
    assert not_full("two_factor", student_id, answers) == []


@pytest.mark.parametrize("student_id", SOME_IDS)
def test_loglinear_by_poisson_regression(student_id):
    table = datasets.cat_shelter(student_id).values
    candidates = {
        "[A][B][C]": "a + b + C(c)",
        "[AB][C]": "a*b + C(c)",
        "[AC][B]": "a*C(c) + b",
        "[A][BC]": "a + b*C(c)",
        "[AB][AC]": "a*b + a*C(c)",
        "[AB][BC]": "a*b + b*C(c)",
        "[AC][BC]": "a*C(c) + b*C(c)",
        "[AB][AC][BC]": "a*b + a*C(c) + b*C(c)",
    }
    fits = {model: poisson(table, terms) for model, terms in candidates.items()}
    aic = {model: fit.deviance - 2 * fit.df_resid for model, fit in fits.items()} | {"[ABC]": 0}
    best, runner_up, *_ = sorted(aic, key=aic.get)
    assert aic[runner_up] - aic[best] > 1
    fit, pooled = fits["[AC][BC]"], sm.stats.Table2x2(table.sum(axis=2))
    answers = {
        "pooled_or": pooled.oddsratio,
        "lambda_ab": pooled.log_oddsratio / 4,
        "age_ors": [sm.stats.Table2x2(table[:, :, k]).oddsratio for k in range(3)],
        "fitted": fit.mu.reshape(table.shape),
        "g2": fit.deviance,
        "df": fit.df_resid,
        "p_value": stats.chi2.sf(fit.deviance, fit.df_resid),
        "common_or": np.exp(4 * fits["[AB][AC][BC]"].params["a:b"]),
        "aic_gain": -aic[best],
        "meaning": {"[AC][BC]": "a", "[AB][AC][BC]": "b", "[AB][BC]": "c"}[best],
    }
    assert not_full("loglinear", student_id, answers) == []


@pytest.mark.filterwarnings("ignore:.*(Perfect separation|divide by zero)")  # a saturated model
@pytest.mark.parametrize("student_id", SOME_IDS)
def test_capstone_by_regression(student_id):
    (rows, table), rng = datasets.seed_trial(student_id), np.random.default_rng(0)
    fit, draws, _ = regression_draws(rows, "height_mm ~ C(soaking, Sum) * C(soil, Sum)", rng)
    to_gains = np.array([[0, 0], [2, 2], [0, 0], [2, -2]])
    clay, sand = (draws @ to_gains).T
    common = poisson(table, "a*b + a*c + b*c")
    shares = rng.dirichlet(table.ravel() + 1, 20_000).T
    taller = np.mean(sand > 4)
    sprouting = np.mean(shares[2] * shares[7] / (shares[3] * shares[6]) > 1.5)
    answers = {
        "gains": fit.params.to_numpy() @ to_gains,
        "ab_11": fit.params.iloc[3],
        "least_gain": np.percentile(clay, 5),
        "p_taller": taller,
        "soil_ors": [sm.stats.Table2x2(table[:, j]).oddsratio for j in range(2)],
        "lambda_abc": poisson(table, "a*b*c").params["a:b:c"],
        "lambda_ac": common.params["a:c"],
        "g2_rise": poisson(table, "a*b + b*c").deviance - common.deviance,
        "p_sprouting": sprouting,
        "packet": "dbca"[int(taller > 0.8) + 2 * int(sprouting > 0.8)],
    }
    assert min(abs(taller - 0.8), abs(sprouting - 0.8)) > 0.03
    assert not_full("capstone", student_id, answers) == []


def worked(name, student_id, **changed):
    """The marks of a student who writes the model solutions, but for the `changed` ones."""
    code = [changed.get(cell.answer, cell.text) for cell in solutions(name).cells]
    variables = {"student_id": student_id}
    with np.errstate(all="ignore"):
        exec("\n".join(code), variables)
    return marks(name, student_id, variables, code)


def outcome(found):
    lost = [name for name, mark in found.items() if mark.points < mark.question.points]
    return lost, [name for name, mark in found.items() if mark.followed_through]


MEDIANS = 'means = flights.groupby(["fold", "paper"], observed=True)["metres"].median().unstack()'
GRAND_TOTAL = "fitted = counts.sum(1, keepdims=True) * counts.sum(0) / counts.sum()"


@pytest.mark.parametrize(
    ("name", "first", "code", "later"),
    [
        ("two_factor", "means", MEDIANS, "fold_effects interactions interaction_sd"),
        ("loglinear", "fitted", "fitted = np.sqrt(counts) + 40", "g2"),
        ("capstone", "p_taller", "p_taller = 1 - (gain_draws[:, 1] > 4).mean() ** 9", "packet"),
    ],
)
def test_a_slip_that_nobody_foresaw_costs_once(name, first, code, later):
    assert outcome(worked(name, "A0123", **{first: code})) == ([first], later.split())


def test_a_p_value_of_zero_follows_through():
    tail = "from scipy.stats import chi2\np_value = chi2.sf(g2, df)"
    for student_id in ["0261010", *SOME_IDS]:
        found = worked("loglinear", student_id, fitted=GRAND_TOTAL, p_value=tail)
        assert outcome(found) == (["fitted"], ["g2", "p_value"])
        assert found["p_value"].given == 0


def test_a_model_chosen_by_bic_is_still_read_for_its_meaning():
    by_bic = """
ranking = models.rank_models(table, by="bic")
aic_gain = ranking.loc["[ABC]", "BIC"] - ranking["BIC"].min()"""
    found = [worked("loglinear", student_id, aic_gain=by_bic) for student_id in IDS[:10]]
    assert {each["aic_gain"].verdict.mistake for each in found} == {"bic_for_aic"}
    assert all(each["meaning"].points == 2 for each in found)
    assert any(each["meaning"].followed_through for each in found)


@pytest.mark.parametrize(
    "code",
    [
        "means = [[1, 2], [3, 4], [5, 9]]",
        "means = np.array([[8.41, 10.17], [9.2, 9.07], [7.93, 9.13]])",
        "means = type(flights)([[1, 2], [3, 4], [5, 9]], flights.fold.unique())",
    ],
)
def test_nothing_follows_from_invented_numbers(code):
    lost, followed = outcome(worked("two_factor", "A0123", means=code))
    assert (lost, followed) == (["means", "fold_effects", "interactions", "interaction_sd"], [])


def test_a_slip_made_by_hand_on_ones_own_counts_follows_through():
    (a, b), (c, d) = datasets.cat_shelter("A0123").sum(axis=2).tolist()
    shortcut = "lambda_ab = np.log(pooled_or) / 4"
    for student_id, later in ("A0123", ["lambda_ab"]), ("B0456", []):
        typed = f"pooled_or = {a} * {b} / ({c} * {d})"
        assert (
            outcome(worked("loglinear", student_id, pooled_or=typed, lambda_ab=shortcut))[1]
            == later
        )


def test_the_wrong_methods_that_the_chapters_warn_of_seldom_pass():
    passes = dict.fromkeys(["eta2_high", "common_or", "aic_gain"], 0)
    for student_id in IDS:
        post = models.two_factor(
            datasets.paper_planes(student_id), "metres", "fold", "paper", draws=1000, seed=0
        )
        eaps = [
            np.mean(each**2) for each in (post.sigma_ab, post.sigma_a, post.sigma_b, post.sigma_e)
        ]
        table = datasets.cat_shelter(student_id)
        bic = models.rank_models(table, by="bic")["BIC"]
        answers = {
            "eta2_high": eaps[0] / sum(eaps),
            "common_or": sm.stats.StratifiedTable(table.values).oddsratio_pooled,
            "aic_gain": bic["[ABC]"] - bic.min(),
        }
        found = marks("two_factor", student_id, answers) | marks("loglinear", student_id, answers)
        for name in passes:
            passes[name] += bool(found[name].verdict)
    assert max(passes.values()) <= 0.05 * len(IDS), passes


def test_a_labelled_answer_may_be_in_any_order_even_if_the_keys_has_no_labels():
    table = datasets.cat_shelter("A0123")
    ratios = pd.Series(table[0, 0] * table[1, 1] / (table[0, 1] * table[1, 0]), table.levels[2])
    assert marks("loglinear", "A0123", {"age_ors": ratios.sort_index()})["age_ors"].verdict
    assert not marks("loglinear", "A0123", {"age_ors": ratios.sort_index().values})[
        "age_ors"
    ].points
    gains = solutions("capstone").on("A0123").value("gains")
    backwards = pd.Series(gains[::-1], ["sand", "clay"])
    assert marks("capstone", "A0123", {"gains": backwards})["gains"].verdict


def test_a_named_mistake_earns_its_share():
    g2 = models.loglinear(datasets.cat_shelter("A0123"), "[AC][BC]").g2
    mark = marks("loglinear", "A0123", {"g2": g2 / 2})["g2"]
    assert (mark.points, mark.verdict.mistake) == (1.5, "g2_without_2")
    gains = solutions("capstone").on("A0123").value("gains")
    assert marks("capstone", "A0123", {"gains": -gains})["gains"].points == 1


def test_the_first_releases_keys_get_the_same_mends(tmp_path):
    key = load_key(released_course(tmp_path).key("loglinear"))
    counts = datasets.cat_shelter("0261010").values
    fitted = counts.sum(1, keepdims=True) * counts.sum(0) / counts.sum()
    ratios = counts[0, 0] * counts[1, 1] / (counts[0, 1] * counts[1, 0])
    answers = {
        "pooled_or": 7,
        "lambda_ab": np.log(7) / 4,
        "age_ors": pd.Series(ratios, ["kitten", "adult_cat", "senior_cat"]).sort_index(),
        "fitted": fitted,
        "g2": 2 * (counts * np.log(counts / fitted)).sum(),
        "df": 3,
        "p_value": 0.0,
    }
    assert [mark.points for mark in key.mark("0261010", answers)[:7]] == [0, 0, 2, 1, 3, 1, 1]
    guessed = key.mark("0261010", {"best_model": "[ABC]", "meaning": "d"})
    assert sum(mark.points for mark in guessed) == 0
