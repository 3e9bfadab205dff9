"""The instructor's pages. They call grading, and hold no rule of their own."""
