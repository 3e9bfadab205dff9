import numpy as np
from scipy.stats import chi2_contingency

from tests.exercises.independent import DRAWS, Draws

from .data import ruler_drops


def double(seed):
    rng = np.random.default_rng(seed)
    first, final = rng.beta(39, 23, DRAWS), rng.beta(20, 32, DRAWS)
    return np.mean(first / (1 - first) > 2 * final / (1 - final))


ROUTES = {
    "own.tries": lambda: next(n for n in range(1, 99) if 3.6 / n**0.5 <= 0.8),
    "own.order": lambda: "c",
    "own.odd_value": lambda: "b",
    "ruler.means": lambda: ruler_drops().pivot_table("cm", "hand", "attention", observed=True),
    "ruler.interaction": lambda seed: np.mean(4 * Draws(ruler_drops(), seed).ab[0, 0] > 2),
    "lunch.g2": lambda: chi2_contingency([[38, 22], [19, 31]], False, "log-likelihood").statistic,
    "lunch.double": double,
    "own.sentence": lambda: "d",
}
