"""Data: the bundled examples, each student's own variant, and readers for people's own files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from checker import content
from checker.datasets.bundled import (
    breakfast,
    foot_kanji,
    perceived_time,
    perceived_time_cells,
)
from checker.datasets.published_measurements import (
    cabbages,
    foster_rats,
    grass_uptake,
    jaw_growth,
    light_speeds,
    oats,
    poisons,
    sleep_study,
    tooth_growth,
    warp_breaks,
)
from checker.datasets.published_tables import (
    alcohol_cigarette_marijuana,
    arthritis,
    aspirin,
    china_smoking,
    death_penalty,
    hair_eye,
    housing,
    kidney_stones,
    lung_cancer,
    seat_belts,
    titanic,
    ucb_admissions,
)
from checker.datasets.stream import Stream
from checker.datasets.students import (
    canonical_id,
    has_id,
    student_measurements,
    student_rows,
    student_stream,
    student_table,
)
from checker.datasets.worked_examples import beside_printed, printed

if TYPE_CHECKING:
    from checker.readers import read_measurements, read_rows, read_table

__all__ = [
    "Stream",
    "alcohol_cigarette_marijuana",
    "arthritis",
    "aspirin",
    "beside_printed",
    "breakfast",
    "cabbages",
    "canonical_id",
    "china_smoking",
    "death_penalty",
    "foot_kanji",
    "foster_rats",
    "grass_uptake",
    "hair_eye",
    "has_id",
    "housing",
    "jaw_growth",
    "kidney_stones",
    "light_speeds",
    "lung_cancer",
    "oats",
    "perceived_time",
    "perceived_time_cells",
    "poisons",
    "printed",
    "read_measurements",
    "read_rows",
    "read_table",
    "seat_belts",
    "sleep_study",
    "student_measurements",
    "student_rows",
    "student_stream",
    "student_table",
    "titanic",
    "tooth_growth",
    "ucb_admissions",
    "warp_breaks",
]


def __getattr__(name: str) -> Any:
    if name in ("read_measurements", "read_rows", "read_table"):
        return getattr(import_module("checker.readers"), name)
    if not name.startswith("_") and name in content.data_sets():
        return content.data_sets()[name]
    raise AttributeError(f"module 'checker.datasets' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *content.data_sets()])
