"""What a run may have cost a student through no fault in their answers."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from nbformat import NotebookNode

from checker.grading.execution.limits import REASONS
from checker.grading.execution.run import Run
from checker.grading.notebook.roles import DATA, grade_id, is_answer, variable
from checker.grading.results import Reason
from checker.i18n import tr, translatable

CAUSES = {
    **REASONS,
    "file": translatable("it needed a file, a folder or a network that is not here"),
    "input": translatable("it waited for keyboard input"),
    "module": translatable("it needed a module that is not here"),
}


def run_doubts(run: Run, short: Sequence[str]) -> Iterator[Reason]:
    """`short` names the questions whose answer came from the run and fell short of full marks."""
    if not short:
        return
    if not run.finished:
        yield Reason("unfinished", tr("The later answers were never reached."))
    names = [grade_id(cell) for cell in run.notebook.cells]
    for cell in run.notebook.cells[: names.index(DATA) + 1] if DATA in names else ():
        if (errors := _errors(cell)) and grade_id(cell) and not is_answer(cell):
            error = errors[0].ename[:60]
            text = tr("One of the assignment's own set-up cells failed ({error}).", error=error)
            yield Reason("setup_failed", text)
            return
    causes = {name: run.lost[name] for name in short if name in run.lost}
    for cause in dict.fromkeys(causes.values()):
        yield _loss(cause, tuple(name for name in causes if causes[name] == cause))


def _loss(cause: str, questions: tuple[str, ...]) -> Reason:
    kind, _, module = cause.partition(" ")
    # Nothing can be installed for Colab's own module, or for a name that a module lacks.
    if module.isidentifier() and module not in ("google", "__main__") and not find_spec(module):
        text = tr(
            "The answer to {questions} needs the module {module}, which could not be imported "
            "here. If it is a package, install it and grade again.",
            questions=", ".join(questions),
            module=module,
        )
        return Reason("missing_module", text, questions)
    text = tr(
        "The answer to {questions} was lost when the code was run here: {cause}. It may have "
        "worked for the student.",
        questions=", ".join(questions),
        cause=tr(CAUSES.get(kind, REASONS["crash"])),
    )
    return Reason("lost_in_run", text, questions)


def errors_behind_blanks(run: Run) -> Iterator[str]:
    """Else a student who wrote an answer would only be told that there is none."""
    for cell in filter(is_answer, run.notebook.cells):
        answer = run.answers.get(variable(cell))
        for error in _errors(cell)[:1] if answer and answer.is_blank else ():
            if error.evalue not in run.notes:
                text = f"{error.ename}: {error.evalue}"[:200]
                yield tr("The cell for {name} failed: {error}", name=variable(cell), error=text)


def _errors(cell: NotebookNode) -> list[NotebookNode]:
    return [each for each in cell.get("outputs", ()) if each.output_type == "error"]
