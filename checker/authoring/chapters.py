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
from checker.syntax import cell_key, names_set, parse_cell

# "#### Exercise: the other row" is listed as "the other row".
HEADING = re.compile(r"^#+ (?:[^:：\n]*[:：] ?)?(.+)$", re.MULTILINE)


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
        """What a running notebook needs to know of its chapter: see `study/worked.py`."""
        solutions, headings, anchors, cells = {}, {}, {}, {}
        heading, anchor = self.title, self.cells[0].id
        for cell in self.cells:
            if not cell.is_code:
                if found := HEADING.findall(cell.text):
                    heading, anchor = found[-1], cell.id
                continue
            names = names_set(parse_cell(cell.text))
            if cell.exercise:
                solutions[cell.exercise] = cell.solved
                headings[cell.exercise], anchors[cell.exercise] = heading, anchor
                # The model solution's working is in no student's notebook.
                names = names_set(parse_cell(SOLUTION.sub(r"\1pass\n", cell.text)))
                names.add(str(cell.variable))
            cells[cell.exercise or cell_key(cell.text)] = " ".join(sorted(names))
        about = {"solutions": solutions, "headings": headings, "anchors": anchors, "cells": cells}
        return {"title": self.title, **about}

    def notebook(self, solved: bool = False) -> NotebookNode:
        with using_language(self.language):
            nodes = [_exercise(c, solved) if c.exercise else c.node() for c in self.cells]
            nodes += [cell.node(tags=["closing"]) for cell in _closing_cells(self.name)]
        return new_notebook(nodes, self.language, chapter=self.name)


def solved_files(language: str) -> Iterator[tuple[str, bytes]]:
    for path in chapter_sources():
        notebook = Chapter.read(path, language).notebook(solved=True)
        yield f"{path.parent.name}.ipynb", writes(notebook).encode()


def _closing_cells(chapter: str) -> list[Cell]:
    practice = tr(
        "## More practice\n\nThe first cell below makes a new problem each time you run it, and "
        "favours the kinds that you have slipped on. Answer in the second."
    )
    dots = tr("Replace the dots with your answer.")
    onward = tr("## Your progress\n\nEach link leads to an exercise that is still open.")
    drill = f'from checker import drill\n\nproblem = drill(chapter="{chapter}")'
    return [
        Cell("practice", False, practice, {}),
        Cell("drill", True, drill, {}),
        Cell("drill-answer", True, f"answer = ...  # {dots}\nproblem.check(answer)", {}),
        Cell("onward", False, onward, {}),
        Cell("progress", True, "from checker import progress\n\nprogress()", {}),
    ]


def _exercise(cell: Cell, solved: bool) -> NotebookNode:
    def stub(block: re.Match[str]) -> str:
        if indent := block[1]:
            return f"{indent}return ...  # " + tr("Replace the dots with your answer.") + "\n"
        return cell.blank_line + "\n"

    text = SOLUTION.sub(r"\2" if solved else stub, cell.text)
    return cell.node(f"{cell.helper_rule}\n{text}", tags=["exercise"])
