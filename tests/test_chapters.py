"""Every chapter runs in both languages, and no answer can change the lesson below it."""

import re
from functools import cache
from tempfile import TemporaryDirectory

import nbformat
import pytest

from checker.authoring.chapters import Chapter, chapter_sources
from checker.diagnosis import Program
from checker.paths import edition_folder
from checker.syntax import names_set, parse_cell
from tests.notebooks import execute, verdict_text

pytestmark = pytest.mark.parametrize("source", chapter_sources(), ids=lambda p: p.parent.name)

SPOIL = """
try:
    _value = {name}
except NameError:
    _value = None
for _part in [_value, *getattr(_value, "__dict__", {{}}).values()]:
    if type(_part).__name__ == "ndarray" and _part.dtype.kind in "fi" and _part.flags.writeable:
        _part[...] = 7
if type(_value).__name__ == "DataFrame" and _value.shape[1]:
    del _value[_value.columns[-1]]
if type(_value).__name__ in ("list", "dict"):
    _value.clear()
if type(_value).__name__ == "Generator":
    _value.random()
{name} = None
"""


@pytest.fixture(autouse=True)
def inline_plots(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def not_shown_as(sign, notebook):
    shown = {cell.id: verdict_text(cell) for cell in notebook.cells if tagged(cell, "exercise")}
    assert shown
    return {name: text for name, text in shown.items() if not text.startswith(sign)}


def untouched(source, language):
    notebook = nbformat.read(edition_folder(language) / f"{source.parent.name}.ipynb", 4)
    assert not any("SOLUTION" in cell.source or cell.get("outputs") for cell in notebook.cells)
    return notebook


def with_the_worst_answers(notebook):
    """Each spoils in place, and then replaces, every variable that the cells above have made."""
    made = {"print", "round", "sum"}
    for cell in notebook.cells:
        names = names_set(parse_cell(cell.source)) if cell.cell_type == "code" else set()
        if tagged(cell, "exercise"):
            exercise = re.search(r'^check\(("[\w.]+")', cell.source, re.MULTILINE)[1]
            spoiling = "".join(SPOIL.format(name=name) for name in sorted(made - {"check"}))
            cell.source = f"{spoiling}check({exercise}, ...)"
        made |= names
    return notebook


def lesson_outputs(notebook):
    """What each cell of the lesson prints or draws, less memory addresses and progress."""
    found = {}
    for cell in notebook.cells:
        if not (tagged(cell, "exercise") or tagged(cell, "closing") or "progress()" in cell.source):
            outputs = cell.get("outputs", [])
            data = [output.get("data", {}) for output in outputs]
            text = "".join(o.get("text", "") for o in outputs)
            text += "".join(each.get("text/plain", "") for each in data if "image/png" not in each)
            pictures = [hash(each["image/png"]) for each in data if "image/png" in each]
            found[cell.source] = (re.sub(r"0x[0-9a-f]+", "", text), pictures)
    return found


@cache
def solved_in_english(source):
    with TemporaryDirectory() as folder:
        return execute(Chapter.read(source, "en").notebook(solved=True), folder)


def test_in_english_the_solutions_are_correct(source):
    assert not_shown_as("✓", solved_in_english(source)) == {}


def test_the_lesson_reads_nothing_that_only_an_answer_sets(source):
    by_lesson, by_answers = set(), set()
    for cell in filter(lambda cell: cell.is_code, Chapter.read(source, "en").cells):
        tree = parse_cell(cell.text)
        (by_answers if cell.exercise else by_lesson).update(names_set(tree))
        if not cell.exercise:
            outer = {name for each in tree.body for name in Program("", [each]).outer_names}
            assert not outer & by_answers - by_lesson, cell.text


@pytest.mark.slow
def test_no_answer_changes_the_lesson(source, tmp_path):
    spoilt = execute(with_the_worst_answers(untouched(source, "en")), tmp_path)
    assert lesson_outputs(spoilt) == lesson_outputs(solved_in_english(source))


@pytest.mark.slow
def test_in_japanese_the_solutions_are_correct(source, tmp_path):
    solved = execute(Chapter.read(source, "ja").notebook(solved=True), tmp_path)
    assert not_shown_as("✓", solved) == {}


@pytest.mark.slow
def test_the_untouched_notebook_runs_and_ends_with_a_drill_and_progress(source, tmp_path):
    notebook = execute(untouched(source, "ja"), tmp_path)
    assert not_shown_as("○", notebook) == {}
    drill, answer, progress = [cell for cell in notebook.cells if cell.get("outputs")][-3:]
    assert "problem.check(answer)" in verdict_text(drill)
    assert verdict_text(answer).startswith("○") and "<details" in str(answer.outputs[-1])
    assert f'href="{source.parent.name}.ipynb#' in progress.outputs[0].data["text/html"]
