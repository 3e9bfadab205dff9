"""A notebook's Markdown as inert HTML: no raw HTML, no links, no images, and no MathJax."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

SYMBOLS = {"times": "×", "cdot": "·", "sum": "Σ", "sqrt": "√", "mid": "|", "pm": "±", "sim": "∼"}
SYMBOLS |= {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "approx": "≈", "perp": "⊥"}
SYMBOLS |= {name: name for name in ("log", "ln", "exp", "min", "max")}
SYMBOLS |= {",": " ", ";": " ", " ": " ", "quad": " ", "left": "", "right": "", "%": "%"}
SYMBOLS |= {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεηθλμνπρστφχψω"
} | {"Phi": "Φ", "Sigma": "Σ", "Delta": "Δ", "varepsilon": "ε"}


@lru_cache(maxsize=128)  # The assignment's own text is the same on every page.
def prose(text: str) -> Markup:
    return Markup(_markdown().render(text))


def formula(tex: str) -> str:
    """Letters, symbols and indices as they are meant to look; the rest of TeX stays as typed."""
    text = re.sub(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}", r"\1", tex)
    text = re.sub(r"\\([A-Za-z]+|.)", lambda found: SYMBOLS.get(found[1], found[0]), text)
    html = str(escape(text))
    for mark, tag in ((r"\^", "sup"), ("_", "sub")):
        html = re.sub(mark + r"(?:\{([^{}<]*)\}|(\w))", rf"<{tag}>\1\2</{tag}>", html)
    return f'<span class="formula">{html}</span>'


@cache
def _markdown() -> MarkdownIt:
    def render_formula(_: object, tokens: Sequence[Any], index: int, *rest: object) -> str:
        return formula(tokens[index].content)

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.disable(["link", "image", "autolink", "reference"])
    markdown.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(rule, render_formula)
    return markdown
