"""`workbook grade` beside stock nbgrader, on a simulated class that runs the solution code.

    python benchmarks/grading.py [--assignment NAME] [--size 120] [--stock 12] [--large 1000]

Students make the key's mistakes, and a third make one that nothing explains. Each notebook draws a
figure, and is really run before it is handed in. The large class has its records made without a
kernel, and borrows its other outputs. Whole commands are timed, start-up included, with confinement
on. Needs Linux.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shutil import copytree
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
from nbformat import v4

from checker.answers import Number
from checker.grading.course import Course, write_whole
from checker.grading.course.configuration import CONFIG_FILE, HOOKS, load_config
from checker.grading.execution.runner import Runner
from checker.grading.gradebook.nbgraders import open_gradebook
from checker.grading.notebook.repair import repair
from checker.grading.setup.simulation import Notebook, Simulator, cell, simulated_ids

FIGURE = "import matplotlib.pyplot as plt\nplt.hist(np.random.default_rng().normal(size=99));"
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # the peak of all its processes together, with shared memory counted once


def timed(folder: Path, *commands: list[str]) -> Timing:
    # nbgrader's kernel is whichever `python` comes first.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    start, peak = time.perf_counter(), 0
    for command in commands:
        with tempfile.TemporaryFile() as log, ThreadPoolExecutor(1) as thread:
            process = subprocess.Popen(
                [sys.executable, "-m", *command],
                cwd=folder,
                env={**os.environ, "PATH": path},
                stdout=log,
                stderr=log,
            )
            watched = thread.submit(peak_bytes, psutil.Process(process.pid))
            if process.wait():
                log.seek(0)
                raise RuntimeError(log.read().decode())
            seconds = time.perf_counter() - start
        peak = max(peak, watched.result())
    return Timing(seconds, peak / 2**20)


def peak_bytes(process: psutil.Process) -> int:
    peak = 0
    while process.is_running():
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        time.sleep(0.25)
    return peak


def written(students: Simulator, student_id: str) -> Notebook:
    notebook = students.typical(student_id)
    chance = random.Random(f"unforeseen {student_id}")
    if chance.random() < 1 / 3:
        numbers = [each.id for each in students.key.questions if type(each.kind) is Number]
        name = chance.choice(numbers)
        answer = cell(notebook, f"answer_{name}")
        answer["source"] = "".join(answer["source"]) + f"\n{name} = {name} * 1.37"
    notebook["cells"].append(dict(v4.new_code_cell("import numpy as np\n" + FIGURE)))
    return notebook


def really_run(students: Simulator, notebooks: list[Notebook]) -> list[Notebook]:
    source = students.course.source(students.name)
    template = v4.reads(source.read_text(encoding="utf-8"))
    files = [path for path in source.parent.iterdir() if path.is_file() and path != source]
    with Runner() as runner, ThreadPoolExecutor(CORES) as threads:
        runs = threads.map(lambda each: runner.run(repair(each, template), files), notebooks)
        return [run.notebook for run in runs]


def hand_in_borrowing(course: Course, name: str, model: Notebook, ids: list[str]) -> None:
    students = Simulator(course, name)
    for student_id in ids:
        notebook = students.ran(written(students, student_id))
        for own, lent in zip(notebook["cells"], model["cells"], strict=True):
            if own["cell_type"] == "code" and not own["outputs"]:
                own["outputs"] = lent["outputs"]
        students.hand_in(student_id, notebook)


def scores(course: Course, name: str) -> dict[str, float]:
    with closing(open_gradebook(load_config(course))) as gradebook:
        submissions = gradebook.assignment_submissions(name)
        return {each.student_id: round(each.score, 4) for each in submissions}


def time_stock(course: Course, name: str) -> Timing:
    config = course.root / CONFIG_FILE
    config.write_text(config.read_text(encoding="utf-8").replace(HOOKS, ""), encoding="utf-8")
    steps = (["nbgrader", step, name] for step in ("autograde", "generate_feedback"))
    return timed(course.root, *steps)


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="loglinear")
    parser.add_argument("--size", type=int, default=120, help="the class that is compared")
    parser.add_argument(
        "--stock", type=int, default=12, help="the sample that nbgrader is timed on"
    )
    parser.add_argument("--large", type=int, default=1000, help="the large class; 0 leaves it out")
    parser.add_argument("--keep", type=Path, help="make the courses in this folder, and keep them")
    options = parser.parse_args(arguments)
    name, size, sample = options.assignment, options.size, min(options.stock, options.size)
    command = ["checker", "grade", ".", name]
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch)
        timed(Path(scratch), ["checker", "init", str(root.resolve() / "empty")])

        def course_of(label: str, notebooks: Sequence[Notebook] = ()) -> Course:
            course = Course.open(copytree(root / "empty", root / label))
            for student_id, notebook in zip(simulated_ids(size), notebooks, strict=False):
                path = course.submitted(student_id, name) / f"{name}.ipynb"
                write_whole(path, json.dumps(notebook).encode())
            return course

        students = Simulator(Course.open(root / "empty"), name)
        unrun = [written(students, each) for each in simulated_ids(size)]
        ran = really_run(students, unrun)
        ours, cleared = course_of("recorded", ran), course_of("cleared", unrun)
        moodle = course_of("moodle")
        with ZipFile(moodle.root / "all.zip", "w", ZIP_DEFLATED) as download:
            for number, notebook in enumerate(ran, 1):
                folder = f"Simulated {number}_{number}_assignsubmission_file"
                download.writestr(f"{folder}/{name}.ipynb", json.dumps(notebook))
        rows = [
            ("Notebooks that their students ran", size, timed(ours.root, command)),
            ("The same again, nothing changed", size, timed(ours.root, command)),
            ("The same from a Moodle download", size, timed(moodle.root, [*command, "all.zip"])),
            ("Outputs cleared, so that each is run", size, timed(cleared.root, command)),
        ]
        if options.large:
            large, ids = course_of("large"), simulated_ids(options.large)
            with ProcessPoolExecutor(CORES) as pool:
                shares = (ids[start::CORES] for start in range(CORES))
                list(pool.map(partial(hand_in_borrowing, large, name, ran[0]), shares))
            rows.append(("A large class", options.large, timed(large.root, command)))
            rows.append(("The same again", options.large, timed(large.root, command)))
        notes = [
            f"{agreeing(ours, cleared, name)} of {size} scores agree between records and runs."
        ]
        stock_seconds = None
        if sample > 1:
            one, stock = course_of("one", ran[:1]), course_of("stock", ran[:sample])
            first, whole = time_stock(one, name), time_stock(stock, name)
            each = (whole.seconds - first.seconds) / (sample - 1)
            stock_seconds = lambda count: first.seconds + each * (count - 1)  # noqa: E731
            rows.append(("Stock `nbgrader autograde` and `generate_feedback`", sample, whole))
            notes.append(f"{agreeing(ours, stock, name)} of {sample} agree with stock nbgrader's.")
            notes.append(
                f"Stock took {first.seconds:.1f} s for one notebook and {each:.2f} s for each "
                f"further one, up to {sample}. The ratios extend that line."
            )
    print(f"| Grading `{name}` on {CORES} cores | Submissions | Seconds | Peak MB | Times stock |")
    print("|---|--:|--:|--:|--:|")
    for label, count, timing in rows:
        ratio = f"{stock_seconds(count) / timing.seconds:.0f}" if stock_seconds else ""
        print(f"| {label} | {count} | {timing.seconds:.1f} | {timing.megabytes:.0f} | {ratio} |")
    print("", *notes, sep="\n")


def agreeing(one: Course, other: Course, name: str) -> int:
    return len(scores(one, name).items() & scores(other, name).items())


if __name__ == "__main__":
    main(sys.argv[1:])
