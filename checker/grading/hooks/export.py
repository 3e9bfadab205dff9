"""`nbgrader export`, with an empty score where nbgrader's own would write 0.0 for no mark."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader import api
from nbgrader.plugins import ExportPlugin

from checker.grading.reports.sheets import csv_bytes

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class HonestExport(ExportPlugin):
    def export(self, gradebook: api.Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        rows = [["" if v is None else str(v) for v in row] for row in self._rows(gradebook)]
        # Without a BOM, as scripts that read nbgrader's export expect.
        path.write_bytes(csv_bytes([COLUMNS, *rows]).decode("utf-8-sig").encode())

    def _rows(self, gradebook: api.Gradebook) -> Iterator[tuple[object, ...]]:
        students = [s for s in gradebook.students if _is_wanted(s.id, self.student)]
        for assignment in gradebook.assignments:
            if not _is_wanted(assignment.name, self.assignment):
                continue
            submissions = {each.student_id: each for each in assignment.submissions}
            tests = {
                cell.id
                for notebook in assignment.notebooks
                for cell in notebook.grade_cells
                if cell.name not in {answer.name for answer in notebook.solution_cells}
            }
            for student in students:
                submission = submissions.get(student.id)
                yield (
                    *(assignment.name, assignment.duedate, submission and submission.timestamp),
                    *(student.id, student.last_name, student.first_name, student.email),
                    *_scores(submission, tests),
                    assignment.max_score,
                )


def _is_wanted(name: str, wanted: list[object]) -> bool:
    return not wanted or name in map(str, wanted)


def _scores(submission: api.SubmittedAssignment | None, tests: set[str]) -> tuple[object, ...]:
    if submission is None or any(
        grade.cell_id in tests and grade.auto_score is None and grade.manual_score is None
        for notebook in submission.notebooks
        for grade in notebook.grades
    ):
        return None, None, None
    score, penalty = submission.score, submission.late_submission_penalty
    return round(score, 6), penalty, round(max(0.0, score - penalty), 6)
