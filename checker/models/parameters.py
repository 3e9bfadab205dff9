"""The names of the two-factor model's quantities, shared by the sampled and exact posteriors."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from checker.models.draws import finite_threshold, label
from checker.models.table import Table

TERMS = {"mu": (), "a": (0,), "b": (1,), "ab": (0, 1)}


def level_names(name: str, table: Table, term: tuple[int, ...]) -> dict[str, str]:
    """The levels that each label of a term stands for: {"ab[1,2]": "control, just_awake", ...}."""
    levels = [table.levels[axis] for axis in term]
    positions = np.ndindex(*map(len, levels))
    return {
        label(name, index): ", ".join(map(str, names))
        for index, names in zip(positions, product(*levels), strict=True)
    }


def legend(table: Table) -> dict[str, str]:
    """`level_names` of every effect and cell mean."""
    terms = [*TERMS.items(), ("mu", TERMS["ab"])]
    return {k: v for name, term in terms for k, v in level_names(name, table, term).items()}


def sign_table(
    parameters: Mapping[str, Any], above: Callable[[Any, float], float], c: float
) -> pd.DataFrame:
    """P(effect > c) and P(effect ≤ c), where `above(parameter, c)` gives the first."""
    c = finite_threshold(c)
    p = pd.Series({name: above(x, c) for name, x in parameters.items() if "[" in name})
    return pd.DataFrame({f"P(>{c:g})": p, f"P(<={c:g})": 1 - p})
