"""Edits to loops and to what a function hands back."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.diagnosis import ideas
from checker.diagnosis.edits.base import (
    LIKELY,
    Edit,
    Scene,
    called,
    is_numeric,
    load,
    numpy,
    whole_number,
)
from checker.syntax import names_read


def _with_body(loop: Any, body: list[ast.stmt]) -> ast.stmt:
    new = copy.copy(loop)
    new.body = body
    return new


def loops(scene: Scene) -> Iterator[Edit]:
    def moved(line: ast.stmt, changes: Any) -> Edit:
        return Edit(line, changes, ideas.INDENTATION, rank=LIKELY + 0.5)

    for loop in scene.program.of_type(ast.For | ast.While):
        first, last = loop.body[0], loop.body[-1]
        if first is not last:
            yield moved(first, {loop: [first, _with_body(loop, loop.body[1:])]})
            yield moved(last, {loop: [_with_body(loop, loop.body[:-1]), last]})
        block = getattr(scene.program.parents.get(loop), "body", scene.program.statements[:-1])
        at = block.index(loop) if loop in block else 0
        for line in block[at - 1 : at] if at else ():
            yield moved(line, {loop: _with_body(loop, [line, *loop.body])})
        for line in block[at + 1 : at + 2]:
            yield moved(line, {loop: _with_body(loop, [*loop.body, line]), line: ast.Pass()})
        if isinstance(loop, ast.For):
            for turns in _other_turns(loop.iter):
                yield Edit(loop.iter, {loop.iter: turns}, ideas.TURNS, rank=LIKELY + 1)
    for function in scene.program.of_type(ast.FunctionDef):
        match function.body[-1]:
            case ast.Expr(ast.Call(ast.Name("print"), [*_, value])) | ast.Expr(value) as line:
                yield Edit(line, {line: ast.Return(value)}, ideas.PRINTED, rank=0)


def assignments(scene: Scene) -> Iterator[Edit]:
    """Where a result goes: nowhere, over the running total, or into an array that is still read."""
    for line in () if scene.is_model else scene.program.of_type(ast.Assign | ast.Expr):
        match line:
            case ast.Expr(ast.BinOp() | ast.Call() as value):
                for name in sorted(names_read(value) & set(scene.program.own_names)):
                    kept = ast.Assign([ast.Name(name, ast.Store())], value)
                    yield Edit(line, {line: kept}, ideas.NOT_KEPT, rank=LIKELY)
            case ast.Assign([ast.Name()], ast.Name() as value) if scene.program.changes_in_place:
                copied = ast.Call(numpy("array"), [value, load("float")], [])
                yield Edit(line, {value: copied}, ideas.NOT_COPIED, rank=LIKELY)
            case ast.Assign([ast.Name() as total], value):
                for op in (
                    (ast.Add, ast.Mult)
                    if isinstance(scene.program.parents.get(line), ast.For)
                    else ()
                ):
                    gathered = ast.AugAssign(total, op(), value)
                    yield Edit(line, {line: gathered}, ideas.NOT_GATHERED, rank=LIKELY + 1)


def cells_left_out(scene: Scene) -> Iterator[Edit]:
    """A sum that is typed out term by term may lose one."""
    for call in scene.program.of_type(ast.Call) if scene.is_model else ():
        operand = scene.operand(call)
        if called(call) == "sum" and operand and np.ndim(scene.seen.get(call, [])) == 0:
            size = np.size(scene.seen[operand]) if is_numeric(scene.seen.get(operand)) else 0
            for at in range(size if 2 < size <= 12 else 0):
                rest = ast.Call(numpy("delete"), [operand, ast.Constant(at)], [])
                yield Edit(scene.program.statements[-1], {operand: rest}, ideas.CELL_MISSING)


def _other_turns(turns: ast.expr) -> Iterator[ast.expr]:
    def counting(*ends: ast.expr) -> ast.Call:
        return ast.Call(load("range"), list(ends), [])

    if isinstance(turns, ast.Tuple | ast.List):
        items = turns.elts
        yield ast.Tuple(items[::-1], ast.Load())
        yield from (ast.Tuple([i for i in items if i is not each], ast.Load()) for each in items)
    elif isinstance(turns, ast.Call) and called(turns) == "range" and turns.args:
        *start, end = turns.args[:2]
        yield counting(end) if start else counting(ast.Constant(1), end)
        yield from (counting(*start, ast.BinOp(end, ast.Add(), ast.Constant(n))) for n in (1, -1))
        if (count := whole_number(end)) is not None:
            yield from (counting(ast.Constant(n)) for n in ([60] if count < 60 else [1, 2]))
