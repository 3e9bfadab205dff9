"""From an experiment's data to its posterior: check that there is one, then run the chains."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models.draws import check_size, whole_number
from checker.models.twofactor.cells import CellSummary, cell_summary, given_summary, name_cells
from checker.models.twofactor.exact import ExactPosterior
from checker.models.twofactor.fast_gibbs import Bounds, fast_chain
from checker.models.twofactor.people import people_of, refuse_repeated_people
from checker.models.twofactor.posterior import TwoFactorPosterior
from checker.models.twofactor.repeated import sample_people, usual_lengths
from checker.models.twofactor.repeated_gibbs import full_trials

LENGTHS = 20_000, 5, 1_000  # the default draws, chains and burn-in
# Bounds that keep less of the posterior than this contradict the data.
LEAST_MASS = 0.01


def two_factor(
    data: Any,
    y: Hashable,
    a: Hashable,
    b: Hashable,
    *,
    subject: Hashable = None,
    independent: bool = False,
    mu_bounds: Bounds | None = None,
    sigma_bounds: Bounds | None = None,
    draws: int | None = None,
    chains: int | None = None,
    burn_in: int | None = None,
    seed: Any = None,
) -> TwoFactorPosterior:
    """Sample the posterior of y = μ + a + b + (ab) + e from one row a measurement.

    `y`, `a` and `b` name columns of `data`. The priors are flat, and unbounded unless bounds
    (low, high) are given for μ or σ_e. Each chain keeps `draws` draws after `burn_in`.

    If people were measured more than once, `subject` names the column that tells them apart.
    `independent=True` says that the rows are independent although a column seems to name people.
    """
    cells = cell_summary(data, y, a, b)
    if subject is None:
        if not independent:
            refuse_repeated_people(data, y, a, b)
        return _sample(cells, mu_bounds, sigma_bounds, draws, chains, burn_in, seed)
    if independent or mu_bounds is not None or sigma_bounds is not None:
        raise ValueError(tr("With subject=, leave out independent, mu_bounds and sigma_bounds."))
    people = people_of(data, y, a, b, subject, cells.n)
    if any(people.within) or full_trials(people).max() > 1:
        lengths = _lengths(usual_lengths(people, draws), draws, chains, burn_in)
        return sample_people(cells, people, *lengths, seed)
    # One measurement a person, give or take a stray repeat: the people are the independent rows.
    places = np.divmod(people.group, cells.n.shape[1])
    rows = {cells.response: people.means[:, 0]}
    for name, levels, codes in zip(cells.n.variables, cells.n.levels, places, strict=True):
        rows[name] = pd.Categorical.from_codes(codes, pd.Index(levels))
    return _sample(cell_summary(rows, *rows), None, None, draws, chains, burn_in, seed)


def two_factor_from_cells(
    cells: Any,
    a: Hashable,
    b: Hashable,
    *,
    ddof: int = 0,
    y: str = "y",
    mu_bounds: Bounds | None = None,
    sigma_bounds: Bounds | None = None,
    draws: int = 20_000,
    chains: int = 5,
    burn_in: int = 1_000,
    seed: Any = None,
) -> TwoFactorPosterior:
    """`two_factor` from one row a cell, with the columns `a`, `b`, n, mean and sd.

    The SDs have divisor n; pass `ddof=1` if theirs is n − 1. `y` names the measurement in plots.
    """
    summary = given_summary(cells, a, b, ddof, y)
    return _sample(summary, mu_bounds, sigma_bounds, draws, chains, burn_in, seed)


def _sample(
    cells: CellSummary,
    mu_bounds: Bounds | None,
    sigma_bounds: Bounds | None,
    draws: int | None,
    chains: int | None,
    burn_in: int | None,
    seed: Any,
) -> TwoFactorPosterior:
    draws, chains, burn_in = _lengths(LENGTHS, draws, chains, burn_in)
    check_size(chains * (burn_in + draws), cells.n.size)
    bounds = _bounds("mu_bounds", mu_bounds, -np.inf), _bounds("sigma_bounds", sigma_bounds, 0)
    _check_spread(cells, sigma_is_capped=bounds[1][1] < np.inf)
    unbounded = mu_bounds is None and sigma_bounds is None
    outside = 0.0 if unbounded else _mass_outside(cells, *bounds)

    rng = np.random.default_rng(seed)
    n, mean, sse = cells.n.ravel(), cells.mean.ravel(), cells.sse
    means, sigma = np.empty((n.size, chains, draws)), np.empty((chains, draws))
    # Starting far apart gives R-hat something to detect.
    for i, start in enumerate(np.sqrt(sse / cells.df) * np.geomspace(0.25, 4, chains)):
        chain = fast_chain(n, mean, sse, start, burn_in + draws, rng, *bounds)
        means[:, i], sigma[i] = (part[..., burn_in:] for part in chain)
    cell_means = np.moveaxis(means.reshape(*cells.n.shape, -1), -1, 0)
    return TwoFactorPosterior(cells, cell_means, sigma.ravel(), chains, outside)


def _lengths(defaults: tuple[int, ...], *given: int | None) -> tuple[int, int, int]:
    draws, chains, burn_in = (d if x is None else x for x, d in zip(given, defaults, strict=True))
    draws, chains = whole_number("draws", draws, 4), whole_number("chains", chains, 1)
    return draws, chains, whole_number("burn_in", burn_in, 0)


def _bounds(name: str, given: Any, least: float) -> Bounds:
    try:
        low, high = (None, None) if given is None else given
        low, high = least if low is None else float(low), np.inf if high is None else float(high)
    except (TypeError, ValueError):
        low = high = np.nan
    if not least <= low < high:
        raise ValueError(
            tr(
                "{name} must be a pair (low, high) with {least} ≤ low < high, not {given!r}.",
                name=name,
                least=least,
                given=given,
            )
        )
    return low, high


def _check_spread(cells: CellSummary, sigma_is_capped: bool) -> None:
    """σ_e is learned only from differences within cells, so there must be enough of them."""
    n = cells.n.values
    if (n == 1).all():
        raise ValueError(
            tr(
                "There is only one observation in each cell: {cells}. The interaction cannot be "
                "told apart from error without repeated measurements.",
                cells=name_cells(cells.n, n == 1),
            )
        )
    if (cells.sd.values <= 4 * np.spacing(np.abs(cells.mean.values))).all() or not cells.sse:
        raise ValueError(
            tr(
                "There is no variance within any cell: {cells}. σ_e cannot be estimated when "
                "the measurements in each cell are all the same.",
                cells=name_cells(cells.n, n > 0),
            )
        )
    # Below 1 df there is no posterior; below 3 it has no SD, unless σ has an upper bound.
    missing = (1 if sigma_is_capped else 3) - cells.df
    if missing > 0:
        raise ValueError(
            tr(
                "There are too few repeated measurements to estimate σ_e: at least {missing} more "
                "are needed. These cells have only one observation: {cells}.",
                missing=missing,
                cells=name_cells(cells.n, n == 1),
            )
        )


def _mass_outside(cells: CellSummary, mu_bounds: Bounds, sigma_bounds: Bounds) -> float:
    exact = ExactPosterior(cells)
    outside = exact.mass_outside(mu_bounds, sigma_bounds)
    if outside <= 1 - LEAST_MASS:
        return outside
    suspects: list[tuple[str, str, Any, Bounds]] = [
        ("mu_bounds", "μ", exact.mu, mu_bounds),
        ("sigma_bounds", "σ_e", exact.sigma_e, sigma_bounds),
    ]
    # Blame the bounds that keep less.
    name, symbol, x, limits = min(suspects, key=lambda s: np.ptp(s[2].probability(s[3])))
    raise ValueError(
        tr(
            "The data contradict {name}=({low:g}, {high:g}): they put {symbol} between {start:.5g} "
            "and {end:.5g} (95%), and the bounds keep under {least:.0%} of the posterior. "
            "Widen the bounds or leave them out.",
            name=name,
            low=limits[0],
            high=limits[1],
            symbol=symbol,
            start=x.quantile(0.025),
            end=x.quantile(0.975),
            least=LEAST_MASS,
        )
    )
