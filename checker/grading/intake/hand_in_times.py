"""Tying the times in an LMS's sheet to the work that they are about.

The sheet and the download are made at different moments, and a student may hand in between them.
"""

from collections.abc import Mapping

from checker.grading.intake.class_lists import ClassLists
from checker.grading.intake.versions import Outcome, Versions
from checker.grading.lms.times import read_time


def enter_times(versions: Versions, outcomes: Mapping[str, Outcome], lists: ClassLists) -> None:
    for student_id, receipt in versions.receipts.items():
        outcome = outcomes.get(student_id)
        if outcome is Outcome.OLDER or not (outcome is Outcome.NEW or lists.is_fresh):
            continue
        if not (timing := lists.timing(receipt)):
            continue
        if (order := _compared(timing, receipt.timing)) is None:
            earlier = (each.timing for _, each in versions.earlier(student_id))
            if all(_compared(timing, each) in (None, 1) for each in earlier):
                versions.amend(student_id, timing=timing)
        elif order == 0:  # The due date may have moved.
            versions.amend(student_id, timing=timing)
        elif order > 0:
            versions.amend(student_id, later_hand_in=timing["handed_in"])


def _compared(new: Mapping[str, str], old: Mapping[str, str]) -> int | None:
    """1 if the new hand-in is the later, or may be; None unless both have a time."""
    if not (new.get("handed_in") and old.get("handed_in")):
        return None
    if new["handed_in"] == old["handed_in"]:
        return 0
    try:
        gap = read_time(new["handed_in"]).after(read_time(old["handed_in"])).least
    except ValueError:
        return 1
    return 0 if abs(gap) < 60 else 1 if gap > 0 else -1  # Excel drops the seconds.
