"""A chapter as the student's notebook, or with its solutions filled in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, writes

from checker.authoring.source import SOLUTION, Cell, new_notebook, read_cells
from checker.content import chapter_folders
from checker.i18n import tr, using_language


def chapter_sources() -> list[Path]:
    return [folder / "lesson.md" for folder in chapter_folders()]


@dataclass(frozen=True)
class Chapter:
    name: str
    language: str
    cells: list[Cell]

    @classmethod
    def read(cls, path: Path, language: str) -> "Chapter":
        return cls(path.parent.name, language, read_cells(path, language))

    @property
    def title(self) -> str:
        return self.cells[0].text.splitlines()[0].lstrip("# ")

    def outline(self) -> dict[str, Any]:
        """What `solution` and `progress` need."""
        solutions = {cell.exercise: cell.solved for cell in self.cells if cell.exercise}
        return {"title": self.title, "solutions": solutions}

    def notebook(self, solved: bool = False) -> NotebookNode:
        with using_language(self.language):
            nodes = [_exercise(c, solved) if c.exercise else c.node() for c in self.cells]
        return new_notebook(nodes, self.language, chapter=self.name)


def solved_files(language: str) -> Iterator[tuple[str, bytes]]:
    for path in chapter_sources():
        notebook = Chapter.read(path, language).notebook(solved=True)
        yield f"{path.parent.name}.ipynb", writes(notebook).encode()


def _exercise(cell: Cell, solved: bool) -> NotebookNode:
    def stub(block: re.Match[str]) -> str:
        if indent := block[1]:
            return f"{indent}return ...  # " + tr("Replace the dots with your answer.") + "\n"
        return cell.blank_line + "\n"

    text = SOLUTION.sub(r"\2" if solved else stub, cell.text)
    return cell.node(f"{cell.helper_rule}\n{text}", tags=["exercise"])
