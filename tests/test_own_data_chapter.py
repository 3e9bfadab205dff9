"""What chapter 11 does with a student's files: the examples, and the stopwatch."""

from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from checker import datasets
from checker.authoring.chapters import Chapter
from checker.i18n import LANGUAGES
from checker.paths import SOLUTIONS


def test_example_files_never_replace_a_students_own(tmp_path):
    own = tmp_path / "times.csv"
    own.write_bytes(b"mine")
    files = datasets.example_files(tmp_path)
    assert own.read_bytes() == b"mine"
    assert len(datasets.read_measurements(files["times"])) == 24
    assert datasets.example_files(tmp_path) == files


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_stopwatch_repeats_a_spoilt_try_and_resumes(language, tmp_path):
    cells = Chapter.read(SOLUTIONS / "11_your_own_data/lesson.md", language).cells
    keys = iter(["", "", "", "", "", "x", "q", *[""] * 69])
    clock = (tick**2 for tick in count())  # the tries take 1, 5, 9, ... seconds
    names = {"pd": pd, "Path": Path, "input": lambda prompt: next(keys)}
    names["time"] = SimpleNamespace(perf_counter=lambda: next(clock))
    for cell in cells:
        if cell.text.startswith(("factors =", "def run_experiment")):
            exec(cell.text, names)
    plan, file = names["plan"], tmp_path / "mine.csv"

    names["run_experiment"](plan, file)
    assert pd.read_csv(file)["seconds"].count() == 1
    names["run_experiment"](plan[::-1], file)

    saved = datasets.read_measurements(file)
    assert saved["seconds"].tolist() == [1, *range(9, 101, 4)]
    assert saved["task"].tolist() == plan["task"].tolist()
    assert not saved.assign(round=saved.index // 4).duplicated(["round", "task", "posture"]).any()
