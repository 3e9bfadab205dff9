"""Time `two_factor(subject=)` and `fit.posterior()` beside JAGS and MCMCpack.

`python benchmarks/posteriors.py` needs Rscript with rjags and MCMCpack. Effective draws are the
smallest ESS of any cell mean or λ, by `models.ess` for all samplers, a second of processor time.
The experiments are simulated. JAGS fits the usual model with a level and effects for each person.
For the tables all three sample one posterior, and must agree.
"""

import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from repeated_coverage import Study

from checker import datasets, models

R_SCRIPT = Path(__file__).with_suffix(".R")
STUDIES = [
    Study("2 × 3 mixed, 12 + 12 people, 1 trial", (12, 12), (2, 3)),
    Study("2 × 3 mixed, 15 + 25 people, 10% missing", (15, 25), (2, 3), missing=0.1),
    Study("2 × 2 within, 24 people, 20 trials", (24,), (2, 2), (20, 20)),
    Study("2 × 3 within, 30 people, 5 to 20 trials, 5% missing", (30,), (2, 3), (5, 20), 0.05),
]


def rate(draws: np.ndarray, chains: int, seconds: float) -> float:
    """Effective draws a second, from an array with one row a quantity."""
    return min(models.ess(each.reshape(chains, -1)) for each in draws) / seconds


def best_time(job: Callable[[], object]) -> float:
    return min(timeit.repeat(job, timer=time.process_time, number=1, repeat=3))


def peer(name: str, data: pd.DataFrame, formula: str = "") -> tuple[np.ndarray, float]:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder) / "data.csv", Path(folder) / "draws"
        data.to_csv(source, index=False, encoding="utf-8")
        seconds = subprocess.check_output(["Rscript", R_SCRIPT, name, source, output, formula])
        draws = np.fromfile(output).reshape(-1, 20_000)
    return draws, rate(draws, 4, float(seconds))


def people(study: Study) -> str:
    data = study.simulate(np.random.default_rng(2))[0]

    def job() -> models.TwoFactorPosterior:
        return models.two_factor(data, "y", "a", "b", subject="id", seed=1)

    post = job()
    ours = rate(post.cell_means.reshape(len(post.mu), -1).T, post.chains, best_time(job))
    j, k = data["a"].astype(int), data["b"].astype(int)
    group, cell = (j, k) if len(study.groups) > 1 else (0, j * study.shape[1] + k)
    _, jags = peer("people", data.assign(id=data["id"] + 1, group=group + 1, cell=cell + 1))
    return f"| {study.name} | {ours:,.0f} | {jags:,.0f} | | {ours / jags:.0f}× |"


def counts(name: str, table: models.Table) -> str:
    formula = f"({' + '.join('ABCD'[: table.ndim])})^2"

    def job() -> dict[str, np.ndarray]:
        return models.loglinear(table, formula).posterior(prior=1, seed=1).parameters()

    draws = job()
    ours = rate(np.array(list(draws.values())), 100, best_time(job))
    letters = [list("abcdef"[:size]) for size in table.shape]
    data = models.Table(table.values + 1, levels=letters).to_series().reset_index(name="n")
    rates = []
    for sampler in "counts", "poisson_walk":
        theirs, speed = peer(sampler, data, f"n ~ {formula}")
        first = draws["lambda_A[1]"]
        np.testing.assert_allclose(theirs[1].mean(), first.mean(), atol=0.3 * first.std())
        rates.append(speed)
    return (
        f"| {name} | {ours:,.0f} | {rates[0]:,.0f} | {rates[1]:,.0f} | {ours / max(rates):.0f}× |"
    )


if __name__ == "__main__":
    print("| Effective draws a second | Ours | JAGS | MCMCpoisson | Against the faster |")
    print("|---|--:|--:|--:|--:|")
    for study in STUDIES:
        print(people(study), flush=True)
    for name in "foot_kanji", "ucb_admissions", "hair_eye", "titanic":
        print(counts(f"`{name}`, all two-way terms", getattr(datasets, name)()), flush=True)
