"""Running a repaired notebook in a process of its own, which hands over only plain data.

The grader's side is runner, script, session, watchdog and outputs; the student's side is worker,
shell and figures; server, isolation and syscalls make the confined processes.
"""

from checker.grading.execution.launch import ConfinementUnavailable, RunnerFailed
from checker.grading.execution.limits import Limits
from checker.grading.execution.runner import Files, Run, Runner

__all__ = ["ConfinementUnavailable", "Files", "Limits", "Run", "Runner", "RunnerFailed"]
