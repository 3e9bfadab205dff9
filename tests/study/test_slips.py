"""Slips that no exercise lists, found in the student's cell or in the model solution."""

import ast
import random
import time

import numpy as np
import pytest

from checker import check
from checker.diagnosis import Program, bench
from checker.diagnosis.edits import Scene, edits_of
from checker.diagnosis.program import changed

SHARE = "start.share_late"


@pytest.fixture(autouse=True)
def processor_time(monkeypatch):
    """A busy machine must not change what is found."""
    monkeypatch.setattr(bench, "clock", time.process_time)


def verdict(notebook, exercise, code):
    *working, answer = code.split("\n")
    notebook.run("\n".join([*working, f'check("{exercise}", {answer})']))
    return notebook.result.result


def assert_found(notebook, exercise, cases):
    for code, mistake, place in cases:
        found = verdict(notebook, exercise, code)
        assert (found.mistake, bool(found)) == (mistake, False), (code, found)
        assert place in found.message, (code, found)


def test_slips_with_draws(notebook):
    notebook.lesson("typing.delta")
    assert_found(
        notebook,
        "typing.delta",
        [
            ("(post.sigma_ab / post.sigma_e > 0.5).mean()", "lessons_variable", "about `typing`"),
            ("(typing.sigma_e / typing.sigma_ab > 0.5).mean()", "upside_down", "typing.sigma_e /"),
            ("(typing.sigma_a / typing.sigma_e > 0.5).mean()", "wrong_attribute", "`.sigma_a`"),
            ("typing.sigma_ab / typing.sigma_e > 0.5", "step_missing", "averaging"),
        ],
    )
    bound = [("np.quantile(typing.ab[:, 2, 0], 0.05)", "wrong_index", "`typing.ab[:, 2, 0]`")]
    assert_found(notebook, "typing.lower_bound", bound)
    assert "[:, 0, 0]" not in repr(notebook.result.result)


def test_slips_with_counts(notebook):
    notebook.lesson("breakfast.g2")
    notebook.run("m = np.outer([80, 70], [90, 60]) / 150")
    loop = "t = 0\nfor n, e in zip(breakfast.flat, m.flat):\n    t = n * np.log(n / e)\n2 * t"
    typed = "2 * (60 * np.log(60 / 48) + 20 * np.log(20 / 32) + 30 * np.log(30 / 42))"
    assert_found(
        notebook,
        "breakfast.g2",
        [
            ("2 * (breakfast * np.log(breakfast / fitted)).sum()", "lessons_variable", "`fitted`"),
            ("2 * (breakfast * np.log(breakfast) / m).sum()", "brackets", "`log`"),
            (loop, "not_gathered", "t = n * np.log(n / e)"),
            (typed, "cell_missing", "may not be the one"),
        ],
    )
    assert "16.3" not in repr(notebook.result.result)
    function = "def g2(n):\n    m = np.outer(n.sum(1), n.sum(0)) / 200\n"
    function += "    return 2 * (n * np.log(n / m)).sum()\ng2"
    assert verdict(notebook, "twoway.g2_function", function).status == "incorrect"
    logs = "g = np.log(trial.values)\nc = g.mean()\n[c, g.mean(1)[1] - c, g.mean(0)[1] - c]"
    assert_found(notebook, "twoway.trial_effects", [(logs, "wrong_index", "`g.mean(0)[1]`")])
    sign = "g = np.log(by_class.values)\nk = g.mean(0) - g.mean()\ng - g.mean(1)[:, None] + k"
    assert_found(notebook, "twoway.lambda_table", [(sign, "wrong_operator", "`+` is not")])
    effects = verdict(notebook, "twoway.fitted", "[[48, 32], [42, 38]]")
    assert effects.mistake is None and "keeps the observed totals" in effects.message


def test_the_code_decides_over_a_listed_mistake_of_the_same_value(notebook):
    notebook.lesson("bayes.grid")
    update = "def update(prior, like):\n    return prior * like / (prior * like.sum())\nupdate"
    assert_found(notebook, "bayes.update", [(update, "brackets", "may not have made it")])
    unused = "w = grid**81 * (1 - grid) ** 6\nmine = w / w.sum()\ntreated[grid > 0.9].sum()"
    assert_found(notebook, "bayes.grid", [(unused, "lessons_variable", "own `mine` is never")])


def test_the_code_decides_over_a_value_that_draws_hit_by_chance(notebook, monkeypatch):
    notebook.lesson("noise.negative_breaks")
    left_in = "(replicates(quick(looms), 4).min(axis=(1, 2, 3)) < 0).mean()"
    cases = [(left_in, "wrong_number", "The number 4")]
    assert_found(notebook, "noise.negative_breaks", cases)
    monkeypatch.setattr("checker.study.own_work.SLOWEST_CELL", 0)  # It is read, and not run.
    assert_found(notebook, "noise.negative_breaks", cases)


def test_a_listed_mistake_that_the_code_does_not_bear_out_is_only_offered(notebook):
    notebook.run("from checker import check, datasets, models")
    code = (
        'w = models.two_factor(datasets.warp_breaks(), "breaks", "wool", "tension", seed=1)\n'
        "slack, _, tight = (w.cell_means[:, 0] - w.cell_means[:, 1]).T\n"
        "((slack > tight) & (slack > 5)).mean()"
    )
    assert "(perhaps)" in verdict(notebook, "interaction.case", code).mistake_title


def test_a_right_statement_is_not_blamed_nor_a_wrong_result_praised(notebook):
    notebook.lesson("rats.ranking")
    best = "((by_b > by_a) & (by_b > by_i) & (by_b > by_j)).mean()"
    assert "Look at `by_b > by_a`" not in verdict(notebook, "rats.ranking", best).message
    gap = "(n.sum(axis, keepdims=True) - m.sum(axis, keepdims=True)) / m.shape[axis]"
    added = f"def match(m, n, axis):\n    return m + {gap}\nmatch"
    assert "`m + " not in verdict(notebook, "ipf.match", added).message


def test_a_slip_in_an_earlier_cell_of_the_students_is_found(notebook):
    notebook.lesson(SHARE)
    notebook.run("late = table[0, 1] / table[1].sum()")
    assert "`table[0, 1]`" in verdict(notebook, SHARE, "late").message


def test_the_search_repeats_no_side_effect_and_changes_nothing(notebook, tmp_path):
    notebook.lesson(SHARE)
    log = tmp_path / "log.txt"
    notebook.run(
        "import random\nrng, seen, cells = np.random.default_rng(1), [], np.zeros(2)\n"
        f"def noted(x):\n    open({str(log)!r}, 'a').write('x')\n    return x\n"
        "def counted(x):\n    seen.append(x)\n    return x"
    )
    cell = (
        f"cells += 1\nprint('once')\nnp.save({str(tmp_path / 'a')!r}, cells)\n"
        "noise = 0 * (rng.random() + np.random.random() + random.random() + cells[0])\n"
        "x = counted(table[0, 1]) / table[1].sum() + noise\n"
        "states = repr([rng.bit_generator.state, np.random.get_state(), random.getstate()])\nx"
    )
    assert verdict(notebook, SHARE, cell).mistake == "wrong_index"
    names = notebook.names
    now = [names["rng"].bit_generator.state, np.random.get_state(), random.getstate()]
    assert repr(now) == names["states"] and notebook.printed.count("once") == 1
    assert (names["seen"], names["cells"].tolist(), names["x"]) == ([20], [1, 1], 20 / 70)
    assert np.load(tmp_path / "a.npy").tolist() == [1, 1]
    assert not verdict(notebook, SHARE, "noted(table[0, 1]) / table[1].sum()")
    assert log.read_text() == "x"


@pytest.mark.parametrize(
    "code",
    [
        "x = 5\nwhile x > 0.3:\n    x = x - 1\nx + table[0, 1] / 99",
        "x = np.ones(100_000)\n(x * x[::-1]).mean() / np.outer(x[:2], x[:2]).sum() / 2**2**2",
        'models.loglinear(table, "[A][B]").bootstrap(300, seed=1).p_value + 0.123',
    ],
)
def test_an_edit_that_would_never_end_is_stopped(notebook, monkeypatch, code):
    """By a clock that counts the times that it is read, so that no real time is asserted."""
    notebook.lesson(SHARE)
    ticks = iter(range(10**9))
    monkeypatch.setattr(bench, "clock", lambda: next(ticks) / 20_000)
    assert verdict(notebook, SHARE, code).status in ("incorrect", "invalid")
    assert next(ticks) < 20_000


@pytest.mark.parametrize("builder", ["c_", "r_"])
def test_no_edit_leaves_an_array_builder_without_its_index(builder):
    program = Program.of(f"x = np.{builder}[1, 2]", "x")
    trials = bench.Trials(program, bench.Bench({"np": np}), np.asarray)
    edits = edits_of(Scene(program, trials.seen, {}, None, is_model=False))
    made = [ast.unparse(changed(program.statements[0].value, each.changes)) for each in edits]
    assert made and all(f"np.{builder}[" in code for code in made)


def test_a_right_answer_is_not_searched(notebook, monkeypatch):
    notebook.lesson(SHARE)
    monkeypatch.setattr("checker.study.attempt.work_on", pytest.fail)
    assert verdict(notebook, SHARE, "1 - table[1, 0] / 70")


@pytest.mark.parametrize("exercise", ["typing.cells", "rides.hill", "s2.ordering"])
@pytest.mark.parametrize("guess", [0, 1, 0.999])
def test_a_bare_guess_gets_no_confident_diagnosis(exercise, guess):
    found = check(exercise, guess)
    assert found.status == "incorrect" and found.mistake is found.mistake_title is None


def test_a_listed_mistake_is_named_when_its_value_is_rounded():
    assert check("breakfast.g2", 16.1).mistake == "pearson_for_g2"


@pytest.mark.parametrize(
    ("exercise", "answer", "said"),
    [
        ("factors.main_effects", [-2, 1, 7], "yours sum to 6"),
        ("graph.from_theory", "[AB][BCD]", "has the term BD"),
        ("breakfast.g2", 23.456, "too large"),
    ],
)
def test_something_true_is_said_of_an_unexplained_value(exercise, answer, said):
    assert said in check(exercise, answer).message


@pytest.mark.parametrize("written", ["AB,AC", "(AB)(AC)", "AB+AC", "ＡＢ、ＡＣ", "[ca][ba]"])
def test_a_model_may_be_written_in_any_ordinary_way(written):
    assert check("threeway.brackets", written)


def test_a_slip_in_a_drill_is_found(notebook):
    notebook.run('from checker import drill\nproblem = drill("odds_ratio", seed=1)')
    notebook.run("t = problem.data\nproblem.check(t[0, 0] * t[1, 1] / t[0, 1] * t[1, 0])")
    assert notebook.result.result.mistake == "brackets"
