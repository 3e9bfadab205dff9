"""An assignment's solution cells, run on one student's data, as they are or with changes.

Only the instructor's code is ever run here.
"""

import copy
import re
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from checker.answers.cases import Tried
from checker.exercises.rewriting import DEADLINE, SEED, Compiled, Rewriter
from checker.i18n import speaking
from checker.models import Table

STUDENT_ID = re.compile(
    r"""^student_id *= *(?:"[^"\n]*"|'[^'\n]*'|\d+|\.\.\.)( *#.*)?$""", re.MULTILINE
)
MARKER = re.compile(r"^ *### (?:BEGIN|END) SOLUTION *$", re.MULTILINE)
STUB = re.compile(r"^ *(?:\w+ = |return )?\.\.\.  # .*$", re.MULTILINE)
TRIED = re.compile(r'^check\("\w+", (on_cases\(.*\)), form="function"\)', re.M | re.DOTALL)
LANGUAGE = re.compile(r"""^set_language\(["'](\w+)["']\)""", re.MULTILINE)
# A loop that ends on the right numbers may never end on a student's wrong ones.
CHANGED_RUN_SECONDS = 10

State = dict[str, Any]
_lock = threading.RLock()  # The working folder belongs to the whole process.


@contextmanager
def inside(folder: Path | None) -> Iterator[None]:
    """Where an author's code finds the files that were beside it."""
    with _lock, ExitStack() as stack:
        if folder is not None:
            stack.enter_context(chdir(folder))
            sys.path.append(str(folder))
            stack.callback(sys.path.remove, str(folder))
        yield


@dataclass(frozen=True)
class Code:
    text: str
    cell: int = 0  # its cell's number and its first line, for errors
    line: int = 1
    answer: str = ""  # the variable that a solution cell sets
    tried: str = ""  # for a function, the call of `on_cases`

    @property
    def trying(self) -> str:
        """Code that makes a function's variable hold its cases too."""
        if not self.tried:
            return ""
        return f"from checker.answers import on_cases; {self.answer} = {self.tried}"


class Solutions:
    def __init__(self, cells: Sequence[Code], folder: Path | None = None) -> None:
        self.folder = folder
        self.index = {cell.answer: i for i, cell in enumerate(cells) if cell.answer}
        cells = cells[: max(self.index.values(), default=len(cells)) + 1]
        self.id_cell = next(i for i, cell in enumerate(cells) if STUDENT_ID.search(cell.text))
        self.cells = [replace(cell, text=STUDENT_ID.sub("pass", cell.text)) for cell in cells]
        self.data_cell = min(self.id_cell + 1, min(self.index.values(), default=len(cells)) - 1)
        self.language = ["en", *LANGUAGE.findall("\n".join(cell.text for cell in cells))][-1]
        self._rewriter = Rewriter()
        self._compiled: dict[tuple[Code, int], Compiled] = {}
        self.compiled = [self.compile(cell, i) for i, cell in enumerate(self.cells)]
        # One dictionary for every run, because a function keeps the one that it was defined in.
        self._namespace: State = {}
        self._preamble: list[State] = [{"__name__": "__main__"}]

    @classmethod
    def of_notebook(cls, source: Any, folder: Path | None = None) -> "Solutions":
        """Those of a course's source notebook, whether or not it has a key file."""
        cells: list[Code] = []
        for number, cell in enumerate(source["cells"], start=1):
            role = cell["metadata"].get("nbgrader", {})
            name, text = role.get("grade_id", ""), "".join(cell["source"])
            if cell["cell_type"] != "code":
                continue
            if role.get("grade"):
                if tried := TRIED.search(text):
                    cells[-1] = replace(cells[-1], tried=tried[1])
            elif name.startswith("answer_"):
                text = MARKER.sub("", STUB.sub("", text))
                cells.append(Code(text, number, answer=name.removeprefix("answer_")))
            else:
                cells.append(Code(text, number))
        return cls(cells, folder)

    def source(self, name: str) -> str:
        return self.cells[self.index[name]].text.strip("\n")

    def on(self, student_id: Any) -> "Working":
        with _lock:
            for compiled in self.compiled[len(self._preamble) - 1 : self.id_cell]:
                self._preamble.append(self.run(compiled, self._preamble[-1]))
        return Working(
            self, [*self._preamble[:-1], self._preamble[-1] | {"student_id": student_id}]
        )

    def compile(self, code: Code, at: int) -> Compiled:
        """`code` for the place of the cell `at`."""
        if (code, at) not in self._compiled:
            cell = self.cells[at]
            self._compiled[code, at] = self._rewriter.compile(
                f"{code.text}\n{cell.trying}",
                f"<cell {code.cell}>",
                code.line,
                is_solution=bool(cell.answer),
                after_data=at > self.data_cell,
            )
        return self._compiled[code, at]

    def sources_of(self, name: str, code: Code | None = None) -> dict[str, int]:
        """The earlier answers that this solution, or `code` in its place, builds on; and for
        each, through how many other answers."""
        at = self.index[name]
        needed = dict.fromkeys((self.compile(code, at) if code else self.compiled[at]).inputs, 0)
        found = {}
        for cell, compiled in zip(self.cells[:at][::-1], self.compiled[:at][::-1], strict=True):
            if used := {each: needed[each] for each in compiled.writes if each in needed}:
                depth = min(used.values())
                if cell.answer in used:
                    found[cell.answer] = used[cell.answer]
                    depth += used.keys() == {cell.answer}
                for each in compiled.inputs:
                    needed[each] = min(depth, needed.get(each, depth))
        return dict(reversed(found.items()))

    def is_seeded(self, name: str) -> bool:
        return any(compiled.is_seeded for compiled in self.compiled[: self.index[name] + 1])

    @contextmanager
    def entered(self, state: State, seed: int | None, seconds: float) -> Iterator[State]:
        with inside(self.folder), speaking(self.language), np.errstate(all="ignore"):
            self._namespace.clear()
            self._namespace.update(state)
            self._namespace[SEED] = partial(_seed, seed)
            self._namespace[DEADLINE] = partial(_keep_to, time.monotonic() + seconds)
            yield self._namespace

    def run(
        self, compiled: Compiled, state: State, seed: int | None = None, seconds: float = np.inf
    ) -> State:
        """The variables after `compiled`. Those of `state` are left as they were."""
        with self.entered(state, seed, seconds) as namespace:
            for name, value in state.items():
                if isinstance(value, np.random.Generator):
                    namespace[name] = copy.deepcopy(value)
                    if seed is not None and compiled.is_solution:
                        namespace[name] = np.random.default_rng(
                            [seed, namespace[name].integers(2**32)]
                        )
                elif name in compiled.inputs:
                    namespace[name] = _copied(value)
            exec(compiled.code, namespace)
            after = {name: x for name, x in namespace.items() if name not in (SEED, DEADLINE)}
        for name in compiled.writes:
            if isinstance(tried := after.get(name), Tried):
                tried.context = partial(self.entered, after, seed, seconds)
        return after


class Working:
    """The solutions on one student's data. Each cell is run once, when it is first needed."""

    def __init__(self, solutions: Solutions, states: list[State], seed: int | None = None) -> None:
        self._solutions, self._states, self._seed = solutions, states, seed
        self._redrawn: dict[tuple[int, str], Any] = {}
        before, after = states[solutions.id_cell], self._before(solutions.data_cell + 1)
        self.data = {name: each for name, each in after.items() if name not in before}

    def _before(self, at: int) -> State:
        for compiled in self._solutions.compiled[len(self._states) - 1 : at]:
            self._states.append(self._solutions.run(compiled, self._states[-1], self._seed))
        return self._states[at]

    def variables(self, name: str) -> State:
        """All of them, as the solution of `name` leaves them."""
        return self._before(self._solutions.index[name] + 1)

    def before(self, name: str) -> State:
        """Copies of the variables that the solution of `name` starts from."""
        state = self._before(self._solutions.index[name])
        return {variable: _copied(value) for variable, value in state.items()}

    def value(self, name: str) -> Any:
        return self._answer(self.variables(name), name)

    def variant(self, name: str, code: str | Code) -> Any:
        """The answer that `code` gives in place of the solution."""
        return self._changed(name, code, self._before(self._solutions.index[name]))

    def continued(self, name: str, code: Code) -> Any:
        """The answer that `code` gives if it is run after the solution."""
        return self._changed(name, code, self.variables(name))

    def carried(self, name: str, earlier: Mapping[str, Any], code: Code | None = None) -> Any:
        """The answer that the solution, and `code` after it, give from other earlier answers."""
        solutions = self._solutions
        first = min(solutions.index[each] for each in earlier)
        state: State = self._before(first)
        changed: set[str] = set()
        for at in range(first, solutions.index[name] + 1):
            compiled, answer = solutions.compiled[at], solutions.cells[at].answer
            if compiled.inputs & changed:
                state = solutions.run(compiled, state, self._seed, CHANGED_RUN_SECONDS)
                changed |= compiled.writes
            else:
                state = self._before(at + 1) | {
                    each: state[each] for each in changed - compiled.writes if each in state
                }
                changed -= compiled.writes
            if answer in earlier:
                state = state | {answer: earlier[answer]}
                changed.add(answer)
        return self._changed(name, code, state) if code else self._answer(state, name)

    def reseeded(self, seed: int) -> "Working":
        """The same data, with other draws."""
        return Working(self._solutions, self._states[: self._solutions.data_cell + 2], seed)

    def redrawn(self, name: str, seed: int) -> Any:
        """An answer from other draws. The answers are kept, and the draws, which are large, not."""
        if (seed, name) not in self._redrawn:
            working, solutions = self.reseeded(seed), self._solutions
            for cell in solutions.cells[: solutions.index[name] + 1]:
                if cell.answer and not cell.tried:
                    self._redrawn[seed, cell.answer] = working.value(cell.answer)
        return self._redrawn[seed, name]

    def _changed(self, name: str, code: str | Code, state: State) -> Any:
        code = Code(code) if isinstance(code, str) else code
        compiled = self._solutions.compile(code, self._solutions.index[name])
        after = self._solutions.run(compiled, state, self._seed, CHANGED_RUN_SECONDS)
        return self._answer(after, name)

    @staticmethod
    def _answer(state: State, name: str) -> Any:
        if name not in state:
            raise NameError(f"name {name!r} is not defined")
        return state[name]


def _seed(run: int | None, own: Any) -> Any:
    """The author's own seed, or one that also depends on the run."""
    if run is None:
        return 0 if own is None else own
    if own is None or isinstance(own, int | np.integer):
        return (int(own or 0) + 1_000_003 * (run + 1)) % 2**32
    return own


def _keep_to(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError


def _copied(value: Any) -> Any:
    if isinstance(value, Table):
        return value.like(value.values.copy())
    if isinstance(value, np.ndarray):
        return value.copy(order="K")
    return (
        value.copy() if isinstance(value, pd.DataFrame | pd.Series | list | dict | set) else value
    )
