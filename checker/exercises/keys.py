"""Loading an assignment's key: a Python file that sets `KEY` to an Assignment."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from checker.answers import Assignment
from checker.exercises.solutions import inside
from checker.i18n import tr


@dataclass(frozen=True)
class Package:
    """All that a course holds of one assignment."""

    source: Any  # nbgrader's source notebook
    key: bytes
    handed_out: dict[str, bytes] = field(default_factory=dict)  # files, by relative path
    withheld: dict[str, bytes] = field(default_factory=dict)  # those that only the key reads
    notes: Sequence[str] = ()  # what the trial found

    def key_files(self, key: Path) -> dict[Path, bytes]:
        """The key at `key`, and what it may read in the folder of the same name."""
        files = self.handed_out | self.withheld
        return {key.with_suffix("") / name: each for name, each in files.items()} | {key: self.key}


def load_key(path: Path, folder: Path | None = None) -> Assignment:
    """The key runs as if it were in `folder`: by default keys/NAME/, where there is one."""
    if not path.is_file():
        raise ValueError(tr("The assignment's key is missing: {path}", path=path))
    if folder is None and path.with_suffix("").is_dir():
        folder = path.with_suffix("").resolve()
    module = ModuleType(f"workbook_key_{path.stem}")
    vars(module).update(__file__=str(folder / path.name if folder else path), FOLDER=folder)
    sys.modules[module.__name__] = module  # where a dataclass looks for its module
    code = compile(path.read_bytes(), str(path), "exec")
    with inside(folder):
        exec(code, vars(module))
    key = getattr(module, "KEY", None)
    if not isinstance(key, Assignment):
        raise ValueError(tr("{path} must set KEY to an Assignment.", path=path))
    return key if folder is None else _working_in(folder, key)


def _working_in(folder: Path, key: Assignment) -> Assignment:
    def there(rule: Any) -> Any:
        return inside(folder)(rule) if callable(rule) else rule

    questions = [
        replace(
            question,
            reference=there(question.reference),
            also=list(map(there, question.also)),
            mistakes={mistake: there(rule) for mistake, rule in question.mistakes.items()},
            follows={names: there(rule) for names, rule in question.follows.items()},
        )
        for question in key.questions
    ]
    return Assignment(there(key.data), questions)
