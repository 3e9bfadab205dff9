"""How fast the desk's pages answer, over HTTP, for a large simulated course.

    python benchmarks/desk.py [--students 1000] [--assignments 18] [--cpu]

One assignment, the largest shipped, is handed in through Moodle, graded and partly marked. Its
rows in the gradebook are then copied to make the others. A mark is saved before every request.
"""

import argparse
import http.cookiejar
import json
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil

from checker.authoring.assignments import assignment_sources, package
from checker.grading.course import Course
from checker.grading.course.configuration import load_config
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.hand_marks import Column, set_marks
from checker.grading.pipeline import grade
from checker.grading.reports.marking_aids import Aids
from checker.grading.setup.creation import init_course
from checker.grading.setup.demo import troubled_week
from checker.grading.setup.simulated_download import moodle_download
from checker.grading.setup.simulation import Simulator, simulated_ids

NAME, ESSAY, REPEATS = "loglinear", "interpretation", 9
NBGRADERS = (
    *("assignment", "notebook", "base_cell", "grade_cells", "solution_cells"),
    *("submitted_assignment", "submitted_notebook", "grade", "comment", "workbook_record"),
)
OURS = ("revision", "class_list", "decision", "mark", "log")


def graded_course(folder: Path, size: int) -> Course:
    sources = [path for path in assignment_sources() if path.stem == NAME]
    course, ids = init_course(folder / "course", "en", sources, package), simulated_ids(size)
    work = troubled_week(Simulator(course, NAME), ids[: size * 97 // 100])
    names = {each: f"Student {number}" for number, each in enumerate(ids, 1)}
    download, worksheet = moodle_download(folder / NAME, names, work)
    grade(course, NAME, download, worksheet=worksheet)
    with Book(course, load_config(course)) as book, book.changing(NAME):
        rubric = Aids(course, NAME).rubric(Column(book, NAME, ESSAY))
        rubric.keep()
        for number, student in enumerate(rubric.column.slots()):
            if number % 10:
                set_marks(book, NAME, student, {ESSAY: rubric.mark("123"[: number % 4])})
    return course


def copy_assignment(course: Course, names: list[str]) -> None:
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db, db:
        for table in (*NBGRADERS, *(f"workbook_{each}" for each in OURS)):
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            (last,) = db.execute(f"SELECT max(rowid) FROM {table}").fetchone()
            values = ", ".join(_copied(table, column) for column in columns)
            query = f"INSERT INTO {table} SELECT {values} FROM {table} WHERE rowid <= :last"
            db.executemany(query, [{"name": name, "last": last} for name in names])
    for name in names:
        course.source(name).parent.mkdir()
        shutil.copy(course.source(NAME), course.source(name))
        shutil.copy(course.key(NAME), course.key(name))


def _copied(table: str, column: str) -> str:
    if column == "assignment" or (column == "name" and table in ("assignment", "notebook")):
        return ":name"
    if column in ("id", "assignment_id", "notebook_id", "cell_id"):
        return "NULL" if table == "workbook_log" else f":name || substr({column}, 5)"
    return f'"{column}"'


def measure(course: Course, address: str, clock: Callable[[], float]) -> None:
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(http.cookiejar.CookieJar()))
    origin, here = address.partition("/?")[0], f"/a/{NAME}"
    opener.open(address).read()

    def ask(path: str, **form: str) -> bytes:
        body = urlencode(form).encode() if form else None
        return opener.open(Request(origin + path, body, {"Origin": origin})).read()

    answer = f"{here}/mark/{ESSAY}/answer"
    state = json.loads(ask(answer))

    def save() -> None:
        seen = {key: state[key] for key in ("student", "seen", "rubric")}
        state.update(json.loads(ask(answer, by="ticks", tick="12"["1" in state["ticks"]], **seen)))

    def formgrader() -> None:
        ask("/job")
        with closing(sqlite3.connect(course.root / "gradebook.db")) as db, db:
            db.execute("UPDATE grade SET extra_credit = extra_credit IS NOT 1 WHERE rowid = 1")

    def timed(label: str, action: Callable[[], object], before: Callable[[], None] = save) -> None:
        times = []
        for _ in range(REPEATS):
            before()
            start = clock()
            action()
            times.append(1000 * (clock() - start))
        print(f"| {label} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)

    print("| Request | Median, ms | Slowest, ms |\n|---|--:|--:|")
    timed("Save a mark", save)
    for label, path in {
        "Next unmarked answer": f"{answer}?move=unmarked&student={state['student']}",
        "Home": "/",
        "Collect": here,
        "Review": f"{here}/review",
        "Marking by question": f"{here}/mark/{ESSAY}",
        "One submission": f"{here}/work/{state['student']}",
        "Return": f"{here}/return",
        "The class": f"{here}/class",
        "All students": "/students",
        "Find a student": "/students?q=student+1",
        "A student": "/student/simulated-0007",
        "The term": "/term",
        "Log": "/log",
    }.items():
        timed(label, lambda path=path: ask(path))
    timed("Home, the instant after another program wrote", lambda: ask("/"), formgrader)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--assignments", type=int, default=18)
    parser.add_argument(
        "--cpu", action="store_true", help="the server's CPU time, on a busy machine"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        course = graded_course(Path(folder), options.students)
        copy_assignment(course, [f"hw{number:02}" for number in range(1, options.assignments)])
        serve(course, options.cpu)


def serve(course: Course, cpu: bool) -> None:
    command = [sys.executable, "-m", "checker", "desk", str(course.root), "--no-browser"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.strip() for line in server.stdout if line.startswith("http"))
            measure(
                course, address, (lambda: sum(server.cpu_times()[:2])) if cpu else time.perf_counter
            )
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
