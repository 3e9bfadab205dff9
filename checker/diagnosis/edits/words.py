"""Edits to one word: a variable, a number, a label, an attribute."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, product
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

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
    load,
)
from checker.models import Table
from checker.models.hierarchy import hierarchical_models

MOST_RIVALS = 6


def is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, ModuleType | np.random.Generator | None))


def alike(one: Any, other: Any) -> bool:
    if is_numeric(one) and is_numeric(other):
        return np.ndim(one) == np.ndim(other)
    return type(one) is type(other)


def _reads(scene: Scene) -> dict[str, list[ast.Name]]:
    names = (n for n in scene.program.of_type(ast.Name) if is_data(scene.seen.get(n)))
    return grouped(names, lambda node: node.id)


def variables(scene: Scene) -> Iterator[Edit]:
    reads, program = _reads(scene), scene.program
    values = {name: scene.seen[nodes[0]] for name, nodes in reads.items()}
    # A given variable that the student's program never uses is in the notebook all the same.
    theirs = [*scene.other.outer_names, *scene.other.own_names] if scene.other else []
    given = scene.other.outer_names if scene.other and scene.is_model else theirs
    unused = [] if scene.is_model else program.unused_names
    known = {
        name: scene.notebook[name] for name in [*unused, *given] if name in scene.notebook
    } | values
    unread = [node.arg for node in program.of_type(ast.arg) if node.arg not in values]
    for name, nodes in reads.items():
        value = values[name]
        rivals = [each for each in known if each != name and alike(known[each], value)] + unread
        if scene.is_model and name in program.outer_names:
            twins = (
                each
                for each, rival in scene.notebook.items()
                if type(rival) is type(value) and each not in {*known, *theirs} and each[0] != "_"
            )
            rivals += list(twins)[:MOST_RIVALS]
        for rival in rivals:
            for some in each_and_all(nodes):
                changes = {node: load(rival) for node in some}
                usual = PLAIN - (name in program.outer_names and some is nodes)
                rank = usual - 1.5 if rival in unused else scene.rank(name, rival, usual)
                yield Edit(some[0], changes, ideas.VARIABLE, name, rival, rank)
    for one, other in combinations(reads, 2):
        if alike(values[one], values[other]) and len(reads[one] + reads[other]) > 2:
            changes = {n: load(other) for n in reads[one]} | {n: load(one) for n in reads[other]}
            yield Edit(reads[one][0], changes, ideas.ORDER, rank=UNLIKELY - 1)


def results_not_carried_on(scene: Scene) -> Iterator[Edit]:
    """`new = step(old)` in a loop, where `old = step(old)` is meant."""
    for loop in scene.program.of_type(ast.For | ast.While):
        for statement in loop.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) if not scene.is_model:
                    uses = [n for n in scene.program.of_type(ast.Name) if n.id == name]
                    sources = (n for n in ast.walk(value) if isinstance(n, ast.Name))
                    for source in dict.fromkeys(n.id for n in sources if n.id != name):
                        changes = {node: ast.Name(source, node.ctx) for node in uses}
                        yield Edit(statement, changes, ideas.NOT_CARRIED, name)


def numbers(scene: Scene) -> Iterator[Edit]:
    changes: dict[ast.AST, ast.expr]

    def is_number(node: ast.Constant) -> bool:
        return type(node.value) in (int, float)

    constants = [n for n in scene.program.of_type(ast.Constant) if is_number(n)]
    theirs = [node.value for node in scene.others(ast.Constant) if is_number(node)]
    reads = _reads(scene)
    names = [name for name in reads if is_numeric(scene.seen[reads[name][0]])]
    names = [name for name in names if np.ndim(scene.seen[reads[name][0]]) == 0]
    parameters = [node.arg for node in scene.program.of_type(ast.arg)]
    names += [name for name in parameters if name not in names]
    for old, nodes in grouped(constants, lambda node: node.value).items():
        quantities = [node for node in nodes if not scene.is_index(node)]
        near = [old + 1, old - 1, old * 2] if isinstance(old, int) else []
        near += [1 - old, old * 100, old / 100, old / 2, old * 2] if 0 < old < 1 else []
        near += [old / 100] if 1 < old < 100 else []
        for some in each_and_all(quantities):
            place = some[0]
            for new in dict.fromkeys(round(each, 10) for each in theirs + near):
                if new != old:
                    changes = {node: ast.Constant(new) for node in some}
                    # Any one term of a sum can make up for a slip in another.
                    rank = scene.rank(old, new, PLAIN + 0.5) + 3 * scene.is_addend(some[0])
                    yield Edit(place, changes, ideas.NUMBER, str(old), str(new), rank)
        for some in () if scene.is_model else each_and_all(nodes):
            for name in names:
                changes = {node: load(name) for node in some}
                rank = scene.rank(old, name, UNLIKELY - 1)
                yield Edit(some[0], changes, ideas.FIXED_NUMBER, str(old), rank=rank)
            for name, axis in (
                product(parameters, range(2)) if isinstance(old, int) and old > 1 else ()
            ):
                size = ast.parse(f"{name}.shape[{axis}]", mode="eval").body
                yield Edit(
                    some[0], dict.fromkeys(some, size), ideas.FIXED_NUMBER, str(old), rank=PLAIN + 1
                )
    if scene.is_model:  # The reverse, where the student's program shows which number it is.
        for name in (each for each in parameters if each in reads):
            for new in dict.fromkeys(theirs):
                changes = {node: ast.Constant(new) for node in reads[name]}
                place, rank = reads[name][0], scene.rank(name, new, UNLIKELY)
                yield Edit(place, changes, ideas.FIXED_NUMBER, new=str(new), rank=rank)


def labels(scene: Scene) -> Iterator[Edit]:
    texts = [n for n in scene.program.of_type(ast.Constant) if isinstance(n.value, str)]
    written = [n.value for n in [*scene.others(ast.Constant), *texts] if isinstance(n.value, str)]
    families = list(_families(scene)) if texts else []
    for old, nodes in grouped(texts, lambda node: node.value).items():
        is_model = _is_model(old)
        rivals = [each for each in written if _is_model(each) == is_model]
        letters = sorted(set(re.findall("[A-E]", old)) | {"A", "B"})
        if is_model and len(letters) < 4:
            rivals += map(str, hierarchical_models(tuple(letters)))
        elif re.fullmatch("[A-E]+", old):
            rivals += map("".join, combinations("ABC", len(old)))
        rivals += [each for family in families if old in family for each in family]
        for new in dict.fromkeys(each for each in rivals if each != old):
            for some in each_and_all(nodes):
                changes = {node: ast.Constant(new) for node in some}
                idea, rank = ideas.MODEL if is_model else ideas.LABEL, scene.rank(old, new)
                yield Edit(some[0], changes, idea, f'"{old}"', f'"{new}"', rank)
    for one, other in combinations(texts, 2) if len(texts) < 8 else ():
        if one.value != other.value:
            changes = {one: ast.Constant(other.value), other: ast.Constant(one.value)}
            yield Edit(one, changes, ideas.ORDER, rank=UNLIKELY - 1)


def _is_model(text: str) -> bool:
    return bool(re.fullmatch(r"(\[\w+\] *)+", text))


def _families(scene: Scene) -> Iterator[list[Any]]:
    """The sets of names that the program's data use."""
    for nodes in _reads(scene).values():
        value = scene.seen[nodes[0]]
        value = getattr(getattr(value, "cells", None), "mean", value)  # of a posterior
        if isinstance(value, Table):
            yield from map(list, [value.variables, *value.levels])
        elif isinstance(value, pd.DataFrame):
            yield list(value.columns)
            columns = (
                column.unique() for _, column in value.select_dtypes(exclude="number").items()
            )
            yield from (list(levels) for levels in columns if len(levels) <= MOST_RIVALS)


def attributes(scene: Scene) -> Iterator[Edit]:
    theirs = [node.attr for node in scene.others(ast.Attribute)]
    parts = [node for node in scene.program.of_type(ast.Attribute) if is_data(scene.seen.get(node))]
    for old, nodes in grouped(parts, lambda node: node.attr).items():
        owner = scene.seen.get(nodes[0].value)
        if old == "T":
            yield Edit(nodes[0], {node: node.value for node in nodes}, ideas.AXIS)
        if not type(owner).__module__.startswith("checker.") or isinstance(owner, Table):
            continue
        public = (name for name in dir(owner) if not name.startswith("_") and name != old)
        for new in (name for name in public if not callable(getattr(type(owner), name, None))):
            akin = new in theirs or new[:3] == old[:3] or len(new + old) < 5
            for some in each_and_all(nodes):
                changes = {node: ast.Attribute(node.value, new, ast.Load()) for node in some}
                rank = scene.rank(old, new, LIKELY + 1.5 if akin else UNLIKELY)
                yield Edit(some[0], changes, ideas.PART, old, new, rank)
