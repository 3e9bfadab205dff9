"""A value's recipe: the statement that made it, and the recipes of all that the statement read.

The kernel works recipes out from the cells in the order they were run, and the grader from the
notebook, top to bottom. Where the two agree, the notebook's code is the code that gave the value.
So a comment, a plot or another question may change, and cells may be run in any order that gives
the same thing, but an edit to the answer, to an earlier step or to the student ID shows.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from textwrap import dedent

from checker.answers.dataflow import DEFINITIONS, FUNCTIONS, Flow, parse

TIMING = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
ASSIGNED = re.compile(r"^[ \t]*(\w+)[ \t]*=(?!=)", re.MULTILINE)
SETS_ANY_NAME = {"exec", "globals", "locals", "vars", "get_ipython"}
ANY_NAME = "*"  # where the recipe of a star import and the like is kept
MAX_FOLLOWED = 200  # names, through functions that call functions


@dataclass(frozen=True, eq=False)
class Recipe:
    digest: str
    parts: Mapping[str, "Recipe"] = field(default_factory=dict, repr=False)  # by name
    literal: object = None  # the value, if it is written out; `...` for a placeholder
    when_called: frozenset[str] = frozenset()  # what a function reads
    alters_arguments: bool = False
    is_import: bool = False

    def ingredients(self) -> set[tuple[str, str]]:
        """The name and digest of everything that went into it, however far back."""
        found: set[tuple[str, str]] = set()
        waiting = [self]
        while waiting:
            for name, part in waiting.pop().parts.items():
                if (name, part.digest) not in found:
                    found.add((name, part.digest))
                    waiting.append(part)
        return found


UNSET = Recipe("", literal=...)
MODULE = Recipe("module", is_import=True)  # Where it was imported makes no difference to a value.


@dataclass(frozen=True)
class _Step:
    code: Recipe  # of the statement alone
    reads: frozenset[str] = frozenset()
    binds: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    copies: str = ""  # the name, if the value is nothing but another name's
    checks: str = ""  # the question, if it is a call of `check`
    call: tuple[str, ...] = ()  # of a call whose result is dropped: the function, and its arguments


class Recipes:
    """The recipe of each name, after the cells given so far."""

    def __init__(self, cells: Iterable[str] = ()) -> None:
        self._names: dict[str, Recipe] = {}
        self.checked: dict[str, Recipe] = {}  # what the last cell gave `check`, by question
        for code in cells:
            self.follow(code)

    def __getitem__(self, name: str) -> Recipe:
        return self._names.get(name) or self._names.get(ANY_NAME, UNSET)

    def follow(self, code: str) -> None:
        self.checked = {}
        for step in _steps(code):
            altered = set(step.alters)
            if step.call and self[step.call[0]].alters_arguments:
                altered.update(step.call[1:])
            # A setting such as `pd.options.display.precision` is no part of an answer.
            changed = step.binds | {name for name in altered if not self[name].is_import}
            if step.checks:
                self.checked[step.checks] = self._made(step)
            elif changed:
                if ANY_NAME in changed:  # It may have filled in any blank.
                    changed |= {name for name, each in self._names.items() if each.literal is ...}
                self._names.update(dict.fromkeys(changed, self._made(step)))

    def _made(self, step: _Step) -> Recipe:
        if step.copies and not self[step.copies].when_called:
            return self[step.copies]
        parts: dict[str, Recipe] = {}
        waiting = sorted(step.reads)
        while waiting and len(parts) < MAX_FOLLOWED:
            name = waiting.pop()
            if name not in parts and self._names.get(name, MODULE) is not MODULE:  # nor built in
                parts[name] = self._names[name]
                waiting += sorted(parts[name].when_called)
        if not parts:
            return step.code
        digest = _digest(step.code.digest, *(name + parts[name].digest for name in sorted(parts)))
        return Recipe(digest, parts)


def _digest(*words: str) -> str:
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:20]


@lru_cache(maxsize=512)  # Most cells are the same in every notebook, and at every check.
def _steps(code: str) -> tuple[_Step, ...]:
    body = parse(dedent(TIMING.sub(r"\1", code.replace("\r\n", "\n"))))
    if body is None:  # IPython may yet have run it.
        names, sets = frozenset(re.findall(r"\w+", code)), frozenset(ASSIGNED.findall(code))
        return (_Step(Recipe(_digest(*code.split())), names - sets, sets),)
    return tuple(step for node in body for step in _steps_of(node))


def _steps_of(node: ast.stmt) -> Iterator[_Step]:
    match node:
        case ast.Import():
            yield _Step(MODULE, binds=frozenset(Flow(node).binds))
        case ast.ImportFrom(module, names):
            for each in names:
                code = Recipe(_digest(module or "", each.name), is_import=True)
                yield _Step(code, binds=frozenset(Flow(each).binds))
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(question)), value, *_])):
            yield replace(_value(value), checks=question)
        case ast.Expr(ast.Constant(str(line))) if line.startswith("%run"):
            yield _Step(Recipe(_digest(line)), binds=frozenset([ANY_NAME]))
        case ast.Assign([ast.Name(name)], value):
            step = _value(value)
            yield replace(step, binds=step.binds | {name})
        case ast.Expr(ast.Call(ast.Name(function), arguments)):
            passed = (each.id for each in arguments if isinstance(each, ast.Name))
            yield replace(_step(node), call=(function, *passed))
        case _:
            yield _step(node)


def _value(node: ast.expr) -> _Step:
    step = _step(node)
    if isinstance(node, ast.Constant):
        return replace(step, code=replace(step.code, literal=node.value))
    return replace(step, copies=node.id) if isinstance(node, ast.Name) else step


def _step(node: ast.AST) -> _Step:
    flow = Flow(node)
    code, reads = Recipe(_digest(*flow.words)), frozenset(flow.reads)
    binds = frozenset(flow.binds | ({ANY_NAME} if reads & SETS_ANY_NAME else set()))
    if not isinstance(node, (*DEFINITIONS, ast.Lambda)):
        return _Step(code, reads, binds, frozenset(flow.alters))
    code = replace(code, when_called=reads, alters_arguments=flow.alters_arguments)
    return _Step(replace(code, literal=...) if _is_stub(node) else code, binds=binds)


def _is_stub(node: ast.AST) -> bool:
    """A function that holds only its docstring and `...`."""
    return isinstance(node, FUNCTIONS) and all(
        isinstance(value := getattr(line, "value", None), ast.Constant)
        and (isinstance(line, ast.Expr) or value.value is ...)
        for line in node.body
    )
