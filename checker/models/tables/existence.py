"""What zeros do to a fit: which fitted counts are 0, and how many parameters are left.

With zeros the likelihood may keep rising as some fitted counts fall to 0, even though no margin
is empty. No finite λ is then best. The limit is the *extended* maximum-likelihood fit, and the
cells that stay positive are its *facial set*. They depend only on where the zeros are.
"""

import numpy as np

from checker.i18n import tr
from checker.models import ipf
from checker.models.hierarchy import Model
from checker.models.tables.design import Design
from checker.models.tables.fast_ipf import Margins

QUICK_PROGRAMME = 2000  # cells
LARGEST_PROGRAMME = 200_000
PROGRAMME_SECONDS = 30


def facial_set(margins: Margins, allowed: np.ndarray) -> np.ndarray:
    """The cells whose fitted count is positive, among those that are not structural zeros."""
    positive, model = margins.counts > 0, margins.model
    if np.array_equal(positive, allowed):
        return allowed
    support = margins.support() & allowed
    if np.array_equal(positive, support) or (model.is_decomposable and allowed.all()):
        return support
    if support.sum() > QUICK_PROGRAMME and _pattern_converges(positive, support, model):
        return support
    design = Design(model, positive.shape)
    if design.rank(positive) == design.rank(support):
        return support  # the positive cells pin down every parameter that the zeros depend on
    zeros = support & ~positive
    support[zeros] = _fillable(design, positive, zeros)
    return support


def _pattern_converges(positive: np.ndarray, support: np.ndarray, model: Model) -> bool:
    # While a cell is on its way to 0, the margins are still off by about 1/t after t cycles.
    return Margins(positive.astype(float), model).fit(support.astype(float), 1e-11, 200)


def _fillable(design: Design, positive: np.ndarray, zeros: np.ndarray) -> np.ndarray:
    """Which `zeros` can be filled, with no margin changed, by adjusting the positive cells."""
    from scipy import sparse
    from scipy.optimize import linprog

    count, adjustable = int(zeros.sum()), int(positive.sum())
    if count + adjustable <= LARGEST_PROGRAMME:
        # Only the first unit put into a zero is rewarded, so that every one that can, gets it.
        sizes = [count, count, adjustable]
        fill = design.rows(zeros)
        result = linprog(
            np.repeat([-1, 0, 0], sizes),
            A_eq=sparse.vstack([fill, fill, design.rows(positive)]).T,
            b_eq=np.zeros(design.size),
            bounds=np.repeat([(0, 1), (0, np.inf), (-np.inf, np.inf)], sizes, axis=0),
            options={"time_limit": PROGRAMME_SECONDS},
        )
        if result.success:
            return result.x[:count] > 0.5
    raise ValueError(
        tr(
            "The table is too large and too sparse to tell whether this model has a finite "
            "estimate. Merge some levels or use a simpler model."
        )
    )


def estimable(model: Model, cells: np.ndarray) -> int:
    """The number of the model's parameters that these cells can tell apart."""
    if cells.all():
        return model.parameters(cells.shape)
    separators = model.separators()
    if separators is not None:
        margins = Margins(cells.astype(float), model)
        if np.array_equal(margins.support(), cells):
            shared = sum(np.count_nonzero(ipf.margin(margins.counts, s)) for s in separators)
            return int(sum(map(np.count_nonzero, margins.targets)) - shared)
    return Design(model, cells.shape).rank(cells)
