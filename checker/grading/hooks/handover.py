"""Taking the assignments that have a key away from one of nbgrader's converters.

nbgrader makes its exporter once, after listing the submissions and before touching any. No
other hook comes before it rejects a renamed file, enters zeros or deletes earlier results.
"""

from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path

from nbgrader.converters import BaseConverter, NbGraderException

from checker.grading.course import Course


def take_over(converter: BaseConverter, do: Callable[[Course, str], object]) -> None:
    directory = converter.coursedir
    try:
        course = Course.open(Path(directory.root))
        ours = [name for name in course.assignments() if fnmatchcase(name, directory.assignment_id)]
        for name in ours:
            do(course, name)
    except ValueError as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from error
    converter.assignments = {
        folder: notebooks
        for folder, notebooks in converter.assignments.items()
        if Path(folder).name not in ours
    }
