"""Grading a class: intake, repair, run, judge, gradebook, reports."""
