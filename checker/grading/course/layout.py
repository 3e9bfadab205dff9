"""Where everything is in a course, which is an ordinary nbgrader course with a few more folders."""

import json
from dataclasses import dataclass
from pathlib import Path

from checker import i18n
from checker.i18n import tr

COURSE_FORMAT = 1
SETTINGS = "workbook.json"


@dataclass(frozen=True)
class Course:
    root: Path
    language: str = "en"

    @classmethod
    def open(cls, root: Path, language: str | None = None) -> "Course":
        """`language` replaces the course's own, for what is written this time."""
        root = root.expanduser().resolve()
        if not (root / "source").is_dir():
            raise ValueError(
                tr("{folder} is not a course. `workbook init` makes one.", folder=root)
            )
        if not (root / SETTINGS).is_file():
            return cls(root, language or i18n.language())
        settings = json.loads((root / SETTINGS).read_bytes())
        if settings["format"] > COURSE_FORMAT:
            raise ValueError(
                tr("{folder} was made by a newer workbook. Please upgrade.", folder=root)
            )
        return cls(root, language or settings["language"])

    def assignments(self) -> list[str]:
        """The names that have both a source notebook and a key."""
        names = sorted(path.stem for path in (self.root / "keys").glob("*.py"))
        return [name for name in names if self.source(name).is_file()]

    def source(self, name: str) -> Path:
        return self.root / "source" / name / f"{name}.ipynb"

    def release(self, name: str) -> Path:
        return self.root / "release" / name / f"{name}.ipynb"

    def key(self, name: str) -> Path:
        return self.root / "keys" / f"{name}.py"

    def submitted(self, student_id: str, name: str) -> Path:
        """The folder of what a student handed in."""
        return self.root / "submitted" / student_id / name

    def autograded(self, student_id: str, name: str) -> Path:
        """The marked notebook, which the formgrader shows."""
        return self.root / "autograded" / student_id / name / f"{name}.ipynb"

    def feedback(self, student_id: str, name: str) -> Path:
        """The page for the student, where `nbgrader release_feedback` looks for it."""
        return self.root / "feedback" / student_id / name / f"{name}.html"

    def reports(self, name: str) -> Path:
        return self.root / "reports" / name
