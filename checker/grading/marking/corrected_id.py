"""Work that was marked before, and in which only the student ID has been corrected since.

It stays on the data that the student saw. The new ID only says whose work it is.
"""

import json
import re
from pathlib import Path
from typing import Any

from checker.grading.notebook.cells import read_cells
from checker.grading.notebook.repair import Repaired
from checker.recording.record import STUDENT_ID

ID_LINE = re.compile(rf"^{STUDENT_ID}[ \t]*=.*", re.MULTILINE)


def differs_only_in_id(repaired: Repaired, marked: Path) -> bool:
    """`marked` is the autograded notebook of the last run."""
    return marked.is_file() and _code(repaired.notebook) == _code(json.loads(marked.read_bytes()))


def restore_id(repaired: Repaired, student_id: str) -> None:
    for cell in repaired.notebook.cells:
        if cell.cell_type == "code":
            cell.source = ID_LINE.sub(lambda _: f"{STUDENT_ID} = {student_id!r}", cell.source)


def _code(notebook: Any) -> list[str]:
    cells = (cell for cell in read_cells(notebook) if cell.kind == "code")
    return [text for cell in cells if (text := ID_LINE.sub("", cell.text).strip())]
