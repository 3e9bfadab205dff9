"""Time the readers on small and large made-up files, beside pandas on the same file."""

import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from checker.datasets import read_measurements, read_table


def files(rows: int) -> Iterator[tuple[str, Callable[[Path], object], pd.DataFrame]]:
    rng = np.random.default_rng(1)
    factors = pd.DataFrame({f: rng.choice([f"{f}{i}" for i in range(4)], rows) for f in "ab"})
    y, ids = rng.normal(30, 2, rows), [f"P{i:07}" for i in range(rows)]
    yield "people", read_table, factors
    yield "people with IDs", read_table, factors.assign(id=ids)
    yield "long, 2 decimals", read_measurements, factors.assign(y=y.round(2))
    yield "long, unrounded, numbered", read_measurements, factors.assign(y=y).reset_index()
    yield "wide", read_measurements, factors[["a"]].assign(u=y, v=rng.permutation(y)).round(1)


def main() -> None:
    print("| File | Format | Rows | Reader | pandas, cells only | Ratio |")
    print("|---|---|--:|--:|--:|--:|")
    sizes = {"csv": (80, 100_000, 1_000_000), "xlsx": (80, 5_000)}
    with tempfile.TemporaryDirectory() as folder:
        for kind, peer in ("csv", pd.read_csv), ("xlsx", pd.read_excel):
            path = Path(folder) / f"data.{kind}"
            for rows in sizes[kind]:
                for name, reader, frame in files(rows):
                    (frame.to_csv if kind == "csv" else frame.to_excel)(path, index=False)
                    ours, theirs = (
                        1000 * min(timeit.repeat(partial(read, path), number=1, repeat=3))
                        for read in (reader, peer)
                    )
                    times = f"{ours:,.1f} ms | {theirs:,.1f} ms | {ours / theirs:.1f}"
                    print(f"| {name} | {kind} | {rows:,} | {times} |")


if __name__ == "__main__":
    main()
