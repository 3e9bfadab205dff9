"""In an assignment: `check` records an answer, and `check_all` says what is ready to hand in."""

from collections import defaultdict
from dataclasses import dataclass, replace
from html import escape
from textwrap import indent
from typing import Any

from checker.answers import Answer, judge_form
from checker.datasets import has_id
from checker.i18n import tr, translatable
from checker.recording.recipes import UNSET, Recipe, Recipes
from checker.recording.record import STUDENT_ID, Record, full_recipe, id_text, shown
from checker.study.display import LOOKS, ShownVerdict, inline_html, show
from checker.study.session import shell

# Each with the look of the verdict that is most like it.
STATES = {
    "present": ("recorded", translatable("Present")),
    "missing": ("unanswered", translatable("Missing")),
    "invalid": ("invalid", translatable("Wrong form")),
    "stale": ("incorrect", translatable("Out of date")),
}


@dataclass(frozen=True, repr=False)
class RecordedVerdict(ShownVerdict):
    record: Record | None = None

    def _repr_html_(self) -> str:
        return super()._repr_html_() + (self.record.html() if self.record else "")


@dataclass
class _Check:
    record: Record
    status: str
    recipe: Recipe
    variable: str  # the digest of the question's variable when it, or a later one, was checked


# What this kernel has recorded, in the order of the questions' first checks.
_checks: dict[str, _Check] = {}
_digests: defaultdict[str, list[str]] = defaultdict(list)  # of each variable, at each check


def record_answer(question: str, value: Any, form: str) -> RecordedVerdict:
    return show(_recorded(question, Answer.of(value), form))


def _recorded(question: str, answer: Answer, form: str) -> RecordedVerdict:
    verdict = RecordedVerdict(**vars(judge_form(form, answer)))
    if shell() is None:
        return verdict
    recipes = _recipes()
    recipe, student_id = recipes.checked.get(question, UNSET), _student_id()
    record = Record(question, student_id, full_recipe(recipe.digest, recipes[STUDENT_ID]), answer)
    _checks[question] = _Check(record, verdict.status, recipe, "")
    _digests[question].append(recipes[question].digest)
    # A later question may use an earlier one's variable for something else.
    for name in list(_checks)[: list(_checks).index(question) + 1]:
        _checks[name].variable = recipes[name].digest
    if verdict.status != "recorded":
        return replace(verdict, record=record)
    if has_id(student_id):
        footer = tr("Recorded in this notebook, for the ID `{id}`.", id=student_id)
    else:
        footer = tr("You have not entered your student ID, so these are not your data.")
    detail = f"{question} = " + indent(shown(answer), " " * (len(question) + 3)).lstrip()
    footer = _why_stale(question, recipes) or footer
    return replace(verdict, record=record, detail=detail, footer=footer)


def _recipes() -> Recipes:
    return Recipes(shell().history_manager.input_hist_raw)


def _student_id() -> str | None:
    return id_text(shell().user_ns.get(STUDENT_ID))


def _why_stale(question: str, recipes: Recipes) -> str:
    """The kernel cannot see the notebook, so it claims only what the order of running shows."""
    check = _checks[question]
    used = check.recipe.ingredients()
    ids = {digest for name, digest in used if name == STUDENT_ID}
    if check.record.student_id != _student_id() or ids - {recipes[STUDENT_ID].digest}:
        return tr("It was worked out before you changed your ID. Run all cells again.")
    if recipes[question].digest != check.variable:
        return tr("`{name}` has changed since its `check` was run.", name=question)
    for name, digest in sorted(used):
        if name != question and digest in _digests[name] and digest != _digests[name][-1]:
            return tr("It was worked out from an earlier `{name}`. Run its cells again.", name=name)
    return ""


@dataclass(frozen=True, repr=False)
class Overview:
    student_id: str | None
    rows: list[tuple[str, str, str]]  # a question, its state, and its value or what to do

    def __bool__(self) -> bool:
        return has_id(self.student_id) and all(state == "present" for _, state, _ in self.rows)

    def _texts(self) -> tuple[str, str]:
        present = sum(state == "present" for _, state, _ in self.rows)
        heading = tr("Answers present: {present} of {all}", present=present, all=len(self.rows))
        if not has_id(self.student_id):
            return heading, tr("Enter your student ID at the top, and run all cells again.")
        return heading, tr(
            "These will be marked, on the data of the ID `{id}`. Save the notebook with its "
            "outputs, and hand it in. If you edit any code first, run all cells again.",
            id=self.student_id,
        )

    def __repr__(self) -> str:
        heading, advice = self._texts()
        lines = (f"{_label(state)}  {name}  {text}".rstrip() for name, state, text in self.rows)
        return "\n".join([heading, *lines, advice])

    def _repr_html_(self) -> str:
        heading, advice = self._texts()
        style = "text-align:left;vertical-align:top;padding:.2em .8em"
        rows = "".join(
            f'<tr class="{state}" style="background:{LOOKS[STATES[state][0]][2]}22">'
            f'<td style="{style};white-space:nowrap">{escape(_label(state))}</td>'
            f'<td style="{style}"><code>{escape(name)}</code></td>'
            f'<td style="{style};overflow-wrap:anywhere">{inline_html(text)}</td></tr>'
            for name, state, text in self.rows
        )
        return (
            f'<div class="workbook-overview{" ready" * bool(self)} tex2jax_ignore mathjax_ignore" '
            f'role="status" style="display:block;line-height:1.6">'
            f"<strong>{escape(heading)}</strong>"
            f'<table style="margin:.4em 0;font-size:1em;table-layout:auto">{rows}</table>'
            f"<div>{inline_html(advice)}</div></div>"
        )


def _label(state: str) -> str:
    look, word = STATES[state]
    return f"{LOOKS[look][0]} {tr(word)}"


def check_all(*questions: str) -> Overview:
    """Which of an assignment's answers are present, missing or out of date."""
    if shell() is None:
        return Overview(None, [(name, "missing", "") for name in questions])
    recipes = _recipes()
    return Overview(_student_id(), [(name, *_state(name, recipes)) for name in questions])


def _state(question: str, recipes: Recipes) -> tuple[str, str]:
    if question not in _checks:
        return "missing", tr("Its `check` has not been run since Python was started.")
    check = _checks[question]
    if check.status == "unanswered" and recipes[question].digest == check.variable:
        return "missing", ""
    if why := _why_stale(question, recipes):
        return "stale", why
    if check.status == "invalid":
        return "invalid", tr("Its `check` says what is expected.")
    text = " ".join(shown(check.record.answer).split())
    return "present", text if len(text) <= 70 else text[:70] + " …"
