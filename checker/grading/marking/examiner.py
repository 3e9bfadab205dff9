"""Marking one submission: from its records where they are current, and else from a run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from checker.answers import Mark
from checker.datasets import canonical_id
from checker.grading.course import Course
from checker.grading.execution.run import Files, Run
from checker.grading.intake import Choice, Submission, choose_notebook
from checker.grading.intake.entries import CHECKPOINTS, folder_entries
from checker.grading.marking.classmates import Numbers, numbers_of
from checker.grading.marking.corrected_id import differs_only_in_id, restore_id
from checker.grading.marking.doubts import errors_behind_blanks, run_doubts
from checker.grading.marking.explanations import Explainer
from checker.grading.marking.faults import describe_fault
from checker.grading.marking.scheme import Scheme
from checker.grading.notebook.recorded import Recorded, recorded
from checker.grading.notebook.repair import Repaired, repair
from checker.grading.results import Reason, Result
from checker.i18n import tr


@dataclass(frozen=True)
class Paper:
    """A submission's notebook, mended and read."""

    student_id: str  # the gradebook's
    choice: Choice
    repaired: Repaired
    recorded: Recorded
    corrected_id: str | None = None


@dataclass(frozen=True)
class Marked:
    judged: Result
    notebook: NotebookNode
    numbers: Mapping[str, Numbers] = field(default_factory=dict)

    @property
    def is_final(self) -> bool:
        """False if the instructor can mend the cause, so that every run should try again."""
        passing = ("grading_failed", "missing_module", "not_run")
        return not any(reason.kind in passing for reason in self.judged.reasons)


class NoNotebook(Exception):
    """There is nothing to mark, for the reason given."""


class Examiner:
    def __init__(self, course: Course, scheme: Scheme) -> None:
        self.course, self.scheme = course, scheme
        self._explainer = Explainer(scheme.source, course.source(scheme.name).parent)

    def read(self, submission: Submission, before: Result | None) -> Paper:
        """`before` is what the last run made of this student's work."""
        choice = choose_notebook(submission.folder, self.scheme.source)
        if choice.notebook is None:
            raise NoNotebook(choice.reason)
        repaired = repair(choice.notebook, self.scheme.source)
        paper = Paper(submission.student_id, choice, repaired, recorded(repaired))
        typed = paper.recorded.student_id
        if before is None or before.typed_id is None or typed is None or paper.recorded.current:
            return paper
        marked = self.course.autograded(submission.student_id, self.scheme.name)
        if canonical_id(typed) != canonical_id(before.typed_id) and (
            (typed == before.corrected_id and not marked.is_file())
            or differs_only_in_id(repaired, marked)
        ):
            restore_id(repaired, before.typed_id)
            return replace(paper, recorded=recorded(repaired), corrected_id=typed)
        return paper

    def files(self, paper: Paper) -> Files:
        """What the notebook may open or import. The assignment's own files have the last word."""
        theirs = _support_files(paper.choice.path.parent) if paper.choice.path else {}
        ours = _support_files(self.course.source(self.scheme.name).parent)
        return {**theirs, **paper.choice.zipped, **ours}

    def from_records(self, paper: Paper) -> Marked:
        saved = Run(paper.recorded.current, paper.recorded.student_id, paper.repaired.notebook)
        return self._marked(paper, saved, self._marks(paper, saved), ())

    def from_run(self, paper: Paper, run: Run, compare: bool) -> Marked:
        """A current record still counts for more: it is what the student saw."""
        records = paper.recorded
        is_same_data = canonical_id(run.student_id) == canonical_id(records.student_id)
        if not records.unknown or (records.current and run.student_id is None):
            run, is_same_data = replace(run, student_id=records.student_id), True
        current = records.current if is_same_data else {}
        seen = replace(run, answers=run.answers | current)
        marks = self._marks(paper, seen)
        short = [m.question.id for m in marks if m.points < m.question.points]
        short = [name for name in short if name not in current and name in records.unknown]
        reasons = [*run_doubts(run, short), *self._other_id(paper, run, marks)]
        reasons += self._better_saved(paper, seen, marks, set(short) - set(run.lost))
        if compare and current:
            reasons += self._disagreements(paper, run, marks)
        if not records.unknown:
            seen = Run(seen.answers, seen.student_id, paper.repaired.notebook)
        return self._marked(paper, seen, marks, tuple(reasons))

    def not_run(self, paper: Paper, why: str) -> Marked:
        """What was recorded is marked, and the rest is left for the instructor."""
        marked, unknown = self.from_records(paper), paper.recorded.unknown
        text = tr(
            "The notebook has no current output for {questions}, so it has to be run. The student "
            "can run all cells, save and hand in again.",
            questions=", ".join(unknown),
        )
        questions = tuple(
            blank if blank.id in unknown else question
            for question, blank in zip(marked.judged.questions, self.scheme.questions, strict=True)
        )
        reasons = (Reason("not_run", f"{text} {why}", unknown),)
        return replace(marked, judged=replace(marked.judged, questions=questions, reasons=reasons))

    def failed(self, student_id: str, error: BaseException) -> Marked:
        """The formgrader gets a blank notebook, in which the instructor can mark by hand."""
        if isinstance(error, NoNotebook):
            reason = Reason("no_notebook", str(error))
        else:
            fault = describe_fault(error, self.course.key(self.scheme.name))
            reason = Reason("grading_failed", tr("Grading failed: {fault}", fault=fault))
        blank = repair({}, self.scheme.source).notebook
        return Marked(self.scheme.unmarked(student_id, reason), blank)

    def _marks(self, paper: Paper, run: Run) -> list[Mark]:
        """On the data that the student saw. Raises whatever a faulty key raises."""
        code = [cell.source for cell in paper.repaired.notebook.cells if cell.cell_type == "code"]
        return self.scheme.key.mark(run.student_id, run.answers, code)

    def _marked(
        self, paper: Paper, run: Run, marks: list[Mark], reasons: tuple[Reason, ...]
    ) -> Marked:
        explained = self._explainer.explained(marks, run.student_id, run.answers)
        judged = replace(
            self.scheme.result(paper.student_id, explained, run),
            corrected_id=paper.corrected_id,
            reasons=reasons,
            notes=(*paper.repaired.notes, *run.notes, *errors_behind_blanks(run)),
        )
        return Marked(judged, run.notebook, numbers_of(marks))

    def _other_id(self, paper: Paper, run: Run, marks: list[Mark]) -> Iterator[Reason]:
        """The ID was edited after the notebook was run, and that has cost marks."""
        stale = paper.recorded.stale.values()
        others = (r for r in stale if canonical_id(r.student_id) != canonical_id(run.student_id))
        if (first := next(others, None)) is None:
            return
        answers = {r.question: r.answer for r in stale if r.student_id == first.student_id}
        then = self._marks(paper, replace(run, answers=answers, student_id=first.student_id))
        if (points := sum(mark.points for mark in then)) > sum(mark.points for mark in marks):
            text = tr(
                'The notebook was last run with the ID "{id}", and earned {points:g} points on '
                "those data. It has been marked on the ID that it has now.",
                id=(first.student_id or "")[:40],
                points=points,
            )
            yield Reason("id_edited", text, (canonical_id(first.student_id),))

    def _better_saved(
        self, paper: Paper, run: Run, marks: list[Mark], short: set[str]
    ) -> Iterator[Reason]:
        """The student last saw answers that earn more than those of the run."""
        saved = {
            name: record.answer
            for name, record in paper.recorded.stale.items()
            if name in short and canonical_id(record.student_id) == canonical_id(run.student_id)
        }
        if not saved:
            return
        then = self._marks(paper, replace(run, answers=run.answers | saved))
        lost = [
            (seen, ran) for seen, ran in zip(then, marks, strict=True) if seen.points > ran.points
        ]
        if names := tuple(seen.question.id for seen, _ in lost):
            text = tr(
                "The saved outputs for {questions} would earn {saved:g} points, but run from the "
                "top the code earns {ran:g}. Cells may have been run out of order, edited or "
                "deleted.",
                questions=", ".join(names),
                saved=sum(seen.points for seen, _ in lost),
                ran=sum(ran.points for _, ran in lost),
            )
            yield Reason("lost_in_run", text, names)

    def _disagreements(self, paper: Paper, run: Run, marks: list[Mark]) -> Iterator[Reason]:
        pairs = zip(marks, self._marks(paper, run), strict=True)
        differing = [(saved, ran) for saved, ran in pairs if saved.points != ran.points]
        if names := tuple(saved.question.id for saved, _ in differing):
            text = tr(
                "Run here, the code does not give the answers that were recorded for {questions}: "
                "they would earn {ran:g} points instead of {recorded:g}.",
                questions=", ".join(names),
                ran=sum(ran.points for _, ran in differing),
                recorded=sum(saved.points for saved, _ in differing),
            )
            yield Reason("run_disagrees", text, names)


def _support_files(folder: Path) -> Files:
    return {
        entry.name: entry.path
        for entry in folder_entries(folder)
        if entry.path and not entry.fault and CHECKPOINTS not in entry.parts
        if entry.path.suffix != ".ipynb"
    }
