"""Reading and writing terms such as "AC" or "foot:grade", and values looked up by term."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from html import escape
from itertools import combinations
from string import ascii_uppercase
from typing import Any

from checker.i18n import tr
from checker.models.table import Table, find_axis

Term = tuple[int, ...]


def parse_term(text: str | int | Iterable[str | int] | None, variables: Sequence[str]) -> Term:
    """The axes that `text` names, in the order written: "CA" gives (2, 0), and "" gives ()."""
    if isinstance(text, str):
        axes = _read(text.strip(), tuple(variables), (r"[:：*＊×,，、・]", r"\s+"))
    elif isinstance(text, Iterable):
        axes = [find_axis(variables, key) for key in text]
    else:
        axes = [] if text is None else [find_axis(variables, text)]
    if len(set(axes)) < len(axes):
        raise ValueError(tr("The term {term!r} names a variable twice.", term=text))
    return tuple(axes)


@lru_cache(maxsize=4096)
def _read(text: str, variables: tuple[str, ...], separators: tuple[str, ...]) -> list[int]:
    # A whole name is tried first, because a name may itself hold a space or a comma.
    with suppress(ValueError):
        return [find_axis(variables, text)]
    if separators:
        pieces = [piece.strip() for piece in re.split(separators[0], text)]
        return [axis for piece in pieces for axis in _read(piece, variables, separators[1:])]
    try:
        return [find_axis(variables, letter) for letter in text]
    except ValueError:
        if text.isupper() and len(text) <= len(variables):
            raise
    return [find_axis(variables, text)]  # a misspelt name: the error quotes all of it


def format_term(term: Term, variables: Sequence[str]) -> str:
    """A term in letters, or in names where a variable is itself called by another letter."""
    initials = [unicodedata.normalize("NFKC", str(name)).upper() for name in variables]
    if all(
        name == letter or name not in set(ascii_uppercase)
        for name, letter in zip(initials, ascii_uppercase, strict=False)
    ):
        return "".join(ascii_uppercase[axis] for axis in term)
    separator = "" if all(len(name) == 1 for name in initials) else ":"
    return separator.join(variables[axis] for axis in term)


def subterms(*terms: Term) -> tuple[Term, ...]:
    """Every term contained in one of these, from the constant () upwards."""
    found = {
        part for term in terms for size in range(len(term) + 1) for part in combinations(term, size)
    }
    return tuple(sorted(found, key=lambda term: (len(term), term)))


class Terms(Mapping[str, Any]):
    """Values looked up by term ("AC", "CA", "foot:grade"; "" is the constant).

    `compute(axes)` runs on first use, with the axes in ascending order. Its result ends with one
    axis for each variable of the term; these come back in the order that the key names them.
    """

    def __init__(
        self, variables: Sequence[str], terms: Sequence[Term], compute: Callable[[Term], Any]
    ) -> None:
        self.variables = tuple(variables)
        self._terms = dict.fromkeys(terms)
        self._compute = compute
        self._known: dict[Term, Any] = {}

    def __getitem__(self, key: str | Sequence[str | int]) -> Any:
        try:
            axes = parse_term(key, self.variables)
        except ValueError as error:
            raise UnknownTermError(str(error)) from None
        term = tuple(sorted(axes))
        if term not in self._terms:
            known = ", ".join(map(repr, self))
            raise UnknownTermError(
                tr("The model has no term {term!r}. Its terms are {known}.", term=key, known=known)
            )
        if term not in self._known:
            self._known[term] = self._compute(term)
        values, order = self._known[term], [term.index(axis) for axis in axes]
        if axes == term:
            return values
        if isinstance(values, Table):
            return values.like(values.values.transpose(order), order)
        batch = values.ndim - len(term)
        return values.transpose(*range(batch), *(batch + axis for axis in order))

    def __iter__(self) -> Iterator[str]:
        return (format_term(term, self.variables) for term in self._terms)

    def __len__(self) -> int:
        return len(self._terms)

    def _titled(self) -> list[tuple[str, Any]]:
        return [(name or tr("constant"), values) for name, values in self.items()]

    def __repr__(self) -> str:
        return "\n\n".join(f"{title}\n{values}" for title, values in self._titled())

    def _repr_html_(self) -> str:
        def shown(values: Any) -> str:
            if isinstance(values, Table) and values.ndim:
                return str(values._repr_html_())
            text = f"{values:.7g}" if isinstance(values, float) else str(values)
            return f"<pre>{escape(text)}</pre>"

        blocks = (f"<div><b>{escape(title)}</b>{shown(v)}</div>" for title, v in self._titled())
        return f'<div style="display:flex;flex-wrap:wrap;gap:1em 2em">{"".join(blocks)}</div>'


class UnknownTermError(ValueError, KeyError):
    """Bad input like any other, and a missing key so that `in` and `get` work."""

    __str__ = Exception.__str__
