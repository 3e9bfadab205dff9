"""Every chapter runs, in both languages, untouched and solved."""

import nbformat
import pytest

from checker.authoring.chapters import Chapter, chapter_sources
from checker.i18n import LANGUAGES
from checker.paths import edition_folder
from tests.notebooks import execute, verdict_text

pytestmark = [
    pytest.mark.parametrize("language", LANGUAGES),
    pytest.mark.parametrize("source", chapter_sources(), ids=lambda path: path.parent.name),
]


@pytest.fixture(autouse=True)
def inline_plots(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")


def verdicts(notebook):
    cells = [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    assert cells
    return {cell.id: verdict_text(cell) for cell in cells}


def test_the_untouched_notebook_runs_and_nothing_is_answered(source, language, tmp_path):
    notebook = nbformat.read(edition_folder(language) / f"{source.parent.name}.ipynb", 4)
    assert not any("SOLUTION" in cell.source or cell.get("outputs") for cell in notebook.cells)
    shown = verdicts(execute(notebook, tmp_path))
    assert {name: text for name, text in shown.items() if not text.startswith("○")} == {}


def test_every_solution_is_correct(source, language, tmp_path):
    shown = verdicts(execute(Chapter.read(source, language).notebook(solved=True), tmp_path))
    assert {name: text for name, text in shown.items() if not text.startswith("✓")} == {}
