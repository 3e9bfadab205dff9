"""The two searches: for the edit that mends a student's program, and for one that breaks the model
solution into their value."""

import ast
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from checker.answers import Function, Integer, Mistake, Sampled
from checker.diagnosis import ideas
from checker.diagnosis.bench import Trials
from checker.diagnosis.edits import Edit
from checker.diagnosis.edits.base import (
    PLAIN,
    UNLIKELY,
    Scene,
    each_and_all,
    grouped,
    is_numeric,
    load,
)
from checker.diagnosis.likeness import Likeness, rounds_to, same
from checker.diagnosis.program import Program, changed
from checker.syntax import names_set

MOST_PAIRED = 16
JOINING = (ast.BitAnd, ast.BitOr)
LARGEST_PART = 0.6  # of a program; to point at more than that says nothing


@dataclass(frozen=True)
class Finding:
    idea: Mistake
    found: str = ""  # what the student has
    wanted: str = ""
    code: tuple[str, ...] = ()  # where
    is_theirs: bool = True  # whether `code` is from the student's cell
    is_sure: bool = True
    rival: "Finding | None" = None  # another kind of edit that mends it too


def _in_time(trials: Trials, edits: Iterable[Edit]) -> Iterator[Edit]:
    for edit in edits:
        if trials.bench.is_spent():
            return
        yield edit


def _libraries() -> dict[str, Any]:
    """What edits may call. SciPy is slow to load, so only once something else has needed it."""
    return {"_numpy_": np, "_special_": sys.modules.get("scipy.special")}


def mend(
    own: Trials, edits: Iterable[Edit], likeness: Likeness, model: Trials | None
) -> Finding | None:
    test = partial(likeness.agreeing, wanted=likeness.right)
    # On the same draws as the model solution's, a mended program gives the very same number.
    is_repeatable = model and not (own.has_drawn or model.has_drawn)
    sure: list[Edit] = []
    likely: list[Edit] = []
    for edit in _in_time(own, edits):
        if sure and edit.rank > min(sure[0].rank + 2, max(sure[0].rank, PLAIN)):
            break
        result = own.run(edit, test, **_libraries())
        if not likeness.is_right(result):
            continue
        is_exact = same(result, likeness.right) or same(result, model and model.result)
        is_round = is_exact and not (
            isinstance(likeness.kind, Integer) or likeness.is_common(result)
        )
        if not isinstance(result, float) or (
            (is_exact and likeness.is_telling(result)) or (is_round and edit.rank <= PLAIN)
        ):
            sure.append(edit)
        elif isinstance(likeness.kind, Sampled) and not is_exact:
            if edit.rank < PLAIN - 0.5 and not is_repeatable and not likeness.is_common(result):
                likely.append(edit)
        elif isinstance(likeness.kind, Integer):  # Many a wrong formula gives a small count.
            if edit.rank < PLAIN - 0.5 or edit.mends is ideas.BRACKETS:
                likely.append(edit)
        elif edit.rank < (
            UNLIKELY if math.isclose(result, likeness.right, rel_tol=2e-3) else PLAIN
        ):
            likely.append(edit)
    # Of those that work, the simplest account is the one that changes least.
    found = sorted(sure or likely, key=lambda edit: edit.rank + 0.4 * (len(edit.changes) > 1))
    findings = [
        Finding(edit.mends, edit.old, edit.new, _places(own.program, edit), is_sure=bool(sure))
        for edit in found
    ]
    plain = (each for each, edit in zip(findings, found, strict=True) if edit.rank < PLAIN)
    rivals = (each for each in plain if each.idea.name != findings[0].idea.name)
    return replace(findings[0], rival=next(rivals, None)) if findings else None


def _places(program: Program, edit: Edit) -> tuple[str, ...]:
    inside = set(ast.walk(edit.place))
    others = [node for node in edit.changes if node not in inside and isinstance(node, ast.expr)]
    nodes = {program.round_about(node) for node in [edit.place, *others]}
    outermost = [n for n in nodes if not any(n in ast.walk(each) for each in nodes - {n})]
    outermost.sort(key=lambda node: (getattr(node, "lineno", 0), getattr(node, "col_offset", 0)))
    return tuple(dict.fromkeys(map(program.quote, outermost)))


def reproduce(
    model: Trials, edits: Iterable[Edit], likeness: Likeness, given: Any, own: Program | None
) -> Finding | None:
    test = partial(likeness.agreeing, wanted=given)
    likely = None
    for edit in _in_time(model, (each for each in edits if _could_be_in(own, each))):
        result = model.run(edit, test, **_libraries())
        if result is None or likeness.is_right(result):
            continue
        is_exact = same(result, given) and likeness.is_telling(given)
        # Fewer digits will do for an edit that is among the likeliest.
        fewest = 4 if edit.rank > PLAIN else 3 if edit.rank > 0.5 else 2
        if is_exact or (not likely and rounds_to(result, given, fewest)):
            code = _plain(changed(model.program.round_about(edit.place), edit.changes))
            likely = Finding(edit.makes or edit.mends, edit.new, edit.old, (code,), False, is_exact)
            if is_exact:
                break
    return likely


def _could_be_in(own: Program | None, edit: Edit) -> bool:
    """A slip of the pen would have been found in the student's own code, if that is at hand."""
    of_the_pen = (ideas.VARIABLE, ideas.NUMBER, ideas.FUNCTION, ideas.OPERATOR, ideas.BRACKETS)
    if own is None or own.is_typed_in:
        return True
    return edit.new in own.words if edit.mends is ideas.PART else edit.mends not in of_the_pen


def in_pairs(edits: Sequence[Edit]) -> Iterator[Edit]:
    """Two of the likeliest at once, as when two of the worked example's numbers are left in."""
    for one, other in combinations([each for each in edits if each.rank <= 1][:MOST_PAIRED], 2):
        if not one.changes.keys() & other.changes.keys():
            idea = one.mends if one.mends is other.mends and not one.old else ideas.TWO_SLIPS
            yield Edit(one.place, {**one.changes, **other.changes}, idea, rank=UNLIKELY)


def _plain(node: Any) -> str:
    if not isinstance(node, ast.expr):
        return ""
    return ast.unparse(node).replace("_numpy_.", "np.").replace("_special_.", "")


def stops_early(model: Trials, likeness: Likeness, given: Any) -> Finding | None:
    steps = (value for node, value in model.seen.items() if isinstance(node, ast.Call | ast.BinOp))
    on_the_way = any(rounds_to(value, given, 3) for value in steps if is_numeric(value))
    if on_the_way and likeness.is_telling(given):
        return Finding(ideas.STOPPED_EARLY, is_theirs=False)
    return None


def locate(own: Trials, scene: Scene, model: Trials, likeness: Likeness) -> Finding | None:
    """The smallest part that, given another value that is at hand, leaves the rest right."""
    if isinstance(likeness.kind, Function):
        return None
    values = [each for each in model.seen.values() if _is_part(each)]
    values += [node.value for node in model.program.of_type(ast.Constant) if _is_part(node.value)]
    values += _summaries([*own.seen.values(), *values])
    distinct = {v if isinstance(v, int | float) else (id(v),): v for v in values}.values()
    values = [each for each in distinct if not _is(each, model, likeness)]
    sizes = _sizes(own)
    parts = [node for node in own.seen if _is_part(own.seen[node]) and not scene.is_index(node)]
    parts += [node for node in scene.numeric if isinstance(node, ast.Constant)]
    parts = [node for node in parts if not scene.is_addend(node) and node not in scene.settled]
    # Any one statement of a conjunction can stand in for all, and would then take the blame.
    joined = (each for each in own.program.of_type(ast.BinOp) if type(each.op) in JOINING)
    statements = {side for each in joined for side in (each.left, each.right)}
    parts = [node for node in parts if node not in statements]
    whole = sizes[own.program.statements[-1]]
    for nodes in sorted(grouped(parts, ast.dump).values(), key=lambda nodes: sizes[nodes[0]]):
        if sizes[nodes[0]] > LARGEST_PART * whole or own.bench.is_spent():
            break
        had = own.seen.get(nodes[0], getattr(nodes[0], "value", None))
        idea = ideas.NUMBER if isinstance(nodes[0], ast.Constant) else ideas.WRONG_PART
        for some in each_and_all(nodes):
            edit = Edit(some[0], dict.fromkeys(some, load("_part_")), idea)
            for value in (each for each in values if _fits(each, had)):
                result = own.run(edit, likeness.read, _part_=value)
                if likeness.is_right(result) and same(result, model.result):
                    found, is_sure = own.program.quote(some[0]), likeness.is_telling(result)
                    code = _places(own.program, edit) if idea is ideas.NUMBER else (found,)
                    return Finding(idea, found, code=code, is_sure=is_sure)
    return None


def _summaries(values: list[Any]) -> Iterator[float]:
    """The size, total and mean of each small array."""
    for value in values:
        if is_numeric(value) and 1 < np.size(value) < 500 and np.asarray(value).dtype.kind in "fi":
            cells = np.asarray(value)
            yield from (cells.size, len(cells), cells.sum().item(), cells.mean().item())


def right_so_far(own: Trials, model: Trials) -> str:
    """The largest part of the student's working whose value the model solution has too."""
    steps = [
        np.asarray(value, dtype=float)
        for node, value in model.seen.items()
        if isinstance(node, ast.Call | ast.BinOp | ast.Subscript) and _is_measure(value)
    ]
    sizes = _sizes(own)
    returned = {each.value for each in own.program.of_type(ast.Return)}  # No step follows these.
    agreeing = (
        node
        for node, value in own.seen.items()
        if sizes[node] > 6 and _is_measure(value) and node not in returned
        if any(same(np.asarray(value, dtype=float), step) for step in steps)
    )
    largest = max(agreeing, key=sizes.__getitem__, default=None)
    return own.program.quote(largest) if largest else ""


def _is_measure(value: Any) -> bool:
    return is_numeric(value) and np.asarray(value).dtype.kind == "f"


def _is_part(value: Any) -> bool:
    is_result = type(value).__module__.startswith("checker.") and not callable(value)
    return not isinstance(value, bool) and (is_numeric(value) or is_result or type(value) is list)


def _is(value: Any, model: Trials, likeness: Likeness) -> bool:
    return same(likeness.read(value), model.result)


def _fits(value: Any, had: Any) -> bool:
    if is_numeric(value) and is_numeric(had):
        return [n for n in np.shape(value) if n != 1] == [n for n in np.shape(had) if n != 1]
    return type(value) is type(had)


def _sizes(own: Trials) -> dict[ast.AST, int]:
    """How much code stands behind each node, that of the variables in it included."""
    sizes: dict[ast.AST, int] = {}
    behind: dict[str, int] = {}

    def size(node: ast.AST) -> int:
        inner = sum(map(size, ast.iter_child_nodes(node)))
        sizes[node] = behind.get(getattr(node, "id", ""), isinstance(node, ast.expr)) + inner
        return sizes[node]

    for statement in own.program.statements:
        total = size(statement)
        behind |= dict.fromkeys(names_set(statement), total)
    return sizes
