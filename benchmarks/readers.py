"""Time the readers on small and large made-up files, beside pandas on the same file."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from checker.datasets import read_measurements, read_table


def experiment(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    factors = {name: rng.choice([f"{name}{i}" for i in range(4)], rows) for name in "ab"}
    return pd.DataFrame({**factors, "y": rng.normal(30, 2, rows).round(2)})


def main() -> None:
    print("| Reader | File | Rows | Time | pandas, cells only |\n|---|---|--:|--:|--:|")
    sizes = {"csv": (80, 100_000, 1_000_000), "xlsx": (80, 20_000)}
    with tempfile.TemporaryDirectory() as folder:
        for kind, peer in ("csv", pd.read_csv), ("xlsx", pd.read_excel):
            path = Path(folder) / f"data.{kind}"
            for rows in sizes[kind]:
                data = experiment(rows)
                for reader, frame in (read_table, data[["a", "b"]]), (read_measurements, data):
                    (frame.to_csv if kind == "csv" else frame.to_excel)(path, index=False)
                    repeats = 5 if rows < 1000 else 1
                    ours, theirs = (
                        1000 * min(timeit.repeat(partial(read, path), number=1, repeat=repeats))
                        for read in (reader, peer)
                    )
                    name = reader.__name__
                    print(f"| `{name}` | {kind} | {rows:,} | {ours:,.1f} ms | {theirs:,.1f} ms |")


if __name__ == "__main__":
    main()
