"""reports/term.csv and term.xlsx, for the registrar."""

from collections.abc import Iterator

from checker.grading.course import write_whole
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.people import gather
from checker.grading.gradebook.standing import assignment_names, in_order, read_standing
from checker.grading.reports.sheets import Value, csv_bytes, xlsx_bytes
from checker.grading.reports.term import MISSING, UNMARKED, Term
from checker.grading.reports.term_plan import PLAN_FILE, Plan
from checker.i18n import tr


def write_term(book: Book, plan: Plan) -> str:
    """Returns what to tell the instructor."""
    root = book.course.root
    standings = in_order(read_standing(book, name) for name in assignment_names(book))
    term = Term(plan, standings, gather(standings))
    if not term.people:
        raise ValueError(tr("Nothing has been graded in this course yet."))
    if not (root / PLAN_FILE).exists():
        write_whole(root / PLAN_FILE, plan.text().encode())
    rows, path = list(_rows(term)), root / "reports" / "term.xlsx"
    write_whole(path, xlsx_bytes(rows, "term"))
    write_whole(path.with_suffix(".csv"), csv_bytes(rows))
    lines = [
        f"{group.name} {term.share(group):.0%}: {', '.join(names)}"
        for group, names in term.members.items()
    ]
    if term.ahead:
        lines.append(tr("Not counted yet: {names}", names=", ".join(term.ahead)))
    if missing := sum(MISSING in total.cells.values() for total in term.totals):
        lines.append(tr("Students with missing work, which counts as 0: {count}", count=missing))
    lines += [
        tr("Students who are falling behind: {count}", count=len(term.behind)),
        *term.warnings(),
        tr("Weights and letters: {path}", path=root / PLAN_FILE),
        tr("The term's sheet: {path}", path=path),
    ]
    return "\n".join(lines)


def _rows(term: Term) -> Iterator[list[Value]]:
    groups = [group.name for group in term.members]
    yield [
        *("student_id", "name", "total", "letter", "total_so_far", "falling_behind"),
        *("unmarked", "missing", "dropped", "in_review"),
        *(f"group_{name}" for name in groups),
        *(standing.name for standing in term.counted),
    ]
    behind = {total.person.key for total in term.behind}
    for total in term.totals:
        person = total.person
        lists = total.having(UNMARKED), total.having(MISSING), total.dropped, total.in_review
        figures = [*map(total.groups.get, groups), *total.cells.values()]
        yield [
            *(person.student_id, person.name),
            *((total.so_far, total.letter_so_far) if total.is_final else (None, "")),
            *(total.so_far, "yes" if person.key in behind else "", *map(" ".join, lists)),
            *(round(each, 2) if isinstance(each, float) else each for each in figures),
        ]
