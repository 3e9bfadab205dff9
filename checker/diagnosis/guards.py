"""What a trial may do: compute, and nothing else.

This keeps honest code from repeating a side effect, and an edit from asking for all the memory.
It is no defence against code that is written to get round it.
"""

import ast
import builtins
import math
import operator
import re
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

TRIAL = "trial"  # the module of the functions that a trial defines
MOST_VALUES = 3_000_000

_PACKAGES = re.compile(
    r"(trial|numpy|scipy|pandas|networkx|math|statistics|_?random|itertools|_?functools|_?operator"
    r"|collections|fractions|decimal|copy|checker\.(models|datasets|content|readers))(\.|$)"
    r"(?!io\b(?!\.formats)|datasets|drawing|readwrite|plotting|testing|lib\._?npyio)"
)
_EFFECTS = re.compile(
    r"(save|load|dump|tofile|fromfile|memmap|read_|write|open|set_?(err|opt|print|buf)|reset_opt"
    r"|to_(?!numpy|frame|list|dict|numeric|series|records|flat_index)|plot|hist$|boxplot|info"
    r"|example_files|test$|show)"
)
_PAIRING = re.compile(r"outer|kron|meshgrid|cov|corrcoef|diag|tile|repeat")
_BUILTINS = """abs all any bool dict divmod enumerate filter float frozenset int isinstance iter len
    list map max min next pow range reversed round set slice sorted str sum tuple zip Exception
    ValueError ZeroDivisionError"""
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Refused(BaseException):
    """The trial cannot go on. It is no Exception, so that the code on trial does not catch it."""


def _import(name: str, *arguments: Any, **options: Any) -> Any:
    if name != "checker" and not _PACKAGES.match(name):
        raise Refused
    return __import__(name, *arguments, **options)


def _silence(*arguments: Any, **options: Any) -> None:
    pass


BUILTINS = {name: getattr(builtins, name) for name in _BUILTINS.split()}
BUILTINS |= {"print": _silence, "display": _silence, "__import__": _import}
_HARMLESS = {id(each) for each in BUILTINS.values()}


def only_computes(thing: Any) -> bool:
    """Whether a module, a function or a value is of the libraries that calculate."""
    if isinstance(thing, ModuleType):
        return thing.__name__ == "checker" or bool(_PACKAGES.match(thing.__name__))
    if not callable(thing):
        plain = str | int | float | list | tuple | dict | set | frozenset | range | slice | None
        return isinstance(thing, plain) or bool(_PACKAGES.match(type(thing).__module__))
    if id(thing) in _HARMLESS or isinstance(thing, np.ufunc):
        return True
    module = getattr(thing, "__module__", None) or type(thing).__module__
    if _EFFECTS.match(getattr(thing, "__name__", "")):
        return module.startswith("checker.readers") and thing.__name__.startswith("read_")
    if (owner := getattr(thing, "__self__", None)) is not None:
        return only_computes(owner)
    return bool(_PACKAGES.match(module))


def check_call(function: Any, arguments: Sequence[Any]) -> None:
    if not only_computes(function):
        raise Refused
    arrays = []
    for each in arguments:
        if isinstance(each, int | tuple):
            sizes = [n for n in (each if isinstance(each, tuple) else [each]) if type(n) is int]
            _limit(abs(math.prod(sizes)))
        elif hasattr(each, "shape") and not callable(each):
            arrays.append(each)
        elif callable(each) and not only_computes(each):
            raise Refused
    if arrays and _PAIRING.fullmatch(getattr(function, "__name__", "")):
        _limit(arrays[0].size * arrays[-1].size)
    elif len(arrays) > 1:
        _check_broadcast(*arrays)


def operate(function: Any, left: Any, right: Any) -> Any:
    if function is operator.pow and type(right) is int and type(left) is int:
        _limit(abs(right) * left.bit_length() * 1_000)
    elif function is operator.mul and isinstance(left, list | tuple | str) and type(right) is int:
        _limit(len(left) * right)
    elif getattr(left, "size", 1) * getattr(right, "size", 1) > MOST_VALUES:
        if function is operator.matmul:
            _limit(math.prod(left.shape[:-1]) * math.prod(right.shape[1:]))
        else:
            _check_broadcast(left, right)
    return function(left, right)


def _check_broadcast(*arrays: Any) -> None:
    shapes = [np.shape(each)[::-1] for each in arrays]
    axes = range(max(map(len, shapes)))
    _limit(math.prod(max(s[axis] for s in shapes if axis < len(s)) for axis in axes))


def _limit(size: int) -> None:
    if size > MOST_VALUES:
        raise Refused
