"""Turning names, levels and numbers into text that fits."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from matplotlib.mathtext import MathTextParser
from numpy.typing import ArrayLike

from checker.i18n import title
from checker.plots.fonts import JAPANESE, in_fonts_that_have_them

# As in Markdown: "$a_1$" is a formula, but "$5 to $10" is not.
FORMULA = re.compile(r"(\$(?=\S)[^$]*[^$\s]\$(?!\d))")
WORD = re.compile(r"[^\s_]+[\s_]*|[\s_]+")
# Where a long word may break: not inside Latin letters, after an opening bracket or before a stop.
PIECE = re.compile(r"[「（]*(?:[!-~]{1,12}|.)[、。）」ーっゃゅょ\s]*")
MAX_LINES = 3


def columns(text: str) -> int:
    """The width of the longest line, in Latin letters; a Japanese character counts as two."""
    return max(
        sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line)
        for line in text.split("\n")
    )


def points(text: str, size: float) -> float:
    """About how wide `text` is in a font of this size."""
    return 0.6 * size * columns(text)


def wrap(text: str, width: int, max_lines: int = MAX_LINES) -> str:
    if columns(text) <= width:
        return text
    pieces = [
        piece
        for word in WORD.findall(text.replace("\n", " "))
        for piece in (PIECE.findall(word) if columns(word.rstrip()) > max(width, 8) else [word])
    ]
    lines = _fill(pieces, width)
    if len(lines) > max_lines:
        # Long labels tend to differ at their ends, so it is the middle that goes.
        lines[max_lines - 2 : -1] = [lines[max_lines - 2].rstrip() + "…"]
    else:
        # Lines of even length leave no character alone on the last.
        tries = (
            _fill(pieces, w) for w in range(min(columns(text) // len(lines), width), width + 1)
        )
        lines = next(each for each in tries if len(each) == len(lines))
    return "\n".join(line.strip() for line in lines)


def _fill(pieces: list[str], width: int) -> list[str]:
    lines = [""]
    for piece in pieces:
        if lines[-1] and columns(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return lines


def plain(label: object, width: int = 24, max_lines: int = MAX_LINES) -> str:
    """A label from the data, such as a level. It is never read as a formula."""
    return wrap(str(label), width, max_lines).replace("$", r"\$")


def variable(name: object, width: int = 48) -> str:
    return plain(title(name), width)


def written(text: object, width: int = 60) -> str:
    """A title or a key that the caller wrote, which may hold $formulas$."""
    parts = FORMULA.split(str(text))
    parts[::2] = [part.replace("$", r"\$") for part in parts[::2]]
    if len(parts) > 1 and all(map(_is_formula, parts[1::2])):
        return in_fonts_that_have_them("".join(parts))
    return "\n".join(plain(line, width, max_lines=6) for line in str(text).split("\n"))


def _is_formula(text: str) -> bool:
    try:
        MathTextParser("path").parse(JAPANESE.sub("x", text))
    except ValueError:
        return False
    return True


def joined(levels: Iterable[object]) -> str:
    return ", ".join(map(str, levels))


def decimals_for(values: ArrayLike) -> int:
    """Enough decimals for three digits of the largest value, and none for whole numbers."""
    x = np.asarray(values, dtype=float)
    x = x[np.isfinite(x)]
    if np.allclose(x, x.round(), rtol=1e-12, atol=1e-14):
        return 0
    largest, spread = abs(x).max(), np.ptp(x)
    decimals = 2 - int(np.floor(np.log10(largest)))
    if spread > 1e-9 * largest:  # values near 5,000 may differ only after the point
        decimals = max(decimals, 1 - int(np.floor(np.log10(spread))))
    return max(decimals, 1)


def number(value: float, decimals: int) -> str:
    if np.isnan(value):
        return "–"
    style = "z.3g" if decimals > 7 or abs(value) >= 1e12 else f"z.{decimals}f"
    return f"{value:{style}}".replace("inf", "∞").replace("-", "−")


def short(value: float) -> str:
    return f"{value:zg}".replace("-", "−")


def chance(p: float) -> str:
    """The end of "P(...) = 0.938". Draws cannot show that a probability is exactly 0 or 1."""
    return "< 0.001" if p < 0.0005 else "> 0.999" if p >= 0.9995 else f"= {p:.3f}"
