"""From an LMS download and a roster to one notebook, and one identity, for each student."""

from checker.grading.intake.attempts import Attempt, choose_attempt, list_attempts
from checker.grading.intake.choice import Choice, choose_notebook
from checker.grading.intake.class_lists import class_list, set_owners
from checker.grading.intake.filing import Intake, Submission, take_in
from checker.grading.intake.identity import Identity, identify
from checker.grading.intake.roster import Roster
from checker.grading.intake.roster_files import read_roster
from checker.grading.lms.table import Member

__all__ = [
    "Attempt",
    "Choice",
    "Identity",
    "Intake",
    "Member",
    "Roster",
    "Submission",
    "choose_attempt",
    "choose_notebook",
    "class_list",
    "identify",
    "list_attempts",
    "read_roster",
    "set_owners",
    "take_in",
]
