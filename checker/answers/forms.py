"""Whether an answer is well formed, told without a key: all that `check` says in an assignment."""

from typing import Any

import numpy as np

from checker.answers.cases import Results
from checker.answers.cells import Cells
from checker.answers.kind import Blank, Kind, Malformed
from checker.answers.labels import Label
from checker.answers.numbers import Integer, Number, Probability
from checker.answers.problem import unreadable
from checker.answers.structures import Brackets, Choice, Groups, Subset
from checker.answers.verdict import Verdict
from checker.i18n import tr


def kind_of_form(form: str) -> Kind:
    """`form` is what `Kind.form` wrote, such as "probability" or "table 4x2"."""
    name, *words = form.split()
    kinds: dict[str, Kind] = {
        "number": Number(),
        "integer": Integer(),
        "probability": Probability(),
        "table": Cells(),
        "model": Brackets(words),
        "subset": Subset(words),
        "groups": Groups(words),
        "choice": Choice("".join(words)),
        "label": Label(),
        "function": Results(),
    }
    if name not in kinds:
        raise ValueError(tr("{form!r} is not a form of answer.", form=form))
    return kinds[name]


def judge_form(form: str, handed_in: Any) -> Verdict:
    kind, (name, *words) = kind_of_form(form), form.split()
    outline = np.zeros([int(size) for size in words[0].split("x")]) if name == "table" else None
    try:
        kind.validate(kind.read(handed_in, outline), outline)
    except (Blank, Malformed) as fault:
        return unreadable(fault, kind.expected(outline))
    return Verdict("recorded", tr("It has the right form. It will be marked after you submit."))
