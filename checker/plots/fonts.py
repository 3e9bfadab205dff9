"""Japanese in every Matplotlib text, with the user's own font left in first place."""

import re
from dataclasses import replace
from functools import cache, wraps
from typing import Any

import matplotlib as mpl
from matplotlib.font_manager import FontProperties, fontManager, get_font, weight_dict
from matplotlib.mathtext import MathTextParser

FAMILY = "IPAexGothic"
JAPANESE = re.compile("[\u3000-\u9fff\uf900-\ufaff\uff00-\uffef]+")


def enable_japanese() -> None:
    """Add the Japanese font as a fallback. Call it again after a style resets `font.family`."""
    _register()
    if FAMILY not in mpl.rcParams["font.family"]:
        mpl.rcParams["font.family"] = [*mpl.rcParams["font.family"], FAMILY]


@cache
def _register() -> None:
    with mpl.rc_context():  # the import would also make its font the only one
        import matplotlib_fontja  # noqa: F401

    # The font has one weight, and Matplotlib would complain of each bold text, Japanese or not.
    regular = next(font for font in fontManager.ttflist if font.name == FAMILY)
    fontManager.ttflist += [replace(regular, weight=w) for w in set(weight_dict.values())]

    parse = MathTextParser.parse

    # A text with a formula in it is set in the first font alone, with no fallback.
    @wraps(parse)
    def parse_with_japanese(self: Any, s: str, dpi: float = 72, prop: Any = None, **kw: Any) -> Any:
        if JAPANESE.search(s):
            prop = FontProperties() if prop is None else prop.copy()
            prop.set_family(FAMILY)
            s = _in_fonts_that_have_them(s, regular.fname)
        return parse(self, s, dpi, prop, **kw)

    MathTextParser.parse = parse_with_japanese  # type: ignore[method-assign]


def _in_fonts_that_have_them(text: str, japanese_font: str) -> str:
    """Give the Japanese inside formulas to the Japanese font, and what it lacks (₁) to theirs."""
    has = get_font(japanese_font).get_char_index
    parts = re.split(r"(?<!\\)\$", text)
    parts[1::2] = [JAPANESE.sub(r"{\\mathdefault{\g<0>}}", part) for part in parts[1::2]]
    parts[::2] = [
        "".join(c if has(ord(c)) else rf"$\mathrm{{{c}}}$" for c in part) for part in parts[::2]
    ]
    return "$".join(parts)
