"""With a flat prior, a proportion's posterior is a beta distribution."""

from scipy import integrate, stats


def first_is_better():
    first, second = stats.beta(193, 72), stats.beta(56, 26)
    return integrate.quad(lambda p: first.pdf(p) * second.cdf(p), 0, 1)[0]


def update(prior, likelihood):
    total = sum(p * fit for p, fit in zip(prior, likelihood, strict=True))
    return [p * fit / total for p, fit in zip(prior, likelihood, strict=True)]


ROUTES = {
    "bayes.survivor": lambda: 344 / 711,
    "bayes.update": lambda: update,
    "bayes.rare_cause": lambda: "b" if 0.9 * 42 / 357 > 0.1 * 96 / 343 else "a",
    "bayes.town": lambda: 1 / (1 + 4 * (189 / 11_034) / (104 / 11_037)),
    "bayes.chosen_prior": lambda: "c",
    "bayes.grid": lambda: stats.beta(82, 7).sf(0.9),
    "bayes.order": lambda: "d",
    "bayes.more_patients": lambda: 29 / 43,
    "bayes.twice": lambda: "a",
    "bayes.doubter": lambda: stats.beta(71, 41).sf(0.6),
    "bayes.case": first_is_better,
}
