"""Reading the several kinds of thing that a plot accepts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models import Table, TablePosterior, TwoFactorPosterior
from checker.models.draws import elements, finite_draws, level_names
from checker.models.notation import parse_term
from checker.models.twofactor.parameters import TERMS
from checker.plots.labels import plain, written

MAX_QUANTITIES = 500


def table_of(data: Any, *dimensions: int) -> Table:
    """`data` as a table of floats, which must have one of these numbers of variables."""
    try:
        table = Table.of(data)
        table = table.like(table.values.astype(float))
    except (TypeError, ValueError) as error:
        raise ValueError(tr("This plot needs a table of numbers. ({why})", why=error)) from None
    if table.ndim not in dimensions or not table.size:
        raise ValueError(
            tr(
                "This plot needs a table of {wanted} variables, not one of shape {shape}. "
                "Reduce a larger table with .margin() or .given().",
                wanted="–".join(map(str, sorted({min(dimensions), max(dimensions)}))),
                shape=table.shape,
            )
        )
    return table


def named_draws(source: Any, of: Any = None) -> list[tuple[str, np.ndarray]]:
    """A label and a row of draws for each quantity in an array, a dict or a posterior."""
    if isinstance(source, TwoFactorPosterior):
        found = [each for name in effect_names(of) for each in _two_factor(source, name)]
    elif isinstance(source, TablePosterior):
        term = term_of(source.counts, of)
        found = _by_level(source.lambdas[term], source.counts, term)
    else:
        if not isinstance(source, Mapping | pd.DataFrame):
            source = {getattr(source, "name", None) or "": source}
        found = [
            (written(label, 32), draws)
            for name, values in source.items()
            for label, draws in elements(str(name), _array(values)).items()
        ]
    if not found:
        raise ValueError(tr("There is nothing to plot."))
    return [(label, finite_draws(draws)) for label, draws in found]


def effect_names(of: Any) -> list[str]:
    return ["a", "b", "ab"] if of is None else [of] if isinstance(of, str) else list(of)


def term_of(table: Table, of: Any) -> tuple[int, ...]:
    """The term that `of` names; by default, the interaction of all the variables."""
    return tuple(range(table.ndim)) if of is None else parse_term(of, table.variables)


def _array(values: Any) -> np.ndarray:
    try:
        draws = np.atleast_1d(np.asarray(values, dtype=float))
    except (TypeError, ValueError):
        raise ValueError(tr("This plot needs an array of draws, or a dict of them.")) from None
    if np.prod(draws.shape[1:]) > MAX_QUANTITIES:
        raise ValueError(
            tr(
                "An array of shape {shape} holds more than {limit} quantities. The draws must run "
                "along the first axis.",
                shape=draws.shape,
                limit=MAX_QUANTITIES,
            )
        )
    return draws


def _two_factor(post: TwoFactorPosterior, name: str) -> list[tuple[str, np.ndarray]]:
    if name == "cells":
        return _by_level(post.cell_means, post.cells.n, (0, 1))
    if TERMS.get(name):
        return _by_level(getattr(post, name), post.cells.n, TERMS[name])
    parameters = post.parameters()
    if name not in parameters:
        known = "mu, a, b, ab, cells, sigma_e, a[1], ab[1,2], …"
        raise ValueError(tr("{name} must be one of {known}.", name="of", known=known))
    return [({"mu": "μ", "sigma_e": r"$\sigma_e$"}.get(name, name), parameters[name])]


def _by_level(
    draws: np.ndarray, table: Table, term: tuple[int, ...]
) -> list[tuple[str, np.ndarray]]:
    levels = level_names("", table, term)
    return [(plain(levels[key], 32), x) for key, x in elements("", draws).items()]
