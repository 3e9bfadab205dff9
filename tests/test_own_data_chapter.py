"""What chapter 11 does with a student's files: the examples, and the stopwatch."""

import re
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from checker import datasets
from checker.authoring.chapters import Chapter
from checker.i18n import LANGUAGES, using_language
from checker.paths import SOLUTIONS


def test_example_files_never_replace_a_students_own(tmp_path):
    own = tmp_path / "times.csv"
    own.write_bytes(b"mine")
    files = datasets.example_files(tmp_path)
    assert own.read_bytes() == b"mine"
    assert len(datasets.read_measurements(files["times"])) == 24
    assert datasets.example_files(tmp_path) == files


def notebook(language="en"):
    """The chapter's names after its first cell, and a function that runs a cell, with edits."""
    cells = Chapter.read(SOLUTIONS / "11_your_own_data" / "lesson.md", language).cells
    names = {}

    def run(containing, *edits):
        text = next(cell.text for cell in cells if cell.is_code and containing in cell.text)
        for old, new in edits:
            text = text.replace(old, new)
        exec(text, names)

    run("import time", ("set_language(", "str("))
    return names, run


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_stopwatch_repeats_a_spoilt_try_and_resumes(language, tmp_path):
    names, run = notebook(language)
    run("factors =")
    run("def stopwatch")
    plan, file, clock = names["plan"], tmp_path / "mine.csv", SimpleNamespace(now=0)
    names["time"] = SimpleNamespace(perf_counter=lambda: clock.now)

    def a_try(seconds, plan=plan):
        names["stopwatch"](plan, file)
        clock.now += seconds
        names["stopwatch"](plan, file)

    names["stopwatch"](plan, file)
    a_try(20)
    a_try(99)
    names["stopwatch"](plan, file, spoilt=True)
    assert pd.read_csv(file)["seconds"].count() == 1
    run("def stopwatch")  # as after a restart, which also shuffles the plan
    names["stopwatch"](plan[::-1], file)
    for seconds in range(21, 45):
        a_try(seconds, plan[::-1])

    saved = datasets.read_measurements(file)
    assert saved["seconds"].tolist() == list(range(20, 44))
    assert saved["task"].tolist() == plan["task"].tolist()
    assert not saved.assign(round=saved.index // 4).duplicated(["round", "task", "posture"]).any()


def test_small_numbers_keep_their_digits_and_a_failed_load_stops_the_analysis(capsys, tmp_path):
    _, run = notebook()
    run("def describe", ("contrasts.items()", "()"))
    file = Path(__file__).parent / "readers" / "files" / "reaction_times_cp932.csv"
    columns = ("seconds", "反応時間（秒）"), ("task", "手"), ("posture", "注意")
    run("my_columns = ", ("my_experiment.csv", file.as_posix()), *columns)
    assert "row 1: 反応時間の実験" in capsys.readouterr().out
    run("my_subject = ")
    assert capsys.readouterr().out.startswith("First answer the question")
    run("my_subject = ", ('my_subject = "?"', "my_subject = None"))
    hands = pd.read_csv(file, encoding="cp932", skiprows=1).groupby("手")["反応時間（秒）"].mean()
    printed = re.search(r"反対の手 − 利き手: (0\.0*[1-9]\d+) ", capsys.readouterr().out)
    assert float(printed[1]) == pytest.approx(hands["反対の手"] - hands["利き手"], abs=6e-4)

    (tmp_path / "bad.csv").write_text("a,b\n", encoding="utf-8")
    with pytest.raises(ValueError, match="no rows"):
        run("my_columns = ", ("my_experiment.csv", (tmp_path / "bad.csv").as_posix()))
    run("my_subject = ", ('my_subject = "?"', "my_subject = None"))
    assert capsys.readouterr().out.startswith("No file is loaded")
    plt.close("all")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_example_files_hold_the_published_values(language, tmp_path):
    with using_language(language):
        files = datasets.example_files(tmp_path)
        for name, source in ("cabbages", datasets.cabbages()), ("jaws", datasets.jaw_growth()):
            read = datasets.read_measurements(files[name], names="across")
            assert sorted(read["value"]) == sorted(source.iloc[:, -1])
            assert read.attrs.get("subject") == {"jaws": "child"}.get(name)
        assert datasets.read_table(files["arthritis"]).tolist() == [[29, 7, 7], [13, 7, 21]]
        assert "subject" not in datasets.read_measurements(files["ruler"]).attrs
