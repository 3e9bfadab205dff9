"""Taking submissions from their folders into the gradebook.

Most are marked from their records. The others run in processes of their own, each awaited by a
thread. Only the calling thread writes to the gradebook.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from traitlets.config import Config

from checker.grading.course import Course, exclusively, write_whole
from checker.grading.execution.cores import spread, usable_cores
from checker.grading.execution.launch import RunnerFailed
from checker.grading.execution.limits import limits_of
from checker.grading.execution.run import Run
from checker.grading.execution.runner import Runner
from checker.grading.execution.unavailable import ConfinementUnavailable
from checker.grading.gradebook.entering import Done, enter
from checker.grading.gradebook.last_run import Move, Record
from checker.grading.gradebook.ledger import Ledger
from checker.grading.gradebook.tables import gradebook_engine
from checker.grading.intake import Submission
from checker.grading.intake.stamps import copy_stamps
from checker.grading.marking.classmates import classmates_reasons
from checker.grading.marking.digests import content_digest, file_digest, folder_digest
from checker.grading.marking.examiner import Examiner, Marked, Paper
from checker.grading.marking.scheme import Scheme
from checker.grading.reports.autograded import autograded_notebook
from checker.grading.results import Reason, Result
from checker.i18n import tr, using_language
from checker.terminal import progress


@dataclass(frozen=True)
class Options:
    confined: bool = True
    jobs: int | None = None  # one for each core
    regrade: bool = False  # also mark what has not changed, and let its marks move
    run: bool = False  # also run what is recorded, and queue any disagreement
    only: Callable[[str], bool] = lambda student_id: True

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise ValueError(tr("The number of jobs must be at least 1."))


@dataclass(frozen=True)
class _Task:
    submission: Submission
    digest: str
    before: Record | None
    keeps_marks: bool  # Neither the work nor the key has changed, and nobody asked for a regrade.


@contextmanager
def open_batch(course: Course, name: str, config: Config, options: Options) -> Iterator["Batch"]:
    """With the course locked, and in its language."""
    with exclusively(course), using_language(course.language):
        scheme = Scheme(course, name, limits_of(config))
        engine = gradebook_engine(config)
        try:
            ledger = Ledger(engine, name)
            scheme.require_agreement(ledger.max_points)
            yield Batch(course, scheme, ledger, options)
        finally:
            engine.dispose()


class Batch:
    def __init__(self, course: Course, scheme: Scheme, ledger: Ledger, options: Options) -> None:
        self.course, self.scheme, self.ledger, self.options = course, scheme, ledger, options
        self.afresh = 0
        self.outdated = 0  # how many keep the marks of another version
        self.moves: list[Move] = []  # of work that has not changed
        self.unavailable = ""  # why notebooks that had to be run were not
        self._examiner = Examiner(course, scheme)
        self.jobs = options.jobs or usable_cores()
        self._failure: RunnerFailed | None = None

    def mark(self, submissions: Sequence[Submission]) -> list[Result]:
        wanted = [each for each in submissions if self.options.only(each.student_id)]
        results = [self._misnamed(each) for each in wanted if _readable(each) != each.student_id]
        wanted = [each for each in wanted if _readable(each) == each.student_id]
        earlier, numbers = self.ledger.records(), {}
        tasks = [self._task(each, earlier.get(each.student_id)) for each in wanted]
        with closing(self._records(tasks)) as done:
            entered = enter(self.ledger, progress(done, tr("Grading"), len(tasks)), earlier)
            for record, result in entered:
                results.append(result)
                numbers[result.student_id] = record.numbers
                self.outdated += record.is_outdated
                self.moves += record.moves_since(earlier.get(result.student_id))
        if self._failure:  # Only now, so that all that could be graded has been.
            raise self._failure
        results.sort(key=lambda result: result.student_id)
        copied = dict(classmates_reasons(results, numbers))
        return [
            replace(r, reasons=(*r.reasons, copied[r.student_id])) if r.student_id in copied else r
            for r in results
        ]

    def remarks(self) -> Iterator[str]:
        """What the instructor should be told of this run."""
        if self.moves or self.options.regrade:
            yield tr("Marks that moved in unchanged work: {count}", count=len(self.moves))
        for move in sorted(self.moves, key=lambda move: move.student_id):
            old, new = ("-" if each is None else f"{each:g}" for each in (move.before, move.after))
            yield f"  {move.student_id}  {move.question}: {old} -> {new}"
        if self.outdated:
            yield tr(
                "Submissions that keep the marks of another version: {count}. --regrade marks them "
                "by this version's rules, and lists what moves.",
                count=self.outdated,
            )
        if self.unavailable:
            yield tr("Notebooks without current outputs were not run, and are in review.")
            yield self.unavailable

    def _misnamed(self, submission: Submission) -> Result:
        """The gradebook could not store its id."""
        text = tr("The folder's name is not UTF-8 text. Please rename it.")
        unmarked = self.scheme.unmarked(_readable(submission), Reason("folder_name", text))
        return replace(unmarked, questions=())

    def _task(self, submission: Submission, before: Record | None) -> _Task:
        digest = folder_digest(submission.folder)
        is_same = before and before.submission == digest and before.scheme in self.scheme.digests
        return _Task(submission, digest, before, bool(is_same) and not self.options.regrade)

    def _records(self, tasks: list[_Task]) -> Generator[Done, None, None]:
        waiting = []
        for task in tasks:
            path = self.course.autograded(task.submission.student_id, self.scheme.name)
            if (
                (before := task.before)
                and task.keeps_marks
                and not self.options.run
                and (before.scheme, before.notebook) == (self.scheme.digest, file_digest(path))
            ):
                yield task.submission, before
            else:
                waiting.append(task)
        self.afresh = sum(not task.keeps_marks for task in waiting)
        to_run: list[_Task] = []
        with closing(spread(self._without_running, waiting, self.jobs)) as records:
            for task, record in zip(waiting, records, strict=True):
                if record:
                    yield task.submission, record
                else:
                    to_run.append(task)
        if to_run:
            yield from self._by_running(to_run)

    def _without_running(self, task: _Task) -> Record | None:
        """None if it has to be run."""
        try:
            paper = self._read(task)
            if paper.recorded.unknown or self.options.run:
                return None
            marked = self._examiner.from_records(paper)
        except (Exception, SystemExit) as error:
            marked = self._examiner.failed(task.submission.student_id, error)
        return self._filed(task, marked)

    def _read(self, task: _Task) -> Paper:
        return self._examiner.read(task.submission, task.before.judged if task.before else None)

    def _by_running(self, tasks: list[_Task]) -> Iterator[Done]:
        jobs = min(self.jobs, len(tasks))
        runner = Runner(self.options.confined, jobs, self.scheme.limits, [self.course.root])
        running: dict[Future[Run], tuple[_Task, Paper]] = {}
        with ExitStack() as stack:
            threads = ThreadPoolExecutor(jobs)
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            try:
                stack.enter_context(runner)
            except ConfinementUnavailable as error:
                if self.options.run:
                    raise
                self.unavailable = str(error)
            for task in tasks:
                paper = self._read(task)
                if self.unavailable:
                    yield self._finished(task, self._examiner.not_run, paper, self.unavailable)
                    continue
                run = threads.submit(runner.run, paper.repaired, self._examiner.files(paper))
                running[run] = task, paper
                # Enough in hand to keep the workers busy, and no more: memory stays flat.
                yield from self._finish_until(running, 2 * jobs)
            yield from self._finish_until(running, 0)

    def _finish_until(
        self, running: dict[Future[Run], tuple[_Task, Paper]], left: int
    ) -> Iterator[Done]:
        while len(running) > left:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, paper = running.pop(future)
                if isinstance(failure := future.exception(), RunnerFailed):
                    self._failure = self._failure or failure
                else:
                    yield self._finished(task, self._from_run, paper, future)

    def _from_run(self, paper: Paper, run: Future[Run]) -> Marked:
        return self._examiner.from_run(paper, run.result(), compare=self.options.run)

    def _finished(self, task: _Task, mark: Callable[..., Marked], *arguments: object) -> Done:
        try:
            marked = mark(*arguments)
        except (Exception, SystemExit) as error:
            marked = self._examiner.failed(task.submission.student_id, error)
        return task.submission, self._filed(task, marked)

    def _filed(self, task: _Task, marked: Marked) -> Record:
        """Files come first and marks last, so work that is killed midway is simply done again."""
        scheme = self.scheme.digest if marked.is_final or task.keeps_marks else ""
        record = Record(marked.judged, task.digest, scheme, numbers=marked.numbers)
        record = record.after(task.before, task.keeps_marks, was_compared=self.options.run)
        path = self.course.autograded(task.submission.student_id, self.scheme.name)
        write_whole(path, content := autograded_notebook(record.judged, marked.notebook))
        copy_stamps(task.submission.folder, path.parent)
        return replace(record, notebook=content_digest(content))


def _readable(submission: Submission) -> str:
    return submission.student_id.encode(errors="replace").decode()
