"""One built site, with a course of one assignment, for all the tests that read it."""

import os
from dataclasses import replace

import pytest
from filelock import FileLock

from checker.authoring.assignments import assignment_sources, package
from checker.authoring.book import all_chapters, running
from checker.authoring.source import Cell
from checker.cli import main
from checker.grading.setup.creation import init_course

ASSIGNMENT = "loglinear"
DATA_FILE, DATA = "data/記録 1.csv", "群,人数\r\n対照,3\r\n".encode("cp932")


def build_site(folder, chapters, *options, run=()):
    """Only the chapters in `run` are run. The course is made beside `folder`."""
    sources = [path for path in assignment_sources() if path.stem == ASSIGNMENT]
    course = init_course(folder.with_name("course"), "en", sources, package)
    data = course.release(ASSIGNMENT).parent / DATA_FILE
    data.parent.mkdir(exist_ok=True)
    data.write_bytes(DATA)
    really_run = running.run
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("checker.authoring.site.all_chapters", lambda: chapters)
        patch.setattr(
            running, "run", lambda nb: really_run(nb) if nb.metadata.workbook.chapter in run else nb
        )
        assert main(["site", str(folder), "--course", str(course.root), *options]) == 0


def only(*names):
    """The other chapters keep their titles, so that links to them lead somewhere."""
    return [
        each
        if each.name in names
        else replace(each, cells=[Cell("a", False, f"# {each.title}", {})])
        for each in all_chapters()
    ]


def shared_site(tmp_path_factory):
    """Every chapter goes through Sphinx, but only two are run: test_chapters.py runs them all."""
    root = tmp_path_factory.getbasetemp()
    root = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / "shared site"
    root.mkdir(exist_ok=True)
    folder = root / "私の book"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            build_site(folder, all_chapters(), run=("00_start_here", "05_two_way_tables"))
    return folder
