"""Finding the source's cells in a submission: by metadata, then by cell id, then by content."""

import re
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from checker.grading.notebook.cells import Cell
from checker.grading.notebook.roles import grade_id, is_answer, is_test, variable, without_secrets

LIKENESS, COMPARED_CHARACTERS = 0.6, 1_000


def match(cells: list[Cell], originals: list[Any]) -> None:
    """Set the role of each cell that is one of the originals, or a copy of one."""
    roles = {grade_id(original) for original in originals}
    by_id = {original.get("id"): grade_id(original) for original in originals}
    for cell in cells:
        cell.role = cell.claims if cell.claims in roles else by_id.get(cell.id, "")
    if roles <= {cell.role for cell in cells}:
        return
    for original in originals:
        if is_test(original):
            _match_test(cells, original)
        elif not is_answer(original) and _is_lost(cells, original):
            _match_locked(cells, original, 1)
    for original in originals:
        if not is_answer(original) and not is_test(original) and _is_lost(cells, original):
            _match_locked(cells, original, LIKENESS)
    for index, original in enumerate(originals):
        if is_answer(original) and original.cell_type == "code" and _is_lost(cells, original):
            _match_code_answer(cells, originals, index)
    _match_prose(cells, originals)


def _is_lost(cells: list[Cell], original: Any) -> bool:
    role = grade_id(original)
    return all(cell.role != role for cell in cells)


def _match_test(cells: list[Cell], original: Any) -> None:
    if not _is_lost(cells, original):
        return
    call = re.compile(rf"""^check\(\s*["']{re.escape(variable(original))}["']""", re.MULTILINE)
    for cell in cells:
        if not cell.role and cell.kind == "code" and call.search(cell.text):
            cell.role = grade_id(original)


def _match_locked(cells: list[Cell], original: Any, likeness: float) -> None:
    def gist(text: str) -> str:
        if original.cell_type == "code":  # Comments and messages differ between the languages.
            text = re.sub(r'#.*|(?<=print\()"[^"\n]*"', "", text)
        return " ".join(text[: 2 * COMPARED_CHARACTERS].split())[:COMPARED_CHARACTERS]

    free = {
        gist(cell.text): cell
        for cell in reversed(cells)
        if not cell.role and (cell.kind == original.cell_type or likeness == 1)
    }
    wanted = gist(without_secrets(original.source))
    if wanted in free:
        free[wanted].role = grade_id(original)
    elif likeness < 1:
        for text in get_close_matches(wanted, list(free)[-50:], n=1, cutoff=likeness):
            free[text].role = grade_id(original)


def _match_code_answer(cells: list[Cell], originals: list[Any], index: int) -> None:
    """The student's own cells that set the variable, between the neighbouring questions."""
    name = variable(originals[index])

    def places(others: list[Any]) -> list[int]:
        roles = {grade_id(each) for each in others if is_test(each) and variable(each) != name}
        return [place for place, cell in enumerate(cells) if cell.role in roles]

    start = max(places(originals[:index]), default=0)
    end = min(places(originals[index:]), default=len(cells))
    for cell in cells[start:end] or cells:
        if not cell.role and cell.kind == "code" and name in cell.text and name in cell.names:
            cell.role = grade_id(originals[index])


def _match_prose(cells: list[Cell], originals: list[Any]) -> None:
    """Written answers, and text in the other language, are known only by where they stand."""
    order = {grade_id(original): index for index, original in enumerate(originals)}
    known = [(place, order[cell.role]) for place, cell in enumerate(cells) if cell.role]
    for (start, first), (end, last) in pairwise([(-1, -1), *known, (len(cells), len(originals))]):
        free = [cell for cell in cells[start + 1 : end] if cell.kind != "code" and cell.text]
        lost = [each for each in originals[first + 1 : last] if each.cell_type != "code"]
        lost = [each for each in lost if _is_lost(cells, each)]
        if len(free) != len(lost):
            lost = [each for each in lost if is_answer(each)]
            free = sorted(free, key=lambda cell: -len(cell.text)) if len(lost) == 1 else free
        for cell, original in zip(free, lost, strict=False):
            cell.role = grade_id(original)
