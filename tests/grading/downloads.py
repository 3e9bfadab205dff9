"""Made-up notebooks, downloads and results for the tests of intake and the reports."""

import copy
import json
import zipfile
from functools import cache

from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from checker.authoring.assignments import source_notebook
from checker.grading.course import Course
from checker.grading.intake import read_roster, take_in
from checker.grading.results import QuestionResult, Result
from checker.paths import ASSIGNMENTS

NAME = "loglinear"


@cache
def source(language="en"):
    return source_notebook(ASSIGNMENTS / NAME / f"{NAME}.md", language)


@cache
def _released(language):
    notebook = copy.deepcopy(source(language))
    for step in (ClearSolutions(code_stub={"python": ""}), ClearHiddenTests()):
        notebook, _ = step.preprocess(notebook, {})
    return json.dumps(notebook)


def blank(student_id="...", language="en"):
    return _released(language).replace(r"student_id = \"...\"", rf"student_id = \"{student_id}\"")


def attempt(student_id, g2=1.5, language="en"):
    text = blank(student_id, language)
    assert r"\ng2 = ..." in text
    return text.replace(r"\ng2 = ...", rf"\ng2 = {g2}")


def other_attempt(student_id):
    return attempt(student_id).replace(f'"assignment": "{NAME}"', '"assignment": "two_factor"')


def new_course(root, language="en"):
    course = Course(root / "course [1]", language)
    course.source(NAME).parent.mkdir(parents=True)
    course.source(NAME).write_text(json.dumps(source(language)), encoding="utf-8")
    (course.root / "source" / "two_factor").mkdir()
    return course


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_zip(path, files, dated=(2027, 1, 11, 9, 0, 0)):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, dated) if isinstance(name, str) else name
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def collect(course, name, download=None, roster=None):
    return take_in(course, name, download, roster).submissions


def roster_of(folder, text):
    return read_roster(write_files(folder, {"roster.csv": text}) / "roster.csv")


def result(student_id, typed=None, points=7, **fields):
    """Out of 10; with `points=None`, nothing could be marked."""
    questions = () if points is None else (QuestionResult("g2", 10, auto_points=points),)
    return Result(student_id, NAME, 10, typed_id=typed, **{"questions": questions, **fields})


def from_lms(system, user, name, typed=None, **fields):
    lms = {"system": system, "user": str(user)}
    return result(f"{system}-{user}", typed, name=name, lms=lms, **fields)
