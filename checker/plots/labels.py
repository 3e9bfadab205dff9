"""Turning names, levels and numbers into text that fits."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from checker.i18n import tr

# As in Markdown: "$a_1$" is a formula, but "$5 to $10" is not.
FORMULA = re.compile(r"(\$(?=\S)[^$]*[^$\s]\$(?!\d))")
WORD = re.compile(r"[\u3000-\uffef][、。）」ー]*|[^\s_\u3000-\uffef]+[\s_]*|[\s_]+")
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
    lines = [""]
    for word in WORD.findall(text.replace("\n", " ")):
        for piece in word if columns(word.rstrip()) > max(width, 16) else [word]:
            if lines[-1] and columns(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    if len(lines) > max_lines:
        # Long labels tend to differ at their ends, so it is the middle that goes.
        lines[max_lines - 2 : -1] = [lines[max_lines - 2].rstrip() + "…"]
    return "\n".join(line.strip() for line in lines)


def plain(label: object, width: int = 24) -> str:
    """A label from the data, such as a level. It is never read as a formula."""
    return wrap(str(label), width).replace("$", r"\$")


def variable(name: object, width: int = 48) -> str:
    return plain(tr(str(name)), width)


def written(text: object, width: int = 60) -> str:
    """A title or a key that the caller wrote, which may hold $formulas$."""
    parts = FORMULA.split(str(text))
    if len(parts) == 1:
        return "\n".join(plain(line, width) for line in parts[0].split("\n"))
    parts[::2] = [part.replace("$", r"\$") for part in parts[::2]]
    return "".join(parts)


def joined(levels: Iterable[object]) -> str:
    return ", ".join(map(str, levels))


def decimals_for(values: ArrayLike) -> int:
    """Enough decimals for three digits of the largest value, and none for whole numbers."""
    x = np.asarray(values, dtype=float)
    x = x[np.isfinite(x)]
    if np.allclose(x, x.round(), rtol=1e-12, atol=1e-12):
        return 0
    largest, spread = abs(x).max(), np.ptp(x)
    decimals = 2 - int(np.floor(np.log10(largest)))
    if spread > 1e-9 * largest:  # values near 5,000 may differ only after the point
        decimals = max(decimals, 1 - int(np.floor(np.log10(spread))))
    return max(decimals, 1)


def number(value: float, decimals: int) -> str:
    if np.isnan(value):
        return "–"
    return f"{value:z.{decimals}f}".replace("inf", "∞").replace("-", "−")


def short(value: float) -> str:
    return f"{value:zg}".replace("-", "−")


def chance(p: float) -> str:
    """The end of "P(...) = 0.938". Draws cannot show that a probability is exactly 0 or 1."""
    return "< 0.001" if p < 0.0005 else "> 0.999" if p >= 0.9995 else f"= {p:.3f}"
