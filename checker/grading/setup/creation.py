"""Making a course, and adding an assignment to it."""

import json
import logging
import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import Pool, event

from checker.exercises.keys import Package
from checker.grading.course import COURSE_FORMAT, SETTINGS, Course, exclusively, write_whole
from checker.grading.course.configuration import CONFIG_FILE, HOOKS, config_text, load_config
from checker.grading.gradebook.nbgraders import open_gradebook, recorded_notebook
from checker.grading.notebook.roles import grade_id, is_answer
from checker.i18n import language as current_language
from checker.i18n import tr, using_language
from checker.terminal import progress

Build = Callable[[Path, str], Package]  # from an assignment's own file and a language


def init_course(root: Path, language: str | None, sources: Sequence[Path], build: Build) -> Course:
    """Make whatever the course lacks, and change nothing that it has."""
    root = root.expanduser()
    for folder in ("source", "submitted"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    settings = {"format": COURSE_FORMAT, "language": language or current_language()}
    _write_new(root / SETTINGS, json.dumps(settings).encode())
    course = Course.open(root)
    if language not in (None, course.language):
        raise ValueError(
            tr(
                "{folder} is already a course in another language. Choose a new folder.",
                folder=course.root,
            )
        )
    is_new = not (course.root / CONFIG_FILE).exists() and not any(course.root.glob("*.db"))
    haste = _without_waiting_for_the_disk() if is_new else nullcontext()
    with exclusively(course), using_language(course.language), haste:
        _write_new(course.root / CONFIG_FILE, config_text().encode())
        for path in progress(sources, tr("Making the assignments")):
            name = path.stem
            if not any(course.source(name).parent.glob("*.ipynb")):
                for target, content in _files(course, name, build(path, course.language)).items():
                    _write_new(target, content)
            if name in course.assignments() and not course.release(name).exists():
                _generate(course, name)
    return course


@contextmanager
def _without_waiting_for_the_disk() -> Iterator[None]:
    """nbgrader commits each cell on its own. A gradebook with no marks has nothing to lose."""

    def relax(connection: Any, record: object) -> None:
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous = OFF")

    event.listen(Pool, "connect", relax)
    try:
        yield
    finally:
        event.remove(Pool, "connect", relax)


def describe_course(course: Course) -> str:
    lines = [tr("The course is in {folder}. Hand out:", folder=course.root)]
    lines += [f"  {course.release(name).relative_to(course.root)}" for name in course.assignments()]
    config = load_config(course)
    if not all("exporter_class" in each for each in (config.Autograde, config.GenerateFeedback)):
        advice = tr("So that nbgrader marks alike, add these lines to {file}:", file=CONFIG_FILE)
        lines += [advice, HOOKS]
    return "\n".join(lines)


def add_assignment(course: Course, path: Path, build: Build) -> str:
    """Add or update the assignment in `path`, and say what was done."""
    name = path.stem
    if path.suffix not in (".md", ".ipynb") or not path.is_file():
        raise ValueError(tr("{path} is not a file NAME.md or NAME.ipynb.", path=path))
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError(
            tr("Name the assignment with letters, digits, _ and - only, not {name!r}.", name=name)
        )
    if path.resolve().parent in (course.source(name).parent, course.release(name).parent):
        raise ValueError(
            tr("{path} would be overwritten. Keep your own file in another folder.", path=path)
        )
    package = build(path, course.language)
    files, lines = _files(course, name, package), list(package.notes)
    with exclusively(course):
        _require_marks_to_fit(course, name, package.source)
        if course.source(name).is_file():
            _require_same_names(nbformat.read(course.source(name), 4), package.source)
        before = {*files, *_files_added_before(course, name)}
        replaced = [old for old in before if old.is_file() and old.read_bytes() != files.get(old)]
        kept = course.root / "replaced" / name / f"{datetime.now():%Y-%m-%d_%H%M%S_%f}"
        for old in replaced:
            write_whole(kept / old.relative_to(course.root), old.read_bytes())
        for target, content in files.items():
            write_whole(target, content)
        for old in before - files.keys():
            old.unlink(missing_ok=True)
        _generate(course, name)
    if replaced:
        lines.append(tr("The files that it replaced are in {folder}", folder=kept))
    lines.append(tr("Hand out {path}", path=course.release(name)))
    if package.handed_out:
        lines.append(tr("with the files beside it: {names}", names=", ".join(package.handed_out)))
    return "\n".join(lines)


def _files(course: Course, name: str, package: Package) -> dict[Path, bytes]:
    """The notebook comes last, because it marks the assignment as made."""
    source = course.source(name)
    beside = {source.parent / file: content for file, content in package.handed_out.items()}
    return package.key_files(course.key(name)) | beside | {source: _serialised(package.source)}


def _files_added_before(course: Course, name: str) -> Iterator[Path]:
    """Not those that the instructor put into source/ by hand, which stay."""
    folder = course.key(name).with_suffix("")
    for path in filter(Path.is_file, folder.rglob("*")):
        yield from (path, course.source(name).parent / path.relative_to(folder))


def _write_new(path: Path, content: bytes) -> None:
    if not path.exists():
        write_whole(path, content)


def _serialised(notebook: NotebookNode) -> bytes:
    return nbformat.writes(notebook).encode()


def _require_marks_to_fit(course: Course, name: str, source: NotebookNode) -> None:
    """nbgrader would refuse other cells too, but only after deleting the released notebook."""
    with open_gradebook(load_config(course)) as gradebook:
        recorded = recorded_notebook(gradebook, name)
        if recorded is None or not recorded.num_submissions:
            return
        before = {cell.name for cell in recorded.source_cells}
        marked_out_of = {
            cell.name: cell.max_score
            for cell in recorded.grade_cells
            if any(grade.manual_score is not None for grade in cell.grades)
        }
    if changed := before ^ set(filter(None, map(grade_id, source.cells))):
        raise ValueError(
            tr(
                "{name} has graded submissions, so cells cannot be added or removed ({cells}). "
                "Give the new version another name.",
                name=name,
                cells=", ".join(sorted(changed)),
            )
        )
    roles = {grade_id(cell): cell.metadata.get("nbgrader", {}) for cell in source.cells}
    if moved := [each for each, old in marked_out_of.items() if roles[each].get("points") != old]:
        raise ValueError(
            tr(
                "You have marked {questions} by hand, and those marks would be wrong out of other "
                "points. Keep the points, or first clear the marks in `workbook desk`.",
                questions=", ".join(moved),
            )
        )


def _require_same_names(before: NotebookNode, after: NotebookNode) -> None:
    """Written questions are numbered in order, and copies may be in students' hands already."""
    old, new = (
        {grade_id(x): x.source for x in each.cells if is_answer(x) and x.cell_type == "markdown"}
        for each in (before, after)
    )
    for name, text in old.items():
        if new.get(name, text) != text and (
            now := [x for x in new if new[x] == text != old.get(x)]
        ):
            raise ValueError(
                tr(
                    "The written question {name} would become {other}, and answers to it would be "
                    'marked under another question. Give it id="{name}", and give each other '
                    "written question an id= too.",
                    name=name,
                    other=now[0],
                )
            )


class _Generator(GenerateAssignment):
    def init_notebooks(self) -> None:
        # nbgrader would take the course's path for a pattern, and miss a folder such as "[2027]".
        name = self.coursedir.assignment_id
        folder = self._format_source(name, ".")
        self.assignments = {folder: [f"{folder}{os.sep}{name}.ipynb"]}


def _generate(course: Course, name: str) -> None:
    """`nbgrader generate_assignment NAME --force`, without starting another Python."""
    config = load_config(course)
    config.CourseDirectory.update(assignment_id=name, notebook_id=name)
    open_gradebook(config).close()
    log = logging.Logger(__name__, logging.ERROR)
    directory = CourseDirectory(config=config)
    try:
        _Generator(coursedir=directory, config=config, log=log, force=True).start()
    except NbGraderException as error:
        raise ValueError(tr("nbgrader could not generate {name}.", name=name)) from error
