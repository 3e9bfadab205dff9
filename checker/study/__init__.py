"""What a student calls: `check`, `hint`, `solution`, `progress` and `drill`."""

from checker.study.overview import progress
from checker.study.practice import drill
from checker.study.tutor import check, hint, solution

__all__ = ["check", "drill", "hint", "progress", "solution"]
