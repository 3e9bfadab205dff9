"""Time the two-factor sampler beside R's MCMCpack: `python benchmarks/gibbs.py` (needs Rscript).

Effective draws are the smallest ESS of any parameter, by `models.ess` for both samplers. Each time
runs from the data frame to draws of the nine free parameters: ours are the cell means and σ, and
one row adds the effects, which are derived on first use. The larger designs are simulated.
"""

import subprocess
import tempfile
import timeit
import tracemalloc
from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from checker import datasets, models

R_SCRIPT = Path(__file__).with_suffix(".R")


def best_time(job: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(job, number=1, repeat=repeats))


def least_ess(parameters: np.ndarray) -> float:
    return min(models.ess(draws.reshape(5, -1)) for draws in parameters)


def ours(data: pd.DataFrame, effects: bool, bounds: dict[str, Any]) -> tuple[float, float]:
    fit = partial(models.two_factor, data, y="seconds", a="condition", b="state", seed=1, **bounds)
    seconds = best_time((lambda: fit().parameters()) if effects else fit, 20)
    return seconds, least_ess(np.array(list(fit().parameters().values())))


def mcmcpack(data: pd.DataFrame) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder) / "data.csv", Path(folder) / "draws"
        data.to_csv(source, index=False, encoding="utf-8")
        seconds = subprocess.check_output(["Rscript", R_SCRIPT, source, output], encoding="utf-8")
        return float(seconds), least_ess(np.fromfile(output).reshape(-1, 100_000))


def simulated(levels: int, rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    a, b = rng.integers(levels, size=(2, rows))
    names = np.array([f"level {i}" for i in range(levels)])
    return pd.DataFrame({"a": names[a], "b": names[b], "y": rng.normal(30 + 0.01 * a * b, 2)})


def all_summaries(post: models.TwoFactorPosterior) -> object:
    return post.summary(), post.effect_sizes(), post.cell_mean_summary(), post.pairwise("a")


def report_growth(work: str, job: Callable[[], object]) -> None:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"| {work} | {best_time(job):.3f} s | {peak / 1e6:.0f} MB |", flush=True)


def main() -> None:
    data = datasets.perceived_time("S1")
    peer_seconds, peer_ess = mcmcpack(data)
    print("| Work | Ours | MCMCpack | Ratio of effective draws a second |\n|---|---|---|---|")
    book = {"mu_bounds": (0, 100), "sigma_bounds": (0, 50)}
    for name, effects, bounds in (
        ("unbounded", False, {}),
        ("the book's bounds", False, book),
        ("the book's bounds, and all 15 effects", True, book),
    ):
        seconds, size = ours(data, effects, bounds)
        print(
            f"| S1, 5 × 21,000 draws, {name} | {1000 * seconds:.0f} ms, ESS {size:,.0f} "
            f"| {1000 * peer_seconds:.0f} ms, ESS {peer_ess:,.0f} "
            f"| {size / seconds / (peer_ess / peer_seconds):.1f}× |"
        )

    print("\n| Work | Time | Peak memory |\n|---|---|---|")
    for levels, rows in ((10, 250_000), (20, 1_000_000)):
        fit = partial(models.two_factor, simulated(levels, rows), y="y", a="a", b="b", seed=1)
        design = f"{levels}×{levels} design, {rows:,} rows"
        report_growth(f"{design}: 100,000 draws", fit)
        report_growth(f"{design}: draws and summaries", lambda fit=fit: all_summaries(fit()))
    for draws in (100_000, 1_000_000):
        post = models.two_factor(data, "seconds", "condition", "state", draws=draws // 5, seed=1)
        # A copy each time, so that no run finds the effects already derived.
        report_growth(f"S1: summaries of {draws:,} draws", lambda p=post: all_summaries(copy(p)))


if __name__ == "__main__":
    main()
