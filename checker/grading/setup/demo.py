"""`workbook demo`: a course with a simulated class, graded."""

from pathlib import Path

from checker.grading.batch import Options
from checker.grading.course import Course, write_whole
from checker.grading.pipeline import Graded, grade
from checker.grading.setup.simulation import Simulator, simulated_ids
from checker.i18n import tr, using_language

ASSIGNMENT, CLASS_SIZE = "loglinear", 24
ROSTER = "simulated_roster.csv"


def claim_folder(root: Path) -> None:
    """Simulated students must never end up in a real course."""
    root = root.expanduser()
    if root.exists() and any(root.iterdir()) and not (root / ROSTER).is_file():
        raise ValueError(tr("{folder} is in use. Name a new folder for the demo.", folder=root))
    # The last one hands nothing in.
    rows = (f"{student_id}\n" for student_id in simulated_ids(CLASS_SIZE + 1))
    write_whole(root / ROSTER, "".join(["student_id\n", *rows]).encode())


def grade_simulated_class(course: Course) -> Graded:
    with using_language(course.language):
        ours = Simulator(course, ASSIGNMENT).hand_in_class(CLASS_SIZE, accidents=True)
    roster = course.root / ROSTER
    there = {path for path in (course.root / "submitted").rglob("*") if not path.is_dir()}
    # Our own code needs no confinement, which not every system has.
    options = Options(confined=there != set(ours))
    return grade(course, ASSIGNMENT, roster_file=roster, options=options)
