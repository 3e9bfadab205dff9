"""Edits to what is picked out of an array."""

import ast
from collections.abc import Callable, Iterator
from itertools import pairwise, product

import numpy as np

from checker.answers import Mistake
from checker.diagnosis import ideas
from checker.diagnosis.edits.base import (
    LIKELY,
    PLAIN,
    UNLIKELY,
    Edit,
    Scene,
    each_and_all,
    grouped,
    is_numeric,
    whole_number,
)

MOST_LEVELS = 8
_BUILDERS = tuple(map(type, (np.c_, np.r_, np.s_, np.mgrid, np.ogrid)))
Index = list[ast.expr]


def _parts(node: ast.Subscript) -> Index:
    return list(node.slice.elts) if isinstance(node.slice, ast.Tuple) else [node.slice]


def _indexed(value: ast.expr, index: Index) -> ast.Subscript:
    inside = index[0] if len(index) == 1 else ast.Tuple(index, ast.Load())
    return ast.Subscript(value, inside, ast.Load())


def _everything() -> ast.Slice:
    return ast.Slice(None, None, None)


def _shifted(index: Index, by: int) -> Index:
    return [ast.Constant(n + by) if (n := whole_number(p)) is not None else p for p in index]


def _swapped(index: Index, at: int) -> Index:
    return [*index[:at], *index[at : at + 2][::-1], *index[at + 2 :]]


def indices(scene: Scene) -> Iterator[Edit]:
    picks = [node for node in scene.program.of_type(ast.Subscript) if node in scene.seen]
    # `np.c_[a, b]` picks nothing out, and NumPy would read a bare `np.c_` for ever.
    picks = [node for node in picks if not isinstance(scene.seen.get(node.value), _BUILDERS)]
    theirs = {ast.unparse(node.slice): _parts(node) for node in scene.others(ast.Subscript)}

    def edit(some: list[ast.Subscript], how: Callable[[Index], Index], idea: Mistake) -> Edit:
        changes = {node: _indexed(node.value, how(_parts(node))) for node in some}
        is_theirs = all(ast.unparse(new.slice) in theirs for new in changes.values())
        return Edit(some[0], changes, idea, rank=LIKELY if is_theirs else PLAIN - 0.5)

    for nodes in grouped(picks, lambda node: ast.unparse(node.value)).values():
        for some in each_and_all(nodes):
            index = _parts(some[0])
            # No more indices than axes: pandas can crash on those.
            spare = min(getattr(scene.seen.get(n.value), "ndim", 0) - len(_parts(n)) for n in some)
            for kept in ([_everything()] * count for count in range(1, spare + 1)):
                yield edit(some, kept.__add__, ideas.INDEXED_AXIS)
            if len(index) > 1 and isinstance(index[0], ast.Slice):
                yield edit(some, lambda i: i[1:] or i, ideas.INDEXED_AXIS)
            for at, pair in enumerate(pairwise(index)):
                is_axis = any(isinstance(part, ast.Slice) for part in pair)
                idea = ideas.INDEXED_AXIS if is_axis else ideas.INDEX
                if len(set(map(ast.dump, pair))) > 1 or len(some) > 1:
                    yield edit(some, lambda i, at=at: _swapped(i, at), idea)  # type: ignore[misc]
            if sum(whole_number(p) is not None for node in some for p in _parts(node)) > 1:
                yield edit(some, lambda i: _shifted(i, -1), ideas.INDEX)
                yield edit(some, lambda i: _shifted(i, 1), ideas.INDEX)
        yield from _other_levels(scene, nodes, set(theirs))
    for nodes in grouped(picks, lambda node: ast.unparse(node.slice)).values():
        if len({ast.unparse(node.value) for node in nodes}) > 1:  # one index on several arrays
            for index in theirs.values():
                yield edit(nodes, lambda _, index=index: index, ideas.INDEX)  # type: ignore[misc]
    for node in picks:
        if any(isinstance(p, ast.Constant) and p.value is None for p in _parts(node)):
            yield Edit(node, {node: node.value}, ideas.LINING_UP, rank=LIKELY + 1)
        else:
            yield Edit(node, {node: node.value}, ideas.PICKED, makes=ideas.NOT_PICKED)
        for text, index in theirs.items():
            if text != ast.unparse(node.slice) and is_numeric(scene.seen.get(node.value)):
                yield Edit(node, {node: _indexed(node.value, index)}, ideas.INDEX)
        yield from _other_bounds(node)
        yield from _other_cells(scene, node)
    for node in scene.numeric:
        if np.ndim(scene.seen.get(node, 0)) == 1 and np.size(scene.seen[node]) <= MOST_LEVELS:
            column = _indexed(node, [_everything(), ast.Constant(None)])
            yield Edit(node, {node: column}, ideas.LINING_UP, rank=PLAIN + 0.5)
        if np.ndim(scene.seen.get(node, 0)) and isinstance(node, ast.Name | ast.Attribute):
            for index in theirs.values():
                changes = {node: _indexed(node, index)}
                yield Edit(node, changes, ideas.NOT_PICKED, rank=UNLIKELY - 1, makes=ideas.PICKED)


def _other_levels(scene: Scene, nodes: list[ast.Subscript], theirs: set[str]) -> Iterator[Edit]:
    shape = getattr(scene.seen.get(nodes[0].value), "shape", ())
    places = [
        (node, axis, number)
        for node in nodes
        for axis, part in enumerate(_parts(node))
        if (number := whole_number(part)) is not None
    ]
    for (axis, old), same in grouped(places, lambda place: place[1:]).items():
        size = shape[axis] if axis < len(shape) and shape[axis] <= MOST_LEVELS else 0
        for new in [n for n in range(size) if n != old] or [old + 1, old - 1]:
            for some in each_and_all([node for node, _, _ in same]):
                changes = {}
                for node in some:
                    index = _parts(node)
                    index[axis] = ast.Constant(new)
                    changes[node] = _indexed(node.value, index)
                is_theirs = ast.unparse(changes[some[0]].slice) in theirs
                yield Edit(some[0], changes, ideas.INDEX, rank=LIKELY + (not is_theirs))


def _other_cells(scene: Scene, node: ast.Subscript) -> Iterator[Edit]:
    """Two levels change at once, as when the worked example's cell is left in."""
    index, shape = _parts(node), getattr(scene.seen.get(node.value), "shape", ())
    fixed = [axis for axis, part in enumerate(index) if whole_number(part) is not None]
    if len(fixed) == 2 and len(index) == len(shape) and max(shape[a] for a in fixed) <= MOST_LEVELS:
        for cell in product(*(range(shape[axis]) for axis in fixed)):
            if all(whole_number(index[axis]) != n for axis, n in zip(fixed, cell, strict=True)):
                changes = {index[a]: ast.Constant(n) for a, n in zip(fixed, cell, strict=True)}
                yield Edit(node, changes, ideas.INDEX, rank=LIKELY + 1)


def _other_bounds(node: ast.Subscript) -> Iterator[Edit]:
    for part in _parts(node):
        if isinstance(part, ast.Slice) and (part.lower or part.upper):
            low, high = whole_number(part.lower), whole_number(part.upper)
            ends = [(None, high), (low, None), (1, None), (None, -1)]
            ends += [((low or 0) + by, high) for by in (1, -1)]
            ends += [(low, high + by) for by in (1, -1) if high is not None]
            for pair in dict.fromkeys(each for each in ends if each != (low, high)):
                new = ast.Slice(ast.Constant(pair[0]), ast.Constant(pair[1]), None)
                yield Edit(node, {part: new}, ideas.INDEX)
