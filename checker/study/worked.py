"""Chapter titles and solution cells, which `workbook build` copies here from solutions/."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from checker.i18n import language
from checker.paths import WORKED


@cache
def _editions(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _chapters() -> dict[str, Any]:
    return {path.stem: _editions(path)[language()] for path in sorted(WORKED.glob("*.json"))}


def chapter_outlines() -> dict[str, list[str]]:
    """Each chapter's title, and its exercises' ids in the notebook's order."""
    return {chapter["title"]: list(chapter["solutions"]) for chapter in _chapters().values()}


def solution_code(exercise_id: str) -> str | None:
    found = (chapter["solutions"].get(exercise_id) for chapter in _chapters().values())
    return next(filter(None, found), None)
