import subprocess
import sys

import matplotlib.pyplot as plt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker import datasets, models, plots
from checker.i18n import using_language
from checker.plots.labels import wrap, written


@pytest.mark.parametrize("weight", ["normal", "bold"])
@pytest.mark.parametrize(
    "text",
    [
        "交互作用 λ σ η² a₁ −1 ≤ χ²",
        r"効果 $\sigma_{ab}^2 - 1$ です",
        "a₁ と $x$₂ の η²",
        r"$p_遅 + \mathrm{効果}$",
    ],
)
def test_japanese_renders_without_a_change_of_settings(text, weight, render):
    with plt.rc_context({"font.family": ["sans-serif"], "axes.titleweight": weight}):
        render(plots.forest({text: [1.0, 2.0, 3.0]}, title=text, xlabel=text).figure)
        assert plt.rcParams["font.family"] == ["sans-serif"]


def test_only_choosing_japanese_changes_matplotlib():
    code = """
import sys, matplotlib.pyplot as plt
from matplotlib.mathtext import MathTextParser
plt.rc("font", family="serif"); plt.figure()
before, parse = dict(plt.rcParams), MathTextParser.parse
from checker import plots, set_language
plots.heatmap([[1, 2], [3, 4]])
print(dict(plt.rcParams) == before)
print({"ipywidgets", "IPython", "networkx", "scipy", "matplotlib_fontja"} & set(sys.modules))
set_language("ja")
print({k: v for k, v in plt.rcParams.items() if v != before[k]}, MathTextParser.parse is parse)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    changed = "{'font.family': ['serif', 'IPAexGothic']} True"
    assert printed.splitlines() == ["True", "set()", changed]


def test_only_the_bundled_names_are_translated():
    bundled = datasets.foot_kanji().margin("grade", "foot")
    own = models.Table(bundled.values, ["grade", "foot"])
    rows = datasets.perceived_time()
    own_rows = rows.set_axis(["condition", "state", "seconds"], axis=1)
    with using_language("ja"):
        assert [plots.bars(each).get_xlabel() for each in (bundled, own)] == ["学年", "grade"]
        for table, is_own in (bundled, False), (own, True):
            for shown in table, models.loglinear(table, "[A][B]"), models.odds_ratio(table):
                assert ("grade" in repr(shown), "学年" in repr(shown)) == (is_own, not is_own)
        for data, translated in (rows, True), (own_rows, False):
            cells = models.cell_summary(data, "seconds", "condition", "state")
            assert ("state" not in repr(cells)) == translated
            ax = plots.strip(data, "seconds", "condition", "state")
            assert (ax.get_xlabel() != "condition", ax.get_ylabel() != "seconds") == (
                translated,
            ) * 2


def test_only_real_formulas_are_formulas():
    assert written("$a_1$ costs $5") == r"$a_1$ costs \$5"
    assert written("$5-$10") == r"\$5-\$10"
    assert written("$x^$") == r"\$x^\$"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab _あ漢「」、\n", max_size=60), st.integers(1, 30))
def test_wrapping_loses_no_character(text, width):
    assert "".join(wrap(text, width, 99).split()) == "".join(text.split())


def test_a_very_long_label_keeps_its_end():
    assert wrap("word " * 30 + "end", 12).split("\n")[1:] == ["word word…", "end"]
    assert wrap("遅刻なし", 6) == "遅刻なし"
