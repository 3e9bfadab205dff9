"""The key of a one-file assignment: its solution cells, as the `Assignment` that a key file sets.

`workbook add` writes a call of `derived_key` into the course's keys/, so its arguments are stored.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from checker.answers import (
    Answer,
    Assignment,
    Brackets,
    Cells,
    Integer,
    Mistake,
    Number,
    Probability,
    Question,
    Subset,
    slips,
)
from checker.answers.cases import Results
from checker.answers.forms import kind_of_form
from checker.answers.kind import Kind
from checker.answers.labels import Label
from checker.answers.scatter import (
    PerhapsProbability,
    Scattered,
    ScatteredCells,
    ScatteredNumber,
    ScatteredPerhapsProbability,
    ScatteredProbability,
    rerunnable,
)
from checker.exercises import mistakes as shared
from checker.exercises.solutions import Code, Solutions, Working
from checker.models import Model, Table

SHARED = {name: each for name, each in (vars(slips) | vars(shared)).items() if name.isupper()}
# Shared mistakes that are an edit of the solution, wherever it has the code on the left.
EDITS = [
    (shared.LOG10, r"\b(np|numpy|math)\.log\(", r"\1.log10("),
    (shared.LOG2, r"\b(np|numpy|math)\.log\(", r"\1.log2("),
    (shared.VARIANCE_FOR_SD, r"\.std\(", ".var("),
]
OF_AN_ODDS_RATIO = {shared.INVERTED_ODDS_RATIO: np.reciprocal, shared.LOG_ODDS_RATIO: np.log}
SCATTERED: dict[type, Any] = {
    Number: ScatteredNumber,
    Probability: ScatteredProbability,
    PerhapsProbability: ScatteredPerhapsProbability,
    Cells: ScatteredCells,
}


@dataclass(frozen=True)
class Route:
    """Code that runs after a solution and changes its answer: a mistake, or another right way."""

    code: Code
    title: str = ""  # or the name of a shared mistake; empty for a right way
    message: str = ""
    credit: float | None = None

    @property
    def mistake(self) -> Mistake:
        name = re.sub(r"\W+", "_", self.title.lower()).strip("_")
        return SHARED.get(self.title) or Mistake(name, self.title, self.message)


@dataclass(frozen=True)
class Asked:
    name: str
    form: str  # as `Kind.form` writes it
    points: float = 1
    decimals: int = 3
    section: str = ""
    routes: Sequence[Route] = field(default_factory=list)
    sd: Any = None  # for an answer that may vary with the seed: by how much
    is_share: bool = False  # of draws
    perhaps_probability: bool = False
    ordered: bool = True
    odds_ratio: bool = False

    @property
    def kind(self) -> Kind:
        kind = PerhapsProbability() if self.perhaps_probability else kind_of_form(self.form)
        if self.sd is not None and type(kind) in SCATTERED:
            return SCATTERED[type(kind)](decimals=self.decimals, sd=self.sd, is_share=self.is_share)
        if type(kind) in (*SCATTERED, Results):
            return type(kind)(self.decimals)  # type: ignore[call-arg]
        return Label(self.ordered) if isinstance(kind, Label) else kind


def derived_key(cells: Sequence[Code], asked: Sequence[Asked], folder: Path | None) -> Assignment:
    solutions = Solutions(cells, folder)
    made: dict[str, Question] = {}
    for each in asked:
        made[each.name] = _question(each, solutions, made)
    return Assignment(solutions.on, list(made.values()))


def _question(asked: Asked, solutions: Solutions, earlier: Mapping[str, Question]) -> Question:
    name, kind = asked.name, asked.kind
    wrong = [route for route in asked.routes if route.title]
    others = [route.code for route in asked.routes if not route.title]

    def reference(working: Working) -> Any:
        value = as_target(kind, working.value(name))
        if not isinstance(kind, Scattered):
            return value
        return rerunnable(value, lambda seed: as_target(kind, working.redrawn(name, seed)))

    def continued(code: Code) -> Callable[[Working], Any]:
        def rule(working: Working) -> Any:
            value = working.continued(name, code)
            try:
                return as_target(kind, value)
            except (TypeError, ValueError):  # of another form, so no readable answer equals it
                return np.nan

        return rule

    mistakes = {route.mistake: continued(route.code) for route in wrong if route.code.text.strip()}
    follows: dict[str, Callable[..., Any]] = {}
    for code in [None, *others]:
        for sources in _combinations(solutions.sources_of(name, code)):
            rule = partial(_carried, name, kind, [earlier[each] for each in sources], code)
            names = " ".join(sources)
            while names in follows:  # another way from the same answers
                names += " "
            follows[names] = rule
    return Question(
        name,
        kind,
        points=asked.points,
        section=asked.section,
        reference=reference,
        also=[continued(code) for code in others],
        mistakes=mistakes | {m: r for m, r in _unasked(asked, solutions) if m not in mistakes},
        partial={route.mistake: route.credit for route in wrong if route.credit is not None},
        follows=follows,
    )


def _combinations(sources: Mapping[str, int]) -> list[tuple[str, ...]]:
    """A student may have built on all their earlier answers, or on some and worked out the rest."""
    nearest = tuple(name for name, depth in sources.items() if depth == 0)
    sets = [nearest, *((name,) for name in sources), tuple(sources)]
    return [each for each in dict.fromkeys(sets) if each]


def _unasked(asked: Asked, solutions: Solutions) -> Iterator[tuple[Mistake, Any]]:
    name, kind = asked.name, asked.kind
    if not isinstance(kind, Number | Cells) or isinstance(kind, Integer):
        return

    def edited(code: str, working: Working) -> Any:
        try:
            return as_target(kind, working.variant(name, code))
        except Exception:  # Nobody asked for this edit, so it may not break the key.
            return np.nan

    def converted(function: Any, working: Working) -> Any:
        return function(as_target(kind, working.value(name)))

    for mistake, pattern, replacement in EDITS:
        code, count = re.subn(pattern, replacement, solutions.source(name))
        if count:
            yield mistake, partial(edited, code)
    if asked.odds_ratio:
        for mistake, function in OF_AN_ODDS_RATIO.items():
            yield mistake, partial(converted, function)


def _carried(
    name: str, kind: Kind, sources: list[Question], code: Code | None, working: Working, *given: Any
) -> Any:
    try:
        theirs = {q.id: _restored(q, working, x) for q, x in zip(sources, given, strict=True)}
        return as_target(kind, working.carried(name, theirs, code))
    except Exception as error:  # The solution was not written for a student's wrong values.
        raise ValueError from error


def as_target(kind: Kind, value: Any) -> Any:
    """What a solution left in its variable, as the kind compares it."""
    if isinstance(kind, Cells):
        table = as_table(value)
        return table.like(table.values.astype(float))
    if isinstance(kind, Number):
        return float(Answer.of(value).single)
    return value if isinstance(kind, Results) else Answer.of(value).single


def as_table(value: Any) -> Table:
    """With its labels if it has any, and without axes of one level."""
    if not isinstance(value, Table | pd.Series | pd.DataFrame | dict):
        value = np.array(Answer.of(value).value, dtype=float)
    try:
        table = Table.of(pd.Series(value) if isinstance(value, dict) else value)
    except ValueError:  # labels that repeat or leave gaps
        table = Table(np.asarray(value))
    kept = [axis for axis, size in enumerate(table.shape) if size > 1]
    return table.like(table.values.squeeze(), kept)


def _restored(question: Question, working: Working, given: Any) -> Any:
    """A student's answer, in the type that the solution has for it."""
    model, kind = working.value(question.id), question.kind
    if isinstance(kind, Results):  # Their function is not run, but it may be a foreseen one.
        foreseen = (rule(working) for rule in (question.reference, *question.mistakes.values()))
        return next(each for each in foreseen if kind.matches(given, each))
    if isinstance(kind, Number):
        return round(given) if isinstance(kind, Integer) else np.float64(given)
    if isinstance(kind, Brackets):
        return given if isinstance(model, Model) else str(given)
    if isinstance(kind, Subset):
        return _spelt_like(model, given, kind.options)
    if not isinstance(kind, Cells):
        return given
    if isinstance(model, pd.Series | pd.DataFrame | dict):
        frame = pd.Series(model) if isinstance(model, dict) else model
        places = as_table(_like(frame, np.arange(frame.size))).values
        cells = np.empty(frame.size)
        cells[places.ravel()] = given.ravel()
        return _like(frame, cells).to_dict() if isinstance(model, dict) else _like(frame, cells)
    cells = given.reshape(np.shape(model))
    if isinstance(model, list | tuple):
        return cells.tolist()
    return model.like(cells) if isinstance(model, Table) else cells


def _spelt_like(model: Any, given: Any, options: Sequence[str]) -> Any:
    """Positions among `options`, or groups of them, as names in the containers of `model`."""
    if isinstance(given, int):
        return options[given]
    example = next(iter(model), ())
    members = sorted(given, key=lambda each: [each] if isinstance(each, int) else sorted(each))
    names = [_spelt_like(example, each, options) for each in members]
    if isinstance(model, str):
        return ("" if max(map(len, options)) == 1 else ":").join(names)
    return type(model)(names) if isinstance(model, tuple | set | frozenset) else names


def _like(frame: pd.Series | pd.DataFrame, cells: np.ndarray) -> pd.Series | pd.DataFrame:
    return type(frame)(cells.reshape(frame.shape), *frame.axes)
