"""A student's attempts, kept beside their notebooks.

The file has one JSON object a line and is only ever appended to, so several open notebooks can
share it and a crash can cost at most one line.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, get_args

from checker.answers.verdict import Status

FORMAT = 1
RECORD = ".workbook-progress.jsonl"
# Fixed now, so that `%cd` later in a notebook does not split the record.
_NOTEBOOK_FOLDER = Path.cwd()


def record_path() -> Path:
    return Path(os.environ.get("WORKBOOK_HOME", _NOTEBOOK_FOLDER)) / RECORD


class Attempt(NamedTuple):
    exercise: str
    status: str
    mistake: str | None = None


def save_attempt(attempt: Attempt) -> None:
    fields = {name: value for name, value in attempt._asdict().items() if value}
    with record_path().open("a", encoding="utf-8") as file:
        # The newline goes first, to end any line that a crash left unfinished.
        file.write("\n" + json.dumps({"format": FORMAT, **fields}))


def attempts() -> list[Attempt]:
    """Oldest first."""
    found = []
    for line in record_path().read_bytes().splitlines() if record_path().exists() else []:
        with suppress(ValueError, KeyError, TypeError):
            entry = json.loads(line)
            if entry["status"] in get_args(Status):
                mistake = str(entry["mistake"]) if "mistake" in entry else None
                found.append(Attempt(str(entry["exercise"]), entry["status"], mistake))
    return found


def statuses() -> dict[str, str]:
    """Each attempted exercise's latest status; once correct, it stays so."""
    found: dict[str, str] = {}
    for attempt in attempts():
        if found.get(attempt.exercise) != "correct":
            found[attempt.exercise] = attempt.status
    return found
