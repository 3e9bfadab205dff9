"""Edits to a formula: its operators, its brackets and its terms."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from checker.diagnosis import ideas
from checker.diagnosis.edits.base import LIKELY, PLAIN, UNLIKELY, Edit, Scene, each_and_all, grouped

_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Pow: "**",
}
_STRENGTH: dict[type, int] = {
    ast.Add: 1,
    ast.Sub: 1,
    ast.Mult: 2,
    ast.Div: 2,
    ast.FloorDiv: 2,
    ast.Pow: 3,
}
_RIVALS: dict[type, list[Any]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.Pow],
    ast.Div: [ast.Mult, ast.Sub, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.LtE: [ast.GtE, ast.Lt, ast.Gt],
    ast.GtE: [ast.LtE, ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq, ast.Gt, ast.Lt],
    ast.NotEq: [ast.Eq],
}
LONGEST_CHAIN = 12


def operators(scene: Scene) -> Iterator[Edit]:
    changes: dict[ast.AST, ast.expr]
    for old, nodes in grouped(scene.program.of_type(ast.BinOp), lambda n: type(n.op)).items():
        is_logic = old in (ast.BitAnd, ast.BitOr)
        idea = ideas.LOGIC if is_logic else ideas.CARET if old is ast.BitXor else ideas.OPERATOR
        for some in each_and_all(nodes):
            # Brackets can mend the wrong sign of a named term too, but are the less likely slip.
            is_named = not any(isinstance(node.right, ast.Constant | ast.BinOp) for node in some)
            rank = LIKELY + 0.9 if is_named and old in (ast.Add, ast.Sub) else PLAIN - 0.5
            for i, new in enumerate(_RIVALS.get(old, [])):
                changes = {node: ast.BinOp(node.left, new(), node.right) for node in some}
                signs = _SIGNS.get(old, ""), _SIGNS.get(new, "")
                yield Edit(some[0], changes, idea, *signs, rank=rank + i)
            if old in (ast.Sub, ast.Div):
                changes = {node: ast.BinOp(node.right, node.op, node.left) for node in some}
                swap = ideas.ORDER if old is ast.Sub else ideas.UPSIDE_DOWN
                yield Edit(some[0], changes, swap, rank=LIKELY + 1)
    for node in scene.program.of_type(ast.BoolOp):
        other = ast.Or() if isinstance(node.op, ast.And) else ast.And()
        yield Edit(node, {node: ast.BoolOp(other, node.values)}, ideas.LOGIC, rank=LIKELY + 1)
    single = [node for node in scene.program.of_type(ast.Compare) if len(node.ops) == 1]
    for old, nodes in grouped(single, lambda node: type(node.ops[0])).items():
        for some in each_and_all(nodes):
            for i, new in enumerate(_RIVALS.get(old, [])):
                changes = {node: ast.Compare(node.left, [new()], node.comparators) for node in some}
                yield Edit(some[0], changes, ideas.COMPARISON, rank=LIKELY + 0.5 + 2 * i)
    for node in scene.program.of_type(ast.List | ast.Tuple):
        if len(node.elts) == 2 and isinstance(node.ctx, ast.Load) and not scene.is_index(node):
            yield Edit(node, {node: type(node)(node.elts[::-1], node.ctx)}, ideas.ORDER)
        elif 1 < len(node.elts) < 6 and not scene.is_index(node):
            for one, other in combinations(node.elts, 2):
                changes = {node: type(node)(_exchanged(node.elts, one, other), node.ctx)}
                yield Edit(node, changes, ideas.ORDER, rank=UNLIKELY - 1)


def _exchanged(items: list[Any], one: Any, other: Any) -> list[Any]:
    return [other if each is one else one if each is other else each for each in items]


def terms(scene: Scene) -> Iterator[Edit]:
    """A term, a factor or a condition is dropped, or one of the model solution's is put in."""
    for node in scene.program.of_type(ast.BinOp):
        if term := ideas.TERMS.get(type(node.op).__name__):
            for kept, _ in _splits(node):
                yield Edit(
                    node,
                    {node: kept},
                    ideas.TERM_EXTRA,
                    term,
                    term,
                    PLAIN - 0.6,
                    ideas.TERM_MISSING,
                )
    for op, lacking in () if scene.is_model else _lacking(scene):
        for node in scene.numeric:
            term = ideas.TERMS[op.__name__]
            changes = {node: ast.BinOp(node, op(), lacking)}
            yield Edit(node, changes, ideas.TERM_MISSING, term, term, UNLIKELY - 0.5)
    for node in scene.program.of_type(ast.UnaryOp):
        if isinstance(node.op, ast.USub) and not scene.is_index(node):
            yield Edit(node, {node: node.operand}, ideas.SIGN)


def _splits(node: ast.BinOp) -> list[tuple[ast.expr, ast.expr]]:
    commutes = not isinstance(node.op, ast.Sub | ast.Div)
    return [(node.left, node.right), (node.right, node.left)][: 1 + commutes]


def _lacking(scene: Scene) -> list[tuple[Any, ast.expr]]:
    """The other program's short terms that this one has fewer of, each with how it is joined on."""
    found = [(type(n.op), term) for n in scene.others(ast.BinOp) for _, term in _splits(n)]
    found += [(ast.Sub, node.comparators[0]) for node in scene.others(ast.Compare)]
    ours = Counter(map(ast.dump, scene.numeric))
    theirs = Counter(map(ast.dump, scene.others(ast.expr)))
    lacking = {
        (op, ast.dump(term)): (op, term)
        for op, term in found
        if op.__name__ in ideas.TERMS
        and theirs[ast.dump(term)] > ours[ast.dump(term)]
        and len(list(ast.walk(term))) < 12
    }
    return list(lacking.values())


def brackets(scene: Scene) -> Iterator[Edit]:
    """One pair is put in or taken out, or a pair goes round each side of a product."""
    inner: set[ast.AST] = set()
    for node in scene.program.of_type(ast.BinOp):
        if node in inner or type(node.op) not in _STRENGTH:
            continue
        chain = _chain(node, inner)
        if len(chain) > 2 * LONGEST_CHAIN:
            continue
        spans = list(combinations(range(0, len(chain), 2), 2))
        ways = [
            (PLAIN - 1, [*chain[:i], _tree(chain[i : j + 1]), *chain[j + 1 :]]) for i, j in spans
        ]
        for at, item in enumerate(chain):
            if isinstance(item, ast.BinOp) and type(item.op) in _STRENGTH:
                ways.append((PLAIN - 1, [*chain[:at], *_chain(item, set()), *chain[at + 1 :]]))
            elif isinstance(item, ast.Mult | ast.Div):
                for i, j in ((i, j) for i, j in spans if i < at - 1 and j > at + 1):
                    sides = [_tree(chain[i:at]), item, _tree(chain[at + 1 : j + 1])]
                    ways.append((UNLIKELY - 1, [*chain[:i], *sides, *chain[j + 1 :]]))
        # Another operator, typed in the same place, may bind its neighbours differently.
        for at in range(1, len(chain), 2) if len(chain) > 3 else ():
            old = type(chain[at])
            for rival in (each for each in _RIVALS[old] if _STRENGTH[each] != _STRENGTH[old]):
                changes = {node: _tree([*chain[:at], rival(), *chain[at + 1 :]])}
                yield Edit(node, changes, ideas.OPERATOR, _SIGNS[old], _SIGNS[rival], PLAIN + 0.5)
        for rank, way in ways:
            if _outline(new := _tree(way)) != _outline(node):
                yield Edit(node, {node: new}, ideas.BRACKETS, rank=rank)


def _outline(node: Any) -> Any:
    return (_outline(node.left), _outline(node.right)) if isinstance(node, ast.BinOp) else id(node)


def _chain(node: ast.BinOp, inner: set[ast.AST]) -> list[Any]:
    """Operands and operators in turn, as far as they are written without brackets."""

    def side(child: ast.expr, is_left: bool) -> list[Any]:
        strength = _STRENGTH.get(type(getattr(child, "op", None)), 0)
        ties = is_left != isinstance(node.op, ast.Pow)
        if isinstance(child, ast.BinOp) and strength + ties > _STRENGTH[type(node.op)]:
            inner.add(child)
            return _chain(child, inner)
        return [child]

    return [*side(node.left, True), node.op, *side(node.right, False)]


def _tree(chain: list[Any]) -> ast.expr:
    """As Python would read it."""
    if len(chain) == 1:
        return chain[0]
    strengths = {at: _STRENGTH[type(chain[at])] for at in range(1, len(chain), 2)}
    weakest = [at for at, strength in strengths.items() if strength == min(strengths.values())]
    at = weakest[0] if isinstance(chain[weakest[0]], ast.Pow) else weakest[-1]
    return ast.BinOp(_tree(chain[:at]), chain[at], _tree(chain[at + 1 :]))
