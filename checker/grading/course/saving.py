"""Changing a course so that neither a crash nor a second run can leave it half written."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from checker.grading.course.layout import Course
from checker.i18n import tr


@contextmanager
def exclusively(course: Course) -> Iterator[None]:
    """Wait for any other run. The system frees the lock of a run that was killed."""
    lock = FileLock(course.root / ".workbook.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(tr("Another run is using this course. Waiting for it to end."), file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def write_whole(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.part")
    partial.write_bytes(content)
    partial.replace(path)
