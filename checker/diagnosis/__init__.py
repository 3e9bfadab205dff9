"""Finding the slip behind a wrong answer, beyond the mistakes that its exercise lists.

Nothing here changes a verdict's status, so nothing here can move a mark.
"""

from checker.diagnosis.explaining import explain, is_explained
from checker.diagnosis.program import Program
from checker.diagnosis.work import Work

__all__ = ["Program", "Work", "explain", "is_explained"]
