"""From a student's answers to their marks."""
