"""The one pipeline: intake, repair, run, judge, gradebook, reports."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from traitlets.config import Config

from checker.grading.batch import Options, open_batch
from checker.grading.course import Course
from checker.grading.course.configuration import load_config
from checker.grading.execution.cores import spread
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.decisions import excused_ids, without_accepted
from checker.grading.gradebook.lateness import Lateness
from checker.grading.gradebook.standing import state_of
from checker.grading.intake import Identity, identify, take_in
from checker.grading.reports import write_reports
from checker.grading.reports.class_list import list_class
from checker.grading.reports.feedback_files import write_feedback
from checker.grading.reports.filled_in import take_filled_in
from checker.grading.reports.lines import class_lines
from checker.grading.reports.returns import Returned, hand_back
from checker.grading.results import Result
from checker.i18n import tr
from checker.terminal import progress


@dataclass(frozen=True)
class Graded:
    results: list[Result]
    afresh: int  # how many of them were new or had changed
    missing: int  # on the roster, with no submission
    report: Path
    returned: list[Returned]
    notices: list[str]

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
            *(
                tr("For {lms}: {path}", lms=each.lms, path=self.report.with_name(file))
                for each in self.returned
                for file in each.files
            ),
            *(note for each in self.returned for note in each.notes),
            *self.notices,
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
        lateness = Lateness(book, name, config)
        intake = take_in(course, name, download, roster_file, worksheet)
        submissions, roster = intake.submissions, intake.roster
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
        state = state_of(book, name)
        results = batch.mark(submissions)
        # Nobody typed an ID into a scan that was marked by hand, and nobody needed to.
        known = [r if r.was_judged else replace(r, questions=()) for r in results]
        identities = identify(known, roster)
        results = lateness.apply(results, submissions, identities)
        results = [_with_identity(result, identities[result.student_id]) for result in results]
        results, excused = without_accepted(book, name, results), excused_ids(book, name)
        # A page bears its owner's name, which need not be the sender's.
        owned = {key: each.name for key, each in identities.items() if key in roster.owners}
        named = [replace(r, name=owned.get(r.student_id, r.name)) for r in results]
        pages = spread(partial(write_feedback, course), named, batch.jobs)
        list(progress(pages, tr("Writing feedback"), len(results)))
        notices = intake.notices + lateness.notices(roster)
        returned = hand_back(course, name, results, roster)
        report = write_reports(course, name, results, roster, excused, returned, notices)
        lines = class_lines(name, results, roster, excused)
        list_class(book, name, batch.scheme.questions, results, lines, state, notices)
    missing = sum(line.status == "missing" for line in lines)
    return Graded(results, batch.afresh, missing, report, returned, [*notices, *batch.remarks()])


def _with_identity(result: Result, identity: Identity) -> Result:
    """Nothing is in doubt about work that is nobody's."""
    return replace(result, reasons=result.reasons + identity.flags if identity.people else ())


def autograde(course: Course, name: str, config: Config, options: Options) -> list[Result]:
    """`nbgrader autograde`'s part: as far as the gradebook and the autograded notebooks."""
    with open_batch(course, name, config, options) as batch, Book(course, config) as book:
        lateness, intake = Lateness(book, name, config), take_in(course, name)
        results = batch.mark(intake.submissions)
        return lateness.apply(results, intake.submissions, identify(results, intake.roster))
