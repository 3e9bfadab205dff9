"""The small edits that turn a right program into a novice's, and back."""

from typing import Any

import numpy as np

from checker.diagnosis.edits import arithmetic, calls, flow, indices, words
from checker.diagnosis.edits.base import Edit, Scene, is_numeric

__all__ = ["Edit", "Scene", "edits_of"]

_KINDS = (
    words.variables,
    indices.indices,
    calls.options,
    words.attributes,
    words.labels,
    calls.functions,
    arithmetic.brackets,
    arithmetic.operators,
    words.numbers,
    calls.reach,
    calls.steps,
    arithmetic.terms,
    flow.loops,
    flow.assignments,
    flow.cells_left_out,
    words.results_not_carried_on,
)


_known: dict[Any, list[Edit]] = {}


def edits_of(scene: Scene) -> list[Edit]:
    """The likeliest first, and always in the same order."""
    if scene.other or not scene.is_model:
        return _made(scene)
    # A whole class meets the same model solution, on data of the same shapes.
    shapes = ((type(v), is_numeric(v) and np.shape(v)) for v in scene.seen.values())
    if (key := (scene.program, *shapes)) not in _known:
        _known[key] = _made(scene)
    return _known[key]


def _made(scene: Scene) -> list[Edit]:
    edits = (edit for kind in _KINDS for edit in kind(scene))
    return sorted(
        (e for e in edits if scene.settled.isdisjoint(e.changes)), key=lambda edit: edit.rank
    )
