"""The key that follows from an assignment's solution cells."""

import json

import numpy as np
import pandas as pd
import pytest

from checker import datasets, models
from checker.answers import on_cases
from checker.authoring.assignments import Master
from checker.exercises import solutions
from checker.exercises.solutions import Solutions
from checker.i18n import using_language
from checker.recording.record import shown
from tests.authoring.masters import question, write

ID = "A0123"
COUNTS = datasets.student_table(ID, [[40, 10], [25, 25]], n=400).values


@pytest.fixture
def key(tmp_path):
    return lambda *cells: Master(write(tmp_path, *cells)).key


def verdict(key, student_id=ID, **answers):
    return key.mark(student_id, answers)[len(answers) - 1].verdict


@pytest.mark.parametrize(
    ("text", "value", "form", "right", "wrong"),
    [
        ("", "counts[0, 0] / 7", "number", round(COUNTS[0, 0] / 7, 3), COUNTS[0, 0] / 7 + 0.002),
        ("", "counts[0, 0]", "integer", float(COUNTS[0, 0]), COUNTS[0, 0] + 1),
        ("What share?", "counts[0, 0] / 400", "number", COUNTS[0, 0] / 400, COUNTS[0, 0] / 4),
        ("", "tuple(counts[0])", "table 2", COUNTS[0], COUNTS[0, ::-1]),
        ("", '{"b": 1.5, "a": 2}', "table 2", pd.Series({"a": 2, "b": 1.5}), [2, 1.5]),
        ("", 'models.loglinear(table, "[A][B]")', "model A B", "[B][A]", "[AB]"),
        ("- **a**: Yes.\n- **b**: No.", '"b"', "choice a b", "Ｂ", "a"),
        ("a. One\nb. Two\nc. Three", '{"a", "c"}', "subset a b c", "c, a", "a"),
        ("", '"control"', "label", "対照", "listening"),
        ("", "counts[0, 0] > 0", "label", True, False),
        ("", '{"sun", "daily"}', "label", ["Sun", "daily"], ["sun"]),
    ],
)
def test_the_kind_follows_from_the_value(key, text, value, form, right, wrong):
    made = key(text, question("x", f"x = {value}"))
    (mark,) = made.mark(ID, {"x": right})
    assert (mark.question.kind.form(mark.reference), mark.points) == (form, 1)
    assert verdict(made, x=wrong).status == "incorrect"


def test_a_guess_from_the_wording_names_slips_and_refuses_nothing(key):
    made = key("With probability 0.95?", question("x", "x = -2.5 if student_id == 'B' else 0.25"))
    assert verdict(made, x=25).mistake == "percentage"
    assert verdict(made, "B", x=-2.5)
    assert verdict(made, "B", x=3.5).mistake is None


def test_mistakes_are_named_and_shared_ones_come_unasked(key):
    mistakes = """
### MISTAKE credit=0.25 Rows for columns: You summed across.
### Sum down.
x = np.log(counts.sum(axis=1)[0])
### MISTAKE credit=0.5 LOG10
"""
    made = key(question("x", "x = np.log(counts.sum(axis=0)[0])", mistakes, "points=4"))

    def marked(value):
        (mark,) = made.mark(ID, {"x": value})
        return mark.points, mark.verdict.mistake_title, mark.verdict.message

    down, across = COUNTS[:, 0].sum(), COUNTS[0].sum()
    assert marked(np.log(across)) == (1, "Rows for columns", "You summed across. Sum down.")
    assert marked(np.log10(down))[:2] == (2, "Base-10 logarithms")
    assert marked(np.log2(down))[:2] == (0, "Base-2 logarithms")
    with using_language("ja"):
        assert not marked(np.log2(down))[1].isascii()


def test_follow_through_passes_through_other_variables_and_keeps_labels(key):
    shares = 'shares = pd.DataFrame(counts / 400, ["sun", "shade"], ["up", "down"])'
    made = key(
        question("shares", shares, "### MISTAKE Halved: Halved.\nshares = shares / 2"),
        question("top", 'row = shares.loc["sun"]\nrow *= 100\ntop = row["up"]'),
        question("gap", 'gap = row["up"] - row["down"]'),
    )
    theirs = pd.DataFrame(COUNTS / 800, ["sun", "shade"], ["up", "down"]).sort_index()
    answers = {"shares": theirs, "gap": (COUNTS[0, 0] - COUNTS[0, 1]) / 8}
    assert [mark.followed_through for mark in made.mark(ID, answers)] == [False, False, True]
    assert not made.mark("B0456", answers)[2].points


def test_a_later_cell_that_works_in_place_leaves_an_earlier_answer_alone(key):
    made = key(question("a", "a = counts / 2"), question("b", "a *= 3\nb = a.sum()"))
    assert [mark.points for mark in made.mark(ID, {"a": COUNTS / 2, "b": 600})] == [1, 1]


def test_a_loop_that_never_ends_on_a_students_answer_is_stopped(key, monkeypatch):
    monkeypatch.setattr(solutions, "CHANGED_RUN_SECONDS", 0.05)
    made = key(
        question("start", "start = counts[0, 0] / 7"),
        question("end", "end = start\nwhile not 0 < end < 1:\n    end /= 2"),
    )
    assert not verdict(made, start=-COUNTS[0, 0] / 7, end=0.123)


SAMPLED = {
    "a seed": "draws = models.table_posterior(table, draws=4000, seed=1).probabilities[:, 0, 0]",
    "a generator": "n = counts[0, 0]\ndraws = np.random.default_rng(7).beta(n + 1, 403 - n, 4000)",
    "a given generator": "draws = rng.beta(counts[0, 0] + 1, 403 - counts[0, 0], 4000)",
    "no seed": "draws = np.random.beta(counts[0, 0] + 1, 403 - counts[0, 0], 4000)",
}


@pytest.mark.parametrize("sampling", SAMPLED.values(), ids=SAMPLED)
def test_sampled_answers_get_their_own_tolerance(key, sampling):
    made = key(
        "```python\nrng = np.random.default_rng(3)\n```",
        question("ends", f"{sampling}\nends = np.quantile(draws, [0.025, 0.975])"),
        question("p", "p = (draws > 0.4).mean()"),
    )
    rng = np.random.default_rng(0)
    for student_id in map(str, range(25)):
        n = datasets.student_table(student_id, [[40, 10], [25, 25]], n=400)[0, 0]
        draws = rng.beta(n + 1, 403 - n, 4000)
        right = {"ends": np.quantile(draws, [0.025, 0.975]), "p": (draws > 0.4).mean()}
        assert [mark.points for mark in made.mark(student_id, right)] == [1, 1]
        wrong = {"ends": np.quantile(draws, [0.1, 0.9]), "p": (right["p"] + 0.12) % 1}
        assert [mark.points for mark in made.mark(student_id, wrong)] == [0, 0]


def test_a_close_call_is_settled_on_the_students_own_data(key):
    """This student's draws scatter more than twice as far as those that the key was measured on."""
    solution = (
        "x = np.random.default_rng(1).normal(0, 2.5 if student_id == 'A0123' else 1, 100).mean()"
    )
    made = key(question("x", solution))
    assert verdict(made, x=-0.9)
    assert not verdict(made, "B0456", x=-0.9)
    assert not verdict(made, x=-2.5)


def test_a_function_is_marked_by_what_it_gave(key):
    cell = """```python points=2
def step(fitted, totals):
    ### BEGIN SOLUTION
    return fitted * (totals / fitted.sum(axis=1))[:, None]
    ### END SOLUTION
check("step", on_cases(step, [(np.ones((2, 2)), counts[0]), (counts / 2, counts[1])]))
### MISTAKE credit=0.5 Columns scaled: Scale the rows.
def step(fitted, totals):
    return fitted * totals / fitted.sum(axis=1)
```"""
    made = key(cell, question("corner", "corner = step(counts, counts[1])[0, 1]"))
    cases = [(np.ones((2, 2)), COUNTS[0]), (COUNTS / 2, COUNTS[1])]

    def in_place(fitted, totals):
        for row, total in zip(fitted, totals, strict=True):
            row *= total / row.sum()
        return fitted

    def columns(fitted, totals):
        return fitted * totals / fitted.sum(axis=1)

    assert verdict(made, step=on_cases(in_place, cases))
    slipped = {"step": on_cases(columns, cases), "corner": columns(COUNTS, COUNTS[1])[0, 1]}
    assert [mark.points for mark in made.mark(ID, slipped)] == [1, 1]
    assert verdict(made, step=on_cases(lambda f, t: ..., cases)).status == "unanswered"
    assert verdict(made, step=on_cases(..., cases)).status == "unanswered"
    assert "ZeroDivisionError" in verdict(made, step=on_cases(lambda f, t: 1 / 0, cases)).message
    assert "`return`" in verdict(made, step=on_cases(lambda f, t: None, cases)).message
    for forged in (["results"], ["results", [1.0]], ["results", [[1.0]], 2], 3, "results"):
        assert not verdict(made, step=forged)


@pytest.mark.parametrize(
    ("draw", "outcome"),
    [
        (lambda m, n, rng: rng.normal(m, 2 / np.sqrt(n)), "correct"),
        (lambda m, n, rng: m - rng.standard_normal(3)[1:] * 2 / np.sqrt(n), "correct"),
        (lambda m, n, rng: rng.normal(m, 2 / n), "incorrect"),
        (lambda m, n, rng: rng.normal(m, 3 / np.sqrt(n)), "incorrect"),
        (lambda m, n, rng: rng.normal(m + 0.8 / np.sqrt(n), 2 / np.sqrt(n)), "incorrect"),
        (lambda m, n, rng: m + rng.normal() * 2 / np.sqrt(n), "incorrect"),
        (lambda m, n, rng: np.random.default_rng(1).normal(m, 2 / np.sqrt(n)), "not_random"),
    ],
)
def test_a_random_function_is_marked_by_its_distribution(key, draw, outcome):
    cell = """```python
### BEGIN SOLUTION
def draw(means, n, rng):
    return rng.normal(means, 2 / np.sqrt(n))
### END SOLUTION
check("draw", on_cases(draw, [(counts[0] / 10, counts[1])], random=True))
```"""
    tried = on_cases(draw, [(COUNTS[0] / 10, COUNTS[1])], random=True)
    medians = np.median(tried.results[0], axis=0)
    assert json.loads(shown(tried).partition(" is ")[2]) == pytest.approx(medians, abs=0.01)
    found = verdict(key(cell), draw=tried)
    assert (found.mistake or found.status) == outcome


def test_a_key_shows_nothing_and_leaves_the_language_alone(key, capsys):
    given = """```python
%matplotlib inline
import matplotlib.pyplot as plt
from checker import set_language
set_language("ja")
cells = datasets.breakfast()
figure, axes = plt.subplots(1, 2)
for ax in axes:
    ax.plot(counts)
print(cells)
```"""
    with using_language("ja"):
        level = datasets.breakfast().levels[0][0]
    made = key(given, question("x", f"x = cells.to_frame().loc[{level!r}].sum()"))
    assert verdict(made, x=80)
    assert verdict(made, x=81).message == "This is not the expected result."
    assert not capsys.readouterr().out


def test_a_solution_can_be_run_with_changes(tmp_path):
    source = Master(write(tmp_path, question("x", "x = models.g2(counts, counts.T)")))
    found = Solutions.of_notebook(source.source_notebook("ja"))
    assert found.source("x").endswith("x = models.g2(counts, counts.T)")
    edited = found.source("x").replace("g2", "pearson")
    assert found.on(ID).variant("x", edited) == models.pearson(COUNTS, COUNTS.T)
