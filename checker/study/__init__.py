"""What a student calls: `check`, `check_all`, `hint`, `solution`, `progress` and `drill`."""

from checker.study.companion import companion
from checker.study.overview import progress
from checker.study.practice import drill
from checker.study.recording import check_all
from checker.study.tutor import check, hint, solution

__all__ = ["check", "check_all", "drill", "hint", "progress", "solution"]

companion()
