"""`workbook demo`: a simulated class in the middle of its term.

The first weeks are marked and returned, this week's work waits at the desk, and next week's
download lies ready to be dropped on it.
"""

import json
import shlex
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from checker.grading.course import Course, write_whole
from checker.grading.course.configuration import load_config
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.decisions import store
from checker.grading.gradebook.late_rules import set_late_rules
from checker.grading.gradebook.standing import read_standing
from checker.grading.pipeline import Graded, grade
from checker.grading.setup.simulated_download import moodle_download, written_up
from checker.grading.setup.simulation import Notebook, Simulator, simulated_ids
from checker.i18n import tr, translatable, using_language

PAST_WEEKS = ("hw01b", "hw04b", "hw05")
THIS_WEEK, NEXT_WEEK = "loglinear", "hw10b"
ROSTER, DOWNLOADS = "simulated_roster.csv", "downloads"
TREES = translatable(
    "Alder Ash Aspen Beech Birch Cedar Cherry Chestnut Cypress Elm Fir Ginkgo Hazel Holly Juniper "
    "Larch Linden Maple Oak Olive Pine Plum Poplar Spruce Willow"
)

Work = dict[str, dict[str, Notebook | bytes]]


def demo_sources(sources: Sequence[Path]) -> list[Path]:
    return [path for path in sources if path.stem in (*PAST_WEEKS, THIS_WEEK, NEXT_WEEK)]


def claim_folder(root: Path) -> None:
    """Simulated students must never end up in a real course."""
    root = root.expanduser()
    if root.exists() and any(root.iterdir()) and not (root / ROSTER).is_file():
        raise ValueError(tr("{folder} is in use. Name a new folder for the demo.", folder=root))
    write_whole(root / ROSTER, "\n".join(["student_id", *_names(), ""]).encode())


def _names() -> dict[str, str]:
    trees = tr(TREES).split()
    return dict(zip(simulated_ids(len(trees)), trees, strict=True))


def simulate_term(course: Course) -> Graded:
    """Run again, it leaves alone whatever has been done at the desk since."""
    if any((course.root / "submitted").glob(f"*/{THIS_WEEK}")):
        return grade(course, THIS_WEEK)
    with using_language(course.language):
        ids, names = list(_names()), course.assignments()
        past = [name for name in PAST_WEEKS if name in names]
        for week, name in enumerate(past):
            _set_due(course, name, week - len(past))
            # The last student stops after the first week, and one other misses each.
            absent = {ids[7 + 3 * week], *ids[-1:] * (week > 0)}
            work = _week(Simulator(course, name), [each for each in ids if each not in absent])
            _grade(course, name, work)
            _note_returned(course, name)
        if NEXT_WEEK in names:
            _set_due(course, NEXT_WEEK, 1)
            work = _week(Simulator(course, NEXT_WEEK), ids[:-1])
            moodle_download(course.root / DOWNLOADS / NEXT_WEEK, _names(), work)
        _set_due(course, THIS_WEEK, 0)
        return _grade(course, THIS_WEEK, troubled_week(Simulator(course, THIS_WEEK), ids[:-1]))


def _set_due(course: Course, name: str, weeks_ahead: int) -> None:
    day = date.today() + timedelta(weeks=weeks_ahead, days=-2)
    set_late_rules(course, name, due=f"{day} 23:59")


def _notebook(simulator: Simulator, typed_id: str) -> Notebook:
    seed = f"{simulator.name} {typed_id}"
    return simulator.ran(written_up(simulator, simulator.typical(typed_id), seed))


def _week(simulator: Simulator, ids: Sequence[str]) -> Work:
    return {each: {f"{simulator.name}.ipynb": _notebook(simulator, each)} for each in ids}


def troubled_week(simulator: Simulator, ids: Sequence[str]) -> Work:
    """Four of them need review: a mistyped ID, no ID, two attempts, and a damaged file."""
    work, file = _week(simulator, ids), f"{simulator.name}.ipynb"
    mistyped, anonymous, twice, damaged = ids[1:5]
    work[mistyped][file] = _notebook(simulator, mistyped.replace("-", ""))
    work[anonymous][file] = _notebook(simulator, "...")
    blank = {simulator.key.questions[0].id: None}
    work[twice]["draft.ipynb"] = simulator.ran(simulator.solved(twice, blank))
    work[damaged][file] = json.dumps(work[damaged][file]).encode()[:2000]
    return work


def _grade(course: Course, name: str, work: Work) -> Graded:
    download, worksheet = moodle_download(course.root / DOWNLOADS / name, _names(), work)
    return grade(course, name, download, worksheet=worksheet)


def _note_returned(course: Course, name: str) -> None:
    with Book(course, load_config(course)) as book, book.changing(name, counts=False):
        store(book, name, "return", "", read_standing(book, name).listed["digest"])


def describe(course: Course, graded: Graded) -> str:
    command = f"workbook desk {shlex.quote(str(course.root))}"
    lines = [tr("The class is simulated: no real student is in it."), graded.summary(), ""]
    if (download := course.root / DOWNLOADS / f"{NEXT_WEEK}.zip").is_file():
        lines.append(
            tr(
                "Next week's download, to drop on the desk with the .csv beside it: {path}",
                path=download,
            )
        )
    return "\n".join([*lines, tr("To review, mark and return it: {command}", command=command)])
