"""The way in: `with Runner() as runner: runner.run(repaired)`."""

import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from checker.grading.execution.launch import ConfinedLauncher, Launcher
from checker.grading.execution.limits import Limits
from checker.grading.execution.run import Files, Run
from checker.grading.execution.session import Session
from checker.grading.notebook.repair import Repaired


class Runner:
    """Runs up to `workers` notebooks at once, from as many threads as call `run`.

    `hidden` names folders, such as the course, to cover even if they lie inside the Python
    environment. Entering returns at once, and the server warms up while the caller goes on.
    """

    def __init__(
        self,
        confined: bool = True,
        workers: int | None = None,
        limits: Limits | None = None,
        hidden: Iterable[Path | str] = (),
    ) -> None:
        self._confined, self._limits = confined, limits or Limits()
        self._hidden = [Path(path).resolve() for path in hidden]
        self._slots = threading.Semaphore(workers or os.cpu_count() or 1)

    def __enter__(self) -> Self:
        confined = self._confined
        self._launcher = ConfinedLauncher(self._limits, self._hidden) if confined else Launcher()
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()

    def run(self, repaired: Repaired, files: Files | Iterable[Path] = ()) -> Run:
        """`files` are copied to the scratch folder, under their keys or else their own names."""
        named = files if isinstance(files, Mapping) else {path.name: path for path in files}
        with self._slots:
            return Session(repaired.notebook, named, self._limits).run(self._launcher)
