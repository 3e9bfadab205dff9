"""The answer that `check` leaves in a notebook, and how to tell that it is still current.

Both the student's kernel and the grader use it. It runs no code and holds no key.
"""
