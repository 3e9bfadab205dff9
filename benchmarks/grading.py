"""`workbook grade` beside stock nbgrader, on a simulated class that runs the solution code.

    python benchmarks/grading.py [--assignment NAME] [--size 120] [--stock 120] [--large 1000]

Whole commands are timed, start-up included, with confinement on. Needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from checker.grading.course import Course
from checker.grading.course.configuration import CONFIG_FILE, HOOKS, load_config
from checker.grading.gradebook.ledger import open_gradebook
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # the peak of the largest process


def timed(folder: Path, *commands: list[str]) -> Timing:
    # nbgrader's kernel is whichever `python` comes first.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    start, peak = time.perf_counter(), 0
    for command in commands:
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                [sys.executable, "-m", *command],
                cwd=folder,
                env={**os.environ, "PATH": path},
                stdout=log,
                stderr=log,
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                log.seek(0)
                raise RuntimeError(log.read().decode())
        peak = max(peak, usage.ru_maxrss)
    return Timing(time.perf_counter() - start, peak / 1024)


def new_class(root: Path, name: str, size: int) -> Course:
    timed(root.parent, ["checker", "init", root.name])
    course = Course.open(root)
    Simulator(course, name).hand_in_class(size)
    return course


def scores(course: Course, name: str) -> dict[str, float]:
    with closing(open_gradebook(load_config(course))) as gradebook:
        submissions = gradebook.assignment_submissions(name)
        return {each.student_id: round(each.score, 4) for each in submissions}


def row(label: str, size: int, timing: Timing) -> str:
    each = timing.seconds / size
    return f"| {label} | {size} | {timing.seconds:.1f} | {each:.3f} | {timing.megabytes:.0f} |"


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="loglinear")
    parser.add_argument("--size", type=int, default=120, help="the class that is compared")
    parser.add_argument("--stock", type=int, help="give nbgrader only this many; 0 leaves it out")
    parser.add_argument("--large", type=int, default=1000, help="the large class; 0 leaves it out")
    options = parser.parse_args(arguments)
    name, size = options.assignment, options.size
    stock_size = size if options.stock is None else min(options.stock, size)
    command, cores = ["checker", "grade", ".", name], len(os.sched_getaffinity(0))
    print(f"| Grading `{name}` on {cores} cores | Submissions | Seconds | Each | Peak MB |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        course = new_class(Path(scratch, "ours"), name, size)
        ours = timed(course.root, command)
        print(row("`workbook grade`", size, ours))
        print(row("The same again, nothing changed", size, timed(course.root, command)))
        floor = sum(result.code_seconds for result in grade(course, name).results) / cores
        label = "Floor: the students' own code over the cores"
        print(f"| {label} | {size} | {floor:.1f} | {floor / size:.3f} | |", flush=True)
        if options.large:
            large = new_class(Path(scratch, "large"), name, options.large)
            print(row("`workbook grade`", options.large, timed(large.root, command)), flush=True)
        if not stock_size:
            return
        stock = new_class(Path(scratch, "stock"), name, stock_size)
        config = stock.root / CONFIG_FILE
        config.write_text(config.read_text(encoding="utf-8").replace(HOOKS, ""), encoding="utf-8")
        steps = (["nbgrader", step, name] for step in ("autograde", "generate_feedback"))
        theirs = timed(stock.root, *steps)
        print(row("Stock `nbgrader autograde` and `generate_feedback`", stock_size, theirs))
        agreeing = len(scores(stock, name).items() & scores(course, name).items())
    ratio = (theirs.seconds / stock_size) / (ours.seconds / size)
    print(f"\nThroughput: {ratio:.1f} times stock. {agreeing} of {stock_size} scores agree.")
    if stock_size < size:
        print("Stock had fewer submissions to spread its start-up over, which flatters that ratio.")


if __name__ == "__main__":
    main(sys.argv[1:])
