"""Watching a student's process from outside, where nothing that it does can stop the watch."""

import threading
import time
from contextlib import suppress

import psutil

from checker.grading.execution.launch import Student
from checker.grading.execution.limits import Limits

INTERVAL = 0.2
# Windows calls a sleeping process running, so some share of the clock must always count.
CLOCK_SHARE = 0.02


class Watchdog(threading.Thread):
    """Kills the process when a step passes a limit. Call `next_step` as each one ends."""

    def __init__(self, student: Student, limits: Limits, seconds_left: float) -> None:
        super().__init__(daemon=True)
        self.reason: str | None = None
        self.seconds = 0.0
        self._student, self._limits, self._seconds_left = student, limits, seconds_left
        self._step_began = 0.0
        self._used = _processor_seconds(student.process)
        self._finished = threading.Event()

    def next_step(self) -> None:
        self._step_began = self.seconds

    def finish(self) -> None:
        self._finished.set()
        self.join()

    def run(self) -> None:
        before = time.monotonic()
        while not self._finished.wait(INTERVAL):
            now = time.monotonic()
            # A long gap means that the grader itself was held up.
            self.reason = self._breach(min(now - before, 2 * INTERVAL))
            before = now
            if self.reason:
                self._student.kill()
                return

    def _breach(self, elapsed: float) -> str | None:
        family = self._student.family()
        used, resident, waiting_to_run = 0.0, 0, False
        for member in family:
            with suppress(psutil.Error), member.oneshot():
                used += _processor_seconds(member)
                resident += member.memory_info().rss
                waiting_to_run |= member.status() in ("running", "disk-sleep")
        computed, self._used = max(used - self._used, 0), used
        asleep = not waiting_to_run and computed < elapsed / 20
        self.seconds += elapsed if asleep else max(computed, CLOCK_SHARE * elapsed)
        limits = self._limits
        if len(family) > limits.processes:
            return "processes"
        if resident > limits.memory_bytes and _private_bytes(family) > limits.memory_bytes:
            return "memory"
        if self.seconds > min(self._step_began + limits.cell_seconds, self._seconds_left):
            return "time"
        return None


def _processor_seconds(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return sum(process.cpu_times()[:4])  # its own and its finished children's
    return 0.0


def _private_bytes(family: list[psutil.Process]) -> int:
    """Slower to learn than the resident size, which counts pages shared by a fork many times."""
    total = 0
    for member in family:
        with suppress(psutil.NoSuchProcess):
            try:
                total += member.memory_full_info().uss
            except psutil.AccessDenied:
                total += member.memory_info().rss
    return total
