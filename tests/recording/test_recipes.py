"""Two histories give one recipe exactly when the same code made the value."""

import pytest

from checker.recording.recipes import Recipes

BEFORE = ['student_id = "A1"', "import numpy as np\ndata = make(student_id)"]
LOOP = "out = []\nfor i in range(3):\n    out.append(data[i])\nx = out"
HELPER = "def f(a):\n    return a * scale"
IN_PLACE = "def halve(a):\n    a /= 2"


def recipe(cells):
    return Recipes([*BEFORE, *cells])["x"].digest


@pytest.mark.parametrize(
    ("ran", "saved"),
    [
        (["x = data.sum( )  # a note"], ["\r\nx=data.sum()\r\n\r\n"]),
        (["x = f('a')"], ['  x = f("a")']),
        (["x = data + 1", "x = data + 2"], ["x = data + 2"]),
        (["x = data", "data.head()", "print(x)", "y = x"], ["x = data"]),
        (["x = data\nplt.savefig('a.png')"], ["x = data"]),
        ([LOOP, "i = 7", LOOP], [LOOP]),
        (["a = 1", "x = [a for a in data]"], ["x = [a for a in data]"]),
        ([*BEFORE, "import os, numpy as np", "x = np.log(data)"], ["x = np.log(data)"]),
        (["import math", "x = math.log(2)"], ["x = math.log(2)", "import math"]),
        (["np.core.flag = 1", "x = np.log(data)"], ["x = np.log(data)"]),
        (["y = 2", "z = 3", "x = y + z"], ["z = 3", "y = 2", "x = y + z"]),
        (["scale = 2", HELPER, "x = f(data)"], [HELPER, "scale = 2", "x = f(data)"]),
        ([HELPER, "f(data)", "f(data)", "x = data + 1"], ["x = data + 1"]),
        (["%time x = data + 1"], ["%%time\nx = data + 1"]),
        (["await piplite.install('a')\nx = data + 1"], ["%pip install a\nx = data + 1"]),
        (["x = (", "x = data + 1"], ["x = data + 1"]),
    ],
)
def test_what_cannot_change_the_value_does_not_count(ran, saved):
    assert recipe(ran) == recipe(saved) != ""


@pytest.mark.parametrize(
    ("ran", "saved"),
    [
        (["x = data + 1"], ["x = data + 2"]),
        (["x = data + 1", "x = data + 2"], ["x = data + 1"]),
        (["x = (data + 1) * 2"], ["x = data + 1 * 2"]),
        (["x = data[1:]"], ["x = data[:1]"]),
        (["x = data + 1", 'student_id = "B2"'], ['student_id = "B2"', BEFORE[1], "x = data + 1"]),
        (["y = 1", "x = y * 2", "y = 2"], ["y = 2", "x = y * 2"]),
        (["y = 1", "x = y * 2"], ["x = y * 2"]),
        (["x = data", "x += 1", "x += 1"], ["x = data", "x += 1"]),
        (["x = data", "x[0] = 1"], ["x = data", "x[0] = 2"]),
        (["x = data", "x.dropna(inplace=True)"], ["x = data"]),
        ([LOOP], [LOOP.replace("3", "4")]),
        ([HELPER, "scale = 2", "x = f(data)"], [HELPER, "scale = 3", "x = f(data)"]),
        ([HELPER, "x = f(data)"], [HELPER.replace("*", "/"), "x = f(data)"]),
        ([IN_PLACE, "x = data", "halve(x)"], [IN_PLACE, "x = data"]),
        (["from math import log", "x = log(2)"], ["from math import log2 as log", "x = log(2)"]),
        (["x = ...", "from mine import *"], ["x = ..."]),
        (["x = ...", "%run mine.py"], ["x = ..."]),
        (["x = !ls a"], ["x = !ls b"]),
        (["if data:\n    x = 1\n    x += 1"], ["if data:\n    x = 1\nx += 1"]),
    ],
)
def test_what_can_change_it_counts(ran, saved):
    assert recipe(ran) != recipe(saved)


def test_a_recipe_is_the_same_in_every_python():
    """A notebook is run on one version and graded on another, years apart."""
    code = "def f(a, *, b=2):\n    return f'{a:{b}.1f}é'\nx = [f(n) for n in data if n > 1e-3]"
    assert recipe([code]) == "8eb4c262555657a9db36"


@pytest.mark.parametrize(
    "code",
    ["x = " + "1 + " * 20_000 + "1", "x = " + "-" * 900 + "1", "x = 0x" + "f" * 9000, "\0"],
    ids=["long", "deep", "digits", "null"],
)
def test_outlandish_code_is_no_error(code):
    assert isinstance(recipe([code]), str)
