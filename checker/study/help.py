"""An exercise's hints and worked solution, as Markdown."""

from collections import Counter

from checker.answers import Exercise
from checker.i18n import tr
from checker.study.worked import solution_code

_hints_shown: Counter[Exercise] = Counter()


def _hint_label(number: int, exercise: Exercise) -> str:
    return tr("Hint {number} of {total}", number=number, total=len(exercise.hints))


def worked_solution(exercise: Exercise) -> str:
    code = solution_code(exercise.id)
    return "\n\n".join(filter(None, [tr(exercise.explanation), code and f"```python\n{code}\n```"]))


def folded_help(exercise: Exercise, with_hints: bool) -> str:
    """Each hint opens on a click and holds the next, and the last holds the solution.

    It is Markdown because that is the one output in which every front end sets formulas, and
    `<details>` because that needs neither a script nor a kernel.
    """
    hints = enumerate(exercise.hints if with_hints else (), start=1)
    steps = [(_hint_label(number, exercise), tr(text)) for number, text in hints]
    steps += [(tr("Worked solution"), text) for text in [worked_solution(exercise)] if text]
    opened = (
        f'<details class="workbook-help"><summary style="cursor:pointer;display:list-item">'
        f"<b>{label}</b></summary>\n\n{text}\n\n"
        for label, text in steps
    )
    return "".join(opened) + "</details>" * len(steps)


def hints_up_to(exercise: Exercise, number: int | None, called: str) -> str:
    """One more hint at each call, or the hints up to `number`."""
    _hints_shown[exercise] += 1
    shown = exercise.hints[: _hints_shown[exercise] if number is None else max(number, 1)]
    lines = [f"**{_hint_label(i, exercise)}**: {tr(text)}" for i, text in enumerate(shown, start=1)]
    if len(shown) < len(exercise.hints):
        lines.append(tr("Run this again for the next hint."))
    else:
        lines.append(tr('For the worked solution, run `solution("{id}")`.', id=called))
    return "\n\n".join(lines)
