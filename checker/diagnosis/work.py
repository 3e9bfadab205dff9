"""The code that is at hand for one wrong answer, and the order in which it is searched."""

import ast
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from checker.answers import Function, Sampled
from checker.diagnosis import bench, ideas, search
from checker.diagnosis.bench import Bench, Trials
from checker.diagnosis.edits import Scene, edits_of
from checker.diagnosis.edits.base import UNLIKELY, called
from checker.diagnosis.edits.words import alike, is_data
from checker.diagnosis.likeness import Likeness, same
from checker.diagnosis.program import Program
from checker.diagnosis.search import Finding
from checker.i18n import tr
from checker.models import Table
from checker.syntax import names_read, names_set, parse_cell

# When each search must end, as a share of the time that there is.
MENDING, LOCATING = 0.55, 0.8


@dataclass(frozen=True)
class Work:
    variables: Mapping[str, Any]  # what both programs start from; it is only ever copied
    model: Program | None = None
    own: Program | None = None  # the student's, in a self-check
    is_slow: bool = False  # whether `own` may only be read, and not run
    seconds: float = math.inf
    steps: float = math.inf  # a limit by count gives the same result on any machine
    lessons: Callable[[str], bool] = lambda name: False  # whether the lesson made this variable
    earlier_cells: Sequence[str] = field(default_factory=list)

    def find_slips(self, likeness: Likeness, given: Any, own_only: bool) -> list[Finding]:
        """The best first. With `own_only`, the slip is known and only its place is sought."""
        table = Bench(self.variables)
        found: list[Finding] = []
        with table.open():
            for finding in filter(None, self._searches(table, likeness, given, own_only)):
                # What the student's own code shows counts for more than a value that matches.
                if finding.is_sure and (finding.is_theirs or not found):
                    return [finding]
                found.append(finding)
        return found

    def _searches(
        self, table: Bench, likeness: Likeness, given: Any, own_only: bool
    ) -> Iterator[Finding | None]:
        """From the most natural account of a slip to the least."""
        started = bench.clock()

        def allow(share: float) -> None:
            # A first import, on a slow machine, must not leave the next search no time at all.
            table.deadline = max(started + share * self.seconds, bench.clock() + self.seconds / 12)

        allow(MENDING)
        model = Trials(self.model, table, likeness.read) if self.model else None
        # If the student has replaced the data, the model solution is no guide.
        model = model if model and model.runs and _is_right(model, likeness) else None
        table.allowance = self.steps
        allow(MENDING)
        own = self._own_trials(table, likeness, given)
        borrowed = self._borrowed(likeness) or self._passed_over()
        if own:
            scene = Scene(own.program, own.seen, self.variables, self.model, is_model=False)
            edits = edits_of(scene)
            likely = [edit for edit in edits if edit.rank < UNLIKELY - 0.5]
            allow(MENDING)
            mended = search.mend(own, likely, likeness, model)
            if (
                mended
                and borrowed
                and mended.idea is ideas.VARIABLE
                and mended.found == borrowed.found
            ):
                borrowed = replace(
                    borrowed, code=mended.code, is_sure=borrowed.is_sure or mended.is_sure
                )
            else:
                yield mended
            given = own.result if isinstance(likeness.kind, Function) else given
        yield borrowed
        allow(LOCATING)
        located = search.locate(own, scene, model, likeness) if own and model else None
        if located and borrowed and located.found == borrowed.found:
            yield replace(borrowed, is_sure=located.is_sure)
        if located and located.idea is ideas.NUMBER:
            yield located
        if own:
            yield search.mend(own, edits[len(likely) :], likeness, model)
        yield self._left_in()
        allow(1)
        if model and given is not None and not own_only:
            theirs = Scene(model.program, model.seen, self.variables, self.own, is_model=True)
            made = search.reproduce(model, edits_of(theirs), likeness, given, self.own)
            if made and made.is_sure and located:
                made = replace(made, code=located.code, is_theirs=True)
            yield made if made and (made.is_sure or not located) else None
        yield located
        if own:
            yield search.mend(own, search.in_pairs(edits), likeness, model)
        if model and not own_only:
            yield search.stops_early(model, likeness, given)
        if own and model and not own_only:
            if part := search.right_so_far(own, model):
                yield Finding(ideas.RIGHT_SO_FAR, part, is_sure=False)
            if lacking := _lacking(own.program, model.program):
                yield Finding(ideas.LACKING, wanted=lacking, is_sure=False)

    def _own_trials(self, table: Bench, likeness: Likeness, given: Any) -> Trials | None:
        """None unless the program, run again, does what it did for the student."""
        if not self.own or self.own.is_typed_in or self.is_slow:
            return None
        own = Trials(self.own, table, likeness.read)
        if isinstance(likeness.kind, Sampled) and not same(own.result, given):
            own.has_drawn = True
        repeats = own.has_drawn or given is None or isinstance(likeness.kind, Function)
        is_wrong = not same(own.result, likeness.right) and not likeness.is_right(own.result)
        return own if own.runs and is_wrong and (repeats or same(own.result, given)) else None

    def _borrowed(self, likeness: Likeness) -> Finding | None:
        """A variable of the lesson's that has nothing to do with the exercise's data."""
        if not (self.own and self.model):
            return None
        data = {
            name
            for name, value in self.variables.items()
            if is_data(value) and not isinstance(value, str | tuple | dict | list)
        }
        typed = {ast.dump(each) for each in parse_cell(self.own.text).body}
        given = (names_set(each) for each in self.model.statements if ast.dump(each) in typed)
        subject = [name for name in self.model.outer_names if name in data]
        subject += sorted(set().union(*given))
        if isinstance(likeness.kind, Function):
            wanted = tr("the function's own arguments")
        elif not (wanted := ", ".join(f"`{name}`" for name in subject)):
            return None
        sources = self._sources()
        related = data & set(subject).union(*(sources.get(name, ()) for name in subject))
        held = [self.variables.get(name) for name in subject]
        related |= {name for name in data if any(_equal(self.variables[name], v) for v in held)}
        for name in self.own.outer_names:
            if name in data and self.lessons(name) and not related & {name, *sources.get(name, ())}:
                return Finding(ideas.LESSONS_VARIABLE, name, wanted)
        return None

    def _passed_over(self) -> Finding | None:
        """A variable of the lesson's, where the student has made one like it and never used it."""
        if not (self.own and self.model):
            return None
        theirs = [name for name in self.own.outer_names if name not in self.model.words]
        for name, unused in product(filter(self.lessons, theirs), self.own.unused_names):
            value, spare = self.variables.get(name), self.variables.get(unused)
            if is_data(value) and alike(value, spare):
                return Finding(ideas.PASSED_OVER, name, f"`{unused}`", is_sure=False)
        return None

    def _left_in(self) -> Finding | None:
        """A number that the lesson has in the same place, where the model solution has another."""
        if not (self.own and self.model):
            return None
        lesson = {
            (place, node.value)
            for cell in self.earlier_cells
            for place, node in _figures(ast.walk(parse_cell(cell)))
        }
        own, model = self.own, self.model
        lacking = {place for place, node in _figures(model.nodes) if node.value not in own.words}
        for place, node in _figures(own.nodes):
            if place in lacking and node.value not in model.words and (place, node.value) in lesson:
                code = own.quote(own.round_about(node))
                return Finding(ideas.NUMBER, own.quote(node), code=(code,), is_sure=False)
        return None

    def _sources(self) -> dict[str, set[str]]:
        """The names that each variable was made from, at any remove."""
        sources: dict[str, set[str]] = {}
        for cell in self.earlier_cells:
            for statement in parse_cell(cell).body:
                read = names_read(statement)
                made_from = read.union(*(sources.get(name, ()) for name in read))
                sources |= dict.fromkeys(names_set(statement), made_from)
        return sources


def _figures(nodes: Iterable[ast.AST]) -> Iterator[tuple[Any, ast.Constant]]:
    """Each number that is an argument or a threshold, with its place. Seeds and round numbers of
    draws are the student's to choose."""
    for node in nodes:
        places: dict[Any, ast.expr] = {}
        if isinstance(node, ast.Call) and called(node) not in ("default_rng", "seed", "round"):
            given = [*enumerate(node.args), *((each.arg, each.value) for each in node.keywords)]
            places = {(called(node), at): part for at, part in given if at not in ("seed", "axis")}
        elif isinstance(node, ast.Compare):
            places = {type(node.ops[0]): node.comparators[0]}
        for place, part in places.items():
            match part:
                case ast.Constant(int(value) | float(value)) if value < 100 or value % 100:
                    yield place, part


def _equal(one: Any, other: Any) -> bool:
    """The lesson may hold the exercise's own table under another name."""
    tables = all(isinstance(each, np.ndarray | Table) for each in (one, other))
    return tables and np.array_equal(one, other)


def _is_right(model: Trials, likeness: Likeness) -> bool:
    return isinstance(likeness.kind, Function) or likeness.is_right(model.result)


def _lacking(own: Program, model: Program) -> str:
    """The labels and the statistical steps of the model solution that the student's code lacks."""
    steps = {*ideas.STEPS, "quantile", "std", "var", "prod"} - {"sum", "square", "round", "int"}
    texts = (node.value for node in model.of_type(ast.Constant) if isinstance(node.value, str))
    names = (called(call) for call in model.of_type(ast.Call) if called(call) in steps)
    lacking = [f'`"{text}"`' for text in texts if text not in own.words and "[" not in text]
    lacking += [f"`{name}`" for name in names if name not in own.words]
    return ", ".join(list(dict.fromkeys(lacking))[:3])
