"""From an LMS download and a roster to one notebook, and one identity, for each student."""

from checker.grading.intake.choice import Choice, choose_notebook
from checker.grading.intake.filing import Submission, collect
from checker.grading.intake.identity import Identity, identify
from checker.grading.intake.kept import read_or_recall
from checker.grading.intake.roster import Member, Roster, read_roster

__all__ = [
    "Choice",
    "Identity",
    "Member",
    "Roster",
    "Submission",
    "choose_notebook",
    "collect",
    "identify",
    "read_or_recall",
    "read_roster",
]
