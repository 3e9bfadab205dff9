"""The instructor's roster and worksheet, kept so that a later run need not name them again."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from checker.grading.course import Course, write_whole

Content = TypeVar("Content")


def read_or_recall(
    course: Course, name: str, kind: str, path: Path | None, read: Callable[[Path], Content]
) -> Content | None:
    """`read(path)`; without a path, the last file of this kind that was read without an error."""
    kept = course.root / "intake" / name / kind
    if path is None:
        return read(kept) if kept.is_file() else None
    content = read(path)
    write_whole(kept, path.expanduser().read_bytes())
    return content
