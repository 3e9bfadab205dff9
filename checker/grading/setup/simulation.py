"""A simulated class, for the demo, the tests and the benchmark. No real student is in it."""

import ast
import copy
import json
import random
from collections.abc import Mapping
from contextlib import chdir, redirect_stdout, suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from checker.answers import Answer, Mistake
from checker.answers.dataflow import Flow, parse
from checker.answers.problem import Targets, compute
from checker.exercises.keys import load_key
from checker.grading.course import Course, write_whole
from checker.i18n import language, tr, using_language
from checker.recording.recipes import Recipes
from checker.recording.record import STUDENT_ID, Record, full_recipe, id_text

Notebook = dict[str, Any]
DISPLAY = {"output_type": "display_data", "metadata": {}}


class Simulator:
    """Fills in an assignment's released notebook as a student might."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.key = load_key(course.key(name))
        self._release = json.loads(course.release(name).read_bytes())
        self._source = json.loads(course.source(name).read_bytes())

    def blank(self) -> Notebook:
        return copy.deepcopy(self._release)

    def solved(
        self, student_id: str, slips: Mapping[str, Mistake | None] | None = None
    ) -> Notebook:
        """A notebook that runs the solution code. `slips` maps a question to one of the key's
        mistakes, whose value then replaces the answer, or to None to leave it unanswered."""
        slips = slips or {}
        notebook = self.blank()
        cell(notebook, "student_id")["source"] = f'student_id = "{student_id}"'
        for question in self.key.questions:
            if question.id in slips and slips[question.id] is None:
                continue
            lines = cell(self._source, f"answer_{question.id}")["source"]
            code = "".join(line for line in lines if " SOLUTION" not in line).rstrip()
            if mistake := slips.get(question.id):
                targets = Targets(question, compute(self.key.data, student_id))
                code += "\n" + _assignment(question.id, targets.of(question.mistakes[mistake]))
            cell(notebook, f"answer_{question.id}")["source"] = code
        for each in notebook["cells"]:
            if each["cell_type"] == "markdown" and each["metadata"].get("nbgrader", {}).get(
                "solution"
            ):
                each["source"] = tr("A simulated student's interpretation would stand here.")
        return notebook

    def typical(self, student_id: str) -> Notebook:
        """Mostly right, with some of the key's mistakes and blanks; fixed by the ID."""
        chance = random.Random(student_id)
        risk = chance.uniform(0, 0.45)
        slips: dict[str, Mistake | None] = {}
        for question in self.key.questions:
            mistakes = list(question.mistakes)
            if mistakes and chance.random() < risk:
                weights = [0.5**rank for rank in range(len(mistakes))]
                slips[question.id] = chance.choices(mistakes, weights)[0]
        if chance.random() < risk:
            slips[self.key.questions[-1].id] = None  # ran out of time
        return self.solved(student_id, slips)

    def ran(self, notebook: Notebook) -> Notebook:
        """The notebook with the records that running it would leave, but no other outputs.

        Its code runs in this process, so give it only notebooks that you wrote.
        """
        recipes, names = Recipes(), {"__name__": "__main__"}
        with chdir(self.course.source(self.name).parent), using_language(language()):
            for each in (each for each in notebook["cells"] if each["cell_type"] == "code"):
                recipes.follow(code := "".join(each["source"]))
                each["outputs"] = []
                with suppress(Exception), np.errstate(all="ignore"), redirect_stdout(None):
                    for part in _parts(code):
                        value = eval(part, names)
                    for question, recipe in recipes.checked.items():
                        typed = id_text(names.get(STUDENT_ID))
                        made = full_recipe(recipe.digest, recipes[STUDENT_ID])
                        html = Record(question, typed, made, Answer.of(value)).html()
                        each["outputs"] = [{**DISPLAY, "data": {"text/html": html}}]
        return notebook

    def hand_in(self, student_id: str, work: Notebook | bytes, file_name: str = "") -> Path:
        path = self.course.submitted(student_id, self.name) / (file_name or f"{self.name}.ipynb")
        write_whole(path, work if isinstance(work, bytes) else json.dumps(work).encode())
        return path

    def hand_in_class(self, size: int, accidents: bool = False) -> list[Path]:
        """`size` submissions. With `accidents`, five of them have gone wrong in some way."""
        ids = simulated_ids(size)
        paths = [self.hand_in(each, self.ran(self.typical(each))) for each in ids[5 * accidents :]]
        return self._accidents(*ids[:5]) + paths if accidents else paths

    def _accidents(
        self, renamed: str, doubled: str, crashed: str, cut: str, anonymous: str
    ) -> list[Path]:
        first, last = (f"answer_{self.key.questions[i].id}" for i in (0, -1))
        twice, exits = self.typical(doubled), self.solved(crashed)
        original = cell(twice, first)
        twice["cells"].insert(twice["cells"].index(original), copy.deepcopy(original))
        cell(exits, last)["source"] = "exit()"
        return [
            self.hand_in(renamed, self.ran(self.typical(renamed)), f"{self.name} (1).ipynb"),
            self.hand_in(doubled, self.ran(twice)),
            self.hand_in(crashed, exits),
            self.hand_in(cut, json.dumps(self.typical(cut)).encode()[:2000]),
            self.hand_in(anonymous, self.ran(self.solved("..."))),
        ]


@lru_cache(maxsize=256)
def _parts(code: str) -> list[CodeType]:
    """A cell's statements, less what only shows something. `check` becomes its value."""
    parts = []
    for node in parse(code) or ():
        match node:
            case ast.Expr(ast.Call(ast.Name("check"), [_, value, *_])):
                parts.append(compile(ast.Expression(value), "cell", "eval"))
            case _ if not isinstance(node, ast.Expr) or Flow(node).changes:
                parts.append(compile(ast.Module([node], []), "cell", "exec"))
    return parts


def simulated_ids(count: int) -> list[str]:
    return [f"simulated-{number:04}" for number in range(1, count + 1)]


def cell(notebook: Notebook, grade_id: str) -> dict[str, Any]:
    return next(
        each
        for each in notebook["cells"]
        if each["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
    )


def _assignment(variable: str, value: Any) -> str:
    plain = Answer.of(value).value
    if isinstance(plain, list) and hasattr(value, "shape"):
        return f"import numpy as np\n{variable} = np.array({plain!r})"
    return f"{variable} = {plain!r}"
