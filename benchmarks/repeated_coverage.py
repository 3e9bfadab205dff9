"""How often 95% intervals from `two_factor(subject=)` hold the truth, in simulated experiments.

`python benchmarks/repeated_coverage.py [EXPERIMENTS]`. People differ in their level and, but for
one design, in their effects. Each figure is the share over all experiments and all quantities of
its kind.
"""

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd

from checker import models
from checker.models.effects import effect

TERMS = {"mu": (), "a": (0,), "b": (1,), "ab": (0, 1), "cell_means": None}


@dataclass(frozen=True)
class Study:
    """`groups` holds the people at each level of A, or one number if A varies within people."""

    name: str
    groups: tuple[int, ...]
    shape: tuple[int, int]
    trials: tuple[int, int] = (1, 1)
    missing: float = 0
    effects: float = 0.7  # the SD of a person's own departure in each cell
    slope: float = 0  # the SD of a person's own trend along B

    def simulate(self, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
        truth, count = rng.normal(10, 1, self.shape), sum(self.groups)
        own = truth + rng.normal(0, 2, (count, 1, 1))
        for shape in (self.shape[0], 1), (1, self.shape[1]), self.shape:
            own = own + rng.normal(0, self.effects, (count, *shape))
        own += rng.normal(0, self.slope, (count, 1, 1)) * np.arange(self.shape[1])
        possible = np.ones(own.shape, bool)
        if len(self.groups) > 1:
            possible &= np.eye(self.shape[0], dtype=bool).repeat(self.groups, 0)[..., None]
        while ((kept := possible & (rng.random(own.shape) >= self.missing)).sum(0) < 2).any():
            pass
        trials = kept * rng.integers(*self.trials, own.shape, endpoint=True)
        who, j, k = np.indices(own.shape).reshape(3, -1).repeat(trials.ravel(), axis=1)
        y = rng.normal(own[who, j, k])
        return pd.DataFrame(
            {"id": who, "a": pd.Categorical(j), "b": pd.Categorical(k), "y": y}
        ), truth

    def coverage(self, experiments: int) -> dict[str, float]:
        rng, hits = np.random.default_rng(1), {name: [] for name in TERMS}
        for _ in range(experiments):
            data, truth = self.simulate(rng)
            complete = not self.missing and self.trials[0] == self.trials[1]
            lengths = {"draws": 8, "burn_in": 0} if complete else {"draws": 30, "burn_in": 20}
            chains = 125 if complete else 30
            post = models.two_factor(
                data, "y", "a", "b", subject="id", chains=chains, seed=rng, **lengths
            )
            for name, term in TERMS.items():
                true = truth if term is None else effect(truth, term)
                low, high = np.quantile(
                    getattr(post, name), [0.025, 0.975], axis=0, method="weibull"
                )
                hits[name].append((low < true) & (true < high))
        return {name: float(np.mean(found)) for name, found in hits.items()}


STUDIES = [
    Study("2 × 3 mixed, 8 + 8 people, 1 trial", (8, 8), (2, 3)),
    Study("2 × 3 mixed, 6 + 18 people, 15% missing", (6, 18), (2, 3), missing=0.15),
    Study("2 × 3 mixed, 5 + 9 people, 1 to 8 trials", (5, 9), (2, 3), (1, 8)),
    Study("2 × 5 mixed, own trends, 10% missing", (9, 12), (2, 5), missing=0.1, slope=1.5),
    Study("2 × 2 within, 12 people, 20 trials", (12,), (2, 2), (20, 20)),
    Study(
        "2 × 2 within, 12 people with equal effects, 2 to 9 trials",
        (12,),
        (2, 2),
        (2, 9),
        effects=0,
    ),
    Study("2 × 2 within, 16 people, 20% missing", (16,), (2, 2), missing=0.2),
    Study("2 × 3 within, 12 people, 20% missing", (12,), (2, 3), missing=0.2),
    Study("3 × 4 within, 10 people, 3 to 6 trials, 10% missing", (10,), (3, 4), (3, 6), 0.1),
    Study("4 × 2 within, 3 people, 10 trials", (3,), (4, 2), (10, 10)),
]

if __name__ == "__main__":
    experiments = int(sys.argv[1]) if sys.argv[1:] else 1000
    print(f"| {experiments:,} experiments of | μ | a | b | (ab) | Cell means |\n|---|{'--:|' * 5}")
    for study in STUDIES:
        shares = " | ".join(f"{share:.1%}" for share in study.coverage(experiments).values())
        print(f"| {study.name} | {shares} |", flush=True)
