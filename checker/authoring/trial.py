"""Trying an instructor's assignment on many IDs, before it goes into the course."""

import ast
import os
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from checker.answers import Answer, Assignment, Mark, judge_form
from checker.answers.dataflow import syntax_tree
from checker.answers.origin import tables_in
from checker.answers.problem import Targets, compute, judge
from checker.authoring.assignments import Master, with_blanks
from checker.authoring.fairness import WRONG_METHOD_PASSES, Spread, handed_in, roughly
from checker.authoring.master import Part, place, read_parts
from checker.authoring.source import SOLUTION, BuildError
from checker.exercises.keys import Package
from checker.exercises.solutions import STUDENT_ID, Solutions, inside
from checker.i18n import tr, using_language
from checker.paths import PACKAGE, SOLUTIONS

IDS = [f"{261_000 + 7 * number:07}" for number in range(50)]
LIBRARIES = [
    PACKAGE,
    SOLUTIONS,
    *(Path(sysconfig.get_path(x)) for x in ("stdlib", "purelib", "platlib")),
]
ALIKE = 0.9  # of students, for whom one answer is right


class Trial:
    """`begin` is told each ID as its turn comes."""

    def __init__(self, path: Path, language: str, begin: Callable[[str], None]) -> None:
        self.path, self.language, self.begin = path, language, begin
        self.read: dict[Path, str] = {}  # each file, and the name that it was opened by
        self.read_by_key: dict[Path, str] = {}
        self._reading = self.read_by_key
        self.passes: Counter[tuple[str, str]] = Counter()  # of each mistake in each question

    def note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        """An audit hook."""
        if event == "open" and isinstance(arguments[0], str | Path):
            path = Path(os.path.normpath(Path(arguments[0]).absolute()))
            if path.parent.name == "__pycache__":
                path = path.parent.with_name(path.name.partition(".")[0] + ".py")
            # A file that the code writes needs no copy.
            is_written = set(arguments[1] or "") & set("wax")
            if not (is_written or any(map(path.is_relative_to, LIBRARIES))):
                self._reading[path] = str(arguments[0])

    @contextmanager
    def _as_a_student(self) -> Iterator[None]:
        self._reading = self.read
        try:
            yield
        finally:
            self._reading = self.read_by_key

    def run(self) -> Package:
        parts = read_parts(self.path, self.language)
        self._refuse_hash(parts)
        self.begin(IDS[0])
        with self._as_a_student():
            whole = run_whole(self.path, parts, IDS[0], solved=True)
            solutions = Solutions([p.code for p in parts if p.cell.is_code], self.path.parent)
        self._require_steady_data(solutions)
        self.begin(IDS[0])
        master = Master(self.path)
        key, self.places = master.key, {p.cell.exercise: self._place(p) for p in parts}
        self._require_forms(master.forms, whole, IDS[0])
        self._require_full(key.mark(IDS[0], whole), whole, IDS[0])
        for mark in key.mark(IDS[0], run_whole(self.path, parts, IDS[0], solved=False)):
            if mark.points:
                fault = tr(
                    "A blank notebook earns points for {name}: its answer is outside the solution.",
                    name=mark.question.id,
                )
                raise BuildError([f"{self.places[mark.question.id]}: {fault}"])
        run_whole(self.path, parts, "...", solved=False)
        spreads = [Spread(question, []) for question in key.questions]
        for number, student_id in enumerate(IDS):
            self.begin(student_id)
            with self._as_a_student():
                working = solutions.on(student_id).reseeded(100 + number)
                answers = {each.id: Answer.of(working.value(each.id)) for each in key.questions}
            self._require_forms(master.forms, answers, student_id)
            self._try_key(key, student_id, answers, spreads)
        self.begin("")
        self._require_files_beside(parts)
        notes = list(_notes(spreads, self.passes))
        package = master.package(self.language, sorted(self.read), sorted(self.read_by_key))
        return replace(package, notes=notes)

    def _try_key(
        self,
        key: Assignment,
        student_id: str,
        answers: dict[str, Answer],
        spreads: list[Spread],
    ) -> None:
        data = compute(key.data, student_id)
        marks = Assignment(lambda _: data, key.questions).mark(student_id, answers)
        self._require_full(marks, answers, student_id)
        for spread in spreads:
            question = spread.question
            targets = Targets(roughly(question), data)
            # A broken rule is to fail now, and not while marking.
            for rule in question.also:
                targets.of(rule)
            for mistake, rule in question.mistakes.items():
                passes = judge(targets, handed_in(targets.of(rule)))
                self.passes[question.id, mistake.title] += bool(passes)
            if spread.can_be_typed:  # Only the value is kept: fifty students' draws are large.
                spread.students.append(Targets(replace(question, reference=targets.reference)))

    def _place(self, part: Part) -> str:
        return place(self.path, part.number, part.line)

    def _refuse_hash(self, parts: list[Part]) -> None:
        for part in parts:
            for node in ast.walk(syntax_tree(part.cell.text)) if part.cell.is_code else ():
                if isinstance(node, ast.Call) and ast.unparse(node).startswith("hash(student_id"):
                    where = place(self.path, part.number, part.line + node.lineno - 1)
                    raise BuildError([f"{where}: {_unsteady('hash(student_id)')}"])

    def _require_files_beside(self, parts: list[Part]) -> None:
        """One that is elsewhere is here now, but would not be for a student or in the course."""
        code = "\n".join(part.cell.text for part in parts if part.cell.is_code)
        for path, name in (self.read_by_key | self.read).items():
            is_away = not path.is_relative_to(self.path.parent)
            if not Path(name).is_absolute():
                is_lost = is_away or ".." in Path(name).parts
            else:  # Libraries read files of their own.
                is_lost = path in self.read and (path.name if is_away else name) in code
            if is_lost:
                fault = tr(
                    "It reads {path}, which students will not have. Put the file beside it, and "
                    "read it by its name alone.",
                    path=name,
                )
                raise BuildError([f"{self.path.name}: {fault}"])

    def _require_steady_data(self, solutions: Solutions) -> None:
        first, second = (solutions.on(IDS[0]).data for _ in range(2))
        for name in first:
            tables = (tables_in(data[name]) for data in (first, second))
            pairs = ([pd.Series(np.ravel(t)) for t in pair] for pair in zip(*tables, strict=False))
            if not all(ours.equals(theirs) for ours, theirs in pairs):
                cell = solutions.cells[solutions.data_cell]
                raise BuildError([f"{place(self.path, cell.cell, cell.line)}: {_unsteady(name)}"])

    def _require_full(self, marks: list[Mark], answers: dict[str, Answer], student_id: str) -> None:
        for mark in marks:
            name = mark.question.id
            if not mark.verdict or mark.followed_through:
                fault = tr(
                    "The model answer does not earn its points for {name} with the ID {id}. It "
                    "gives {ours}, and the key has {theirs}. {verdict}",
                    name=name,
                    id=student_id,
                    ours=_brief(answers[name]),
                    theirs=_brief(handed_in(mark.reference)),
                    verdict=mark.verdict.message,
                )
                raise BuildError([f"{self.places[name]}: {fault}"])

    def _require_forms(
        self,
        forms: dict[str, str],
        answers: dict[str, Answer],
        student_id: str,
    ) -> None:
        for name, form in forms.items():
            verdict = judge_form(form, answers[name])
            if verdict.status != "recorded":
                fault = tr(
                    "The answer to {name} has another form for the ID {id}. {verdict}",
                    name=name,
                    id=student_id,
                    verdict=verdict.message,
                )
                raise BuildError([f"{self.places[name]}: {fault}"])


def run_whole(path: Path, parts: list[Part], student_id: str, solved: bool) -> dict[str, Answer]:
    """The answers after every cell has run as it does in a student's notebook."""
    variables: dict[str, Any] = {"__name__": "__main__", "display": print}
    answers: dict[str, Answer] = {}
    with inside(path.parent), using_language("en"):
        for part in (each for each in parts if each.cell.is_code):
            code = part.code
            text = STUDENT_ID.sub(f"student_id = {student_id!r}", code.text)
            if code.answer and not solved:
                text = SOLUTION.sub("", "\n".join(with_blanks(part)) + "\n")
            filename = f"<cell {code.cell}>"
            tree = syntax_tree(f"{text}\n{code.trying}", filename, code.line)
            try:
                exec(compile(tree, filename, "exec"), variables)
            except Exception:
                # What builds on a blank may fail, and what comes before the questions may not.
                if solved or not (answers or code.answer):
                    raise
            if code.answer:
                answers[code.answer] = Answer.of(variables.get(code.answer))
    if "check" not in variables:
        fault = tr("Add this line to the first cell: from checker import check")
        raise BuildError([f"{path.name}: {fault}"])
    return answers


def _unsteady(name: str) -> str:
    return tr(
        "{name} differs from one run to the next, so the key could not know a student's data. "
        "Make it with datasets.student_rows, student_table or student_stream.",
        name=name,
    )


def _brief(answer: Answer) -> str:
    def short(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(short, value))}]"
        return f"{value:.6g}" if isinstance(value, float) else repr(value)

    return (answer.foreign or short(answer.value))[:200]


def _notes(spreads: list[Spread], passes: Counter[tuple[str, str]]) -> Iterator[str]:
    yield tr(
        "Tried on {count} IDs: the model answer earns all {points:g} automatic points, and a blank "
        "notebook none.",
        count=len(IDS),
        points=sum(spread.question.points for spread in spreads),
    )
    for spread in spreads:
        name = spread.question.id
        share = spread.commonest() if spread.can_be_typed else 0
        if share == 1:
            yield tr("The answer to {name} is the same for everyone.", name=name)
        elif share >= ALIKE:
            yield tr(
                "One answer to {name} is right for {share:.0%} of IDs.", name=name, share=share
            )
        for (question, title), count in passes.items():
            if question == name and count > WRONG_METHOD_PASSES * len(IDS):
                yield tr(
                    "The mistake “{mistake}” earns full marks for {name} with {share:.0%} of IDs. "
                    "Ask for more decimals, or for something else.",
                    mistake=tr(title),
                    name=name,
                    share=count / len(IDS),
                )
