"""Edits to the functions that are applied: which, to what, and with which options."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from checker.diagnosis import ideas
from checker.diagnosis.edits.base import (
    LIKELY,
    PLAIN,
    UNLIKELY,
    Edit,
    Scene,
    called,
    each_and_all,
    grouped,
    is_numeric,
    load,
    numpy,
)
from checker.diagnosis.program import changed

_SUMMARIES = ["mean", "sum", "median", "prod", "std", "var", "max", "min"]
_FAMILIES = [
    _SUMMARIES,
    ["len", "sum", "size"],
    ["argmin", "argmax"],
    ["idxmin", "idxmax"],
    ["max", "argmax", "idxmax"],
    ["min", "argmin", "idxmin"],
    ["minimum", "maximum"],
    ["any", "all"],
    ["logical_and", "logical_or"],
    ["log", "log10", "log2", "exp", "sqrt", "square"],
    ["quantile", "percentile"],
    ["floor", "ceil", "round", "int"],
    ["cdf", "sf", "pdf", "ppf"],
    ["chdtr", "chdtrc"],
    ["ndtr", "ndtri"],
    ["outer", "multiply", "dot"],
]
_TAKE_AXIS = {*_SUMMARIES, "argmin", "argmax", "any", "all", "average", "quantile", "percentile"}


def functions(scene: Scene) -> Iterator[Edit]:
    calls = [node for node in scene.program.of_type(ast.Call) if node in scene.seen]
    for old, nodes in grouped(calls, called).items():
        rivals = [name for family in _FAMILIES if old in family for name in family if name != old]
        for i, new in enumerate(rivals):
            for some in each_and_all(nodes):
                changes = {node: _renamed(scene, node, new) for node in some}
                rank = scene.rank(old, new, PLAIN + min(i, 3) / 2)
                yield Edit(some[0], changes, ideas.FUNCTION, old, new, rank)
    for node in scene.program.of_type(ast.Attribute):  # `x.mean` for `x.mean()`
        parent = scene.program.parents[node]
        if callable(scene.seen.get(node)) and getattr(parent, "func", None) is not node:
            yield Edit(node, {node: ast.Call(node, [], [])}, ideas.NOT_CALLED, rank=LIKELY)


def _renamed(scene: Scene, call: ast.Call, name: str) -> ast.Call:
    function, arguments = call.func, call.args
    if isinstance(function, ast.Attribute):
        if hasattr(scene.seen.get(function.value), name):
            return ast.Call(
                ast.Attribute(function.value, name, ast.Load()), arguments, call.keywords
            )
        arguments = [function.value, *arguments] if scene.is_method(call) else arguments
    if hasattr(np, name) or name in ("len", "int"):
        return ast.Call(numpy(name) if hasattr(np, name) else load(name), arguments, call.keywords)
    return ast.Call(_special(name), arguments, call.keywords)


def _special(name: str) -> ast.Attribute:
    return ast.Attribute(load("_special_"), name, ast.Load())


def options(scene: Scene) -> Iterator[Edit]:
    calls = [node for node in scene.program.of_type(ast.Call) if node in scene.seen]
    reducing = [c for c in calls if called(c) in _TAKE_AXIS and is_numeric(_operand(scene, c))]
    reducing = [call for call in reducing if np.ndim(_operand(scene, call)) > 1]
    by_axis = grouped(reducing, lambda call: ast.unparse(_axis(scene, call) or ast.Constant(None)))
    for old, nodes in by_axis.items():
        axes = range(min(np.ndim(_operand(scene, nodes[0])), 4))
        rivals = [*axes, None, *(combinations(axes, 2) if len(axes) > 2 else ())]
        for new in (each for each in rivals if str(each) != old):
            for some in each_and_all(nodes):
                changes = {call: _along(scene, call, ast.Constant(new)) for call in some}
                yield Edit(some[0], changes, ideas.AXIS, rank=LIKELY + 1 + (type(new) is not int))
    for one, other in combinations([key for key in by_axis if key != "None"], 2):
        first, second = by_axis[one], by_axis[other]
        changes = {call: _along(scene, call, _axis(scene, second[0])) for call in first}
        changes |= {call: _along(scene, call, _axis(scene, first[0])) for call in second}
        yield Edit(first[0], changes, ideas.AXIS, rank=LIKELY + 1)
    with_axis = [call for call in reducing if _axis(scene, call)]
    for is_kept, nodes in grouped(with_axis, lambda c: bool(_keyword(c, "keepdims"))).items():
        for some in each_and_all(nodes):
            changes = {call: _with(call, "keepdims", ast.Constant(not is_kept)) for call in some}
            yield Edit(some[0], changes, ideas.LINING_UP, rank=LIKELY + 1)
    for some in each_and_all([call for call in calls if called(call) in ("std", "var")]):
        for ddof in (0, 1):
            changes = {call: _with(call, "ddof", ast.Constant(ddof)) for call in some}
            yield Edit(some[0], changes, ideas.DIVISOR, rank=LIKELY + 1)
    for call in calls:
        yield from _arguments(scene, call)


def _arguments(scene: Scene, call: ast.Call) -> Iterator[Edit]:
    name, arguments = called(call), call.args
    for at in range(len(arguments) - 1):
        swapped = [*arguments[:at], *arguments[at : at + 2][::-1], *arguments[at + 2 :]]
        yield Edit(call, {call: ast.Call(call.func, swapped, call.keywords)}, ideas.ORDER)
    ours = [each.arg for each in call.keywords]
    theirs = [k for c in scene.others(ast.Call) if called(c) == name for k in c.keywords]
    ways = [_with(call, each, None) for each in ours if each not in ("seed", "axis", "keepdims")]
    ways += [
        _with(call, each.arg, each.value) for each in theirs if each.arg not in ("seed", "axis")
    ]
    if arguments and isinstance(getattr(arguments[-1], "value", None), str):
        ways.append(ast.Call(call.func, arguments[:-1], call.keywords))
    for way in ways:
        yield Edit(call, {call: way}, ideas.OPTION, name, name, rank=PLAIN + 0.5)


def _operand(scene: Scene, call: ast.Call) -> Any:
    operand = scene.operand(call)
    return scene.seen.get(operand) if operand else None


def _keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg == name), None)


def _positions_before_axis(scene: Scene, call: ast.Call) -> int:
    return (not scene.is_method(call)) + (called(call) in ("quantile", "percentile"))


def _axis(scene: Scene, call: ast.Call) -> ast.expr | None:
    positional = call.args[_positions_before_axis(scene, call) :]
    return positional[0] if positional else _keyword(call, "axis")


def _along(scene: Scene, call: ast.Call, axis: ast.expr | None) -> ast.Call:
    arguments = call.args[: _positions_before_axis(scene, call)]
    return _with(ast.Call(call.func, arguments, call.keywords), "axis", axis)


def _with(call: ast.Call, name: str | None, value: ast.expr | None) -> ast.Call:
    kept = [each for each in call.keywords if each.arg != name]
    return ast.Call(call.func, call.args, kept + ([ast.keyword(name, value)] if value else []))


def reach(scene: Scene) -> Iterator[Edit]:
    """A function's closing bracket moves: f(a + b), f(a) + b, a + f(b), and f(g(a)), g(f(a))."""

    def sides(node: Any) -> list[ast.expr]:
        match node:
            case ast.BinOp(left, _, right) | ast.Compare(left, [_], [right]):
                return [left, right]
            case ast.Call() if operand := scene.operand(node):
                return [operand]
        return []

    for outer in scene.program.of_type(ast.BinOp | ast.Compare | ast.Call):
        for inner in sides(outer):
            call = outer if isinstance(outer, ast.Call) else inner
            if not isinstance(call, ast.Call) or not is_numeric(scene.seen.get(call)):
                continue
            for leaf in sides(inner):
                new = changed(inner, {leaf: changed(outer, {inner: leaf})})
                name = called(call)
                yield Edit(outer, {outer: new}, ideas.REACH, name, name, rank=PLAIN)


def steps(scene: Scene) -> Iterator[Edit]:
    """One step is put in or taken out."""
    missing, extra = ideas.STEP_MISSING, ideas.STEP_EXTRA
    undone: list[tuple[str, ast.expr, ast.expr]] = []
    for node in scene.program.of_type(ast.Call | ast.BinOp):
        match node:
            case ast.Call() if called(node) in ideas.STEPS and (operand := scene.operand(node)):
                undone.append((called(node), node, operand))
            case ast.BinOp(operand, ast.Pow(), ast.Constant(2 | 0.5 as power)):
                undone.append(("square" if power == 2 else "sqrt", node, operand))
            case ast.BinOp(ast.Constant(1), ast.Sub(), operand):
                undone.append(("complement", node, operand))
    for name, same in grouped(undone, lambda each: each[0]).items():
        for some in each_and_all(same):
            changes, step = {node: operand for _, node, operand in some}, ideas.STEPS[name]
            yield Edit(some[0][1], changes, extra, step, step, LIKELY + 1.5, makes=missing)
    uses = grouped(scene.numeric, lambda node: getattr(node, "id", node))
    for some in (some for nodes in uses.values() for some in each_and_all(nodes)):
        is_array = np.ndim(scene.seen.get(some[0], 0)) > 0
        for name in ["sqrt", "square", "log", "exp", "abs", "ndtr"] + ["mean", "sum"] * is_array:
            if name != "ndtr" or (scene.other and name in scene.other.words):
                function, step = (
                    _special(name) if name == "ndtr" else numpy(name),
                    ideas.STEPS[name],
                )
                changes = {node: ast.Call(function, [node], []) for node in some}
                rank = scene.rank(None, name, UNLIKELY - 0.5) - _is_wanted(scene, name)
                yield Edit(some[0], changes, missing, step, step, rank, makes=extra)
    for node in scene.numeric:
        one, step = ast.Constant(1), ideas.STEPS["complement"]
        if isinstance(node, ast.Call):
            changes = {node: ast.BinOp(one, ast.Sub(), node)}
            yield Edit(node, changes, missing, step, step, UNLIKELY, makes=extra)
        yield Edit(node, {node: ast.UnaryOp(ast.USub(), node)}, ideas.SIGN, rank=UNLIKELY)
        yield Edit(
            node, {node: ast.BinOp(one, ast.Div(), node)}, ideas.UPSIDE_DOWN, rank=UNLIKELY + 1
        )
        for factor in () if isinstance(node, ast.Constant) else (2, 0.5, 4, 0.25):
            changes = {node: ast.BinOp(node, ast.Mult(), ast.Constant(factor))}
            yield Edit(node, changes, ideas.FACTOR, rank=UNLIKELY + 1)


def _is_wanted(scene: Scene, step: str) -> bool:
    """Whether the other program takes this step more often."""

    def count(calls: Any, powers: Any) -> int:
        power = {"square": 2, "sqrt": 0.5}.get(step)
        raised = (
            isinstance(n.op, ast.Pow) and getattr(n.right, "value", 0) == power for n in powers
        )
        return sum(called(call) == step for call in calls) + sum(raised)

    ours = count(scene.program.of_type(ast.Call), scene.program.of_type(ast.BinOp))
    return count(scene.others(ast.Call), scene.others(ast.BinOp)) > ours
