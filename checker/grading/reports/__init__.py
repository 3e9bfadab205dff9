"""What grading hands back: the marks, the LMS's files, feedback pages and the class report."""

from checker.grading.reports.feedback import feedback_page
from checker.grading.reports.writing import write_reports

__all__ = ["feedback_page", "write_reports"]
