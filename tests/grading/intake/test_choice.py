import io
import json
import os
import unicodedata

import pytest

from checker.grading.intake import choose_notebook, entries
from tests.grading.downloads import attempt, blank, contents, source, write_files, write_zip

REAL = attempt("s01", g2=12.34)


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def stripped(text):
    cells = [{**cell, "metadata": {}, "id": "x"} for cell in json.loads(text)["cells"]]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def of_code(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in cells]})


def choose(folder, files):
    before = contents(write_files(folder, files))
    choice = choose_notebook(folder, source())
    assert contents(folder) == before
    return choice


FOUND = {
    "renamed": {"my homework.ipynb": REAL},
    "numbered copy": {"loglinear (1).ipynb": REAL},
    "NFD name": {unicodedata.normalize("NFD", "レポート提出ぶん.ipynb"): REAL},
    "BOM": {"loglinear.ipynb": REAL.encode("utf-8-sig")},
    "UTF-16": {"loglinear.ipynb": REAL.encode("utf-16")},
    "json ending": {"loglinear.ipynb.json": REAL},
    "txt ending": {"loglinear.txt": REAL},
    "no ending": {"loglinear": REAL},
    "subfolder": {"work/final/loglinear.ipynb": REAL},
    "zip": {"work.zip": zipped({"a/loglinear.ipynb": REAL, "__MACOSX/a/._loglinear.ipynb": "x"})},
    "zip in a zip": {"work.zip": zipped({"again.zip": zipped({"loglinear.ipynb": REAL})})},
    "zip with a checkpoint": {
        "work.zip": zipped({"a.ipynb": REAL, ".ipynb_checkpoints/a.ipynb": attempt("s01")})
    },
    "no metadata": {"a.ipynb": stripped(REAL)},
    "other language": {"a.ipynb": attempt("s01", 12.34, "ja")},
    "other language, no metadata": {"a.ipynb": stripped(attempt("s01", 12.34, "ja"))},
    "typed afresh": {"a.ipynb": of_code('student_id = "s01"', "g2 = 12.34")},
    "blank copy": {"loglinear.ipynb": blank(), "loglinear (1).ipynb": REAL},
    "blank copy with the ID": {"a.ipynb": blank("s01"), "b.ipynb": REAL},
    "blank copy in Japanese": {"a.ipynb": blank(language="ja"), "b.ipynb": REAL},
    "blank copy, no metadata": {"a.ipynb": stripped(blank()), "b.ipynb": REAL},
    "identical copies": {"a.ipynb": REAL, "b.ipynb": REAL},
    "saved twice": {"a.ipynb": REAL, "b.ipynb": json.dumps(json.loads(REAL), indent=1)},
    "older checkpoint": {"a.ipynb": REAL, ".ipynb_checkpoints/a-checkpoint.ipynb": attempt("s01")},
    "only a checkpoint": {".ipynb_checkpoints/a-checkpoint.ipynb": REAL},
    "with other files": {"a.pdf": b"%PDF-1.4", "b.ipynb": REAL[:900], "c.ipynb": REAL},
    "with a chapter": {"a.ipynb": of_code("g2 = 3", 'check("kanji.g2", g2)'), "b.ipynb": REAL},
}


@pytest.mark.parametrize("files", FOUND.values(), ids=FOUND)
def test_the_attempt_is_found_by_content(tmp_path, files):
    choice = choose(tmp_path, files)
    assert any("g2 = 12.34" in cell.source for cell in choice.notebook.cells)
    assert choice.path.is_file() and not choice.reason


OTHER = REAL.replace('"assignment": "loglinear"', '"assignment": "two_factor"')
SHARING_A_NAME = of_code('student_id = "s01"', *(f'check("{n}", 1)' for n in ("g2", "eta", "a")))
REFUSED = {
    "two attempts": ({"a.ipynb": REAL, "b.ipynb": attempt("s01", 2)}, "2 different attempts"),
    "two IDs": ({"a.ipynb": REAL, "b.ipynb": attempt("s02", 12.34)}, "2 different attempts"),
    "two writings": (
        {"a.ipynb": REAL, "b.ipynb": REAL.replace("YOUR ANSWER HERE", "Age explains it.")},
        "a.ipynb, b.ipynb",
    ),
    "truncated": ({"a.ipynb": REAL[:2000]}, "cut short"),
    "empty": ({"a.ipynb": ""}, "is empty"),
    "PDF": ({"a.pdf": b"%PDF-1.7 \xff"}, "is a PDF"),
    "PDF renamed": ({"loglinear.ipynb": b"%PDF-1.7 \xff"}, "is a PDF"),
    "HTML": ({"a.html": "<html></html>"}, "not a notebook"),
    "other JSON": ({"a.ipynb": '{"cells": 3}'}, "not a notebook"),
    "deep JSON": ({"a.ipynb": "[" * 100_000}, "not a notebook"),
    "wrong assignment": ({"loglinear.ipynb": OTHER}, "wrong assignment: it is two_factor"),
    "wrong assignment, no metadata": ({"a.ipynb": SHARING_A_NAME}, "wrong assignment"),
    "odd cells": ({"a.ipynb": '{"cells": [1, {"source": null}], "metadata": 2}'}, "wrong"),
    "blank and truncated": ({"a.ipynb": blank(), "b.ipynb": REAL[:2000]}, "b.ipynb is cut short"),
    "blank and PDF": ({"a.ipynb": blank(), "b.pdf": "%PDF"}, "is a PDF"),
    "blank and checkpoint": ({"a.ipynb": blank(), ".ipynb_checkpoints/a.ipynb": REAL}, "autosaved"),
    "broken zip": ({"a.zip": zipped({"a.ipynb": REAL})[:300]}, "cut short"),
    "escaping zip": ({"a.zip": zipped({"../a.ipynb": REAL})}, "leads outside"),
    "nothing": ({"timestamp.txt": "2027-01-01"}, "No file"),
}


@pytest.mark.parametrize(("files", "reason"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_graded_has_a_reason(tmp_path, files, reason):
    choice = choose(tmp_path, files)
    assert choice.notebook is None
    assert reason in choice.reason


def test_a_lone_blank_notebook_is_graded(tmp_path):
    choice = choose(tmp_path, {"a.ipynb": blank(), "b.ipynb": blank("s01")})
    assert choice.path.name == "b.ipynb"


def test_an_answer_equal_to_the_model_solution_counts_as_work(tmp_path):
    files = {"a.ipynb": blank("s01"), "b.ipynb": json.dumps(source()).replace(" SOLUTION", "")}
    assert choose(tmp_path, files).path.name == "b.ipynb"


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_never_opened(tmp_path):
    victim = write_files(tmp_path / "s01" / "loglinear", {"a.ipynb": REAL})
    folder = tmp_path / "s02" / "loglinear"
    folder.mkdir(parents=True)
    (folder / "a.ipynb").symlink_to(victim / "a.ipynb")
    (folder / "theirs").symlink_to(victim)
    os.mkfifo(folder / "pipe.ipynb")
    (tmp_path / "s03").symlink_to(victim.parent)
    for each in (folder, folder / "theirs", tmp_path / "s03" / "loglinear"):
        choice = choose_notebook(each, source())
        assert choice.notebook is None and "is a link" in choice.reason


def test_an_oversize_file_or_inner_zip_is_not_read(tmp_path):
    size = entries.MAX_FILE_BYTES + 1
    with (tmp_path / "a.ipynb").open("wb") as file:
        file.truncate(size)
    write_zip(tmp_path / "b.zip", {"a.ipynb": bytes(size)})
    assert choose_notebook(tmp_path, source()).reason.count("over the limit of 50 MB") == 2
