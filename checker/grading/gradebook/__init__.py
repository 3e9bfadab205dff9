"""nbgrader's gradebook.db: our marks, the instructor's, and what the last run saw."""
