"""Grading a class: intake, notebook, execution, marking, gradebook, reports."""
