"""What a student meets in a running notebook."""

import pytest

from checker.study.record import attempts

FIRST = "from checker import check, drill, hint, solution"
SHARE = "start.share_late"


def test_an_answer_keeps_the_examples_names_and_both_it_and_the_lesson_go_on(notebook):
    below = notebook.lesson("twoway.trial_effects")
    notebook.run(
        "logs = np.log(breakfast.values)\nconstant = logs.mean()\nrow_effects -= 1\n"
        'check("twoway.trial_effects", constant)'
    )
    notebook.run(next(cell for cell in below if cell.startswith("left_over =")))
    notebook.run(next(cell for cell in below if "np.exp(4 * left_over" in cell))
    assert notebook.printed.strip() == "3.0"
    answer = 'check("breakfast.lambda_ab", (logs[0, 0] + logs[1, 1]) / 2 - constant)'
    assert notebook.text(answer).startswith("✓")
    notebook.run("print(round(np.exp(logs[0, 0])))")
    assert notebook.printed.strip() == "60"


def test_an_edited_lesson_cell_reaches_the_cells_below_which_say_so(notebook):
    below = notebook.lesson("twoway.trial_effects")
    notebook.run("constant = 0")
    shown = notebook.text(next(cell for cell in below if cell.startswith("left_over =")))
    assert "has changed `constant`" in shown and notebook.names["left_over"][0, 0] > 3


def test_a_cell_above_that_was_not_run_is_named_as_the_cause(notebook):
    notebook.run(FIRST)
    shown = notebook.text('x = breakfast[0, 0]\ncheck("breakfast.odds_ratio", x)')
    assert "`breakfast` is made by a cell above" in shown
    assert notebook.text('check("breakfast.odds_ratio", brekfast)') == ""
    assert attempts() == []


@pytest.mark.parametrize(
    ("earlier", "said"),
    [("", "Run the cells above"), ("match = lambda *_: ... * 2", "still `...`")],
)
def test_a_function_that_rests_on_an_unrun_cell_is_not_recorded(notebook, earlier, said):
    notebook.run(f"{FIRST}\n{earlier}")
    shown = notebook.text('def cycle(a, b):\n    return match(a, b, 2)\ncheck("ipf.cycle", cycle)')
    assert said in shown and "✗" not in shown and attempts() == []


@pytest.mark.parametrize(
    ("typed", "retyped"),
    [
        ("x = ２．７４", "x = 2.74"),
        ("x　=　［1、2］  # メモ、です", "x = [1,2]  # メモ、です"),
        ("データ = ー1 + len('ａ')）", None),
        ("x = “d”", 'x = "d"'),
    ],
)
def test_full_width_typing_is_explained_in_japanese(notebook, typed, retyped):
    notebook.run("from checker import check, set_language\nset_language('ja')")
    shown = notebook.text(typed)
    assert "全角" in shown and (shown.endswith(retyped) if retyped else "\n" not in shown)


def test_an_ordinary_syntax_error_is_left_to_python(notebook):
    assert notebook.text("x = ('全角、' + ") == ""


@pytest.mark.parametrize("order", [1, -1])
def test_a_hint_and_a_verdict_in_one_cell_both_show_once(notebook, order):
    notebook.run(FIRST)
    shown = notebook.text("\n".join([f'hint("{SHARE}", 1)', f'check("{SHARE}", 0.1)'][::order]))
    assert (shown.count("Hint 1 of"), shown.count("✗")) == (1, 1)


def test_hints_and_the_solution_are_folded_under_the_verdict(notebook):
    notebook.run(FIRST)
    verdict, folded = notebook.run(f'check("{SHARE}", 0.1)')
    assert "table[1, 1]" not in str(verdict)
    parts = folded["text/markdown"].split("<details")[1:]
    assert len(parts) == 3 and "table[1, 1] / table[1].sum()" in parts[2]
    assert "</details>" not in parts[0] + parts[1]


def test_a_bare_drill_can_be_answered_as_its_footer_says(notebook):
    notebook.run(FIRST)
    shown = notebook.text('drill("odds_ratio")')
    _, answering, _, fetching, *_ = shown.splitlines()[-1].split("`")
    assert notebook.text(fetching).splitlines()[:-1] == shown.splitlines()[:-1]
    notebook.run("(a, b), (c, d) = problem.data\nanswer = a * d / (b * c)")
    assert notebook.text(answering).startswith("✓")
    assert "problem.check(answer)" in notebook.text('problem = drill("odds_ratio")')
    assert "the problem before this one" in notebook.text("problem.check(answer)")
