import networkx as nx
import pytest

from checker import datasets, models
from checker.answers import Brackets, Choice, Exercise, Groups, Subset, judge_form

MODEL = Exercise("m", Brackets(("foot", "kanji", "grade")), reference="[AC][BC]")
EDGES = Exercise("e", Groups("ABCD"), reference=[("A", "B"), ("B", "C")])
CLIQUE = Exercise("c", Groups("ABCD"), reference=["ABC"])
SET = Exercise("s", Subset("ABCD"), reference={"B", "D"})


@pytest.mark.parametrize(
    "answer",
    [
        "[cb] [ca]",
        "［ＡＣ］［ＢＣ］",
        "[AC][BC][A]",
        "[foot grade][kanji grade]",
        ["AC", "BC"],
        models.Model("[AC][BC]"),
        models.loglinear(datasets.foot_kanji(), "[BC][AC]"),
    ],
    ids=lambda answer: str(answer)[:25],
)
def test_every_spelling_of_a_model(answer):
    assert MODEL.judge(answer).status == "correct"


def test_other_models_and_non_models():
    assert MODEL.judge("[AB][C]").status == "incorrect"
    assert MODEL.judge(["[AB][C]", "[AC][BC]"]).status == "invalid"
    assert MODEL.judge(3).status == "invalid"
    assert "'D'" in MODEL.judge("[AD][BC]").message


@pytest.mark.parametrize(
    "answer",
    [
        ["BA", "cb"],
        {("C", "B"), ("A", "B")},
        "A-B, B-C",
        "A - B; B - C",
        "AB BC",
        "[AB][BC]",
        "{AB, BC}",
        "(A, B), (B, C)",
        nx.path_graph("ABC"),
        nx.path_graph("ABC").edges,
    ],
)
def test_every_spelling_of_a_graph(answer):
    assert EDGES.judge(answer).status == "correct"


@pytest.mark.parametrize("answer", ["ABC", "[ABC]", "{A, B, C}", [("A", "B", "C")]])
def test_a_single_group(answer):
    assert CLIQUE.judge(answer).status == "correct"
    assert EDGES.judge(answer).status == "incorrect"


@pytest.mark.parametrize("answer", ["DB", "b, d", "{B, D}", ["D", "B"], ("BD",)])
def test_every_spelling_of_a_set(answer):
    assert SET.judge(answer).status == "correct"


def test_the_empty_set_is_an_answer_and_everything_is_not_a_hedge():
    assert SET.judge(set()).status == SET.judge("ABCD").status == "incorrect"
    assert Exercise("s", Subset("AB"), reference=set()).judge([])


def test_choices():
    exercise = Exercise("c", Choice("abc"), reference="b")
    assert all(exercise.judge(answer) for answer in ("b", " B ", "(b)", "ｂ", "b."))
    assert {exercise.judge(x).status for x in ("ab", ["a", "b"], "d", 2)} == {"invalid"}


@pytest.mark.parametrize(
    ("form", "good", "bad"),
    [
        ("number", -3.2, "3"),
        ("integer", 3, 2.5),
        ("probability", 0.2, 20),
        ("table 2x3", [[1, 2, 3], [4, 5, 6]], [[1, 2], [3, 4], [5, 6]]),
        ("model x y z", "[x y][z]", "[AD]"),
        ("subset A B", "A", "C"),
        ("groups A B C", ["AB"], [1]),
        ("choice a b", "a", "c"),
    ],
)
def test_an_assignment_reveals_only_the_form(form, good, bad):
    statuses = [judge_form(form, answer).status for answer in (good, bad, ...)]
    assert statuses == ["recorded", "invalid", "unanswered"]


def test_a_set_may_be_written_with_and():
    assert SET.judge("B and D")
    assert EDGES.judge("AB and BC")


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake"),
    [
        (SET, "B", "some_missing"),
        (SET, "BCD", "some_extra"),
        (SET, "BC", None),
        (SET, [], None),
        (EDGES, ["BA"], "some_missing"),
        (EDGES, ["AB", "BC", "CD"], "some_extra"),
    ],
)
def test_a_set_that_is_too_small_or_too_large_is_told_so(exercise, answer, mistake):
    verdict = exercise.judge(answer)
    assert (verdict.status, verdict.mistake) == ("incorrect", mistake)
