"""Fitting as it is done on paper: the closed form, and IPF one step at a time."""

from typing import Any, NamedTuple

import numpy as np

from checker.i18n import tr
from checker.models import ipf
from checker.models.draws import whole_number
from checker.models.hierarchy import Model
from checker.models.notation import format_term
from checker.models.table import FittedTable, Table
from checker.models.tables.counts import as_counts


def closed_form(table: Any, model: Any) -> Table:
    """A decomposable model's fitted counts: its cliques' margins over its separators' margins."""
    observed = as_counts(table)
    parsed = Model(model, observed.variables)
    separators = parsed.separators()
    if separators is None:
        raise ValueError(
            tr(
                "{model} is not decomposable, so it has no closed form. Use loglinear.",
                model=parsed,
            )
        )
    counts = observed.values.astype(float)
    fitted = ipf.margin(counts, parsed.generators[0])
    for generator, separator in zip(parsed.generators[1:], separators, strict=True):
        below = ipf.margin(counts, separator)
        fitted = fitted * ipf.margin(counts, generator) / np.where(below > 0, below, 1)
    # The cases are spread evenly over a variable that the model leaves out.
    return FittedTable(
        observed, np.broadcast_to(fitted, counts.shape) * (fitted.size / counts.size)
    )


class IPFStep(NamedTuple):
    """The table just after `margin` was matched, and its largest gap from any observed margin."""

    cycle: int
    margin: str
    fitted: Table
    gap: float


def ipf_steps(table: Any, model: Any, cycles: int = 5) -> list[IPFStep]:
    """Every step of the first `cycles` cycles of IPF from a table of ones; cycles count from 1."""
    cycles = whole_number("cycles", cycles, 1)
    observed = as_counts(table)
    generators = Model(model, observed.variables).generators
    targets = {term: ipf.margin(observed.values, term) for term in generators}
    fitted, steps = np.ones(observed.shape), []
    for cycle in range(1, cycles + 1):
        for term, target in targets.items():
            ipf.scale(fitted, target)
            gap = max(abs(ipf.margin(fitted, t) - wanted).max() for t, wanted in targets.items())
            name = format_term(term, observed.variables)
            steps.append(IPFStep(cycle, name, FittedTable(observed, fitted.copy()), float(gap)))
    return steps
