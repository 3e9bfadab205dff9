"""Putting a submission back into the shape of its assignment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from nbformat import NotebookNode, from_dict

from checker.grading.notebook import edits
from checker.grading.notebook.cells import Cell, field, read_cells
from checker.grading.notebook.matching import match
from checker.grading.notebook.order import Arrangement
from checker.grading.notebook.roles import grade_id, is_answer, is_test, variable, without_secrets
from checker.grading.notebook.statements import assigned_names
from checker.i18n import LANGUAGES, tr, translatable
from checker.recording.record import Record, read_records

NOTES = {
    "restored": translatable("Deleted cells were restored: {cells}."),
    "edited": translatable("Edited cells were restored: {cells}."),
    "moved": translatable("Cells were moved back into order: {cells}."),
    "duplicated": translatable("Duplicated cells were run from top to bottom: {cells}."),
    "retyped": translatable("Cells were changed back to their own type: {cells}."),
    "unmarked": translatable("Cells had lost their metadata and were recognised: {cells}."),
    "placeholder": translatable("A leftover placeholder would have erased an answer: {cells}."),
}
LISTED, MAX_RECORDS = 6, 500
CODE_FENCE = re.compile(r"^```.*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Repaired:
    notebook: NotebookNode  # holds no solution and no hidden test; its outputs are not safe to show
    notes: list[str]  # what was mended
    records: Sequence[Record] = ()  # from top to bottom, wherever they stood


def repair(submitted: Any, source: NotebookNode) -> Repaired:
    """Neither argument is changed. `submitted` is a notebook's JSON, valid or not."""
    originals = [cell for cell in source.cells if grade_id(cell)]
    by_role = {grade_id(cell): cell for cell in originals}
    cells = read_cells(submitted)
    match(cells, originals)
    arranged = Arrangement(cells, originals)
    mended: dict[str, list[str]] = {kind: [] for kind in NOTES}
    mended.update(restored=arranged.restored, moved=arranged.moved, duplicated=arranged.duplicated)
    language = _language(submitted, source, arranged)
    is_translated = language != (field(source, "metadata", "workbook", "language") or "en")
    result: list[Cell] = []
    for cell in arranged.cells:
        if cell is not arranged.chosen.get(cell.role):
            cell.role = ""
            result.append(cell)
            continue
        original = by_role[cell.role]
        if cell.role not in arranged.restored and not cell.claims:
            mended["unmarked"].append(cell.role)
        if cell.kind != original.cell_type:
            mended["retyped"].append(cell.role)
            if original.cell_type == "code":
                cell.text = CODE_FENCE.sub("", cell.text)
            cell.kind = original.cell_type
        added = edits.Additions()
        if not is_answer(original):
            theirs, added = cell.text, _restore(cell, original, language, is_translated)
            is_edited = theirs.strip() != cell.text.strip() and not is_translated
            if is_edited and cell.role not in arranged.restored:
                mended["edited"].append(cell.role)
        before, after = ([Cell(cell.kind, text)] if text else [] for text in vars(added).values())
        result += [*before, cell, *after]
    mended["placeholder"] = _disarm_placeholders(result, by_role)
    notes = [tr(NOTES[kind], cells=_listed(roles)) for kind, roles in mended.items() if roles]
    return Repaired(_notebook(result, by_role, source, language), notes, _records(cells))


def _records(cells: list[Cell]) -> list[Record]:
    shown = (output.get("data", {}) for cell in cells for output in cell.outputs)
    found = (record for data in shown for record in read_records(data.get("text/html", "")))
    return list(islice(found, MAX_RECORDS))


def _language(submitted: Any, source: NotebookNode, arranged: Arrangement) -> str:
    """The language of the data's levels, as the student saw them."""
    calls = (edits.SET_LANGUAGE.search(cell.text) for cell in arranged.chosen.values())
    stated = [call[2] for call in calls if call]
    stated += [field(each, "metadata", "workbook", "language") for each in (submitted, source)]
    return next((code for code in stated if code in LANGUAGES), "en")


def _restore(cell: Cell, original: Any, language: str, is_translated: bool) -> edits.Additions:
    theirs = cell.text
    cell.text = without_secrets(original.source)
    if cell.kind != "code":
        cell.attachments = original.get("attachments")
        if is_translated or theirs.strip() == cell.text.strip():
            return edits.Additions()
        # A written answer may have been typed under its question.
        ours = set(cell.text.splitlines())
        new_lines = [line for line in theirs.splitlines() if line not in ours]
        return edits.Additions(after="\n".join(new_lines).strip())
    cell.text = edits.in_language(cell.text, language)
    if theirs.strip() == cell.text.strip():
        return edits.Additions()
    if is_test(original):
        return edits.additions_to_test(theirs, cell.text, variable(original))
    if is_translated and edits.differs_only_in_wording(theirs, cell.text):
        cell.text = theirs
        return edits.Additions()
    return edits.additions_to_locked(theirs, cell.text)


def _disarm_placeholders(cells: list[Cell], by_role: dict[str, Any]) -> list[str]:
    """Comment out `x = ...` where the student has set x just above, in this question's cells."""
    disarmed = []
    names = [variable(cell) for cell in by_role.values() if is_answer(cell)]
    above: list[Cell] = []
    for cell in cells:
        if cell.role and is_test(by_role[cell.role]):
            above = []
        elif cell.kind == "code" and (not cell.role or is_answer(by_role[cell.role])):
            for name in names:
                line = edits.placeholder(name)
                if f"{name} = " in cell.text and (found := line.search(cell.text)):
                    earlier = [*(each.text for each in above), cell.text[: found.start()]]
                    earlier = [line.sub("# ", text) for text in earlier if name in text]
                    if any(name in assigned_names(text) for text in reversed(earlier[-20:])):
                        cell.text = line.sub("# ", cell.text)
                        disarmed.append(name)
            above.append(cell)
    return disarmed


def _listed(roles: list[str]) -> str:
    return ", ".join(roles[:LISTED]) + (", …" if len(roles) > LISTED else "")


def _notebook(
    cells: list[Cell], by_role: dict[str, Any], source: NotebookNode, language: str
) -> NotebookNode:
    taken = {cell.get("id") for cell in by_role.values()}
    new_ids = (name for number in count(1) if (name := f"added-{number}") not in taken)
    nodes = []
    for cell in cells:
        original = by_role.get(cell.role, {})
        node = {
            "cell_type": cell.kind,
            "id": original.get("id") or next(new_ids),
            "metadata": original.get("metadata", {}),
            "source": cell.text,
        }
        if cell.kind == "code":
            node |= {"outputs": list(cell.outputs), "execution_count": None}
        elif cell.attachments:
            node["attachments"] = cell.attachments
        nodes.append(node)
    about = {**source.metadata.get("workbook", {}), "language": language}
    metadata = {**source.metadata, "workbook": about}
    return from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": nodes})
