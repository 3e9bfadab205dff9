"""A course's folder: where things are, its configuration, and writing to it safely."""

from checker.grading.course.layout import COURSE_FORMAT, SETTINGS, Course
from checker.grading.course.saving import exclusively, write_whole

__all__ = ["COURSE_FORMAT", "SETTINGS", "Course", "exclusively", "write_whole"]
