"""`workbook term`: the registrar's sheet, from marks that are up to date."""

from checker.grading.course import Course
from checker.grading.course.configuration import load_config
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.nbgraders import open_gradebook
from checker.grading.gradebook.standing import assignment_names, read_standing
from checker.grading.pipeline import grade
from checker.grading.reports.term_plan import read_plan
from checker.grading.reports.term_sheet import write_term
from checker.i18n import using_language


def close_term(course: Course) -> str:
    """Returns what to tell the instructor."""
    config, plan = load_config(course), read_plan(course)
    open_gradebook(config).close()
    with Book(course, config) as book, using_language(course.language):
        for name in sorted({*assignment_names(book)} & {*course.assignments()}):
            # Only a run works out whose work it is, and a penalty that depends on the marks.
            if read_standing(book, name).is_behind:
                grade(course, name)
        return write_term(book, plan)
