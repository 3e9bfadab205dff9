"""Taking submissions from their folders into the gradebook, several at a time.

Notebooks run in other processes, each awaited by a thread. Everything else happens in the calling
thread, which is the gradebook's only writer.
"""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from traitlets.config import Config

from checker.grading.course import Course, exclusively
from checker.grading.execution.launch import RunnerFailed
from checker.grading.execution.limits import limits_of
from checker.grading.execution.run import Files, Run
from checker.grading.execution.runner import Runner
from checker.grading.gradebook.entering import Clerk
from checker.grading.gradebook.ledger import Ledger, open_gradebook
from checker.grading.intake import Submission, choose_notebook
from checker.grading.intake.entries import CHECKPOINTS, folder_entries
from checker.grading.marking.digests import folder_digest
from checker.grading.marking.faults import describe_fault
from checker.grading.marking.scheme import Scheme, missing_module
from checker.grading.notebook.repair import Repaired, repair
from checker.grading.reports.autograded import autograded_notebook
from checker.grading.results import Reason, Result
from checker.i18n import tr, using_language
from checker.terminal import progress


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Options:
    confined: bool = True
    jobs: int | None = None  # one for each core
    force: bool = False  # also grade what has not changed
    only: Callable[[str], bool] = lambda student_id: True

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise ValueError(tr("The number of jobs must be at least 1."))


@dataclass(frozen=True)
class _Task:
    submission: Submission
    digest: str
    notes: tuple[str, ...] = ()  # of its repair


class _Unmarkable(Exception):
    """There is no notebook to run, for the reason given."""


@contextmanager
def open_batch(course: Course, name: str, config: Config, options: Options) -> Iterator["Batch"]:
    """With the course locked, and in its language."""
    with exclusively(course), using_language(course.language):
        scheme = Scheme(course, name, limits_of(config))
        with open_gradebook(config) as gradebook:
            ledger = Ledger(gradebook, name, config)
            scheme.require_agreement(ledger.max_points)
            yield Batch(course, scheme, Clerk(course, scheme, ledger), options)


class Batch:
    def __init__(self, course: Course, scheme: Scheme, clerk: Clerk, options: Options) -> None:
        self.course, self.scheme, self.clerk, self.options = course, scheme, clerk, options
        self.afresh = 0
        self._failure: RunnerFailed | None = None

    def mark(self, submissions: Sequence[Submission]) -> list[Result]:
        wanted = [each for each in submissions if self.options.only(each.student_id)]
        with closing(self._results(wanted)) as results:
            finished = progress(results, tr("Grading"), len(wanted))
            return sorted(finished, key=lambda result: result.student_id)

    def _results(self, submissions: Sequence[Submission]) -> Generator[Result, None, None]:
        tasks = []
        for submission in submissions:
            readable = submission.student_id.encode(errors="replace").decode()
            if readable != submission.student_id:  # The gradebook could not store it.
                text = tr("The folder's name is not UTF-8 text. Please rename it.")
                reason = Reason("folder_name", text)
                yield replace(self.scheme.unmarked(readable, reason), questions=())
                continue
            digest = folder_digest(submission.folder)
            if not self.options.force and (result := self.clerk.unchanged(submission, digest)):
                yield result
            else:
                tasks.append(_Task(submission, digest))
        self.afresh = len(tasks)
        if tasks:
            yield from self._graded(tasks)

    def _graded(self, tasks: list[_Task]) -> Iterator[Result]:
        jobs = min(self.options.jobs or _usable_cores(), len(tasks))
        runner = Runner(self.options.confined, jobs, self.scheme.limits, [self.course.root])
        running: dict[Future[Run], _Task] = {}
        with ExitStack() as stack:
            threads = ThreadPoolExecutor(jobs)
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            stack.enter_context(runner)
            for task in tasks:
                try:
                    repaired, files = self._prepared(task.submission)
                except Exception as error:
                    yield self._unmarked(task, error)
                    continue
                run = threads.submit(runner.run, repaired, files)
                running[run] = replace(task, notes=tuple(repaired.notes))
                # Enough in hand to keep the workers busy, and no more: memory stays flat.
                yield from self._finish_until(running, 2 * jobs)
            yield from self._finish_until(running, 0)
        if self._failure:  # Only now, so that all that could be graded has been.
            raise self._failure

    def _prepared(self, submission: Submission) -> tuple[Repaired, Files]:
        choice = choose_notebook(submission.folder, self.scheme.source)
        if choice.notebook is None or choice.path is None:
            raise _Unmarkable(choice.reason)
        source_folder = self.course.source(self.scheme.name).parent
        theirs = {**_support_files(choice.path.parent), **choice.zipped}
        files = {**theirs, **_support_files(source_folder)}
        return repair(choice.notebook, self.scheme.source), files

    def _finish_until(self, running: dict[Future[Run], _Task], left: int) -> Iterator[Result]:
        while len(running) > left:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task = running.pop(future)
                try:
                    run = future.result()
                    judged = self.scheme.judge(task.submission.student_id, run)
                    judged = replace(judged, notes=task.notes + judged.notes)
                    retry = bool(missing_module(run))  # The instructor may install it.
                    shown = autograded_notebook(judged, run.notebook)
                    result = self.clerk.save(task.submission, task.digest, judged, shown, retry)
                except RunnerFailed as failure:
                    self._failure = self._failure or failure
                    continue
                except (Exception, SystemExit) as error:
                    result = self._unmarked(task, error)
                yield result

    def _unmarked(self, task: _Task, error: BaseException) -> Result:
        """The formgrader gets a blank notebook, in which the instructor can mark by hand."""
        is_final = isinstance(error, _Unmarkable)
        fault = describe_fault(error, self.course.key(self.scheme.name))
        reason = Reason("grading_failed", tr("Grading failed: {fault}", fault=fault))
        if is_final:
            reason = Reason("no_notebook", str(error))
        judged = self.scheme.unmarked(task.submission.student_id, reason)
        blank = autograded_notebook(judged, repair({}, self.scheme.source).notebook)
        return self.clerk.save(task.submission, task.digest, judged, blank, retry=not is_final)


def _support_files(folder: Path) -> Files:
    """What a notebook may open or import: the other files of its folder."""
    return {
        entry.name: entry.path
        for entry in folder_entries(folder)
        if entry.path and not entry.fault and CHECKPOINTS not in entry.parts
        if entry.path.suffix != ".ipynb"
    }
