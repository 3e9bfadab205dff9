"""Changes by hand that intake and the late rules keep, logged here; and undoing any change."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from checker.grading.gradebook.book import LOG, Book, Conflict
from checker.grading.gradebook.decisions import decisions, store
from checker.grading.gradebook.hand_marks import Column, Mark, set_marks, with_points
from checker.grading.gradebook.late_rules import (
    LATE_FILE,
    SETTINGS,
    late_rules,
    set_extension,
    set_hand_in_time,
    set_late_rules,
)
from checker.grading.gradebook.log import Change, changes, note
from checker.grading.gradebook.rubrics import Item, Rubric
from checker.grading.intake import choose_attempt, class_list, list_attempts, set_owners
from checker.i18n import tr


class _Setting(NamedTuple):
    read: Callable[[], Any]  # as plain data, which the log can hold
    write: Callable[[Any], object]


def _setting(book: Book, name: str, action: str, subject: str) -> _Setting:
    course = book.course
    match action:
        case "owner":
            owners = class_list(course, name).owners
            return _Setting(
                lambda: list(owners[subject]) if subject in owners else None,
                partial(set_owners, course, name, subject),
            )
        case "attempt":
            chosen = (each.id for each in list_attempts(course, name, subject) if each.is_chosen)
            return _Setting(
                partial(next, chosen, None), partial(choose_attempt, course, name, subject)
            )
        case "extension":
            return _Setting(
                lambda: late_rules(course, name).extensions.get(subject, ""),
                partial(set_extension, course, name, subject),
            )
        case "handed_in":
            return _Setting(
                lambda: late_rules(course, name).handed_in.get(subject, ""),
                partial(set_hand_in_time, course, name, subject),
            )
        case "deadline":
            return _Setting(
                lambda: dict(late_rules(course, name).written),
                lambda rules: set_late_rules(course, name, **rules),
            )
    return _Setting(
        lambda: decisions(book, name, action).get(subject),
        partial(store, book, name, action, subject),
    )


def change(book: Book, name: str, action: str, subject: str, value: Any, reason: str = "") -> int:
    """Set an "owner", "attempt", "extension", "handed_in" or "deadline".

    Returns the change's number.
    """
    with book.changing(name):
        log_outside_rules(book, name)
        setting = _setting(book, name, action, subject)
        before = setting.read()
        setting.write(value)
        after = _setting(book, name, action, subject).read()
        _remember_rules(book, name)
        return note(book, name, action, subject, before, after, reason)


def log_outside_rules(book: Book, name: str) -> None:
    """What `workbook late` or an editor changed in the rules is logged when we first see it."""
    with book.changing(name, counts=False):
        known, rules = decisions(book, name, "late").get("", {}), _remember_rules(book, name)
        for action, table in rules.items():
            old = known.get(action, {})
            for subject in {**old, **table}:
                blank = dict.fromkeys(SETTINGS, "") if action == "deadline" else ""
                before, after = old.get(subject, blank), table.get(subject, blank)
                if before != after:
                    note(book, name, action, subject, before, after, author=LATE_FILE)


def _remember_rules(book: Book, name: str) -> dict[str, Mapping[str, Any]]:
    rules = late_rules(book.course, name)
    tables: dict[str, Mapping[str, Any]] = {"deadline": {"": rules.written}}
    tables |= {"extension": rules.extensions, "handed_in": rules.handed_in}
    store(book, name, "late", "", tables)
    return tables


def mark_whole(
    book: Book,
    name: str,
    student: str,
    typed: Mapping[str, tuple[str, str]],
    seen: Mapping[str, str],
    reason: str,
) -> int | None:
    """The points and the comment that were typed for each question. A blank box leaves the
    automatic mark in force; where nothing could be marked, no box may be missed."""
    with book.changing(name):
        marks, slots = {}, {}
        for question, (points, remark) in typed.items():
            column = Column(book, name, question)
            slots[question] = column.slot(student)
            marks[question] = with_points(slots[question].mark, column.read_points(points), remark)
        is_by_hand = all(slot.auto_points is None for slot in slots.values())
        missed = [question for question, mark in marks.items() if mark.points is None]
        if is_by_hand and missed:
            raise ValueError(
                tr("These still need a mark: {questions}", questions=", ".join(missed))
            )
        overrides = (q for q, slot in slots.items() if slot.auto_points is not None)
        if not reason and any(marks[q].points != slots[q].mark.points for q in overrides):
            raise ValueError(
                tr("Give a reason for changing an automatic mark. It goes in the log.")
            )
        action = "mark_whole" if is_by_hand else "mark"
        return set_marks(book, name, student, marks, seen, reason, action=action)


def undo(book: Book, number: int) -> Change:
    """Put back what a change replaced, unless it has been changed again since."""
    found = changes(book, LOG.c.id == number)
    if not found or not found[0].can_be_undone:
        raise ValueError(tr("That change cannot be undone, or already has been."))
    done = found[0]
    with book.changing(done.assignment, counts=done.action != "return"):
        log_outside_rules(book, done.assignment)
        setting = _reversal(book, done)
        if setting.read() != done.after:
            raise Conflict(tr("It has been changed again since, so it was not undone."))
        setting.write(done.before)
        _remember_rules(book, done.assignment)
        book.db.execute(LOG.update().filter_by(id=number).values(undone=True))
        note(book, done.assignment, "undo", done.subject, done.action, number)
    return done


def _reversal(book: Book, done: Change) -> _Setting:
    name, subject = done.assignment, done.subject
    if done.action in ("mark", "mark_whole"):

        def restore(marks: Mapping[str, Any]) -> None:
            for question, stored in marks.items():
                Column(book, name, question).put(subject, Mark.restored(stored))

        return _Setting(
            lambda: {q: Column(book, name, q).slot(subject).mark.stored() for q in done.after},
            restore,
        )
    setting = _setting(book, name, done.action, subject)
    if done.action == "rubric":
        rubric = Rubric(Column(book, name, subject), ())
        return setting._replace(write=lambda items: rubric.revise([Item(*each) for each in items]))
    return setting
