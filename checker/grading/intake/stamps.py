"""The small files that nbgrader's exchange leaves beside a submission."""

from pathlib import Path

from checker.grading.course import write_whole
from checker.grading.intake.choice import TIMESTAMP

# nbgrader's exchange needs these beside the autograded notebook and the feedback page.
STAMPS = (TIMESTAMP, "submission_secret.txt")
MAX_STAMP_BYTES = 1000


def _stamp(path: Path) -> bytes:
    if not path.is_file() or any(each.is_symlink() for each in (path, *path.parents[:2])):
        return b""
    with path.open("rb") as file:
        return file.read(MAX_STAMP_BYTES)


def read_timestamp(folder: Path) -> str:
    return _stamp(folder / TIMESTAMP).decode("utf-8-sig", errors="replace").strip()


def copy_stamps(source: Path, target: Path) -> None:
    for name in STAMPS:
        if content := _stamp(source / name):
            write_whole(target / name, content)
