"""Time each plot, from the call to a finished PNG, and a slider's redraw."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from io import BytesIO
from statistics import median
from time import perf_counter
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from checker import datasets, models, plots

SIZES = (100_000, 1_000_000)
COLUMNS = ("seconds", "condition", "state")


def milliseconds(work: Callable[[], object]) -> str:
    work()
    times = []
    for _ in range(5):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return f"{1000 * median(times):.0f} ms"


def to_png(plot: Callable[[], Any]) -> None:
    np.ravel(plot())[0].figure.savefig(BytesIO(), format="png")
    plt.close("all")


def peak_memory(work: Callable[[], object]) -> str:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def plots_of_draws(size: int) -> dict[str, Callable[[], Any]]:
    data = datasets.perceived_time("S1")
    post = models.two_factor(data, *COLUMNS, draws=size // 5, seed=1)
    rows = pd.DataFrame(data).sample(size, replace=True, random_state=1)
    replicates = np.random.default_rng(1).chisquare(2, size)
    return {
        "`mean_plot`, 8 cells": lambda: plots.mean_plot(post),
        "`densities`, 4 effects": lambda: plots.densities(post, "a", threshold=0),
        "`forest`, 14 effects": lambda: plots.forest(post),
        "`traces`, 2 quantities, every draw": lambda: plots.traces(post, first=None),
        "`probability_matrix`, 8 cells": lambda: plots.probability_matrix(post, "cells"),
        "`exceedance_curve`": lambda: plots.exceedance_curve(post.mu),
        "`chi_square`, replicates": lambda: plots.chi_square(2, 3.8, replicates),
        "`strip`, measurements": lambda: plots.strip(rows, *COLUMNS),
    }


def plots_of_tables() -> dict[str, Callable[..., Any]]:
    two, three = datasets.breakfast(), datasets.foot_kanji()
    means = models.cell_summary(datasets.perceived_time("S1"), *COLUMNS).mean
    return {
        "`mean_plot`, 4×2": partial(plots.mean_plot, means),
        "`heatmap`, 4×2": partial(plots.heatmap, means),
        "`decomposition`, 4×2": partial(plots.decomposition, means),
        "`bars`, 2×2": partial(plots.bars, two),
        "`mosaic`, 2×2×2": partial(plots.mosaic, three),
        "`model_graph`, 4 nodes": partial(plots.model_graph, "[ABC][CD]", cliques=True),
        "`ipf_convergence`, 2×2×2": partial(plots.ipf_convergence, three, "[AB][AC][BC]"),
    }


def redraw(*panels: Callable[..., Any]) -> str:
    def draw(axes: Any, x: int) -> None:
        for plot, ax in zip(panels, np.ravel(axes), strict=True):
            plot(ax=ax, title=f"x = {x}")

    control = plots.slider(draw, panels=len(panels), x=plots.Range(0, 99)).widget().children[0]
    return milliseconds(lambda: setattr(control, "value", control.value + 1))


def main() -> None:
    plt.switch_backend("Agg")
    print("| Plot and PNG | " + " | ".join(f"{size:,} draws" for size in SIZES) + " |")
    print("|---|---|---|")
    cases = [plots_of_draws(size) for size in SIZES]
    for name in cases[0]:
        works = [partial(to_png, each[name]) for each in cases]
        cells = [f"{milliseconds(work)}, {peak_memory(work)}" for work in works]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    print("\n| Plot of a table | Plot and PNG | A slider's redraw |\n|---|---|---|")
    tables = plots_of_tables()
    for name, plot in tables.items():
        print(f"| {name} | {milliseconds(partial(to_png, plot))} | {redraw(plot)} |", flush=True)
    both = redraw(tables["`mean_plot`, 4×2"], tables["`heatmap`, 4×2"])
    print(f"| `mean_plot` beside `heatmap` | | {both} |")


if __name__ == "__main__":
    main()
