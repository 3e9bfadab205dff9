"""The one pipeline: intake, repair, run, judge, gradebook, reports."""

from dataclasses import dataclass, replace
from pathlib import Path

from traitlets.config import Config

from checker.grading.batch import Options, open_batch
from checker.grading.course import Course, write_whole
from checker.grading.course.configuration import load_config
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.decisions import excused_ids, without_accepted
from checker.grading.intake import Roster, collect, identify, read_roster
from checker.grading.reports import read_worksheet, write_reports
from checker.grading.reports.class_list import list_class
from checker.grading.reports.feedback_files import write_feedback
from checker.grading.reports.filled_in import take_filled_in
from checker.grading.reports.lines import class_lines
from checker.grading.results import Result
from checker.i18n import tr
from checker.terminal import progress


@dataclass(frozen=True)
class Graded:
    results: list[Result]
    afresh: int  # how many of them were new or had changed
    missing: int  # on the roster, with no submission
    report: Path

    def summary(self) -> str:
        results = self.results
        in_review = sum(result.status == "needs_review" for result in results)
        unscored = sum(result.score is None for result in results)
        awaiting = sum(result.awaits_manual_mark for result in results)
        lines = [
            tr("Submissions: {count} ({new} new or changed)", count=len(results), new=self.afresh),
            tr("To review: {count} ({unscored} with no score)", count=in_review, unscored=unscored),
            tr("To mark by hand in `workbook desk`: {count}", count=awaiting) if awaiting else "",
            tr("Not handed in: {count}", count=self.missing) if self.missing else "",
            tr("Marks: {path}", path=self.report.with_name("grades.xlsx")),
            tr("Class report: {path}", path=self.report),
        ]
        return "\n".join(filter(None, lines))


def grade(
    course: Course,
    name: str,
    download: Path | None = None,
    roster_file: Path | None = None,
    worksheet: Path | None = None,
    options: Options | None = None,
) -> Graded:
    """Mark a class, and write its feedback pages and reports."""
    config = load_config(course)
    with (
        open_batch(course, name, config, options or Options()) as batch,
        Book(course, config) as book,
    ):
        roster = _roster(course, name, roster_file)
        if worksheet:
            read_worksheet(worksheet, name)  # A wrong file is refused before the long part.
        submissions = collect(course, name, download, roster)
        if not submissions:
            raise ValueError(
                tr(
                    "Nothing has been handed in for {name}. Name a zip or a folder, or put the "
                    "work in {folder}.",
                    name=name,
                    folder=course.submitted("ID", name),
                )
            )
        take_filled_in(book, name)
        revision = book.revision(name)
        results = batch.mark(submissions)
        # Nobody typed an ID into a scan that was marked by hand, and nobody needed to.
        known = [r if r.was_judged else replace(r, questions=()) for r in results]
        identities = identify(known, roster)
        results = [replace(r, reasons=r.reasons + identities[r.student_id].flags) for r in results]
        results, excused = without_accepted(book, name, results), excused_ids(book, name)
        for result in progress(results, tr("Writing feedback")):
            write_feedback(course, result)
        report = write_reports(course, name, results, roster, worksheet, excused)
        lines = class_lines(name, results, roster, excused)
        list_class(book, name, batch.scheme.questions, results, lines, revision)
    present = {identity.member for identity in identities.values()}
    missing = len(set(roster.members) - present) if roster else 0
    return Graded(results, batch.afresh, missing, report)


def _roster(course: Course, name: str, file: Path | None) -> Roster | None:
    """The last one given is kept, so that a run without it does not drop those who are missing."""
    kept = course.root / "intake" / name / "roster"
    if file is None:
        return read_roster(kept) if kept.is_file() else None
    roster = read_roster(file.expanduser())
    write_whole(kept, file.expanduser().read_bytes())
    return roster


def autograde(course: Course, name: str, config: Config, options: Options) -> list[Result]:
    """`nbgrader autograde`'s part: as far as the gradebook and the autograded notebooks."""
    with open_batch(course, name, config, options) as batch:
        return batch.mark(collect(course, name))
