import subprocess
import sys

import matplotlib.pyplot as plt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker import plots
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
def test_a_notebooks_own_text_renders(text, weight, render):
    plots.enable_japanese()
    plt.title(text, weight=weight)
    render(plt.gcf())


def test_importing_only_appends_a_font_and_loads_nothing_heavy():
    code = """
import sys, matplotlib.pyplot as plt
plt.rc("font", family="serif")
before = dict(dict.items(plt.rcParams))
import checker.plots
print({k: v for k, v in dict.items(plt.rcParams) if v != before[k]})
print({"ipywidgets", "IPython", "networkx", "scipy.stats"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert printed.splitlines() == ["{'font.family': ['serif', 'IPAexGothic']}", "set()"]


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
