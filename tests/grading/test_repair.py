"""The repaired notebook's form. What it then computes is in execution/test_repaired_runs.py."""

import copy
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.authoring.assignments import assignment_sources, source_notebook
from checker.grading.notebook.repair import repair
from checker.grading.notebook.roles import grade_id, is_answer, without_secrets
from tests.grading.notebooks import WRITING, Submission, source


def texts(repaired):
    return {grade_id(cell): cell.source for cell in repaired.notebook.cells}


def assert_well_formed(notebook, original):
    nbformat.validate(notebook)
    roles = [(grade_id(cell), cell.cell_type) for cell in notebook.cells if grade_id(cell)]
    assert sorted(roles) == sorted((grade_id(cell), cell.cell_type) for cell in original.cells)
    assert len({cell.id for cell in notebook.cells}) == len(notebook.cells)
    assert b"SECRET" not in json.dumps(notebook, ensure_ascii=False).encode()


def test_a_sound_notebook_needs_no_note_and_no_argument_is_changed():
    submitted, before = Submission().notebook, copy.deepcopy(source())
    repaired = repair(submitted, source())
    assert repaired.notes == []
    assert [cell.source for cell in repaired.notebook.cells] == [c.source for c in submitted.cells]
    assert (submitted, source()) == (Submission().notebook, before)


def test_notes_name_what_was_mended():
    submission = Submission(first="").delete("data").duplicate("second", below="second")
    assert repair(submission.notebook, source()).notes == [
        "Deleted cells were restored: data.",
        "Edited cells were restored: first.",
        "Duplicated cells were run from top to bottom: second.",
    ]


def test_a_student_cannot_change_the_points():
    submission = Submission()
    submission["first"].metadata.nbgrader.points = 100
    cells = repair(submission.notebook, source()).notebook.cells
    assert sum(cell.metadata.nbgrader.get("points", 0) for cell in cells) == 5


def test_writing_is_found_without_metadata_and_beside_a_blank_copy():
    copied = Submission().duplicate("writing", below="writing", text="YOUR ANSWER HERE")
    for submission in (Submission().strip(), copied):
        assert texts(repair(submission.notebook, source()))["writing"] == WRITING


def test_writing_typed_under_its_question_is_kept():
    submission = Submission(writing="")
    submission["ask_writing"].source += "\n\nMy own words."
    assert texts(repair(submission.notebook, source()))[""] == "My own words."


def test_nbformat_3():
    old = json.loads(nbformat.writes(nbformat.convert(Submission().strip(False).notebook, 3), 3))
    assert "worksheets" in old
    found = texts(repair(old, source()))
    assert (found["answer_second"], found["writing"]) == ("second = first * 2", WRITING)


def test_too_many_cells_are_refused():
    with pytest.raises(ValueError, match="more than 2000 cells"):
        repair({"cells": [{}] * 2001}, source())


JUNK = st.sampled_from([None, 1, [], {}, ["a", 2], "raw", "code", "x = (", "\ud800\0", {"a": 1}])
FIELDS = st.sampled_from(["cell_type", "source", "metadata", "id", "attachments"])
CELLS = st.tuples(st.integers(0, 14), st.dictionaries(FIELDS, JUNK, max_size=3))


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(CELLS, max_size=25))
def test_any_shuffle_of_damaged_cells_gives_a_valid_notebook(picks):
    cells = Submission().cells
    submitted = {"cells": [{**cells[index], **damage} for index, damage in picks]}
    notebook = repair(submitted, source()).notebook
    assert_well_formed(notebook, source())
    order = [grade_id(cell) for cell in notebook.cells]
    for name in ("first", "second", "third"):
        needed = ["set_up", "student_id", "data", f"answer_{name}", name]
        assert [role for role in order if role in needed] == needed


@pytest.mark.parametrize("path", assignment_sources(), ids=lambda path: path.stem)
@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_answer_of_a_stripped_assignment_is_found(path, language):
    english, theirs = source_notebook(path, "en"), source_notebook(path, language)
    written = {grade_id(cell): cell.source for cell in theirs.cells if is_answer(cell)}
    cells = [
        {"cell_type": c.cell_type, "source": written.get(grade_id(c), without_secrets(c.source))}
        for c in theirs.cells
    ]
    repaired = repair({"cells": cells}, english)
    assert len(repaired.notebook.cells) == len(english.cells)
    assert written.items() <= texts(repaired).items()
    assert repaired.notebook.metadata.workbook.language == language
