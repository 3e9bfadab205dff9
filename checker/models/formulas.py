"""Reading a model however it is written: [AC][BC], (AC, BC), AC+BC or R's A*C + B*C."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from checker.i18n import tr
from checker.models.notation import Term, format_term, parse_term

BRACKETS = str.maketrans("(){}【】〔〕「」", "[][][][][]")
BETWEEN_TERMS = r"[,、;+/]"


def parse_model(model: Any, variables: Sequence[str]) -> list[frozenset[int]]:
    """The terms of a model, from text or from a list of terms."""
    terms = _written_terms(model, variables) if isinstance(model, str) else model
    terms = list(terms) if isinstance(terms, Iterable) else []
    if not terms:
        raise ValueError(
            tr("{model!r} is not a model. Write each term in brackets, as in [AB][C].", model=model)
        )
    return [frozenset(parse_term(term, variables)) for term in terms]


def _written_terms(model: str, variables: Sequence[str]) -> list[Term]:
    plain = unicodedata.normalize("NFKC", model)
    # A name may itself hold a space, a comma or a bracket, so its letter stands in for it.
    for axis, name in sorted(enumerate(map(str, variables)), key=lambda pair: -len(pair[1])):
        if re.search(r"\W", name):
            pattern = rf"(?<!\w){re.escape(unicodedata.normalize('NFKC', name))}(?!\w)"
            plain = re.sub(pattern, format_term((axis,), variables), plain, flags=re.I)
    text = plain.translate(BRACKETS).rpartition("~")[2].strip().rstrip("。.").replace("**", "^")
    text = re.sub(r"(?<=[A-Z]{2})・|・(?=[A-Z]{2})", "+", text)  # "AC・BC", but not "A・C"
    if not re.fullmatch(r"(\[[^][]*\][\s,、;+/・]*)+", text):
        return _formula(re.sub(r"\s*([*:×・^])\s*", r"\1", text), variables)
    groups, between = re.findall(r"\[([^][]*)\]", text), r"\+"
    if len(groups) == 1:
        # "(A, B, C)" and "[AB, C]" list terms, as Agresti does; "[A, B, C]" is a single term.
        pieces = [parse_term(piece, variables) for piece in re.split(BETWEEN_TERMS, groups[0])]
        if plain.lstrip()[0] in "({" or max(map(len, pieces)) > 1:
            between = BETWEEN_TERMS
    return [parse_term(term, variables) for group in groups for term in re.split(between, group)]


def _formula(text: str, variables: Sequence[str]) -> list[Term]:
    """The terms of "AC, BC", "AC BC", "(A + B)*C" or "(A + B + C)^2"; none if it is garbled."""
    parts = _outside_brackets(text, BETWEEN_TERMS)
    terms: list[Term] = []
    for part in parts if len(parts) > 1 else _outside_brackets(text, r"\s"):
        crossed: list[Term] = [()]
        for factor in _outside_brackets(part, r"[*:×]") if "[" in part else [part]:
            if group := re.fullmatch(r"\[(.*)\](?:\^([1-9]))?", factor):
                inner = _formula(group[1], variables)
                power = min(int(group[2] or 1), len(inner))
                found = [sum(each, ()) for each in combinations(inner, power)]
            else:
                found = [] if re.search(r"[][]", factor) else [parse_term(factor, variables)]
            if not any(found):
                return []
            crossed = [tuple({*left, *right}) for left in crossed for right in found]
        terms += crossed
    return terms


def _outside_brackets(text: str, separator: str) -> list[str]:
    pieces, depth = [""], 0
    for character in text:
        depth += (character == "[") - (character == "]")
        if not depth and re.match(separator, character):
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces if piece.strip()]
