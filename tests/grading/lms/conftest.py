import json
from dataclasses import dataclass

import pytest

from checker.grading.course import write_whole
from checker.grading.intake import identify, take_in
from checker.grading.intake.entries import folder_entries
from checker.grading.intake.notebooks import documents
from checker.grading.reports.lines import class_lines
from checker.grading.reports.returns import hand_back
from checker.grading.results import QuestionResult
from tests.grading.downloads import NAME, new_course, result, write_files, write_zip


@dataclass
class Week:
    """Intake and return, with a marker that gives a notebook the number in its `g2 =`."""

    course: object

    def __post_init__(self):
        self.reports, self.comments = self.course.reports(NAME), {}

    def grade(self, files=None, worksheet=None, roster=None, **zip_options):
        folder = self.course.root.parent
        download = files and write_zip(folder / "download.zip", files, **zip_options)
        lists = {"roster.csv": roster, "sheet.csv": worksheet}
        paths = [text and write_files(folder, {name: text}) / name for name, text in lists.items()]
        self.intake = take_in(self.course, NAME, download, *paths)
        results = list(map(self._marked, self.intake.submissions))
        identities = identify(results, self.intake.roster)
        self.flags = {
            each.student_id: kinds
            for each in self.intake.submissions
            if (kinds := [f.kind for f in each.flags + identities[each.student_id].flags])
        }
        returned = hand_back(self.course, NAME, results, self.intake.roster)
        self.notes = " ".join(note for each in returned for note in each.notes)
        lines = class_lines(NAME, results, self.intake.roster)
        return {line.student_id: line.result.score for line in lines}

    def _marked(self, submission):
        key, sender = submission.student_id, {"name": submission.name, "lms": submission.lms}
        notebooks = [each for each in documents(folder_entries(submission.folder)) if each.content]
        typed = notebooks[0].typed_id if notebooks else None
        marked = result(key, points=None, **sender)
        if len(notebooks) == 1:
            points = float(notebooks[0].code.split("\ng2 = ")[1].split()[0])
            comment = self.comments.get(typed, "")
            question = QuestionResult("g2", 10, auto_points=points, comment=comment)
            marked = result(key, typed, questions=(question,), **sender)
        blank = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        for path, content in (
            (self.course.feedback(key, NAME), f"{typed}: {marked.score}"),
            (self.course.autograded(key, NAME), json.dumps(blank)),
        ):
            if not path.is_file() or path.read_bytes() != content.encode():
                write_whole(path, content.encode())
        return marked


@pytest.fixture
def week(tmp_path):
    return Week(new_course(tmp_path))
