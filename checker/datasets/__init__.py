"""Data: the bundled examples, each student's own variant, and readers for people's own files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from checker.datasets.assignments import cat_shelter, paper_planes, seed_trial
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
from checker.datasets.practice_01 import dough_rises
from checker.datasets.practice_03 import typing_speeds
from checker.datasets.practice_04 import cycle_rides
from checker.datasets.practice_08 import bus_mornings, lecture_survey
from checker.datasets.practice_11 import example_files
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
    "bus_mornings",
    "canonical_id",
    "cat_shelter",
    "cycle_rides",
    "dough_rises",
    "example_files",
    "foot_kanji",
    "hair_eye",
    "has_id",
    "lecture_survey",
    "paper_planes",
    "perceived_time",
    "perceived_time_cells",
    "printed",
    "read_measurements",
    "read_rows",
    "read_table",
    "seed_trial",
    "student_measurements",
    "student_stream",
    "student_table",
    "titanic",
    "typing_speeds",
    "ucb_admissions",
]


def __getattr__(name: str) -> Any:
    if name in ("read_measurements", "read_rows", "read_table"):
        return getattr(import_module("checker.readers"), name)
    raise AttributeError(f"module 'checker.datasets' has no attribute {name!r}")
