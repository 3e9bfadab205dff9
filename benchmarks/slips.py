"""How often the checker names a novice's slip truly, falsely or not at all.

    python benchmarks/slips.py SET.json --out SAID.json
    python benchmarks/slips.py --rates SAID.json

SET.json lists answers, as slips.json here does: `exercise`, `code` (the whole cell),
`slip` (what went wrong, or null) and `kind` ("programming", "concept" or "right"). Each is run in
IPython after the lesson above its exercise, with the earlier exercises solved. SAID.json adds what
the checker said. Before asking for the rates, a reader sets each wrong answer's `label`:

    true    it names the slip that was made, or points at the place where it was made
    false   it tells of a slip that was not made, other than as one of several possibilities
    none    it says only what is true of the value, or nothing
"""

import argparse
import json
import logging
import os
import sys
import tempfile
import time
from collections import Counter
from copy import copy
from pathlib import Path
from typing import Any

os.environ["MPLBACKEND"] = "Agg"

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from checker.authoring.chapters import Chapter, chapter_sources
from checker.diagnosis import bench
from checker.study import companion
from checker.study.worked import outlines
from checker.syntax import names_set, parse_cell


def try_chapter(name: str, answers: list[dict[str, Any]]) -> None:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    companion()
    source = next(path for path in chapter_sources() if path.parent.name == name)
    for cell in Chapter.read(source, "en").notebook(solved=True).cells:
        if cell.cell_type != "code":
            continue
        for answer in answers:
            if f'check("{answer["exercise"]}"' in cell.source:
                try_answer(shell, answer)
        if "plots.slider" not in cell.source or names_set(parse_cell(cell.source)):
            with capture_output():
                shell.run_cell(cell.source, store_history=True)
    InteractiveShell.clear_instance()


def try_answer(shell: InteractiveShell, answer: dict[str, Any]) -> None:
    """Afterwards, the notebook is as if this answer had never been tried."""
    apart = companion().apart
    names, state = (
        dict(shell.user_ns),
        {k: copy(v) for k, v in vars(apart).items() if k != "namespace"},
    )
    started = bench.clock()
    with capture_output():
        result = shell.run_cell(answer["code"], store_history=True)
    answer["seconds"] = round(bench.clock() - started, 2)
    verdict, error = result.result, result.error_before_exec or result.error_in_exec
    answer["status"] = "error" if error else verdict.status
    answer["mistake"] = None if error else verdict.mistake
    answer["said"] = repr(error or verdict)
    answer["label"] = None
    shell.user_ns.clear()
    shell.user_ns.update(names)
    vars(apart).update(state)
    shell.history_manager.input_hist_raw[-1] = ""


def report(answers: list[dict[str, Any]]) -> None:
    tried = [each for each in answers if each.get("status", "error") != "error"]
    right = [each for each in tried if each["kind"] == "right"]
    wrong = [each for each in tried if each["kind"] != "right" and each["status"] != "correct"]
    print(f"{len(answers) - len(tried)} answers raised an error or fit no exercise")
    print(f"{len(tried) - len(right) - len(wrong)} slips gave a value that is accepted")
    print(f"{sum(e['status'] != 'correct' for e in right)} of {len(right)} right answers rejected")
    print(
        f"{sum(bool(e['mistake']) for e in wrong)} of {len(wrong)} wrong answers had a slip named"
    )
    for label, count in Counter(
        str(each["label"]).lower() for each in wrong if each["label"] is not None
    ).items():
        print(f"{label}: {count} ({count / len(wrong):.1%})")
    seconds = sorted(each["seconds"] for each in wrong)
    print(f"a wrong answer's cell: median {seconds[len(seconds) // 2]} s, longest {seconds[-1]} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "file", type=Path, nargs="?", default=Path(__file__).with_name("slips.json")
    )
    parser.add_argument("--out", type=Path, help="where to write what the checker said")
    parser.add_argument("--rates", action="store_true", help="only count the file's labels")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    answers = json.loads(options.file.read_bytes())
    log = logging.getLogger("checker.diagnosis")  # A search that fails says so here.
    log.setLevel(logging.DEBUG)
    log.addHandler(logging.StreamHandler(sys.stderr))
    if options.cpu_time:
        bench.clock = time.process_time
    if not options.rates:
        home = Path.cwd()
        with tempfile.TemporaryDirectory() as folder:
            os.environ["WORKBOOK_HOME"] = folder
            os.chdir(folder)
            for outline in outlines():
                if asked := [each for each in answers if each["exercise"] in outline.solutions]:
                    try_chapter(outline.name, asked)
            os.chdir(home)
    if options.out:
        options.out.write_text(json.dumps(answers, indent=1, ensure_ascii=False), encoding="utf-8")
    report(answers)


if __name__ == "__main__":
    main()
