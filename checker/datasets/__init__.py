"""Data: the bundled examples, each student's own variant, and readers for people's own files."""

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
from checker.datasets.count_files import read_table
from checker.datasets.measurement_files import read_measurements
from checker.datasets.sheets import read_rows
from checker.datasets.stream import Stream
from checker.datasets.students import (
    canonical_id,
    has_id,
    student_measurements,
    student_stream,
    student_table,
)
from checker.datasets.worked_examples import beside_printed, printed

__all__ = [
    "Stream",
    "alcohol_cigarette_marijuana",
    "beside_printed",
    "breakfast",
    "canonical_id",
    "cat_shelter",
    "foot_kanji",
    "hair_eye",
    "has_id",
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
    "ucb_admissions",
]
