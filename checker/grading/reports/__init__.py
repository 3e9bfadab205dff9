"""What grading hands back: the marks, the LMS's worksheet, feedback pages and the class report."""

from checker.grading.reports.feedback import feedback_page
from checker.grading.reports.worksheet import read_worksheet
from checker.grading.reports.writing import write_reports

__all__ = ["feedback_page", "read_worksheet", "write_reports"]
