"""What `workbook build` notes of each chapter, in `solved.json` beside its lesson."""

import json
from dataclasses import dataclass
from functools import cache

from checker.content import chapter_folders
from checker.i18n import LANGUAGES, language
from checker.syntax import names_set, parse_cell


@dataclass(frozen=True)
class Outline:
    name: str  # of the folder, and of the notebook
    title: str
    solutions: dict[str, str]  # exercise id -> code, in the notebook's order
    headings: dict[str, str]  # exercise id -> its title
    anchors: dict[str, str]  # exercise id -> the id of the cell that asks it
    cells: dict[str, str]  # exercise id or lesson cell's key -> the names that it sets, in order

    def variable(self, exercise_id: str) -> str:
        """Of the names in the student's cell, the one that the solution sets last."""
        names = set(self.cells[exercise_id].split())
        made = (names_set(each) & names for each in parse_cell(self.solutions[exercise_id]).body)
        return min([*filter(None, made)][-1])

    def names_above(self, key: str | None = None, lesson_only: bool = False) -> set[str]:
        """The names set above that cell, or in the whole chapter."""
        found: set[str] = set()
        for each, names in self.cells.items():
            if each == key:
                break
            if not (lesson_only and each in self.solutions):
                found.update(names.split())
        return found


@cache
def _outlines(code: str) -> list[Outline]:
    paths = (folder / "solved.json" for folder in chapter_folders())
    built = (path for path in paths if path.is_file())
    return [Outline(path.parent.name, **json.loads(path.read_bytes())[code]) for path in built]


def outlines() -> list[Outline]:
    return _outlines(language())


def outline_with(key: str) -> Outline | None:
    """The chapter that holds this exercise or lesson cell, in the current language if it can be."""
    editions = (each for code in (language(), *LANGUAGES) for each in _outlines(code))
    return next((each for each in editions if key in each.cells), None)


def solution_code(exercise_id: str) -> str | None:
    outline = outline_with(exercise_id)
    return outline.solutions[exercise_id] if outline else None
