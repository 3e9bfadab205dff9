from itertools import combinations

import networkx
import pytest

from checker.i18n import using_language
from checker.models import Model
from checker.models.hierarchy import hierarchical_models

NAMES = ("foot size", "kanji", "grade")


@pytest.mark.parametrize(
    "text",
    [
        "[BA][C]",
        "[ab][c]",
        "[AB][A][C]",
        "［ＡＢ］［Ｃ］",
        "【AB】　【C】",
        " [C], [A B] ",
        "[A,B][C][C]",
        "[foot size:kanji][grade]",
        "[Kanji * FOOT SIZE] [C]",
        "AB,C",
        "(AB)(C)",
        "(AB, C)",
        "[AB, C]",
        "{A,B}{C}",
        "AB+C",
        "AB C",
        "A B, C",
        "AB/C",
        "ＡＢ、Ｃ",
        "ＡＢ・Ｃ",
        "（ＡＢ）（Ｃ）。",
        "A*B + C",
        "n ~ foot size * kanji + grade",
        "A + B + C + A:B",
        "~ (A + B)^2 + C",
        [(1, 0), (2,)],
        ["AB", "grade"],
    ],
)
def test_spellings_of_one_model(text):
    model = Model(text, NAMES)
    assert str(model) == "[AB][C]"
    assert {model} == {Model("[AB][C]")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[AD]", "'D'"),
        ("[kanji:grde]", "'grde'"),
        ("[cab driver]", "'driver'"),
        ("[AA]", "twice"),
        ("[A grade C]", "twice"),
        ("[AB][C", "brackets"),
        ("AB]", "brackets"),
        ("(AB, C", "brackets"),
        ("AC*BC", "twice"),
        ("A*B*C - A:B:C", "'-'"),
        ("", "brackets"),
        (None, "brackets"),
    ],
)
def test_bad_notation_names_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        Model(text, NAMES)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("(A + B) * C", "[AC][BC]"),
        ("(A + B + C)**2", "[AB][AC][BC]"),
        ("(A, B, C)", "[A][B][C]"),
        ("[A, B, C]", "[ABC]"),
        ("ABC", "[ABC]"),
        ("[age (years), A+ blood][sex]", "[AB][C]"),
    ],
)
def test_other_notations(text, meaning):
    assert str(Model(text, ("age (years)", "A+ blood", "sex"))) == meaning


@pytest.mark.parametrize("names", [NAMES, "CAB", "XYZ", ("age", "A", "b")])
def test_a_model_reads_back_from_its_own_text(names):
    for model in hierarchical_models(tuple(names)):
        assert Model(str(model), names) == model


def test_a_named_model_follows_its_names_to_another_table():
    model = Model("[foot size:grade][kanji]", NAMES)
    assert Model(model, ("kanji", "grade", "foot size")).generators == ((0,), (1, 2))
    assert Model(model, "ABC").generators == ((0, 2), (1,))
    with pytest.raises(ValueError, match="'foot size'"):
        Model(model, ("kanji", "grade", "age"))


def test_errors_are_translated():
    with using_language("ja"), pytest.raises(ValueError, match="角かっこ"):
        Model("[AB")


def test_degrees_of_freedom_follow_the_textbook_formulas():
    i, j, k = shape = 3, 4, 5
    assert Model("[A][B][C]").df(shape) == i * j * k - i - j - k + 2
    assert Model("[AB][C]").df(shape) == (i * j - 1) * (k - 1)
    assert Model("[AC][BC]").df(shape) == k * (i - 1) * (j - 1)
    assert Model("[AB][AC][BC]").df(shape) == (i - 1) * (j - 1) * (k - 1)
    assert Model("[ABC]").df(shape) == 0
    with pytest.raises(ValueError, match="more variables"):
        Model("[AD]").df(shape)


def test_nesting():
    assert Model("[AB][AC][BC]").contains("[AC][BC]")
    assert Model("[ABC]", NAMES).contains(Model("[AB][C]"))
    assert not Model("[AC][BC]").contains("[AB][C]")
    assert not Model("[AB]", "AB").contains(Model("[AB][C]"))


def test_the_triangle_is_not_graphical():
    model = Model("[AB][AC][BC]")
    assert model.edges == (("A", "B"), ("A", "C"), ("B", "C"))
    assert model.cliques == (("A", "B", "C"),)
    assert not model.is_graphical


def test_all_four_way_models_are_classified():
    found = hierarchical_models("ABCD")
    assert len(set(found)) == 114
    # One graphical model for each graph; all but the three 4-cycles are chordal.
    assert sum(model.is_graphical for model in found) == 2 ** len([*combinations("ABCD", 2)])
    assert sum(model.is_decomposable for model in found) == 61
    for model in found:
        assert model.is_decomposable == (model.is_graphical and networkx.is_chordal(model.graph()))


def test_separation():
    chain = Model("[AB][BC][CD]")
    assert chain.separates("A", "CD", "B")
    assert chain.separates({"A"}, ["D"], given=("C",))
    assert not chain.separates("A", "D")
    assert not chain.separates("A", "C", "D")
    assert not Model("[AB][BC][CD][AD]").separates("A", "C", "B")
    assert Model("[AC][BC]", NAMES).separates("foot size", "kanji", "grade")
    assert Model("[AC][BC]").separates(0, 1, 2)
    with pytest.raises(ValueError, match="two of the sets"):
        chain.separates("A", "B", "B")
    with pytest.raises(ValueError, match="E is not in"):
        chain.separates("A", "E")
