"""Running `workbook grade` and `workbook term` for the desk, one at a time.

They run as the commands that they are. So the desk marks exactly as the command line does, stays
responsive meanwhile, and runs no student's code in its own process.
"""

import asyncio
import os
import re
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

PROGRESS = re.compile(r"(.+?): (\d+)/(\d+) \|.*")


@dataclass
class Job:
    arguments: list[str]
    assignment: str = ""
    uploads: Path | None = None  # removed when it ends
    step: str = ""
    done: int = 0
    total: int = 0
    said: list[str] = field(default_factory=list)
    failed: bool = False


class Jobs:
    def __init__(self) -> None:
        self.waiting: list[Job] = []
        self.running: Job | None = None
        self.latest: Job | None = None  # of those that have ended
        self.last: dict[str, Job] = {}  # by assignment; the term's under ""
        self._touched: set[str] = set()
        self._worker: asyncio.Task[None] | None = None

    @property
    def current(self) -> Job | None:
        return self.running or next(iter(self.waiting), None)

    def concerns(self, assignment: str) -> bool:
        return any(job and job.assignment == assignment for job in (self.running, *self.waiting))

    def take_touched(self) -> set[str]:
        """The assignments that runs may have changed since the last call."""
        touched, self._touched = self._touched, {self.running.assignment} if self.running else set()
        return touched

    def add(self, job: Job) -> None:
        if all(job.arguments != other.arguments for other in self.waiting):
            self.waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self.waiting:
            job = self.running = self.waiting.pop(0)
            self._touched.add(job.assignment)
            try:
                await _run(job)
            except OSError as error:
                job.said, job.failed = [str(error)], True
            if job.uploads:
                shutil.rmtree(job.uploads, ignore_errors=True)
            self.running, self.latest, self.last[job.assignment] = None, job, job


async def _run(job: Job) -> None:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "checker", *job.arguments),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env=os.environ | {"TQDM_MININTERVAL": "0.2", "PYTHONIOENCODING": "utf-8"},
    )
    assert process.stdout
    try:
        rest = b""
        while chunk := await process.stdout.read(4096):
            *lines, rest = re.split(rb"[\r\n]", rest + chunk)
            for line in filter(None, (each.decode(errors="replace").strip() for each in lines)):
                if bar := PROGRESS.fullmatch(line):
                    job.step, job.done, job.total = bar[1], int(bar[2]), int(bar[3])
                else:
                    job.said.append(line.removeprefix("workbook: "))
        job.failed = await process.wait() != 0
    except asyncio.CancelledError:  # The desk is closing. A run that is stopped loses nothing.
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
        raise
