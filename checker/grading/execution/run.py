"""What goes into a run besides the notebook, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from checker.answers import Answer

Files = Mapping[str, Path | bytes]  # by their names in the scratch folder


@dataclass(frozen=True)
class Run:
    answers: dict[str, Answer]  # by question id, as each stood at its test cell
    student_id: str | None  # as it stood at the data cell; None if there was none
    notebook: NotebookNode  # with outputs; their HTML is the student's, and is not safe to show
    notes: Sequence[str] = ()  # cells that were stopped, and why
    code_seconds: float = 0  # processor time inside the cells, as the process itself reports it
    finished: bool = True  # False if the notebook's time ran out, so later answers are missing
    lost: dict[str, str] = field(default_factory=dict)  # by question; see `Losses`
