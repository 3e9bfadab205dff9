"""Chapter titles and solution cells, which `workbook build` writes beside each lesson."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from checker.content import chapter_folders
from checker.i18n import language


@cache
def _editions(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _chapters() -> dict[str, Any]:
    built = [folder for folder in chapter_folders() if (folder / "solved.json").is_file()]
    return {folder.name: _editions(folder / "solved.json")[language()] for folder in built}


def chapter_outlines() -> dict[str, list[str]]:
    """Each chapter's title, and its exercises' ids in the notebook's order."""
    return {chapter["title"]: list(chapter["solutions"]) for chapter in _chapters().values()}


def solution_code(exercise_id: str) -> str | None:
    found = (chapter["solutions"].get(exercise_id) for chapter in _chapters().values())
    return next(filter(None, found), None)
