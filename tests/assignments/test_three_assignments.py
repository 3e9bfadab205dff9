"""The three graded assignments: their data, their keys and their notebooks' solutions.

WORKBOOK_SEEDS=1000 runs the full measure: 1,000 IDs, and 1,000 seeds for each sampled answer.
"""

import hashlib
import os
import re
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from checker import datasets, models
from checker.answers import Cells, Estimate, Number, Sampled
from checker.answers.problem import Targets, judge
from checker.authoring.source import read_cells
from checker.exercises.keys import load_key
from checker.i18n import LANGUAGES, using_language
from checker.paths import ASSIGNMENTS

SEEDS = int(os.environ.get("WORKBOOK_SEEDS", "5"))
IDS = [f"s{number:04}" for number in range(min(40 * SEEDS, 1000))]
NAMES = ["two_factor", "loglinear", "capstone"]
each_assignment = pytest.mark.parametrize("name", NAMES)


@cache
def key(name):
    return load_key(ASSIGNMENTS / name / f"{name}.py")


@cache
def cells(name, language="en"):
    return read_cells(ASSIGNMENTS / name / f"{name}.md", language)


def run(name, student_id, language="en", seed=1, solved=True):
    """The variables that the notebook leaves behind."""
    variables = {}
    with using_language(language):
        for cell in cells(name, language):
            if cell.is_code and (solved or not cell.exercise):
                code = cell.solved if cell.exercise else cell.text
                code = code.replace('"..."', repr(student_id)).replace("seed=1", f"seed={seed}")
                exec(code, variables)
    return variables


def marks(name, student_id, answers):
    return {mark.question.id: mark for mark in key(name).mark(student_id, answers)}


def not_full(name, student_id, answers):
    found = marks(name, student_id, answers).values()
    return [mark.question.id for mark in found if mark.points < mark.question.points]


def plain(value):
    return value.value if isinstance(value, Estimate) else value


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


@each_assignment
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_solutions_get_full_marks(name, language):
    for student_id in IDS[:8]:
        assert not_full(name, student_id, run(name, student_id, language)) == []


@each_assignment
@pytest.mark.parametrize("language", LANGUAGES)
def test_an_untouched_notebook_asks_for_an_id_and_earns_nothing(name, language, capsys):
    untouched = run(name, "...", language, solved=False)
    assert capsys.readouterr().out
    assert {mark.verdict.status for mark in key(name).mark("...", untouched)} == {"unanswered"}
    run(name, "A0123", language, solved=False)
    assert not capsys.readouterr().out


@each_assignment
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_headings_state_the_keys_points(name, language):
    text = "\n".join(cell.text for cell in cells(name, language) if not cell.is_code)
    stated = re.findall(r"^### .*[(（](\d) (?:points?|点)[)）]$", text, re.MULTILINE)
    assert list(map(int, stated)) == [question.points for question in key(name).questions]
    assert sum(map(int, stated)) == 20


@each_assignment
def test_every_variant_is_well_posed_and_each_mistake_is_named(name):
    decisions = {}
    for student_id in IDS:
        data, numbers = key(name).data(student_id), {}
        for question in key(name).questions:
            targets, kind = Targets(question, data), question.kind
            right, where = targets.reference, (student_id, question.id)
            for mistake, rule in question.mistakes.items():
                wrong = targets.of(rule)
                named = judge(targets, plain(wrong)).mistake
                assert named == mistake.name, (*where, mistake.name)
                if isinstance(kind, Sampled):  # even with the worst luck in the draws
                    room = kind.tolerance(right) + kind.tolerance(wrong)
                    assert abs(plain(wrong) - plain(right)) > room, (*where, mistake.name)
            if isinstance(kind, Number):
                numbers[question.id] = targets
            elif not isinstance(kind, Cells):
                decisions.setdefault(question.id, Counter())[str(right)] += 1
        for asked, targets in numbers.items():
            others = [plain(t.reference) for other, t in numbers.items() if other != asked]
            for guess in (0, 0.5, 1, *others):
                assert not judge(targets, guess), (student_id, asked, guess)
    for counts in decisions.values():
        assert len(counts) >= 3
        assert max(counts.values()) < 0.6 * len(IDS)


@each_assignment
def test_a_right_method_passes_with_any_seed_and_rounded_as_asked(name):
    refused = Counter()
    for seed in range(SEEDS):
        student_id = IDS[seed % len(IDS)]
        answers = run(name, student_id, seed=seed)
        for question in key(name).questions:
            if isinstance(question.kind, Number | Cells):
                answers[question.id] = np.round(answers[question.id], question.kind.decimals)
        refused.update(not_full(name, student_id, answers))
    sampled = {q.id for q in key(name).questions if isinstance(q.kind, Sampled)}
    assert set(refused) <= sampled
    assert max(refused.values(), default=0) <= SEEDS // 1000


@each_assignment
def test_a_neighbours_answers_earn_little(name):
    # On average: two students' G² can agree by chance, and so can their choices.
    pairs = zip(IDS[:20], IDS[20:40], strict=True)
    copied = [mark for mine, theirs in pairs for mark in key(name).mark(mine, run(name, theirs))]
    assert sum(mark.points for mark in copied if not mark.followed_through) / 20 < 4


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


@pytest.mark.parametrize("student_id", IDS[:6])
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
        "eta2_ab": np.mean(parts[2] / (sum(parts) + sigma**2)),
        "finding": "a" if found[2] else "ebcd"[found[0] + 2 * found[1]],
        "p_best": np.mean(means.reshape(-1, 6).argmax(axis=1) == 1),
        "p_final": np.mean(throws > 4),
    }
    assert not_full("two_factor", student_id, answers) == []


@pytest.mark.parametrize("student_id", IDS[:6])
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
        "best_model": best,
        "meaning": {"[AC][BC]": "a", "[AB][AC][BC]": "b", "[AB][BC]": "c"}[best],
    }
    assert not_full("loglinear", student_id, answers) == []


@pytest.mark.filterwarnings("ignore:.*(Perfect separation|divide by zero)")  # a saturated model
@pytest.mark.parametrize("student_id", IDS[:6])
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


def carried_on(name, student_id, first, spoil):
    """The marks of a student who spoils one answer and works on from it with the solutions."""
    variables = run(name, student_id, solved=False)
    with np.errstate(all="ignore"):
        for cell in cells(name):
            if cell.exercise:
                exec(cell.solved, variables)
                if cell.exercise == first:
                    variables[first] = spoil(variables[first])
    return marks(name, student_id, variables)


@pytest.mark.parametrize(
    ("name", "first", "spoil", "later"),
    [
        ("two_factor", "means", lambda x: 1.1 * x, "fold_effects interactions interaction_sd"),
        ("two_factor", "fold_effects", lambda a: a - a[0], "interactions interaction_sd"),
        ("loglinear", "fitted", lambda fitted: fitted - 0.3, "g2"),
        ("loglinear", "best_model", lambda model: "[ABC]", "meaning"),
        ("capstone", "p_taller", lambda p: 0.3 if p > 0.8 else 0.99, "packet"),
    ],
)
def test_a_slip_costs_once(name, first, spoil, later):
    found = carried_on(name, "A0123", first, spoil)
    assert [q for q, mark in found.items() if mark.points < mark.question.points] == [first]
    assert [q for q, mark in found.items() if mark.followed_through] == later.split()


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("loglinear", {"pooled_or": 7, "lambda_ab": np.log(7) / 4}),
        ("two_factor", {"means": np.eye(3, 2), "interactions": [[1, 7]] * 3, "interaction_sd": 3}),
        ("loglinear", {"g2": 5.5, "df": 4, "p_value": stats.chi2.sf(5.5, 4)}),
        ("capstone", {"gains": [20, 3], "ab_11": 4.25}),
        ("capstone", {"soil_ors": [9, 0.5], "lambda_abc": np.log(18) / 8}),
    ],
)
def test_a_shortcut_from_wrong_answers_follows_through(name, answers):
    mark = marks(name, "A0123", answers)[list(answers)[-1]]
    assert mark.followed_through
    assert mark.points == mark.question.points


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("two_factor", {"means": np.full((3, 2), 9), "fold_effects": [0, 0, 0]}),
        ("two_factor", {"interactions": np.zeros((3, 2)), "interaction_sd": 0}),
        ("two_factor", {"interactions": np.full((3, 2), 2), "interaction_sd": 2}),
        ("loglinear", {"pooled_or": 1, "lambda_ab": 0}),
        ("loglinear", {"pooled_or": -2, "lambda_ab": 0}),
        ("loglinear", {"fitted": datasets.cat_shelter("A0123"), "g2": 0}),
        ("loglinear", {"g2": 0, "df": 4, "p_value": 1}),
        ("capstone", {"gains": [5, 5], "ab_11": 0}),
        ("capstone", {"soil_ors": [2, 2], "lambda_abc": 0}),
    ],
)
def test_a_degenerate_answer_earns_nothing_later(name, answers):
    assert sum(mark.points for mark in key(name).mark("A0123", answers)) == 0


@each_assignment
def test_writing_one_number_everywhere_earns_nothing(name):
    for student_id in IDS[:20]:
        for guess in (0, 0.5, 1):
            answers = {question.id: guess for question in key(name).questions}
            assert not any(mark.verdict for mark in key(name).mark(student_id, answers))


def test_an_odds_ratio_from_fitted_counts_copied_to_two_decimals_is_right():
    for student_id in IDS[:100]:
        fit = models.loglinear(datasets.cat_shelter(student_id), "[AB][AC][BC]")
        for a, b, c, d in fit.fitted.values.round(2).reshape(4, 3).T:
            answers = {"common_or": round(a * d / (b * c), 3)}
            assert marks("loglinear", student_id, answers)["common_or"].verdict, student_id


def test_gains_subtracted_the_wrong_way_round_earn_half():
    gains = np.asarray(run("capstone", "A0123")["gains"])
    assert marks("capstone", "A0123", {"gains": -gains})["gains"].points == 1


def test_a_named_mistake_earns_its_share():
    g2 = models.loglinear(datasets.cat_shelter("A0123"), "[AC][BC]").g2
    mark = marks("loglinear", "A0123", {"g2": g2 / 2})["g2"]
    assert (mark.points, mark.verdict.mistake) == (1.5, "g2_without_2")
