"""Taking a notebook through to its end, however often its process has to be replaced.

When a statement must be stopped, the process is thrown away and the notebook starts again, with
that cell ending just before that statement. Randomness is seeded, so the rest runs as it did.
"""

import hashlib
import json
import math
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

import psutil
from nbformat import NotebookNode, from_dict

from checker.answers import Answer
from checker.grading.execution.launch import Launcher, RunnerFailed, Student
from checker.grading.execution.limits import MB, REASONS, Limits
from checker.grading.execution.run import Files, Run
from checker.grading.execution.watchdog import Watchdog
from checker.grading.notebook.outputs import error_output, read_output, text
from checker.grading.notebook.roles import grade_id, is_test
from checker.grading.notebook.script import Step, steps_of
from checker.i18n import tr
from checker.recording.record import id_text, read_answer

ANSWER_BYTES = 8 * MB  # what a process may send besides its outputs
RESTART_SECONDS = 1  # charged for each attempt, so that their number is bounded too


class Session:
    def __init__(self, notebook: NotebookNode, files: Files, limits: Limits) -> None:
        self._notebook, self._limits = notebook, limits
        self._steps = steps_of(notebook.cells)
        self._code = "\n".join(step.text for step in self._steps)
        self._notes: list[str] = []
        self._job = {
            "files": dict(self._read(files)),
            "seed": hashlib.sha256(self._code.encode(errors="replace")).hexdigest(),
            "questions": [grade_id(cell) for cell in notebook.cells if is_test(cell)],
            "output_bytes": limits.output_bytes,
            "language": notebook.metadata.workbook.language,
        }
        self._seconds_left = limits.notebook_seconds
        self._results: dict[int, tuple[Any, float]] = {}  # by step: what came back, and its time

    def run(self, launcher: Launcher) -> Run:
        finished = False
        while not finished and self._seconds_left > 0:
            try:
                with launcher.student(self._code) as student:
                    finished = self._attempt(student)
            except (OSError, psutil.Error) as error:  # such as no memory for another process
                raise RunnerFailed(str(error)) from error
        return self._outcome(finished)

    def _read(self, files: Files) -> Iterator[tuple[str, str]]:
        room: float = self._limits.scratch_bytes // 2
        for name, file in files.items():
            escapes = Path(name).anchor or ".." in Path(name).parts
            # A file takes whole pages of the scratch folder.
            if escapes or (size := _size(file) + 8192) > room:
                note = tr("The file {name} is too large or not a plain file.", name=name)
                self._notes.append(note)
            else:
                room -= size
                content = file if isinstance(file, bytes) else file.read_bytes()
                yield name, b64encode(content).decode()

    def _attempt(self, student: Student) -> bool:
        """Run every step. If one has to be stopped, note where, and return False."""
        job = self._job | {"steps": [vars(step) for step in self._steps]}
        student.requests.write(json.dumps(job).encode() + b"\n")
        student.requests.flush()
        watchdog = Watchdog(student, self._limits, self._seconds_left)
        watchdog.start()
        done, statement, reason = 0, 0, "crash"
        try:
            with suppress(Exception):  # Whatever is wrong with a reply, it counts as a crash.
                for kind, content, seconds in self._replies(student):
                    if kind == "statement":
                        statement = int(content)
                    elif kind == "stopped":
                        reason = content if content in REASONS else reason
                        break
                    else:
                        self._results[done] = _result(self._steps[done], content), float(seconds)
                        done, statement = done + 1, 0
                        watchdog.next_step()
                        if done == len(self._steps):
                            break
        finally:
            watchdog.finish()
        self._seconds_left -= watchdog.seconds + RESTART_SECONDS
        if done == len(self._steps):
            return True
        step = self._steps[done]
        earlier = statement if step.stop_before is None else step.stop_before - 1
        step.stop_before, step.reason = min(statement, earlier), watchdog.reason or reason
        return False

    def _replies(self, student: Student) -> Iterator[Any]:
        room = self._limits.output_bytes + ANSWER_BYTES
        while room > 0 and (line := student.replies.readline(room)):
            room -= len(line)
            yield json.loads(line)

    def _outcome(self, finished: bool) -> Run:
        notebook = copy(self._notebook)
        notebook.cells = cells = [copy(cell) for cell in notebook.cells]
        answers: dict[str, Answer] = {}
        lost: dict[str, str] = {}
        student_id, code_seconds, count = None, 0.0, 0
        for cell in cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
        for index, step in enumerate(self._steps):
            cell = cells[step.cell]
            result, seconds = self._results.get(index, (None, 0))
            code_seconds += seconds if 0 < seconds <= self._limits.notebook_seconds else 0
            if step.action == "id":
                student_id = result
            elif step.action == "answer":
                if answers.get(step.text, Answer()).is_blank:
                    answers[step.text], cause = result or (Answer(), "")
                    if cause := cause or step.reason:
                        lost[step.text] = cause
            elif result is not None:
                cell.execution_count = count = count + 1
                cell.outputs += [from_dict(read_output(output, count)) for output in result]
            if step.reason:
                role = f" ({grade_id(cell)})" if grade_id(cell) else ""
                note = tr(
                    "Cell {number} was stopped because {reason}.",
                    number=f"{step.cell + 1}{role}",
                    reason=tr(REASONS[step.reason]),
                )
                self._notes.append(note)
                cell.outputs.append(from_dict(error_output(tr("Cell stopped"), note)))
        if not finished:
            self._notes.append(tr("The notebook used up its time before it reached the end."))
        return Run(answers, student_id, notebook, self._notes, code_seconds, finished, lost)


def _size(file: Path | bytes) -> float:
    """There is never room for what is not a plain file."""
    if isinstance(file, bytes):
        return len(file)
    return file.stat().st_size if file.is_file() and not file.is_symlink() else math.inf


def _result(step: Step, content: Any) -> Any:
    if step.action == "run":
        return [read_output(output, 0) for output in content]
    if step.action == "id":
        return id_text(content)
    answer, cause = content
    return read_answer(answer), text(cause)[:100]
