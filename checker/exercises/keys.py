"""Loading an assignment's key: a Python file that sets `KEY` to an Assignment."""

import runpy
from pathlib import Path

from checker.answers import Assignment
from checker.i18n import tr


def load_key(path: Path) -> Assignment:
    if not path.is_file():
        raise ValueError(tr("The assignment's key is missing: {path}", path=path))
    key = runpy.run_path(str(path)).get("KEY")
    if not isinstance(key, Assignment):
        raise ValueError(tr("{path} must set KEY to an Assignment.", path=path))
    return key
