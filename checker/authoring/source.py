"""Reading an authored notebook (jupytext Markdown) in one language."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode, v4

from checker.authoring.markup import stray_markup
from checker.authoring.translation import Translation, fingerprint
from checker.i18n import tr
from checker.paths import SOLUTIONS

NOTEBOOK_FORMAT = 1
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
SOLUTION = re.compile(rf"^( *){BEGIN}\n(.*?)^ *{END}$\n?", re.MULTILINE | re.DOTALL)
CHECK = re.compile(r'^check\("([\w.]+)", (\w+)\)\Z', re.MULTILINE)


class BuildError(ValueError):
    def __init__(self, faults: list[str]) -> None:
        super().__init__("\n".join(faults))


@dataclass(frozen=True)
class Cell:
    id: str  # the same in every language, and whatever cells come and go round it
    is_code: bool
    text: str
    options: dict[str, Any]
    exercise: str | None = None  # from a last line `check("exercise", variable)`
    variable: str | None = None

    def node(self, text: str | None = None, **metadata: Any) -> NotebookNode:
        new = v4.new_code_cell if self.is_code else v4.new_markdown_cell
        if "folded" in self.options.get("tags", ()):  # plotting code, which nobody need read
            metadata |= {"tags": ["folded"], "jupyter": {"source_hidden": True}}
        return new(self.text if text is None else text, id=self.id, metadata=metadata)

    @property
    def work(self) -> str:
        """An exercise cell without its `check` line."""
        return CHECK.sub("", self.text).rstrip() + "\n"

    @property
    def solved(self) -> str:
        return SOLUTION.sub(r"\2", self.work).rstrip()

    @property
    def blank_line(self) -> str:
        return f"{self.variable} = ...  # " + tr("Replace the dots with your answer.")

    @property
    def helper_rule(self) -> str:
        """The comment that opens an exercise, from its option `helper=true` or `helper=false`."""
        if self.options["helper"]:
            return "# " + tr("You may use the helper (models).")
        return "# " + tr("Do this one without the helper (models).")


def translation_of(path: Path, language: str) -> Translation:
    """The workbook's own sources must be translated; a course's are taken as they are written."""
    translated = language != "en" and path.resolve().is_relative_to(SOLUTIONS)
    return Translation(path.parent / language / path.name if translated else None, language)


def read_cells(path: Path, language: str, update: bool = False) -> list[Cell]:
    """With `update`, the translation's file is first brought into step with the English."""
    translation = translation_of(path, language)
    cells, faults = [], []
    seen: Counter[str] = Counter()
    for node in jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt="md").cells:
        is_code = node.cell_type == "code"
        text = translation.code(node.source) if is_code else translation.text(node.source)
        checked = CHECK.search(text) if is_code and BEGIN in text else None
        exercise, variable = checked.groups() if checked else (None, None)
        name = exercise.replace(".", "-") if exercise else fingerprint(node.source)
        seen[name] += 1
        cell_id = name if seen[name] == 1 else f"{name}-{seen[name]}"
        cell = Cell(cell_id, is_code, text.strip("\n"), dict(node.metadata), exercise, variable)
        faults += [f"{path} ({language}): {fault}" for fault in _faults(cell)]
        cells.append(cell)
    if update:
        translation.update()
    if faults := faults + translation.faults():
        raise BuildError(faults)
    return cells


def _faults(cell: Cell) -> list[str]:
    if not cell.is_code:
        return [f"markup would show in {text!r}" for text in stray_markup(cell.text)]
    if "SOLUTION" not in cell.text:
        return []
    if cell.exercise is None or cell.text.count("SOLUTION") != 2 or not SOLUTION.search(cell.text):
        return [
            f'a solution needs one {BEGIN} ... {END} block and a last line check("id", variable): '
            f"{cell.text[:80]!r}"
        ]
    if not isinstance(cell.options.get("helper"), bool):
        return [f"{cell.exercise} needs helper=true or helper=false after ```python"]
    return []


def new_notebook(cells: list[NotebookNode], language: str, **about: str) -> NotebookNode:
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
        "workbook": {"format": NOTEBOOK_FORMAT, "language": language, **about},
    }
    return v4.new_notebook(cells=cells, metadata=metadata)
