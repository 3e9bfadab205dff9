"""A student's attempts, kept beside their notebooks.

The file has one JSON object a line and is only ever appended to, so several open notebooks can
share it and a crash can cost at most one line.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

FORMAT = 1
RECORD = ".workbook-progress.jsonl"
# Fixed now, so that `%cd` later in a notebook does not split the record.
_NOTEBOOK_FOLDER = Path.cwd()


def record_path() -> Path:
    return Path(os.environ.get("WORKBOOK_HOME", _NOTEBOOK_FOLDER)) / RECORD


def save_attempt(exercise_id: str, status: str) -> None:
    entry = json.dumps({"format": FORMAT, "exercise": exercise_id, "status": status})
    with record_path().open("a", encoding="utf-8") as file:
        # The newline goes first, to end any line that a crash left unfinished.
        file.write("\n" + entry)


def statuses() -> dict[str, str]:
    """Each attempted exercise's latest status; once correct, it stays so."""
    found: dict[str, str] = {}
    if record_path().exists():
        for line in record_path().read_bytes().splitlines():
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                if found.get(entry["exercise"]) != "correct":
                    found[entry["exercise"]] = entry["status"]
    return found
