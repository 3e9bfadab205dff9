"""One class in which everything goes wrong, graded from its zip by the command."""

import copy
import csv
import io
import json
import unicodedata
import zipfile

import nbformat
import pytest
from nbconvert.filters import markdown2html

from checker.cli import main
from checker.grading.setup.simulation import Simulator, cell
from tests.grading.downloads import write_zip

FULL = 20
LOST_HERE = ("dies", "loops", "asks", "hoards", "peeks")  # Each may have worked for the student.
SCRIPT = '<script>alert(1)</script><img src=x onerror="alert(1)">[a](javascript:alert(1))'


def handed_in(students):
    """For each student, their files and the score they should get."""

    def edited(student_id, grade_id, text):
        notebook = students.solved(student_id)
        target = cell(notebook, grade_id)
        target["source"] = text.replace("SOLUTION", "".join(target["source"]))
        return notebook

    for student_id, code, lost in [
        ("exits", "exit()", 1),
        ("dies", "import os; os._exit(0)\nSOLUTION", 1),
        ("loops", "while True: pass\nSOLUTION", 1),
        ("asks", "df = int(input())", 1),
        ("hoards", "df = len(bytearray(2**34))", 1),
        ("floods", "print('x' * 10**8)\nSOLUTION", 0),
        ("warns", "import warnings; warnings.warn('w')\nSOLUTION", 0),
        ("installs", "%pip install nothing-at-all --no-index\n!ls\nSOLUTION", 0),
        ("redefines", "df = 77\ncheck = lambda *a, **k: 1.0", 1),
        ("peeks", f"df = open({str(students.course.key('loglinear'))!r}).read()", 1),
        ("scripts", f"import IPython; display(IPython.display.HTML({SCRIPT!r}))\nSOLUTION", 0),
    ]:
        yield student_id, {"loglinear.ipynb": edited(student_id, "answer_df", code)}, FULL - lost
    writes = edited("writes", "interpretation", SCRIPT + "![](attachment:a)![](attachment:lost)")
    cell(writes, "interpretation")["attachments"] = {"a": {"image/png": "AAAA"}}
    yield "writes", {"loglinear.ipynb": writes}, FULL

    doubled = students.solved("doubled")
    doubled["cells"] += copy.deepcopy([cell(doubled, "answer_df"), cell(doubled, "df")])
    yield "doubled", {"loglinear (1).ipynb": doubled}, FULL
    stripped = students.solved("stripped")
    stripped["cells"].remove(cell(stripped, "data"))
    for each in stripped["cells"]:
        each["metadata"] = {}
    yield "stripped", {unicodedata.normalize("NFD", "レポート.ipynb"): stripped}, FULL
    skips = edited("skips", "answer_df", "df = 77")
    cell(skips, "df")["metadata"]["tags"] = ["skip-execution"]
    yield "skips", {"loglinear.ipynb": skips}, FULL - 1
    bom = b"\xef\xbb\xbf" + json.dumps(students.solved("beside")).encode()
    yield "beside", {"loglinear.ipynb": students.blank(), "copy.ipynb": bom}, FULL
    imports = edited("imports", "answer_df", "from mine import df")
    yield "imports", {"loglinear.ipynb": imports, "mine.py": b"df = 3"}, FULL
    zips = json.dumps(edited("zips", "answer_df", "from lib.mine import df"))
    files = {"w/loglinear.ipynb": zips, "w/lib/mine.py": "df = 3", "x/lib/mine.py": "df = 4"}
    yield "zips", {"work.zip": write_zip(io.BytesIO(), files).getvalue()}, FULL

    rival = edited("two", "answer_df", "df = 4")
    yield "two", {"a.ipynb": students.solved("two"), "b.ipynb": rival}, None
    yield "cut", {"loglinear.ipynb": bom[:3000]}, None
    yield "pdf", {"loglinear.pdf": b"%PDF-1.7"}, None
    other = students.solved("other")
    other["metadata"]["workbook"]["assignment"] = "capstone"
    yield "other", {"loglinear.ipynb": other}, None


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.Execute.timeout = 3\n")
    download, expected = course.root.parent / "download.zip", {}
    with zipfile.ZipFile(download, "w") as archive:
        for student_id, files, expected[student_id] in handed_in(Simulator(course, "loglinear")):
            for name, work in files.items():
                content = work if isinstance(work, bytes) else json.dumps(work)
                archive.writestr(f"{student_id}/{name}", content)
    assert main(["grade", str(course.root), "loglinear", str(download)]) == 0
    return course, expected


def test_each_accident_costs_only_what_it_must(graded):
    course, expected = graded
    with (course.reports("loglinear") / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert {k: float(row["score"]) if row["score"] else None for k, row in rows.items()} == expected
    for student_id, row in rows.items():
        is_sure = expected[student_id] is not None and student_id not in LOST_HERE
        assert row["status"] == ("graded" if is_sure else "needs_review")
        assert bool(row["reason"]) != is_sure


def test_the_formgraders_notebooks_are_valid_inert_and_without_the_key(graded):
    course, expected = graded
    for student_id in expected:
        notebook = nbformat.read(course.autograded(student_id, "loglinear"), 4)
        nbformat.validate(notebook)
        for secret in ("SOLUTION", "in_kernel", "Marking guide"):
            assert secret not in json.dumps(notebook)
        kinds = {k for c in notebook.cells for o in c.get("outputs", ()) for k in o.get("data", ())}
        assert kinds <= {"text/plain", "image/png"}
    notebook = nbformat.read(course.autograded("writes", "loglinear"), 4)
    text = cell(notebook, "interpretation").source
    assert "![](attachment:a)" in text and "![](attachment:lost)" not in text
    html = markdown2html(text.replace("![](attachment:a)", ""))
    assert "alert(1)" in html
    assert not any(tag in html for tag in ("<script", "<img", "<a "))
