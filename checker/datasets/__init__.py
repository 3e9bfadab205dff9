"""Data: the bundled examples, each student's own variant, and readers for people's own files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from checker import content
from checker.datasets.bundled import (
    alcohol_cigarette_marijuana,
    breakfast,
    foot_kanji,
    hair_eye,
    perceived_time,
    perceived_time_cells,
    titanic,
    ucb_admissions,
)
from checker.datasets.stream import Stream
from checker.datasets.students import (
    canonical_id,
    has_id,
    student_measurements,
    student_stream,
    student_table,
)
from checker.datasets.worked_examples import beside_printed, printed

if TYPE_CHECKING:
    from checker.readers import read_measurements, read_rows, read_table

__all__ = [
    "Stream",
    "alcohol_cigarette_marijuana",
    "beside_printed",
    "breakfast",
    "canonical_id",
    "foot_kanji",
    "hair_eye",
    "has_id",
    "perceived_time",
    "perceived_time_cells",
    "printed",
    "read_measurements",
    "read_rows",
    "read_table",
    "student_measurements",
    "student_stream",
    "student_table",
    "titanic",
    "ucb_admissions",
]


def __getattr__(name: str) -> Any:
    if name in ("read_measurements", "read_rows", "read_table"):
        return getattr(import_module("checker.readers"), name)
    if not name.startswith("_") and name in content.data_sets():
        return content.data_sets()[name]
    raise AttributeError(f"module 'checker.datasets' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *content.data_sets()])
