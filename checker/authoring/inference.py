"""The key of a one-file assignment, worked out by running its solutions on a few IDs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from checker.answers import Answer, Cells, Number
from checker.answers.cases import Tried
from checker.answers.forms import kind_of_form
from checker.answers.origin import tables_in
from checker.answers.scatter import share_scale
from checker.authoring.master import Part, place
from checker.authoring.source import BuildError
from checker.exercises.derived import Asked, as_table, as_target
from checker.exercises.solutions import Solutions, Working
from checker.i18n import tr
from checker.models import LogLinearFit, Model, Table

PROBES = ("...", "0")
SEEDS = 5
PROBABILITY = re.compile(
    r"probabilit|p-value|proportion|\bshare\b|\bchance\b|確率|割合|p ?値", re.I
)
ODDS_RATIO = re.compile(r"odds[ _]ratio|オッズ比", re.I)
OPTION = re.compile(r"^\s*(?:[-*] +)?[*(（]*([a-z])[*.:)）]", re.MULTILINE)

KEY_FILE = '''\
"""The key of `{name}`, written by `workbook`. To change it, add the assignment again."""

from checker.exercises.derived import Asked, Code, Route, derived_key  # noqa: F401

CELLS = [
{cells}]
ASKED = [
{asked}]
KEY = derived_key(CELLS, ASKED, globals().get("FOLDER"))
'''


def key_file(path: Path, parts: Sequence[Part], folder: Path | None) -> bytes:
    cells = [part.code for part in parts if part.cell.is_code]
    solutions = Solutions(cells, folder)
    probes = [solutions.on(student_id) for student_id in PROBES]
    asked = list(_asked(path, parts, probes))
    # The last first, so that one run serves them all.
    varying = {each.name for each in reversed(asked) if _varies(each, probes[0])}
    drawn = [i for i, x in enumerate(asked) if x.name in varying or solutions.is_seeded(x.name)]
    for at in reversed(range(min(drawn, default=len(asked)), len(asked))):
        asked[at] = _with_scatter(asked[at], probes)

    def lines(items: Sequence[Any]) -> str:
        return "".join(f"    {_written(each)},\n" for each in items)

    return KEY_FILE.format(name=path.stem, cells=lines(cells), asked=lines(asked)).encode()


def _written(value: Any) -> str:
    if is_dataclass(value):
        items = ((f.name, getattr(value, f.name), f.default) for f in fields(value))
        given = (
            f"{name}={_written(each)}" for name, each, usual in items if each not in (usual, [])
        )
        return f"{type(value).__name__}({', '.join(given)})"
    return f"[{', '.join(map(_written, value))}]" if isinstance(value, list) else repr(value)


def _asked(path: Path, parts: Sequence[Part], probes: list[Working]) -> Iterator[Asked]:
    text = section = ""
    for part in parts:
        name, options = part.cell.exercise, part.cell.options
        if not part.cell.is_code:
            text = re.split(r"(?m)^#+ ", part.cell.text)[-1]
        if not name:
            continue
        where = place(path, part.number, part.line)
        if name not in probes[0].variables(name):
            raise BuildError([f"{where}: " + tr("The solution does not set {name}.", name=name)])
        values = [working.value(name) for working in probes]
        try:
            form = _form(values, f"{name}\n{text}", probes[0], options.get("kind"))
            kind_of_form(form)
        except ValueError as error:
            raise BuildError([f"{where}: {error}"]) from None
        section = options.get("section", section)
        is_ratio = ODDS_RATIO.search(f"{name} {text}") and form.startswith(("number", "table"))
        is_chance = re.match(r"p(_|$)", name) or PROBABILITY.search(text)
        yield Asked(
            name,
            form,
            options.get("points", 1),
            options.get("decimals", 6 if form == "function" else 3),
            section,
            part.routes,
            perhaps_probability=bool(is_chance and form == "number" and "kind" not in options),
            ordered=not isinstance(values[0], set | frozenset),
            odds_ratio=bool(is_ratio and "log" not in part.cell.text and "G²" not in text),
        )


def _form(values: list[Any], wording: str, working: Working, stated: str | None) -> str:
    """The kind of answer, as `Kind.form` writes it."""
    value = values[0]
    if isinstance(value, Tried):
        return "function"
    if callable(value):
        example = 'check("f", on_cases(f, [(1, 2), (3, 4)]))'
        raise ValueError(tr("A function needs cases, as in: {example}", example=example))
    answer = Answer.of(value)
    plain = answer.single
    if answer.is_blank or answer.foreign is not None:
        raise ValueError(
            tr(
                "The solution gives {value}, which cannot be marked. Ask for a number, a table of "
                "up to 2,000 numbers, a model, a letter, names or a function.",
                value=answer.foreign or repr(value),
            )
        )
    if stated:
        return stated
    if isinstance(plain, float):
        if all(np.asarray(each).dtype.kind in "iu" for each in values):
            return "integer"
        return "number"
    if isinstance(plain, str) and re.fullmatch(r"(\[[^][]+\])+", plain):
        return " ".join(["model", *_variables(value, working)])
    options = list(dict.fromkeys(OPTION.findall(wording)))
    items = np.array(plain, dtype=object).ravel().tolist()
    if all(isinstance(item, float) for item in items) and items and not isinstance(value, set):
        return "table " + "x".join(map(str, as_table(value).shape))
    if options and all(item in options for item in items):
        return " ".join(["choice" if isinstance(value, str) else "subset", *options])
    return "label"


def _variables(value: Any, working: Working) -> Sequence[str]:
    """A model's variables, by the names that the student's table has for them if it can be told."""
    model = value.model if isinstance(value, LogLinearFit) else value
    own = (model if isinstance(model, Model) else Model(model)).variables
    tables = [each for each in tables_in(working.data) if isinstance(each, Table)]
    names = next((each.variables for each in tables if each.ndim == len(own)), own)
    return names if all(len(name.split()) == 1 for name in names) else "ABCDEFGH"[: len(names)]


def _runs(asked: Asked, working: Working, seeds: int) -> np.ndarray:
    others = (working.redrawn(asked.name, seed) for seed in range(seeds - 1))
    return np.array([as_target(asked.kind, x) for x in (working.value(asked.name), *others)])


def _varies(asked: Asked, working: Working) -> bool:
    return isinstance(asked.kind, Number | Cells) and np.ptp(_runs(asked, working, 2), 0).any()


def _with_scatter(asked: Asked, probes: list[Working]) -> Asked:
    """With how far the answer moves from one seed to the next."""
    if not isinstance(asked.kind, Number | Cells):
        return asked
    variances, all_runs = [], [_runs(asked, working, SEEDS) for working in probes]
    is_share = isinstance(asked.kind, Number) and all(map(_is_share, np.ravel(all_runs)))
    for runs in all_runs:
        scale = share_scale(runs.mean()) if is_share else 1
        variances.append((runs - runs[0]).var(axis=0, ddof=1) / scale**2)
    sd = np.nan_to_num(np.sqrt(np.mean(variances, axis=0))).tolist()
    if asked.form == "integer":  # A count of simulated events is no more exact than their share.
        return replace(asked, form="number", decimals=0, sd=sd) if sd else asked
    return replace(asked, sd=sd, is_share=is_share)


def _is_share(value: float) -> bool:
    """Whether it is a count of draws divided by their number."""
    return 0 <= value <= 1 and float(Fraction(value).limit_denominator(10**6)) == value
