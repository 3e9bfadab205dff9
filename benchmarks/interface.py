"""Time what students and instructors call: `python benchmarks/interface.py`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from checker.authoring.chapters import Chapter, chapter_sources

LIBRARIES = "import numpy, pandas, matplotlib.pyplot"
SET_UP = f"{LIBRARIES}; from checker import check, datasets, drill, hint, models, plots"

# Runs a solved chapter in a new Python, timing each `check` and each slider's redraw.
CHAPTER = """
import json, sys, time
import checker
from checker import plots
checks, sliders = {}, []
def timed_check(name, answer, check=checker.check):
    start = time.perf_counter()
    check(name, answer)
    checks[name] = time.perf_counter() - start
def timed_slider(*arguments, slider=plots.slider, **options):
    shown, times = slider(*arguments, **options), []
    for _ in range(5):
        start = time.perf_counter()
        shown.render()
        times.append(time.perf_counter() - start)
    sliders.append(sorted(times)[2])
checker.check, plots.slider = timed_check, timed_slider
exec(sys.stdin.read())
print("\\n" + json.dumps([checks, sliders]))
"""


def seconds(*arguments: str, repeats: int = 7) -> float:
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, *arguments], cwd=folder, capture_output=True, check=True
            )
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def chapter_times(path: Path) -> tuple[float, dict[str, float], list[float]]:
    from nbclient import NotebookClient

    notebook = Chapter.read(path, "en").notebook(solved=True)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        whole = time.perf_counter() - start
        printed = subprocess.check_output(
            [sys.executable, "-W", "ignore", "-c", CHAPTER],
            input=code,
            cwd=folder,
            env=os.environ | {"MPLBACKEND": "Agg"},
            encoding="utf-8",
        )
    return whole, *json.loads(printed.splitlines()[-1])


def main() -> None:
    print("| Command | Time |\n|---|--:|")
    extra = seconds("-c", SET_UP) - seconds("-c", LIBRARIES)
    print(f"| A set-up cell, beyond NumPy, pandas and pyplot | {extra:.2f} s |")
    for command in ("--help", "start mine --no-lab", "init course", "build --check", "demo"):
        taken = seconds("-m", "checker", *command.split(), repeats=3)
        print(f"| `workbook {command}` | {taken:.2f} s |")
    print("\n| Chapter | Run in a new kernel | Median `check` | Slowest `check` | Slowest slider |")
    print("|---|--:|--:|--:|--:|")
    for path in chapter_sources():
        whole, checks, sliders = chapter_times(path)
        slowest = max(checks, key=checks.__getitem__)
        redraw = f"{1000 * max(sliders):.0f} ms" if sliders else "–"
        print(
            f"| {path.parent.name.split('_')[0]} | {whole:.1f} s "
            f"| {1000 * statistics.median(checks.values()):.1f} ms "
            f"| {1000 * checks[slowest]:.0f} ms (`{slowest}`) | {redraw} |"
        )


if __name__ == "__main__":
    main()
