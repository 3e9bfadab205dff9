"""The classes that a course's nbgrader_config.py names. Courses rely on these names."""

from checker.grading.hooks.autograde import WorkbookAutograder
from checker.grading.hooks.export import HonestExport
from checker.grading.hooks.feedback import WorkbookFeedback

__all__ = ["HonestExport", "WorkbookAutograder", "WorkbookFeedback"]
