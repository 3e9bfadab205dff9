"""One built book for all the tests that read it."""

import os

import pytest
from filelock import FileLock

from checker.authoring.book import running
from checker.cli import main

RUN = ("00_start_here", "05_two_way_tables")


def shared_book(tmp_path_factory):
    """Every chapter goes through Sphinx, but only two are run: test_chapters.py runs them all."""
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / "私の book"
    with FileLock(folder.with_suffix(".lock")), pytest.MonkeyPatch.context() as patch:
        if not folder.exists():
            run = running.run
            patch.setattr(
                running, "run", lambda nb: run(nb) if nb.metadata.workbook.chapter in RUN else nb
            )
            assert main(["book", str(folder)]) == 0
    return folder
