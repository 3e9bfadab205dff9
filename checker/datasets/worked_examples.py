"""The figures that the sources print, to set beside those that a notebook computes."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from checker.datasets.bundled import DATA
from checker.i18n import spellings, tr, translatable

UNPRINTED_DECIMALS = 3
# The file's names that are words and not symbols.
WORDS = (
    translatable("estimate"),
    translatable("fitted"),
    translatable("sd"),
    translatable("difference"),
    translatable("log odds ratio"),
    translatable("odds ratio AB given C"),
    translatable("odds ratio AB given C=1"),
    translatable("odds ratio AB given C=2"),
    translatable("odds ratio AB, summed over C"),
)


def printed(example: str, where: str) -> pd.DataFrame:
    """One table's printed figures, quantity by statistic; NaN where we have no printed figure.

    For instance `printed("S1", "Table 10-4")` or `printed("breakfast", "[A][B]")`.
    """
    figures = _figures(example, where)
    rows, columns = (figures.index.unique(level) for level in (0, 1))
    return pd.to_numeric(figures).unstack().reindex(index=rows, columns=columns)


def beside_printed(
    computed: pd.DataFrame | pd.Series | Mapping[Any, float], example: str, where: str
) -> pd.DataFrame:
    """Live figures beside the printed ones, as text to display.

    `computed` is a DataFrame (quantity by statistic), or a Series or dict whose keys are
    quantities, statistics or (quantity, statistic) pairs. Each is shown to one more decimal than
    was printed. Those with no printed figure are left out, unless none has one.
    """
    figures = _figures(example, where)
    live = computed.stack() if isinstance(computed, pd.DataFrame) else computed
    values = {_find(name, figures.index, where): value for name, value in live.items()}
    shown = [key for key in values if figures[key]] or list(values)
    return pd.DataFrame(
        [(_like(values[key], figures[key]), figures[key] or "–") for key in shown],
        pd.MultiIndex.from_tuples(
            [(tr(quantity), tr(statistic)) for quantity, statistic in shown], names=[None, None]
        ),
        [tr("computed"), tr("printed")],
    )


def _figures(example: str, where: str) -> pd.Series:
    """The printed text of each (quantity, statistic), or "" for none."""
    rows = pd.read_csv(DATA / "worked_examples.csv", dtype=str, na_filter=False, encoding="utf-8")
    for column, name in ("example", example), ("where", where):
        if name not in rows[column].array:
            raise _unmatched(name, tr("the worked examples"), rows[column])
        rows = rows[rows[column] == name]
    return rows.set_index(["quantity", "statistic"])["printed"]


def _find(name: Any, keys: pd.Index, where: str) -> tuple[str, str]:
    """The one (quantity, statistic) that `name` stands for."""
    found = list(keys)
    for part in name if isinstance(name, tuple) else (name,):
        matching = [key for key in found if part in spellings(key[0]) | spellings(key[1])]
        if not matching:
            raise _unmatched(part, where, (key[side] for side in (0, 1) for key in found))
        found = matching
    if len(found) > 1:
        raise ValueError(
            tr(
                "{name!r} names several figures in {where}. Give a pair, such as {pair!r}.",
                name=name,
                where=where,
                pair=found[0],
            )
        )
    return found[0]


def _unmatched(name: object, where: str, known: Iterable[str]) -> ValueError:
    return ValueError(
        tr(
            "There is no {name!r} in {where}. The names are {known}.",
            name=name,
            where=where,
            known=", ".join(map(repr, dict.fromkeys(known))),
        )
    )


def _like(value: float, text: str) -> str:
    decimals = len(text.partition(".")[2]) + 1 if text else UNPRINTED_DECIMALS
    if "." not in text and float(value).is_integer():
        decimals = 0
    return f"{value:z.{decimals}f}"
