"""Rendering the templates. Everything is escaped, and the pages may neither run nor fetch."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from checker.grading.reports.lines import number
from checker.grading.reports.sheets import UNWRITABLE
from checker.grading.reports.summary import outcome
from checker.i18n import language, tr, translatable

# A sign and a word as well as a colour.
OUTCOMES = {
    "correct": ("✓", translatable("Correct")),
    "followed": ("↪", translatable("Follow-through")),
    "partial": ("◐", translatable("Partial credit")),
    "incorrect": ("✗", translatable("Incorrect")),
    "invalid": ("!", translatable("Cannot be checked")),
    "unanswered": ("○", translatable("Not answered")),
    "awaiting": ("…", translatable("Not marked yet")),
}


def render(template: str, **values: object) -> str:
    page = _environment().get_template(template).render(language=language(), **values)
    return UNWRITABLE.sub("\ufffd", page)


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates", encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(tr=tr, outcome=outcome, OUTCOMES=OUTCOMES)
    environment.filters.update(number=number, with_code=_with_code)
    return environment
