"""Japanese in a figure's text. The font is loaded only once some text needs it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, wraps
from typing import ParamSpec, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.font_manager import fontManager, get_font, weight_dict
from matplotlib.text import Text

FAMILY = "IPAexGothic"
JAPANESE = re.compile("[\u3000-\u9fff\uf900-\ufaff\uff00-\uffef]+")
DOLLAR = re.compile(r"(?<!\\)\$")

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")


def enable_japanese() -> None:
    """Make the Japanese font a fallback in all new figures, your own among them."""
    _font_file()
    if FAMILY not in mpl.rcParams["font.family"]:
        mpl.rcParams["font.family"] = [*mpl.rcParams["font.family"], FAMILY]


def supply_font(artist: Artist) -> None:
    """Give the Japanese font to those texts of a figure or an Axes that need it."""
    for text in artist.findobj(Text):
        if JAPANESE.search(text.get_text()):
            _font_file()
            others = [family for family in text.get_fontfamily() if family != FAMILY]
            # A text with a formula in it is set in the first font alone, with no fallback.
            first = DOLLAR.search(text.get_text())
            text.set_fontfamily([FAMILY, *others] if first else [*others, FAMILY])
            text.set_text(in_fonts_that_have_them(text.get_text()))


def with_fonts(plot: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """Apply `supply_font` to the Axes that a plot returns."""

    @wraps(plot)
    def finished(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawn:
        drawn = plot(*args, **kwargs)
        for ax in np.ravel(np.array(drawn, dtype=object)):
            supply_font(ax)
        return drawn

    return finished


def in_fonts_that_have_them(text: str) -> str:
    """Give the Japanese inside formulas to the Japanese font, and what it lacks (₁) to theirs."""
    parts = DOLLAR.split(text)
    if len(parts) == 1 or not len(parts) % 2 or not JAPANESE.search(text):
        return text
    has = get_font(_font_file()).get_char_index
    parts[1::2] = [JAPANESE.sub(r"{\\mathdefault{\g<0>}}", part) for part in parts[1::2]]
    parts[::2] = [
        "".join(c if has(ord(c)) or c.isspace() else rf"$\mathrm{{{c}}}$" for c in part)
        for part in parts[::2]
    ]
    return "$".join(parts)


@cache
def _font_file() -> str:
    with mpl.rc_context():  # the import would also make its font the only one
        import matplotlib_fontja  # noqa: F401

    # The font has one weight, and Matplotlib would complain of each bold text. `addfont` takes
    # no weight, so the list of fonts is extended directly.
    regular = next(font for font in fontManager.ttflist if font.name == FAMILY)
    fontManager.ttflist += [replace(regular, weight=w) for w in set(weight_dict.values())]
    return regular.fname
