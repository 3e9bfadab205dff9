"""Labels as people type them: in two widths and two cases, mistyped, or once over merged cells."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
import pandas as pd

from checker.i18n import tr


def fold(text: str) -> str:
    """Text without its differences of width, spacing and case."""
    return _same_width(text).casefold()


def _same_width(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def unify(labels: Sequence[str], case: str | None) -> list[str]:
    """The labels, each level spelled as it first appears. Width and spacing never matter."""
    first: dict[str, str] = {}
    spelling = {}
    for label in dict.fromkeys(labels):
        level = first.setdefault(_same_width(label) if case == "keep" else fold(label), label)
        if case is None and _same_width(level) != _same_width(label):
            message = tr(
                'The labels {pair} differ only in letter case. Pass case="merge" if they are one '
                'level, or case="keep" if they are two.',
                pair=[level, label],
            )
            raise ValueError(message)
        spelling[label] = " ".join(unicodedata.normalize("NFC", level).split())
    return [spelling[label] for label in labels]


def misspelling(factor: pd.Categorical) -> tuple[str, ...]:
    """A rare label that is one letter away from another, with that other."""
    sizes = factor.value_counts().drop("", errors="ignore").sort_values(ascending=False)
    rare = sizes.index[sizes <= min(3, sizes.max() / 2)]
    for pair in product(rare[:30], sizes.index[:30]):
        # Labels such as Class B, 2nd, 高学年 and subtotals are meant to be like others.
        marks = {"".join(re.findall(r"^.|[A-ZＡ-Ｚ\d]", each)) for each in pair}
        if len(marks) == 1 and 4 < len("".join(pair)) < 100 and not re.search("otal|計", pair[0]):
            slip, meant = ({x[:i] + x[i + 1 :] for i in range(len(x) + 1)} for x in pair)
            if slip != meant and slip & meant:
                return pair
    return ()


def nested(layers: Iterable[Sequence[str]]) -> list[list[str]]:
    """Outer labels carried over their blanks, until a label further out changes."""
    filled = [list(layer) for layer in layers]
    for i in range(1, len(filled[0])):
        for layer in filled[:-1]:
            layer[i] = layer[i] or layer[i - 1]
            if layer[i] != layer[i - 1]:
                break
    return filled


def named_layers(layers: list[list[str]] | np.ndarray, names: list[str]) -> dict[int, str]:
    """The layers of labels that hold levels, each with its variable's name or "".

    A lone label with no name of its own is no level. Outside others, it names the next layer.
    """
    found: dict[int, str] = {}
    caption = ""
    for i, (layer, name) in enumerate(zip(layers, names, strict=True)):
        if len(set(layer)) == 1 and not name and (found or i < len(layers) - 1):
            caption = next(iter(layer))
        else:
            found[i], caption = name or caption, ""
    return found
