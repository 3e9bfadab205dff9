"""Answers that are not numbers: a model, a set, a graph, a choice."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from checker.answers.kind import Kind, Malformed, describe
from checker.answers.slips import SOME_EXTRA, SOME_MISSING
from checker.answers.value import Answer
from checker.answers.verdict import Mistake
from checker.i18n import title, tr
from checker.models import Model
from checker.models.notation import parse_term


def _normal(text: str) -> str:
    """Half-width. Between two letters, a Japanese keyboard's hyphen and "and" join them."""
    text = unicodedata.normalize("NFKC", text).strip()
    return re.sub("(?<=[A-Za-z])[ーと](?=[A-Za-z])", "-", text)


def _listed(options: Sequence[str]) -> str:
    """Variables with names go by their letters too."""
    named = zip(ascii_uppercase, options, strict=False)
    return ", ".join(
        name if len(name) == 1 else f"{letter} ({title(name)})" for letter, name in named
    )


@dataclass(frozen=True)
class Brackets(Kind):
    """A hierarchical model of these variables, in any spelling that `models.Model` reads."""

    variables: Sequence[str] = "ABC"

    def expected(self, reference: Any) -> str:
        return tr('a model in bracket notation, such as "[A][B]"')

    def form(self, reference: Any) -> str:
        return " ".join(["model", *self.variables])

    def parse(self, answer: Answer, reference: Any) -> Model:
        written = answer.single
        try:
            return Model(written, tuple(self.variables))
        except (TypeError, ValueError) as error:
            named = isinstance(written, str) and "[" in _normal(written)
            raise Malformed(describe(written) + (f" ({error})" if named else "")) from None

    def matches(self, given: Model, target: Any) -> bool:
        return given == Model(target, tuple(self.variables))


@dataclass(frozen=True)
class Subset(Kind):
    """Some of `options`, in any order: variables, or the letters of statements that hold."""

    options: Sequence[str] = "ABCD"

    def expected(self, reference: Any) -> str:
        return tr("a set chosen from {options}", options=_listed(self.options))

    def form(self, reference: Any) -> str:
        return " ".join(["subset", *self.options])

    def parse(self, answer: Answer, reference: Any) -> Any:
        try:
            return self.members(answer.value)
        except (TypeError, ValueError):
            raise Malformed(describe(answer.single)) from None

    def members(self, value: Any) -> frozenset[Any]:
        if isinstance(value, str):
            text = re.sub(r"[][(){}'\"“”‘’「」。.]|\band\b", " ", _normal(value))
            return frozenset(parse_term(re.sub(r"[-–—−]", ":", text), tuple(self.options)))
        return frozenset().union(*(Subset.members(self, item) for item in value))

    def matches(self, given: Any, target: Any) -> bool:
        return given == self.members(Answer.of(target).value)

    def slips(self, given: Any, reference: Any) -> Iterator[Mistake]:
        wanted = self.members(Answer.of(reference).value)
        if given and given < wanted:
            yield SOME_MISSING
        if given > wanted:
            yield SOME_EXTRA


@dataclass(frozen=True)
class Groups(Subset):
    """A set of groups of variables, in any order: the edges of a graph, or its cliques."""

    def expected(self, reference: Any) -> str:
        return tr(
            "a list of groups of {options}, each written as text or as a tuple",
            options=_listed(self.options),
        )

    def form(self, reference: Any) -> str:
        return " ".join(["groups", *self.options])

    def members(self, value: Any) -> frozenset[Any]:
        if isinstance(value, str):
            text = _normal(value)
            bracketed = re.findall(r"[\[({]([^][(){}]*)[])}]", text)
            joined = re.sub(r"\s*[-–—−:]\s*", ":", text.strip("[]{}"))
            # One pair of brackets round "AB, BC" holds the list, and round "A, B" a group.
            listed = len(bracketed) == 1 and re.search(r"\w[-:]?\w.*[,;、]", bracketed[0])
            value = bracketed if bracketed and not listed else re.split(r"[,;、\s]+", joined)
        return frozenset(Subset.members(self, group) for group in value) - {frozenset()}


@dataclass(frozen=True)
class Choice(Kind):
    """One of the lettered options. List each wrong one as a mistake, with the reason."""

    options: str = "abcd"

    def expected(self, reference: Any) -> str:
        return tr("one of {options}", options=", ".join(f'"{o}"' for o in self.options))

    def form(self, reference: Any) -> str:
        return " ".join(["choice", *self.options])

    def parse(self, answer: Answer, reference: Any) -> str:
        value = answer.single
        letter = (
            _normal(value).strip("()[].,。、「」'\"“”‘’ ").lower()
            if isinstance(value, str)
            else None
        )
        if letter not in tuple(self.options):
            raise Malformed(describe(value))
        return str(letter)

    def matches(self, given: str, target: Any) -> bool:
        return given == target
