"""The names of the two-factor model's quantities, shared by the sampled and exact posteriors."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from checker.models.draws import finite_threshold, level_names
from checker.models.table import Table

TERMS = {"mu": (), "a": (0,), "b": (1,), "ab": (0, 1)}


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
