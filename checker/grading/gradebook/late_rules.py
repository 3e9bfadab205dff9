"""COURSE/late.ini: due dates, the grace period, the penalty a day, and extensions."""

import configparser
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import cached_property

from checker.datasets import canonical_id
from checker.grading.course import Course, write_whole
from checker.grading.lms.times import Moment, read_time, read_zone, split_duration
from checker.i18n import tr

LATE_FILE = "late.ini"
COURSE, EXTENSIONS, HANDED_IN = "all assignments", "extensions", "handed in"
SETTINGS = ("due", "grace", "per_day", "zone")


@dataclass(frozen=True)
class LateRules:
    """One assignment's, as they are written. The tables go by student number or gradebook id."""

    written: Mapping[str, str]
    extensions: Mapping[str, str]
    handed_in: Mapping[str, str]

    @property
    def is_set(self) -> bool:
        return bool(any(self.written.values()) or self.extensions or self.handed_in)

    @cached_property
    def zone(self) -> tzinfo | None:
        return read_zone(self.written["zone"]) if self.written["zone"] else None

    @cached_property
    def due(self) -> Moment | None:
        return self._deadline(self.written["due"]) if self.written["due"] else None

    @cached_property
    def grace(self) -> float:
        return _seconds(self.written["grace"] or "0")

    def per_day(self, max_score: float) -> float | None:
        """In points."""
        text = unicodedata.normalize("NFKC", self.written["per_day"])
        if found := re.fullmatch(r"(\d+(?:\.\d+)?)\s*(?:(%)|points?|点)?", text):
            return float(found[1]) * (max_score / 100 if found[2] else 1)
        if text:
            raise ValueError(tr("{text!r} is not a penalty. Write 10% or 2 points.", text=text))
        return None

    def extension(self, ids: Iterable[str]) -> Moment | float | None:
        """A due date of their own, or seconds. A group has the first that a member has."""
        if not (text := _entry(self.extensions, ids)):
            return None
        return self._deadline(text) if re.search(r"\d{4}", text) else _seconds(text)

    def hand_in_time(self, ids: Iterable[str]) -> Moment | None:
        return read_time(text, self.zone) if (text := _entry(self.handed_in, ids)) else None

    def is_due(self, student_id: str = "") -> bool | None:
        """Whether their time is surely up; None if no due date is set here."""
        more = self.extension([student_id]) or 0
        due, seconds = (more, 0.0) if isinstance(more, Moment) else (self.due, more)
        if due is None:
            return None
        return (datetime.now(UTC) - due.latest).total_seconds() > seconds + self.grace

    def describe(self) -> str:
        lines = [f"{key} = {text}" for key, text in self.written.items() if text]
        for title, table in ((EXTENSIONS, self.extensions), (HANDED_IN, self.handed_in)):
            lines += [f"{title}: {student_id} = {text}" for student_id, text in table.items()]
        return "\n".join(lines) or tr("No rule for late work is set.")

    def _deadline(self, text: str) -> Moment:
        return read_time(text, self.zone, is_deadline=True)


def _entry(table: Mapping[str, str], ids: Iterable[str]) -> str:
    wanted = set(map(canonical_id, ids))
    return next((text for key, text in table.items() if canonical_id(key) in wanted), "")


def _seconds(text: str) -> float:
    seconds, rest = split_duration(text)
    if rest not in ("", "0"):
        raise ValueError(
            tr("{text!r} is not a length of time. Write 15 min, 2 hours or 3 days.", text=text)
        )
    return seconds


def late_rules(course: Course, name: str | None) -> LateRules:
    """With None for the name, those of the whole course."""
    _require_assignment(course, name)
    try:
        return _rules(_read(course), name or COURSE)
    except ValueError as error:
        raise ValueError(f"{course.root / LATE_FILE}: {error}") from error


def set_late_rules(course: Course, name: str | None, **settings: str) -> None:
    """Only the given settings change, and "" removes one."""
    _change(course, name, name or COURSE, settings)


def set_extension(course: Course, name: str, student_id: str, extension: str) -> None:
    _change(course, name, f"{name} {EXTENSIONS}", {student_id: extension})


def set_hand_in_time(course: Course, name: str, student_id: str, time: str) -> None:
    _change(course, name, f"{name} {HANDED_IN}", {student_id: time})


def _change(course: Course, name: str | None, section: str, values: Mapping[str, str]) -> None:
    if name is None and (section != COURSE or values.get("due")):
        raise ValueError(tr("Name the assignment that it is for."))
    _require_assignment(course, name)
    sections = _read(course)
    kept = sections.get(section, {})
    for key, text in values.items():
        if not canonical_id(key) or not re.fullmatch(r"\w[^=\n\r]*", key.strip()):
            raise ValueError(tr("{text!r} is not a student ID.", text=key))
        kept = {k: v for k, v in kept.items() if canonical_id(k) != canonical_id(key)}
        kept |= {key.strip(): " ".join(text.split())} if text.strip() else {}
    sections[section] = kept
    _rules(sections, name or COURSE)
    parser, file = _parser(), io.StringIO()
    parser.read_dict({title: each for title, each in sections.items() if each})
    parser.write(file)
    write_whole(course.root / LATE_FILE, file.getvalue().encode())


def _require_assignment(course: Course, name: str | None) -> None:
    if name is not None and not course.source(name).parent.is_dir():
        raise ValueError(tr("The course has no assignment {name}.", name=name))


class _Parser(configparser.ConfigParser):
    def optionxform(self, optionstr: str) -> str:
        return optionstr


def _parser() -> configparser.ConfigParser:
    return _Parser(delimiters="=", interpolation=None, inline_comment_prefixes="#")


def _read(course: Course) -> dict[str, dict[str, str]]:
    parser = _parser()
    try:
        parser.read(course.root / LATE_FILE, encoding="utf-8-sig")
    except (configparser.Error, UnicodeError) as error:
        raise ValueError(str(error)) from error
    for title in parser.sections():
        name = title.removesuffix(f" {EXTENSIONS}").removesuffix(f" {HANDED_IN}")
        _require_assignment(course, None if title == COURSE else name)
    return {title: dict(parser[title]) for title in parser.sections()}


def _rules(sections: Mapping[str, dict[str, str]], name: str) -> LateRules:
    """With every value tried, so that a mistake stops the run before it moves a mark."""
    written = dict.fromkeys(SETTINGS, "") | sections.get(COURSE, {}) | sections.get(name, {})
    if unknown := written.keys() - SETTINGS:
        known = ", ".join(SETTINGS)
        raise ValueError(tr("{name} is not one of {known}.", name=min(unknown), known=known))
    extensions, times = (sections.get(f"{name} {each}", {}) for each in (EXTENSIONS, HANDED_IN))
    rules = LateRules(written, extensions, times)
    _ = rules.zone, rules.due, rules.grace, rules.per_day(1)
    for student_id in (*extensions, *times):
        _ = rules.extension([student_id]), rules.hand_in_time([student_id])
    return rules
