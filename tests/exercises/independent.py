"""What the chapters' independent answers share. None of it uses the helper."""

import numpy as np
import statsmodels.formula.api as smf
from statsmodels.genmod.families import Poisson

DRAWS = 100_000


class Draws:
    """Flat-prior draws with no Gibbs sampler. `rows` has the columns A, B and y, in order."""

    def __init__(self, rows, seed):
        a, b, y = rows.columns
        cells = rows.groupby([a, b], observed=True)[y]
        n, means = cells.size().unstack().to_numpy(), cells.mean().unstack().to_numpy()
        sse = ((rows[y] - cells.transform("mean")) ** 2).sum()
        self.rng = np.random.default_rng(seed)
        self.sigma = np.sqrt(sse / self.rng.chisquare(n.sum() - n.size - 1, DRAWS))
        noise = self.rng.standard_normal((*n.shape, DRAWS)) * self.sigma
        self.cells = means[..., None] + noise / np.sqrt(n)[..., None]
        mu = self.cells.mean(axis=(0, 1))
        self.a, self.b = self.cells.mean(axis=1) - mu, self.cells.mean(axis=0) - mu
        self.ab = self.cells - mu - self.a[:, None] - self.b


def poisson_fit(table, formula):
    cells = table.to_series().rename_axis(list("abcd")[: table.ndim]).reset_index(name="n")
    return smf.glm(f"n ~ {formula}", cells, family=Poisson()).fit()
