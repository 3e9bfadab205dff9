"""The maximum-likelihood fitted counts, by the quickest route that is sure to be right."""

import numpy as np

from checker.i18n import tr
from checker.models import ipf
from checker.models.hierarchy import Model
from checker.models.tables.design import MAX_PARAMETERS, Design
from checker.models.tables.existence import facial_set
from checker.models.tables.fast_ipf import Margins

# IPF that needs more cycles than this may need millions, so Newton's method gives it a lift.
PATIENCE = 200


class ConvergenceError(ValueError):
    """IPF ran out of cycles."""


def estimate(
    counts: np.ndarray,
    model: Model,
    allowed: np.ndarray,
    tolerance: float = ipf.TOLERANCE,
    max_cycles: int = ipf.MAX_CYCLES,
) -> tuple[np.ndarray, np.ndarray]:
    """The fitted counts, and the cells where they are positive."""
    margins = Margins(counts, model)
    support = facial_set(margins, allowed)
    fitted = support.astype(float, order="C")
    if margins.fit(fitted, tolerance, min(max_cycles, PATIENCE)):
        return fitted, support
    if max_cycles > PATIENCE and model.parameters(counts.shape) <= MAX_PARAMETERS:
        gain = 1e-12 * counts[counts > 0].min()
        Design(model, counts.shape).newton(counts[..., None], fitted[..., None], gain)
    if margins.fit(fitted, tolerance, max_cycles - PATIENCE):
        return fitted, support
    raise ConvergenceError(
        tr(
            "IPF did not converge for {model} in {cycles} cycles, so there is no result. "
            "Raise max_cycles or use a simpler model.",
            model=model,
            cycles=max_cycles,
        )
    )
