"""Running a program, as it is or edited, on copies of a notebook's variables."""

import ast
import copy
import inspect
import math
import random
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from textwrap import dedent
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from checker.diagnosis import guards
from checker.diagnosis.edits import Edit
from checker.diagnosis.guards import Refused
from checker.diagnosis.program import ANSWER, Changes, Program, changed
from checker.syntax import changed_in_place, parse_cell

MOST_STEPS = 300_000  # calls and turns of loops, in one run
HELPER_STEPS = 25  # what a call of the helper counts for
SAMPLER_STEPS = 1_000  # and one that takes a seed
HELPER, MOST_HELPER_CALLS = "checker.models", 20_000
VALUES_A_STEP = 2_000  # so that work on many draws counts for more

clock = time.perf_counter


class Bench(dict[str, Any]):
    """The globals of every trial. What a trial has not set is copied from `notebook`."""

    def __init__(self, notebook: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.deadline = math.inf
        self.allowance = math.inf  # steps, for all the trials together
        self.steps = 0
        self.most_steps = MOST_STEPS
        self.watched: list[ast.AST] = []  # the nodes whose values go into `seen`
        self.seen: dict[ast.AST, Any] = {}
        self.is_shared = True  # whether one trial's values can serve the next
        self.has_drawn = False  # whether a trial has made random numbers
        self._copies: dict[str, Any] = {}
        self._results: dict[Any, tuple[Any, Any]] = {}
        self._seconds: dict[Any, float] = {}  # what each of the helper's functions took
        self._fixed = {
            "__name__": guards.TRIAL,
            "__builtins__": guards.BUILTINS,
            "_call_": self._call,
            "_step_": self._step,
            "_each_": self._each,
            "_note_": self._note,
            "_operate_": guards.operate,
            **{f"_{op.__name__}_": function for op, function in guards.OPERATORS.items()},
        }

    @contextmanager
    def open(self) -> Iterator[None]:
        """Inside, warnings are silent. Afterwards the global generators are as they were."""
        states = np.random.get_state(), random.getstate()
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                yield
        finally:
            np.random.set_state(states[0])
            random.setstate(states[1])
            # The bench refers to itself, so its arrays would wait for the garbage collector.
            for held in self, self.seen, self._copies, self._results:
                held.clear()

    def start(self, variables: Mapping[str, Any]) -> None:
        self.clear()
        self.update(self._fixed)
        self.update(_with_own_generators(variables))
        self.steps = 0

    def variables(self) -> dict[str, Any]:
        return _with_own_generators({k: v for k, v in self.items() if k not in self._fixed})

    def __missing__(self, name: str) -> Any:
        value = self.notebook[name]
        if isinstance(value, FunctionType) and value.__module__ == "__main__":
            return self._redefined(name, value)
        if not guards.only_computes(value):
            if name in guards.BUILTINS:  # IPython's own `display`
                raise KeyError(name)
            raise Refused
        if not (callable(value) or isinstance(value, ModuleType)):
            if not (self.is_shared and name in self._copies) or _is_generator(value):
                self._copies[name] = copy.deepcopy(value)
            value = self._copies[name]
        elif not isinstance(getattr(value, "__self__", None), ModuleType | None):
            value = getattr(copy.deepcopy(value.__self__), value.__name__)  # draw = rng.normal
        self[name] = value
        return value

    def _redefined(self, name: str, function: FunctionType) -> Any:
        """A function from another cell is made again from its source, with the same guards."""
        code, alters = _guarded_function(function.__code__)
        self.is_shared &= not alters
        exec(code, self)
        self[name] = self[function.__name__] if function.__name__ in self else self.pop(ANSWER)
        return self[name]

    def is_spent(self) -> bool:
        return self.allowance <= 0 or clock() > self.deadline

    def _step(self) -> None:
        self.steps += 1
        self.allowance -= 1
        if self.steps > self.most_steps or clock() > self.deadline:
            raise Refused

    def _each(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._step()
            yield item

    def _note(self, node: int, value: Any) -> Any:
        self.seen.setdefault(self.watched[node], value)
        return value

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        """A bootstrap of another table can take a minute, so the helper is stopped between two of
        its own functions. A profiler is the one way to do so without a thread or a signal."""
        calls = count()

        def watch(frame: FrameType, event: str, argument: Any) -> None:
            is_ours = event == "call" and frame.f_globals.get("__name__", "").startswith(HELPER)
            if is_ours and (next(calls) > MOST_HELPER_CALLS or clock() > self.deadline):
                raise Refused

        before = sys.getprofile()
        if before is None:
            sys.setprofile(watch)
        try:
            yield
        finally:
            if before is None:
                sys.setprofile(None)

    def _call(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        self._step()
        given = (*arguments, *options.values())
        guards.check_call(function, given)
        owner = getattr(function, "__self__", None)
        sizes = (each.size for each in (owner, *given) if isinstance(each, np.ndarray))
        self.allowance -= sum(sizes) // VALUES_A_STEP
        if _is_generator(owner) or "seed" in options or function.__class__ is random.Random:
            self.has_drawn = True
        if function is np.random.default_rng and not given:
            return function(0)  # Two trials then differ by their edit alone.
        if not (getattr(function, "__module__", None) or "").startswith("checker."):
            return function(*arguments, **options)
        self.allowance -= HELPER_STEPS
        action = getattr(function, "__func__", function)
        key = (action, id(owner), *options, *map(_identity, given))
        if key in self._results:
            result = self._results[key][0]
            return result if self.is_shared else copy.deepcopy(result)
        self.allowance -= SAMPLER_STEPS * ("seed" in options)
        started = clock()
        if started + self._seconds.get(action, 0) > self.deadline:
            raise Refused
        with self._stoppable():
            result = function(*arguments, **options)
        if self.is_shared and not any(map(_is_generator, given)):
            self._seconds[action] = clock() - started
            self._results[key] = (result, (owner, given))  # An id lasts as long as its object.
        return result


class Trials:
    """One program on a bench. An edited run starts from the first statement that differs."""

    def __init__(self, program: Program, bench: Bench, read: Callable[[Any], Any]) -> None:
        """`read` turns what the program makes into a result, and may call it to do so."""
        self.program, self.bench = program, bench
        self.seen: dict[ast.AST, Any] = {}  # each expression's first value
        self._states: list[dict[str, Any]] = []
        bench.is_shared &= not program.changes_in_place
        bench.seen, bench.watched, bench.most_steps = self.seen, program.nodes, MOST_STEPS
        bench.has_drawn = False
        bench.start({})
        try:
            for code in _watched(program):
                self._states.append(bench.variables())
                exec(code, bench)
            self.result, self.runs = read(bench[ANSWER]), True
        except (Exception, Refused):
            self.result, self.runs = None, False
        self.has_drawn = bench.has_drawn
        self._most_steps = min(2_000 + 60 * bench.steps, MOST_STEPS)

    def run(self, edit: Edit, test: Callable[[Any], Any], **values: Any) -> Any:
        """`test` of the edited program's answer, or None if it fails."""
        bench, program = self.bench, self.program
        edited = {program.positions[node] for node in edit.changes}
        first = min(edited) if bench.is_shared else 0
        bench.start(self._states[first] | values)
        bench.most_steps = self._most_steps
        bench.allowance -= 1
        try:
            for i, statement in enumerate(program.statements[first:], start=first):
                code = _cached(statement, edit if i in edited else None)
                exec(code, bench)
            return test(bench[ANSWER])
        except (Exception, Refused):
            return None


def _is_generator(value: Any) -> bool:
    return isinstance(value, np.random.Generator | np.random.RandomState)


def _with_own_generators(variables: Mapping[str, Any]) -> dict[str, Any]:
    return {k: copy.deepcopy(v) if _is_generator(v) else v for k, v in variables.items()}


def _identity(value: Any) -> Any:
    return (type(value), value) if isinstance(value, str | int | float | None) else id(value)


def _hook(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(f"_{name}_", ast.Load()), list(arguments), [])


def _guard(node: Any, original: ast.AST) -> Any:
    match node:
        case ast.Call(function, arguments, keywords):
            return ast.Call(ast.Name("_call_", ast.Load()), [function, *arguments], keywords)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            if type(op) in guards.OPERATORS:
                return _hook("operate", ast.Name(f"_{type(op).__name__}_", ast.Load()), left, right)
        case ast.For() | ast.comprehension():
            node.iter = _hook("each", node.iter)
        case ast.While():
            node.body = [ast.Expr(_hook("step")), *node.body]
        case ast.Attribute(_, name, ast.Store() | ast.Del()):
            if name not in ("columns", "index", "name", "shape"):
                raise Refused
        case ast.Expr(ast.Call()) if not any(changed_in_place(original)):
            return ast.Pass()  # It prints, draws or saves: the answer cannot depend on it.
        case ast.ClassDef() | ast.AsyncFunctionDef() | ast.Await():
            raise Refused
    return node


def _compiled(statement: ast.stmt, changes: Changes, finish: Any = _guard) -> CodeType:
    module = ast.Module(changed([statement], changes, finish), [])
    return compile(ast.fix_missing_locations(module), "<trial>", "exec")


@lru_cache(maxsize=8192)
def _cached(statement: ast.stmt, edit: Edit | None) -> CodeType:
    return _compiled(statement, edit.changes if edit else {})


@lru_cache(maxsize=64)
def _watched(program: Program) -> list[CodeType]:
    """Its statements, made to note the value of each expression."""
    numbers = {node: i for i, node in enumerate(program.nodes)}

    def note(node: Any, original: ast.AST) -> Any:
        has_value = isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and isinstance(
            node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp | ast.Compare
            | ast.UnaryOp | ast.List | ast.ListComp
        )  # fmt: skip
        guarded = _guard(node, original)
        return _hook("note", ast.Constant(numbers[original]), guarded) if has_value else guarded

    return [_compiled(statement, {}, note) for statement in program.statements]


@lru_cache(maxsize=64)
def _guarded_function(code: CodeType) -> tuple[CodeType, bool]:
    """Its definition, and whether it alters anything in place."""
    match parse_cell(dedent(inspect.getsource(code))).body:
        case [ast.FunctionDef() as definition] if not code.co_freevars:
            return _compiled(definition, {}), any(changed_in_place(definition))
        case [ast.Assign(_, ast.Lambda() as function)] if not code.co_freevars:
            return _compiled(ast.Assign([ast.Name(ANSWER, ast.Store())], function), {}), False
    raise Refused
