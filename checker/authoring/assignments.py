"""An assignment as a course holds it: nbgrader's source notebook, a key, and their files.

nbgrader's ids, which the gradebook and the grader rely on:

    student_id    the answer cell with the line `student_id = "..."`
    data          the locked cell after it, which turns the ID into data
    answer_NAME   the answer cell of the question NAME
    NAME          its test cell, which carries the points
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill
from typing import Any

from nbformat import NotebookNode, v4

from checker.answers import Assignment, Cells, Number, Question
from checker.answers.dataflow import syntax_tree
from checker.answers.problem import Targets, compute
from checker.authoring.inference import key_file
from checker.authoring.master import Part, read_parts
from checker.authoring.source import BEGIN, END, SOLUTION, BuildError, new_notebook
from checker.content import assignment_folders
from checker.exercises.keys import Package, load_key
from checker.exercises.solutions import STUDENT_ID
from checker.i18n import tr, using_language

# Our grader never runs this. It makes nbgrader's own executor give right marks in a course that
# lacks our configuration, where a test cell that raises nothing would earn all its points.
HIDDEN_TEST = """
### BEGIN HIDDEN TESTS
from checker.grading.in_kernel import points
points("{assignment}", "{question}", {variables})
### END HIDDEN TESTS"""
FILE_NAME = re.compile(r"""["'`(]([^"'`()\n]+\.\w+)["'`)]""")


def assignment_sources() -> list[Path]:
    return [folder / f"{folder.name}.md" for folder in assignment_folders()]


class Master:
    """An assignment's own file, with its key file if one is beside it."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.folder = self.path.parent
        self.key_path = self.path.with_suffix(".py")
        self.parts = read_parts(self.path, "en")
        self.has_key_file = self.key_path.is_file()
        if self.has_key_file:
            self.key_text = self.key_path.read_bytes()
            self.key = load_key(self.key_path, self.folder)
            self._require_agreement()
        else:
            self.key_text = key_file(self.path, self.parts, self.folder)
            with TemporaryDirectory() as scratch:
                written = Path(scratch, self.key_path.name)
                written.write_bytes(self.key_text)
                self.key = load_key(written, self.folder)

    def _require_agreement(self) -> None:
        asked = [part for part in self.parts if part.cell.exercise]
        if [part.cell.exercise for part in asked] != [each.id for each in self.key.questions]:
            lines = ", ".join(f'check("{q.id}", {q.id})' for q in self.key.questions)
            fault = tr("To match its key, its questions must end with {lines}.", lines=lines)
            raise BuildError([f"{self.path.name}: {fault}"])
        if any(
            part.routes
            or part.cell.options.keys() & {"decimals", "kind"}
            or part.cell.options.get("points", question.points) != question.points
            for part, question in zip(asked, self.key.questions, strict=True)
        ):
            fault = tr(
                "{key} is its key, so the points, decimals and mistakes in the notebook would be "
                "ignored. Remove them, or the key.",
                key=self.key_path.name,
            )
            raise BuildError([f"{self.path.name}: {fault}"])

    @cached_property
    def forms(self) -> dict[str, str]:
        data = compute(self.key.data, "...")
        return {q.id: q.kind.form(Targets(q, data).reference) for q in self.key.questions}

    def package(
        self, language: str, read: Iterable[Path] = (), read_by_key: Iterable[Path] = ()
    ) -> Package:
        """With the files that it names for students, and those that it was seen to read."""
        source = self.source_notebook(language)
        texts = (part.cell.text for part in self.parts if not part.is_written)
        named = (self.folder / name for text in texts for name in FILE_NAME.findall(text))
        handed_out = dict(self._files([*named, *read]))
        withheld = {name: x for name, x in self._files(read_by_key) if name not in handed_out}
        return Package(source, self.key_text, handed_out, withheld)

    def _files(self, paths: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
        for path in paths:
            name = path.relative_to(self.folder) if path.is_relative_to(self.folder) else Path("..")
            is_beside = not any(part.startswith(".") for part in name.parts)
            # Another notebook here is likely to be another assignment, with its solutions.
            if is_beside and path.suffix not in (".md", ".ipynb") and path != self.key_path:
                try:
                    yield name.as_posix(), path.read_bytes()
                except OSError:  # It only looked like a file's name.
                    continue

    def source_notebook(self, language: str) -> NotebookNode:
        questions = iter(self.key.questions)
        # Numbered, so that mending a typo after release leaves the gradebook's ids alone.
        locked_ids = (f"cell_{number}" for number in count(1))
        written_ids = ("interpretation" + (f"_{n}" if n > 1 else "") for n in count(1))
        nodes: list[NotebookNode] = []
        data_is_next = False
        with using_language(language):
            for part in read_parts(self.path, language):
                cell = part.cell
                if cell.exercise:
                    nodes += self._question(part, next(questions))
                    data_is_next = False
                elif cell.is_code and STUDENT_ID.search(cell.text):
                    # An author tries it on an ID of their own, which is not to be handed out.
                    text = STUDENT_ID.sub(r'student_id = "..."\1', cell.text.strip("\n"))
                    # nbgrader blanks a whole answer cell unless it has a solution block.
                    text += f"\n{BEGIN}\n{END}"
                    nodes.append(cell.node(text, **_roles("student_id", solution=True)))
                    data_is_next = True
                elif part.is_written:
                    name, points = (
                        cell.options.get("id") or next(written_ids),
                        cell.options["points"],
                    )
                    nodes.append(cell.node(**_roles(name, solution=True, points=points)))
                elif cell.is_code and data_is_next:
                    nodes.append(cell.node(cell.text.strip("\n"), **_roles("data")))
                    data_is_next = False
                else:
                    nodes.append(cell.node(cell.text.strip("\n"), **_roles(next(locked_ids))))
        ids = [node.metadata.nbgrader.grade_id for node in nodes]
        for name in ids:
            if ids.count(name) > 1 or not re.fullmatch(r"[\w-]+", name, re.ASCII):
                fault = tr(
                    "nbgrader cannot use the name {name!r}. Choose one that is not taken, of "
                    "letters a to z, digits and _.",
                    name=name.removeprefix("answer_"),
                )
                raise BuildError([f"{self.path.name}: {fault}"])
        with using_language(language):
            nodes.append(self._last_cell())
        return new_notebook(nodes, language, assignment=self.path.stem)

    def _last_cell(self) -> NotebookNode:
        """It has no nbgrader id, so an assignment that has been graded can still gain it."""
        names = ", ".join(f'"{question.id}"' for question in self.key.questions)
        lines = [
            "# " + tr("Before you hand in: run all cells, read this cell's output, and save."),
            "from checker import check_all\n",
            fill(f"check_all({names})", 88, subsequent_indent=" " * 10, break_long_words=False),
        ]
        return v4.new_code_cell("\n".join(lines), id="check-all")

    def _question(self, part: Part, question: Question) -> list[NotebookNode]:
        cell, name, kind = part.cell, question.id, question.kind
        lines = [cell.helper_rule] if "helper" in cell.options else []
        if not self.has_key_file and isinstance(kind, Number | Cells):
            rounding = tr(
                "Do not round, or keep at least this many decimals: {decimals}",
                decimals=kind.decimals,
            )
            lines += [f"# {rounding}"] if kind.decimals else []
        test = "from checker.answers import on_cases\n\n" if part.tried else ""
        test += f'check("{name}", {part.tried or name}, form="{self.forms[name]}")'
        variables = f'globals() | {{"{name}": {part.tried}}}' if part.tried else "globals()"
        test += HIDDEN_TEST.format(assignment=self.path.stem, question=name, variables=variables)
        return [
            cell.node("\n".join(lines + with_blanks(part)), **_roles(f"answer_{name}", True)),
            v4.new_code_cell(
                test, id=f"{cell.id}-test", metadata=_roles(name, points=question.points)
            ),
        ]


def package(path: Path, language: str) -> Package:
    return Master(path).package(language)


def source_notebook(path: Path, language: str) -> NotebookNode:
    return Master(path).source_notebook(language)


def assignment_key(path: Path) -> Assignment:
    return Master(path).key


def with_blanks(part: Part) -> list[str]:
    """An answer cell that still runs when nbgrader has taken its solution out."""
    work = part.cell.text.strip("\n")
    definitions = [each for each in syntax_tree(work).body if isinstance(each, ast.FunctionDef)]
    prompt = "  # " + tr("Replace the dots with your answer.")

    def blank(block: re.Match[str]) -> str:
        row, indent = work.count("\n", 0, block.start()) + 1, block[1]
        starts = [each.lineno for each in syntax_tree(work).body if each.lineno < row]
        in_function = any(each.lineno == max(starts, default=0) for each in definitions)
        ends_it = in_function and not work[block.end() :].lstrip("\n").startswith(indent)
        stub = f"{indent}{'return ...' if ends_it else '...'}{prompt}\n" if indent else ""
        return block[0].rstrip("\n") + "\n" + stub

    is_given = re.search(rf"^def {part.cell.variable}\(", SOLUTION.sub("", work), re.MULTILINE)
    return [*([] if is_given else [part.cell.blank_line]), SOLUTION.sub(blank, work).rstrip()]


def _roles(grade_id: str, solution: bool = False, points: float | None = None) -> dict[str, Any]:
    roles = {
        "schema_version": 3,
        "grade_id": grade_id,
        "solution": solution,
        "grade": points is not None,
        "locked": not solution,
        "task": False,
    }
    return {"nbgrader": roles if points is None else {**roles, "points": points}}
