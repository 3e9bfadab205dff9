"""An edit, and what is known of the program that it is made to."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from checker.answers import Mistake
from checker.diagnosis.program import Changes, Program
from checker.models import Table

LIKELY, PLAIN, UNLIKELY = 1, 3, 5  # the order in which edits are tried


@dataclass(frozen=True, eq=False)
class Edit:
    place: ast.AST  # where the slip is, or the first of the places
    changes: Changes
    mends: Mistake  # the slip of a program that this edit puts right
    old: str = ""  # fills the text of `mends`
    new: str = ""  # fills the text of `makes`
    rank: float = PLAIN
    makes: Mistake | None = None  # the slip that it puts into a right program, if that is another


@dataclass(frozen=True)
class Scene:
    program: Program
    seen: Mapping[ast.AST, Any]  # the value of each expression
    notebook: Mapping[str, Any]
    other: Program | None  # the model solution for a student's program, and the reverse
    is_model: bool

    def others(self, kind: Any) -> Iterable[Any]:
        return self.other.of_type(kind) if self.other else ()

    def rank(self, old: Any, new: Any, usual: float = PLAIN) -> float:
        """A change of word is likelier where it brings the two programs closer."""
        if not self.other:
            return usual
        ours, theirs = self.program.words, self.other.words
        gains, loses = theirs[new] > ours[new], ours[old] > theirs[old]
        return usual - (2.5 if gains and loses else 1 if gains else 0 if new in theirs else -1)

    @cached_property
    def numeric(self) -> list[ast.expr]:
        """The expressions whose values are numbers, but for indices and options."""

        def is_quantity(node: Any) -> bool:
            value = node.value if isinstance(node, ast.Constant) else self.seen.get(node)
            return is_numeric(value) and not self.is_index(node) and not isinstance(value, bool)

        return [node for node in self.program.of_type(ast.expr) if is_quantity(node)]

    def is_index(self, node: ast.AST) -> bool:
        parent = self.program.parents.get(node)
        if isinstance(parent, ast.Tuple | ast.Slice | ast.UnaryOp):
            return self.is_index(parent)
        if isinstance(parent, ast.keyword):
            return parent.arg in ("axis", "seed", "size", "draws", "ddof")
        return isinstance(parent, ast.Subscript) and parent.slice is node

    @cached_property
    def settled(self) -> set[ast.AST]:
        """What a student has word for word as the model solution has it, such as the given data."""
        theirs = {ast.dump(each) for each in self.others(ast.Assign)}
        ours = () if self.is_model else self.program.statements[:-1]
        return {node for each in ours if ast.dump(each) in theirs for node in ast.walk(each)}

    def is_addend(self, node: ast.AST) -> bool:
        parent = self.program.parents.get(node)
        if not (isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)):
            return False
        return all(isinstance(n, ast.Constant | ast.BinOp | ast.operator) for n in ast.walk(parent))

    def is_method(self, call: ast.Call) -> bool:
        function = call.func
        return isinstance(function, ast.Attribute) and not isinstance(
            self.seen.get(function.value), ModuleType
        )

    def operand(self, call: ast.Call) -> ast.expr | None:
        """The x of `f(x)`, `np.f(x)` and `x.f()`."""
        if isinstance(call.func, ast.Attribute) and self.is_method(call):
            return call.func.value
        return call.args[0] if call.args else None


def is_numeric(value: Any) -> bool:
    return isinstance(value, Number | np.generic | np.ndarray | Table | pd.Series | pd.DataFrame)


def called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def numpy(function: str) -> ast.Attribute:
    return ast.Attribute(load("_numpy_"), function, ast.Load())


def whole_number(node: Any) -> int | None:
    match node:
        case ast.Constant(int(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
    return None


def each_and_all(nodes: list[Any]) -> Iterator[list[Any]]:
    """A slip may be made everywhere, or in one place."""
    if len(nodes) > 1:
        yield nodes
    yield from ([node] for node in nodes)


def grouped(nodes: Iterable[Any], key: Any) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for node in nodes:
        groups.setdefault(key(node), []).append(node)
    return groups
