"""Time log-linear fits beside R's loglin: `python benchmarks/ipf.py` (needs Rscript).

Each job fits all two-way terms and computes G². The large tables are simulated. Ours runs with
its defaults, which match each margin to 1 part in 10¹⁰. R is timed twice: matching each margin
to 1e-4 of a count, where the two G² must agree, and at its default of 0.1 of a count.
"""

import subprocess
import tempfile
import timeit
from itertools import combinations
from pathlib import Path

import numpy as np

from checker import datasets, models

R_SCRIPT = Path(__file__).with_suffix(".R")


def simulated(shape: tuple[int, ...], mean: float) -> np.ndarray:
    """Poisson counts with an association between every pair of variables."""
    rng = np.random.default_rng(1)
    logs = np.zeros(shape)
    for pair in combinations(range(len(shape)), 2):
        logs += rng.normal(0, 0.15, [n if axis in pair else 1 for axis, n in enumerate(shape)])
    return rng.poisson(mean * np.exp(logs))


def time_ours(counts: np.ndarray, repeats: int, tables: int) -> tuple[float, float]:
    model = "".join(f"[{a}{b}]" for a, b in combinations("ABCDEFGHIJKLMN"[: counts.ndim], 2))

    def job() -> float:
        fit = models.loglinear(counts, model)
        return fit.bootstrap(tables, seed=1).p_value if tables else fit.g2

    seconds = min(timeit.repeat(job, number=repeats, repeat=3)) / repeats
    return seconds, models.loglinear(counts, model).g2


def time_r(counts: np.ndarray, repeats: int, tables: int, eps: float) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "counts"
        counts.astype(float).ravel(order="F").tofile(path)
        arguments = [R_SCRIPT, path, ",".join(map(str, counts.shape)), repeats, tables, eps]
        output = subprocess.check_output(["Rscript", *map(str, arguments)], encoding="utf-8")
    seconds, g2 = map(float, output.split())
    return seconds, g2


def main() -> None:
    kanji = np.asarray(datasets.foot_kanji())
    jobs = [
        ("10⁶ cells, 6 variables", simulated((10,) * 6, 20), 1, 0, "5×"),
        ("4⁶ cells", simulated((4,) * 6, 20), 20, 0, "faster"),
        ("10,000 bootstrap fits of 2×2×2", kanji, 2, 10_000, "25×"),
        ("One 2×2×2 fit", kanji, 200, 0, "under 1 ms"),
        ("37×3×52×7×2, sparse", simulated((37, 3, 52, 7, 2), 0.5), 2, 0, ""),
        ("2¹⁴ cells, 14 variables", simulated((2,) * 14, 20), 1, 0, ""),
        ("1,000 bootstrap fits of 4×3×5, sparse", simulated((4, 3, 5), 2), 1, 1000, ""),
    ]
    print("| All two-way terms | Ours | R loglin | Speed-up | R at eps=0.1 | Speed-up | Target |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name, counts, repeats, tables, target in jobs:
        ours, our_g2 = time_ours(counts, repeats, tables)
        close, their_g2 = time_r(counts, repeats, tables, 1e-4)
        rough, _ = time_r(counts, repeats, tables, 0.1)
        np.testing.assert_allclose(our_g2, their_g2, rtol=1e-6)
        peers = " | ".join(f"{1000 * r:,.2f} ms | {r / ours:.2f}×" for r in (close, rough))
        print(f"| {name} | {1000 * ours:,.2f} ms | {peers} | {target} |", flush=True)


if __name__ == "__main__":
    main()
