import numpy as np
from scipy.stats import chi2_contingency

from checker import datasets
from tests.exercises.independent import DRAWS, Draws

from .data import ruler_drops


def double(seed):
    rng = np.random.default_rng(seed)
    first, final = rng.beta(39, 23, DRAWS), rng.beta(20, 32, DRAWS)
    return np.mean(first / (1 - first) > 2 * final / (1 - final))


def wider_lead(seed):
    c39, c52 = Draws(datasets.cabbages(), seed).cells
    return np.mean((c52 - c39)[2] - (c52 - c39)[1] > 5)


def low_dose(seed):
    juice, acid = Draws(datasets.tooth_growth(), seed).cells
    return np.mean((juice - acid)[0] - (juice - acid)[2] > 3)


def width():
    wide = datasets.jaw_growth().pivot(index="child", columns="age", values="mm")
    return "b" if (wide[14] - wide[8]).var() < wide[14].var() + wide[8].var() else "a"


def residual():
    expected = 41 * 42 / 84
    return (13 - expected) / np.sqrt(expected * (1 - 41 / 84) * (1 - 42 / 84))


ROUTES = {
    "cabbage.means": lambda: datasets.cabbages().pivot_table(
        "vitamin_c", "planting", "cultivar", observed=True
    ),
    "cabbage.interaction": wider_lead,
    "jaws.width": width,
    "trial.residual": residual,
    "beijing.g2": lambda: (
        chi2_contingency([[126, 100], [35, 61]], False, "log-likelihood").statistic
    ),
    "teeth.case": low_dose,
    "own.tries": lambda: next(n for n in range(1, 99) if 3.6 / n**0.5 <= 0.8),
    "own.order": lambda: "c",
    "own.odd_value": lambda: "b",
    "ruler.means": lambda: ruler_drops().pivot_table("cm", "hand", "attention", observed=True),
    "ruler.interaction": lambda seed: np.mean(4 * Draws(ruler_drops(), seed).ab[0, 0] > 2),
    "lunch.g2": lambda: chi2_contingency([[38, 22], [19, 31]], False, "log-likelihood").statistic,
    "lunch.double": double,
    "own.sentence": lambda: "d",
}
